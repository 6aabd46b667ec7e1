"""What the points on the map mean."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.faults import reporting
from playground.gui.panels.train.marks import class_colour, paint_point
from playground.gui.theme import colours, font, px
from playground.gui.widgets.basics import tip_text

_MOST_LINES = 2


class Legend(QWidget):
    """Class names with their markers, then notes. What two lines cannot hold is in the tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self._names: list[str] = []
        self._notes: list[str] = []
        self.setAccessibleName("Map legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_entries(self, names: list[str], notes: list[str]) -> None:
        if (names, notes) != (self._names, self._notes):
            self._names, self._notes = names, notes
            self.setAccessibleDescription(text := ", ".join([*names[:30], *notes]))
            self.setToolTip(tip_text(text))
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(100), round(max(len(self._lines()), 1) * QFontMetricsF(font(11)).height()) + 2)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = QFontMetricsF(font(11))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            for number, line in enumerate(self._lines()):
                x = (self.width() + px(10) - sum(width for *_, width in line)) / 2
                y = number * metrics.height() + metrics.ascent()
                for place, text, width in line:
                    if marked := place < len(self._names):
                        at = QPointF(x + px(4), y - metrics.capHeight() / 2)
                        paint_point(painter, at, place, class_colour(place), colours().canvas, px(4))
                    painter.setPen(QColor(colours().muted))
                    painter.drawText(QPointF(x + px(12) * marked, y), text)
                    x += width

    def _lines(self) -> list[list[tuple[int, str, float]]]:
        """Each entry's place, text and width."""
        metrics, room = QFontMetricsF(font(11)), 0.0
        lines: list[list[tuple[int, str, float]]] = []
        for place, whole in enumerate([*self._names, *self._notes]):
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, self.width() - px(14))
            width = metrics.horizontalAdvance(text) + px(22 if place < len(self._names) else 10)
            if width > room:
                if len(lines) == _MOST_LINES:
                    break
                lines.append([])
                room = self.width() + px(10)
            lines[-1].append((place, text, width))
            room -= width
        return lines
