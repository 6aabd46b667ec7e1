"""Present: full screen on a chosen display, with large text and only what the page needs."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QResizeEvent, QScreen, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QSplitter

from playground.gui.canvas.cards import Cards
from playground.gui.canvas.parts import TEXT
from playground.gui.editor import Change
from playground.gui.lesson.present_strip import PresentStrip
from playground.gui.lesson.turning import is_writing
from playground.gui.preferences import remember, remembered
from playground.gui.theme import look, px
from playground.gui.widgets.basics import menu_text

if TYPE_CHECKING:
    from playground.gui.window import Window

_LEAST_PANEL, _PANEL_UNDER_MAP, _USUAL_PANEL = 152, 165, 200  # Heights, before zoom.
_MOST_NUMBERS = 100


def toggle_present(window: "Window") -> None:
    presenter = window.findChild(Presenter) or Presenter(window)
    if window.editor.presenting:
        presenter.stop()
    elif screen := choose_screen(window, QGuiApplication.screens()):
        presenter.start(screen)


def choose_screen(window: "Window", screens: list[QScreen]) -> QScreen | None:
    """Asks only if there are several. Enter takes the one used last, or else one the window is not on."""
    if len(screens) == 1:
        return screens[0]
    menu = QMenu(window)
    menu.setAccessibleName("Display to present on")
    choices = {menu.addAction(_describe(n, screen, window)): screen for n, screen in enumerate(screens, 1)}
    last = remembered("present_screen") or None
    likely = max(choices, key=lambda a: (choices[a].name() == last, choices[a] is not window.screen()))
    menu.setActiveAction(likely)
    screen = choices.get(menu.exec(window.mapToGlobal(window.rect().center() - menu.rect().center())))
    menu.deleteLater()
    if screen:
        remember("present_screen", screen.name())
    return screen


def _describe(number: int, screen: QScreen, window: "Window") -> str:
    size = screen.size() * screen.devicePixelRatio()
    which = "this one" if screen is window.screen() else screen.model() or screen.name()
    return menu_text(f"Present on display {number}: {size.width()} × {size.height()}, {which}")


class Presenter(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._strip = window, PresentStrip(window)
        self._geometry, self._sizes = QByteArray(), list[tuple[QSplitter, list[int]]]()
        self._was_writing = self._moved = False
        self._screen: QScreen | None = None
        self._escape = QShortcut(Qt.Key.Key_Escape, window, self.stop, enabled=False)
        window.present_slot.addWidget(self._strip)
        self._may_fold = False
        self._sharing = QTimer(self, singleShot=True, interval=0)
        self._sharing.timeout.connect(self._share_room)
        window.editor.changed.connect(self._follow)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self._unplugged)

    def start(self, screen: QScreen) -> None:
        window, editor = self._window, self._window.editor
        self._was_writing = is_writing(editor)
        if self._was_writing:
            from playground.gui.lesson.authoring import stop_writing

            stop_writing(window)
        self._screen, self._geometry = screen, window.saveGeometry()
        self._sizes = [(each, each.sizes()) for each in window.findChildren(QSplitter) if all(each.sizes())]
        self._moved = screen is not window.screen()
        if self._moved:
            window.showNormal()  # A maximised window does not move.
            window.setScreen(screen)
            window.move(screen.availableGeometry().topLeft())
        editor.presenting = True
        window.appearance.apply()
        self._strip.show()
        self._escape.setEnabled(True)
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        window.focus_canvas()
        for watched in (window, self._rows):
            watched.installEventFilter(self)
        self._follow(Change.OPENED)

    def stop(self) -> None:
        window, editor = self._window, self._window.editor
        self._screen, editor.presenting = None, False
        self._escape.setEnabled(False)
        for watched in (window, self._rows):
            watched.removeEventFilter(self)
        self._strip.unfold()
        self._strip.hide()
        window.appearance.apply()
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
        # On Wayland, resizing a window that is still maximised is a fatal protocol error.
        if self._moved or not window.isMaximized():
            window.restoreGeometry(self._geometry)
        for splitter, sizes in self._sizes:
            splitter.setSizes(sizes)
        if self._was_writing:
            editor.requested.emit("edit_lesson")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            if watched is self._window:  # Full screen may come late.
                self._may_fold = True
                self._strip.unfold()
            self._sharing.start()
        return False

    @property
    def _rows(self) -> QSplitter:
        rows = self._window.panels.parentWidget()
        assert isinstance(rows, QSplitter)
        return rows

    def _follow(self, change: Change) -> None:
        if self._screen and change & (Change.STRUCTURE | Change.VIEW | Change.COVER | Change.OPENED):
            self._may_fold |= bool(change & Change.OPENED)
            self._sharing.start()

    def _share_room(self) -> None:
        """The network gets the height that keeps it readable, and a page's panel folds away if it must."""
        window, canvas = self._window, self._window.canvas
        if self._screen is None:
            return
        for _ in range(3):  # Wrapped text passes its new height up one layout at a time.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        may_fold, self._may_fold = self._may_fold, False
        if not window.editor.view.panel:
            return
        upper, lower = self._rows.sizes()
        spare = canvas.height() + lower - self._height_for_numbers()
        is_the_point = window.panels.current and window.panels.current.beside  # The map, or the drawing pad.
        if may_fold and spare < px(_LEAST_PANEL) and not is_the_point:
            self._strip.fold()
        else:
            usual = _PANEL_UNDER_MAP if is_the_point else _USUAL_PANEL
            panel = min(max(spare, px(_LEAST_PANEL)), px(usual), (upper + lower) // 2)
            self._rows.setSizes([upper + lower - panel, panel])

    def _height_for_numbers(self) -> int:
        """What the canvas needs to show every weight at full size. 0 if no height would be enough."""
        editor, canvas = self._window.editor, self._window.canvas
        if len(editor.structure.sources) + len(editor.structure.nodes) > _MOST_NUMBERS:
            return 0
        targets = bool(editor.document.targets)
        cards = Cards(editor, with_maps=False, with_targets=targets, for_paper=False, tight=True)
        size = cards.least_size() * look().smallest / TEXT
        fits = size.width() <= canvas.width() and size.height() <= self._rows.height() - self._strip.height()
        return math.ceil(size.height()) + 1 if fits else 0

    def _unplugged(self, screen: QScreen) -> None:
        if screen is self._screen:
            self.stop()
