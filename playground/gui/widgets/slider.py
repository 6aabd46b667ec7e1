"""A slider that jumps to where it is clicked and fills from zero."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from playground.gui.theme import colours, faded, px


class Slider(QSlider):
    def __init__(self, name: str, least: int = 0, most: int = 100) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(least, most)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._fill = ""

    def set_fill(self, colour: str) -> None:
        if colour != self._fill:
            self._fill = colour
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(110), px(20))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(50), px(20))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self._x(self.value())) > px(8):  # Taking hold changes nothing.
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            left, right = self._x(self.minimum()), self._x(self.maximum())
            share = min(max((event.position().x() - left) / max(right - left, 1), 0), 1)
            self.setSliderPosition(self.minimum() + round(share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a slider must not move it.

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y = colours(), self.height() / 2
        fill = QColor((self._fill or theme.muted) if self.isEnabled() else theme.faint)
        zero = min(max(0, self.minimum()), self.maximum())
        handle = QPointF(self._x(self.value()), y)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, start, end in (
                (QColor(theme.line), self.minimum(), self.maximum()),
                (fill, zero, self.value()),
            ):
                painter.setPen(QPen(colour, px(4), Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(self._x(start), y), QPointF(self._x(end), y))
            if self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(theme.accent, 0.45))
                painter.drawEllipse(handle, px(10), px(10))
            painter.setPen(QPen(fill, 2))
            painter.setBrush(QColor(theme.surface))
            painter.drawEllipse(handle, px(6.5), px(6.5))

    def _x(self, value: int) -> float:
        share = (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return px(10) + share * (self.width() - 2 * px(10))
