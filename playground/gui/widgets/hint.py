"""A short message right under the control that it is about. The next key or click takes it away."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from playground.gui.theme import px

_MOVING_ON = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Shortcut, QEvent.Type.Wheel)


class Hint(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("hint")
        self.setProperty("role", "hint")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        if app := QApplication.instance():
            (app.installEventFilter if visible else app.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVING_ON:
            self.hide()
        return False


def show_hint(control: QWidget, text: str) -> None:
    window = control.window()
    hint = _hint_of(window) or Hint(window)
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


def hide_hint(control: QWidget) -> None:
    if hint := _hint_of(control.window()):
        hint.hide()
    control.setAccessibleDescription("")


def _hint_of(window: QWidget) -> Hint | None:
    return window.findChild(Hint, options=Qt.FindChildOption.FindDirectChildrenOnly)
