"""Turns the table of commands into actions, the menu bar and the toolbar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton

from playground.core.errors import Refusal
from playground.gui import appearance
from playground.gui.actions import COMMANDS, MENUS, Command
from playground.gui.canvas.menu import canvas_menu
from playground.gui.editor import Change
from playground.gui.icons import icon
from playground.gui.preferences import recent_files
from playground.gui.theme import px
from playground.gui.widgets.basics import LiveLabel, add_choice, menu_text
from playground.gui.widgets.number_box import finish_typing

if TYPE_CHECKING:
    from playground.gui.window import Window

_TOOLS = (
    "undo",
    "redo",
    None,
    "add_input",
    "add_neuron",
    "add_layer",
    "add_output",
    "tidy",
    None,
    "walk",
    "present",
)
_ROOM_FOR_WORDS = {"undo": 1100, "redo": 1100, "tidy": 940, "walk": 860, "present": 760}
_LINE_CHOICES = {None: "Automatic", "share": "Contribution", "weight": "Weight", "sensitivity": "Sensitivity"}
_SETTINGS = {"Digits": "digits", "Text size": "text_size", "Theme": "theme"}


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._editor = window, window.editor
        self.actions = {command.id: self._action(command) for command in COMMANDS.values()}
        self.title = LiveLabel(role="title")
        self.toolbar = self._toolbar()
        for name, entries in MENUS.items():
            menu = window.menuBar().addMenu(name)
            menu.aboutToShow.connect(self.update_all)
            for entry in entries:
                if isinstance(entry, str):
                    submenu = menu.addMenu(entry)
                    submenu.aboutToShow.connect(partial(self._fill, submenu))
                elif entry is None:
                    menu.addSeparator()
                else:
                    menu.addAction(self.actions[entry.id])
        self._editor.changed.connect(self._follow)
        self._editor.requested.connect(self.run)
        window.canvas.menu_wanted.connect(self._show_canvas_menu)

    def run(self, command_id: str) -> None:
        command = COMMANDS[command_id]
        finish_typing()
        self._window.canvas.in_place.finish()
        try:
            if command.enabled is None or command.enabled(self._window):
                command.run(self._window)
        except Refusal as refusal:
            self._editor.notify(str(refusal))
        self.update_all()

    def fit_toolbar(self) -> None:
        """Words go before buttons do, starting with those whose icons need none."""
        style, room = Qt.ToolButtonStyle, self._window.width() / px(1000) * 1000
        for name, least in _ROOM_FOR_WORDS.items():
            if isinstance(tool := self.toolbar.widgetForAction(self.actions[name]), QToolButton):
                tool.setToolButtonStyle(
                    style.ToolButtonTextBesideIcon if room >= least else style.ToolButtonIconOnly
                )

    def update_all(self) -> None:
        for command in COMMANDS.values():
            self._update(command)
        history = self._editor.history
        for name, step in (("undo", history.undo_label), ("redo", history.redo_label)):
            self.actions[name].setText(f"{name.title()} {(step or '')[:1].lower()}{(step or '')[1:]}".strip())

    def _follow(self, change: Change) -> None:
        if change & Change.LOOK:
            self.toolbar.setIconSize(QSize(px(16), px(16)))
            for name in filter(None, _TOOLS):
                self.actions[name].setIcon(icon(COMMANDS[name].icon))
        if change & (
            Change.STRUCTURE | Change.SELECTION | Change.VIEW | Change.COVER | Change.DATA | Change.LESSON
        ):
            self.update_all()
        elif change != Change.HOVER:
            self._update(COMMANDS["undo"])
            self._update(COMMANDS["redo"])

    def _update(self, command: Command) -> None:
        if command.enabled:
            self.actions[command.id].setEnabled(bool(command.enabled(self._window)))
        if command.checked:
            self.actions[command.id].setChecked(bool(command.checked(self._window)))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.title, self._window, checkable=command.checked is not None)
        keys = [
            k
            for key in command.keys
            for k in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list({key.toString(): key for key in keys}.values()))  # Twice would be ambiguous.
        action.setIconText(command.title.removeprefix("Add ").capitalize())
        action.setIconVisibleInMenu(False)
        action.setToolTip(
            f"{command.title} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        action.triggered.connect(lambda: self.run(command.id))
        if command.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        # On the window as well as in a menu, so that keys work while presenting hides the menu bar.
        (self._window.canvas if command.on_canvas else self._window).addAction(action)
        return action

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Tools", movable=False)
        bar.setObjectName("tools")
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.title.setAccessibleName("Title")
        self.title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.title.setContentsMargins(6, 0, 0, 0)
        bar.addWidget(self.title)
        for name in _TOOLS:
            if name is None:
                bar.addSeparator()
                continue
            bar.addAction(self.actions[name])
            if isinstance(tool := bar.widgetForAction(self.actions[name]), QToolButton):
                tool.setAccessibleName(COMMANDS[name].title)
        self._window.addToolBar(bar)
        return bar

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        editor, files = self._editor, self._window.files
        if setting := _SETTINGS.get(menu.title()):
            for value, text in sorted(
                appearance.CHOICES[setting].items(), key=lambda pair: int(pair[0]) if pair[0].isdigit() else 0
            ):
                add_choice(
                    menu,
                    text,
                    value == appearance.chosen(setting),
                    partial(self._window.appearance.choose, setting, value),
                )
        elif menu.title() == "Line width shows":
            for meaning, text in _LINE_CHOICES.items():
                add_choice(
                    menu,
                    text,
                    meaning == editor.view.options.get("lines"),
                    partial(editor.set_option, "lines", meaning),
                )
        else:
            for path in recent_files():
                menu.addAction(menu_text(path.name), partial(files.open_source, path))
            if menu.isEmpty():
                menu.addAction("No files yet").setEnabled(False)

    def _show_canvas_menu(self, at: QPoint) -> None:
        self.update_all()
        canvas_menu(self._editor, self.actions, self._window).popup(at)
