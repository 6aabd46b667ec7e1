"""Working a lesson's controls as a pupil would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.lessons.lesson import current_page, is_done
from tests.gui.driving import LEFT, named, type_into


def push(window, name):
    control = named(window, name)
    assert control.isEnabled(), f"{name} is locked"
    QTest.mouseClick(control, LEFT)
    QApplication.processEvents()


def enter(window, name, value):
    box = named(window, name)
    assert box.isEnabled(), f"{name} is locked"
    type_into(box, str(value))


def choose(window, name, text):
    box = named(window, name)
    assert box.isEnabled(), f"{name} is locked"
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    window.activateWindow()
    QApplication.processEvents()
    assert box.currentText() == text


def forward(window, pages):
    for _ in range(pages):
        push(window, "Next")


def page_is_done(window):
    return is_done(window.document, current_page(window.document))


def status(window):
    return named(window, "Goal status").text()
