"""A short message right under the control that it is about."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from playground.gui.theme import px
from playground.gui.widgets.basics import label

_NAME = "hint"


def show_hint(control: QWidget, text: str) -> None:
    window = control.window()
    hint = window.findChild(QLabel, _NAME, Qt.FindChildOption.FindDirectChildrenOnly) or _new_hint(window)
    hint.setText(text)
    hint.ensurePolished()
    width = min(px(260), window.width())
    hint.resize(width, hint.heightForWidth(width))
    corner = control.mapTo(window, QPoint(0, control.height() + 4))
    if corner.y() + hint.height() > window.height():
        corner.setY(corner.y() - control.height() - hint.height() - 8)
    hint.move(max(0, min(corner.x(), window.width() - width - 4)), corner.y())
    hint.show()
    hint.raise_()
    control.setAccessibleDescription(text)
    for timer in hint.findChildren(QTimer):
        timer.start()


def hide_hint(control: QWidget) -> None:
    if hint := control.window().findChild(QLabel, _NAME, Qt.FindChildOption.FindDirectChildrenOnly):
        hint.hide()
    control.setAccessibleDescription("")


def _new_hint(window: QWidget) -> QLabel:
    hint = label(role="hint", wrap=True)
    hint.setObjectName(_NAME)
    hint.setParent(window)
    hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    QTimer(hint, singleShot=True, interval=6000).timeout.connect(hint.hide)
    return hint
