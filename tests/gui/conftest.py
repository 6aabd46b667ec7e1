import pytest
from PySide6.QtCore import QEvent, QLocale
from PySide6.QtWidgets import QApplication, QMessageBox

import playground
from playground.gui.theme import Look, apply_look
from playground.gui.window import Window

_REAL_QUESTION = QMessageBox.exec


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens a real window on a source, network or document. At the end, all windows close without saving."""

    def unexpected(box):
        raise AssertionError(f"This would wait for ever: {box.text()}")

    if QMessageBox.exec is _REAL_QUESTION:
        monkeypatch.setattr(QMessageBox, "exec", unexpected)

    def opened(work=None, size=(1366, 768)):
        window = playground.show(work, block=False)
        window.resize(*size)
        with qtbot.waitActive(window):
            window.activateWindow()
        QApplication.processEvents()
        return window

    yield opened
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
        for window in list(Window.all):
            window.close()
            window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    apply_look(QApplication.instance(), Look())


@pytest.fixture
def locale():
    """Call it with a name such as de_DE."""
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(QLocale.c())
