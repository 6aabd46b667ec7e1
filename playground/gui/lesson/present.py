"""Present: full screen on a chosen display, with large text and only what the page needs."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen, QShortcut
from PySide6.QtWidgets import QMenu, QSplitter

from playground.gui.lesson.present_room import RoomSharer
from playground.gui.lesson.present_strip import PresentStrip
from playground.gui.lesson.turning import is_writing
from playground.gui.preferences import remember, remembered
from playground.gui.widgets.basics import menu_text

if TYPE_CHECKING:
    from playground.gui.window import Window


def toggle_present(window: Window) -> None:
    presenter = window.findChild(Presenter) or Presenter(window)
    if window.editor.presenting:
        presenter.stop()
    elif screen := choose_screen(window, QGuiApplication.screens()):
        presenter.start(screen)


def choose_screen(window: Window, screens: list[QScreen]) -> QScreen | None:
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


def _describe(number: int, screen: QScreen, window: Window) -> str:
    size = screen.size() * screen.devicePixelRatio()
    which = "this one" if screen is window.screen() else screen.model() or screen.name()
    return menu_text(f"Present on display {number}: {size.width()} × {size.height()}, {which}")


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._strip = window, PresentStrip(window)
        self._geometry, self._sizes = QByteArray(), list[tuple[QSplitter, list[int]]]()
        self._was_writing = self._moved = False
        self._screen: QScreen | None = None
        self._escape = QShortcut(Qt.Key.Key_Escape, window, self.stop, enabled=False)
        window.present_slot.addWidget(self._strip)
        self._room = RoomSharer(window, self._strip)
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
        self._room.start()

    def stop(self) -> None:
        window, editor = self._window, self._window.editor
        self._screen, editor.presenting = None, False
        self._escape.setEnabled(False)
        self._room.stop()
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

    def _unplugged(self, screen: QScreen) -> None:
        if screen is self._screen:
            self.stop()
