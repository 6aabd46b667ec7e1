"""A plot's axis."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt  # isort: skip  (pyqtgraph takes the loaded Qt)
import pyqtgraph as pg
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
)

from playground.core.scales import drawable, tick_texts, ticks
from playground.gui.theme import colours, font, px


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Writes numbers as the rest of the window does, and its title as plain text.

    It paints itself: pyqtgraph's own painting takes titles for HTML, and resizes the plot in mid-paint.
    """

    def __init__(self, side: str, redraw: Callable[[], None]) -> None:
        self._redraw = redraw
        self.title = ""
        self.whole = False  # Whether only whole numbers are marked, as for epochs.
        self._named: list[tuple[float, str]] | None = None
        self._marks: tuple[object, list[tuple[float, str]]] = (None, [])
        super().__init__(side)
        self.upright = side == "left"
        self.enableAutoSIPrefix(False)

    def setTicks(self, levels: list[list[tuple[float, str]]] | None) -> None:
        """Names for places on the axis, in pyqtgraph's form. None goes back to numbers."""
        named = None if levels is None else [tick for level in levels[:1] for tick in level]
        if named != self._named:
            self._named = named
            self.restyle()

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.restyle()

    def marks(self) -> list[tuple[float, str]]:
        """The values that are labelled, with their texts."""
        length = self.height() if self.upright else self.width()
        key = (*self.range, length, self._named, self.whole, px(100))
        if key != self._marks[0]:
            self._marks = (key, self._choose_marks(length))
        return self._marks[1]

    def restyle(self) -> None:
        """Makes room for the labels. Short ones all get the same room, so the plot keeps still."""
        metrics = QFontMetricsF(font(11))
        line = round(metrics.height())
        title = line + px(2) if self.title else 0
        if not self.upright:
            self.setHeight(line + px(5) + title)
        else:
            widest = max((metrics.horizontalAdvance(text) for _, text in self.marks()), default=0)
            width = round(min(max(widest, metrics.horizontalAdvance("−0.25")), px(90))) + px(9) + title
            if width != self.fixedWidth:
                self.setWidth(width)
        self._redraw()

    def boundingRect(self) -> QRectF:
        own = QRectF(QPointF(), self.size())
        if not self.upright:
            return own.adjusted(-px(50), 0, px(20), 0)
        view = self.linkedView()
        return own.adjusted(0, -px(10), view.width() + 1 if view and self.grid else 0, px(10))

    def paint(self, painter: QPainter, *_: object) -> None:
        width, height, marks, (low, high) = self.width(), self.height(), self.marks(), self.range
        if self.upright and self.grid:
            length, colour = self.linkedView().width(), QColor(colours().line)
            for value, _text in marks:
                painter.fillRect(
                    QRectF(width, int((high - value) / (high - low) * height), length, 1), colour
                )
        self._paint_words(painter, marks)

    def _paint_words(self, painter: QPainter, marks: list[tuple[float, str]]) -> None:
        metrics = QFontMetricsF(font(11))
        width, height, line, (low, high) = self.width(), self.height(), metrics.height(), self.range
        painter.setFont(font(11))
        painter.setPen(QColor(colours().muted))
        for value, text in marks:
            share = (value - low) / (high - low)
            if self.upright:
                y = (1 - share) * height
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, px(90) + 1)
                at = QPointF(width - px(7) - metrics.horizontalAdvance(text), y + metrics.capHeight() / 2)
            else:
                if self._named:
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width / len(marks) - 4)
                size = metrics.horizontalAdvance(text)
                at = QPointF(min(share * width - size / 2, width + px(13) - size), px(4) + metrics.ascent())
            painter.drawText(at, text)
        if self.title:
            if self.upright:
                painter.rotate(-90)
            room = QRectF(-height, 0, height, line) if self.upright else QRectF(0, height - line, width, line)
            text = metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)

    def _choose_marks(self, length: float) -> list[tuple[float, str]]:
        span = drawable((min(self.range), max(self.range)))
        if self._named is not None:
            named = [tick for tick in self._named if span[0] <= tick[0] <= span[1]]
            return named[:: 1 + int(len(named) * px(16 if self.upright else 36) / max(length, 1))]
        metrics = QFontMetricsF(font(11))
        most = min(max(int(length / px(30 if self.upright else 52)), 2), 8)
        while True:
            values = [v for v in ticks(span, most) if not self.whole or v == int(v)]
            marks = list(zip(values, tick_texts(values), strict=True))
            widest = max((metrics.horizontalAdvance(text) for _, text in marks), default=0) + px(10)
            needed = 1.5 * metrics.height() if self.upright else widest
            gap = (values[1] - values[0]) / (span[1] - span[0]) * length if len(values) > 1 else needed
            if gap >= needed or most <= 1:
                break
            most -= 1
        every = min(math.ceil(needed / max(gap, 1)), max(len(marks) - 1, 1))
        thinned = marks[values.index(0) % every if 0 in values else 0 :: every]
        return thinned if len(thinned) > 1 else marks[::every]
