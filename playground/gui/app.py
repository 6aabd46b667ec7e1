"""Starting the app."""

import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats.resources import resource
from playground.gui.faults import log_exception
from playground.gui.storage import autosave
from playground.gui.warm_up import WarmUp
from playground.gui.window import Window

_NO_DISPLAY = (
    "There is no display to open a window on. "
    "The commands examples, predict, export, table and train need none: see --help."
)


def application(offscreen: bool = False) -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        if not offscreen and not has_display():  # Qt would abort, with no word that a beginner could use.
            raise Refusal(_NO_DISPLAY)
        os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")  # Sharing out our small fills only slows them.
        app = QApplication(
            [
                "network-playground",
                *(["-platform", "offscreen"] if offscreen and sys.platform == "linux" else []),
            ]
        )
        QPixmapCache.setCacheLimit(96_000)  # In kB. The canvas keeps its pixels there, on large screens too.
        app.setApplicationName("Network Playground")
        app.setDesktopFileName("network-playground")
        app.setWindowIcon(QIcon(str(resource("icon.png"))))
    if not app.styleSheet():
        app.setStyle("Fusion")
    return app


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def show_window(work: str | Path | Document | None, block: bool) -> Window:
    """For Python programs, which get a Refusal for a bad source rather than a notice."""
    app = application()
    window = Window(work)
    window.show()
    if block:
        app.exec()
    return window


def start(source: str | None) -> QApplication:
    app = application()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see Ctrl+C until Qt's loop ended.
    open_first_windows(source)
    WarmUp(Window.all[-1].panels)
    if sys.platform == "darwin":
        app.installEventFilter(_Finder(app))
    return app


def open_first_windows(source: str | None) -> None:
    """Work that a crash left behind comes up last, on top, and takes the place of its own file."""
    orphans = autosave.orphans()
    recovers_source = source and Path(source).absolute() in [orphan.slot.origin() for orphan in orphans]
    if not orphans or (source and not recovers_source):
        try:
            Window.opened(source)
        except Refusal as refusal:
            print(f"network-playground: {refusal}", file=sys.stderr)
            Window.opened().editor.notify(str(refusal))
    for orphan in orphans:
        Window.opened(orphan.document).files.recover(orphan)


def report_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt carries on after an exception in a slot, so without this a view could go stale unnoticed."""
    text = str(error)
    if not isinstance(error, Refusal):
        cause = f"{kind.__name__}: {text[:200]}"
        text = f"Something went wrong ({cause}). The details are in {log_exception(error)}."
    for window in Window.all:
        window.editor.notify(text, way_out=("Save your work", window.files.save))


class _Finder(QObject):
    """macOS sends double-clicked files as events, not as arguments."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and watched is QCoreApplication.instance() and Window.all:
            Window.all[-1].files.open_source(event.file())
            return True
        return False
