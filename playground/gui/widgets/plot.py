"""The one themed pyqtgraph plot. Its ranges are fixed by its owner, because auto-range paints twice."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal  # isort: skip  (pyqtgraph takes the loaded Qt)
import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)

from playground.core.arrays import Floats
from playground.core.scales import Span, drawable, tick_texts, ticks
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, font, px
from playground.gui.widgets.layers import KeptLayers, Layer

_FAR = 10.0  # In widths of the plot. Qt is slow with points further out, and draws nothing at 1e9.


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    """Widths above 1 are slow for long antialiased curves."""
    result = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    result.setCosmetic(True)
    return result


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Writes numbers as the rest of the window does, and its title as plain text.

    It paints itself: pyqtgraph's own painting takes titles for HTML, and resizes the plot in mid-paint.
    """

    def __init__(self, side: str) -> None:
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
        self.update()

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


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Paint on it with `add_overlay`, and call `restyle` when the look changes. Signals carry data values."""

    pressed = Signal(float, float)
    dragged = Signal(float, float)  # Also on the press itself.
    released = Signal()

    def __init__(self, name: str) -> None:
        self.ranges: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
        self.dragging = False
        self._overlays: list[Callable[[QPainter], None]] = []
        self._kept = KeptLayers()
        x_axis, y_axis = Axis("bottom"), Axis("left")
        super().__init__(axisItems={"bottom": x_axis, "left": y_axis}, enableMenu=False)
        self.x_axis, self.y_axis = x_axis, y_axis
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.box.setRange(xRange=self.ranges[0], yRange=self.ranges[1], padding=0)
        self.getPlotItem().hideButtons()
        self.y_axis.setGrid(255)
        self.y_axis.setZValue(-1000)
        self.y_axis.geometryChanged.connect(self.y_axis.restyle, Qt.ConnectionType.QueuedConnection)
        self.setAccessibleName(name)
        self.setMinimumSize(80, 60)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        offer_picture(self)
        self.restyle()

    def add_overlay(self, paint: Callable[[QPainter], None]) -> None:
        """For painting in pixels, over the axes and in pictures too. See `area`, `pixels` and `redraw`."""
        self._overlays.append(paint)

    def layers(self) -> list[Layer]:
        """What lies under the overlays and seldom changes."""
        axes = [(axis.title, axis.marks()) for axis in (self.x_axis, self.y_axis)]
        return [((self.ranges, self.area(), axes), self._paint_axes)]

    def redraw(self) -> None:
        self.viewport().update()

    def set_ranges(self, x: Span, y: Span) -> None:
        """Any numbers will do: a range that is empty or not finite becomes the nearest that can be drawn."""
        ranges = (drawable(x), drawable(y))
        if ranges != self.ranges:
            self.ranges = ranges
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
            self.y_axis.restyle()

    def set_titles(self, x: str, y: str = "") -> None:
        self.x_axis.set_title(x)
        self.y_axis.set_title(y)

    def restyle(self) -> None:
        self.setBackground(colours().surface)
        self.getPlotItem().layout.setContentsMargins(0, px(9), px(14), 1)
        self.x_axis.restyle()
        self.y_axis.restyle()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.getPlotItem().layout.activate()  # Axes that have just changed size are put in place first.
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._kept.pixels(self, self.layers()))
            self._paint_all(painter, self._overlays)

    def area(self) -> QRectF:
        """The part inside the axes, in pixels."""
        return QRectF(self.box.scenePos(), self.box.size())

    def pixels(self, x: Floats | float, y: Floats | float) -> tuple[Floats, Floats]:
        """Where data lies in the widget. What is far outside is brought nearer, and NaN stays NaN."""
        area, ((left, right), (bottom, top)) = self.area(), self.ranges
        with np.errstate(all="ignore"):
            across = np.minimum(np.maximum(np.subtract(x, left) / (right - left), -_FAR), _FAR)
            up = np.minimum(np.maximum(np.subtract(y, bottom) / (top - bottom), -_FAR), _FAR)
        return area.left() + across * area.width(), area.bottom() - up * area.height()

    def pixel(self, x: float, y: float) -> QPointF:
        area, ((left, right), (bottom, top)) = self.area(), self.ranges
        across = min(max((float(x) - left) / (right - left), -_FAR), _FAR)
        up = min(max((float(y) - bottom) / (top - bottom), -_FAR), _FAR)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def data_at(self, pixel: QPointF) -> tuple[float, float]:
        area, ((left, right), (bottom, top)) = self.area(), self.ranges
        across = (pixel.x() - area.left()) / max(area.width(), 1)
        up = (area.bottom() - pixel.y()) / max(area.height(), 1)
        return left + across * (right - left), bottom + up * (top - bottom)

    def paint_picture(self, painter: QPainter) -> None:
        self._paint_all(painter, [*(paint for _, paint in self.layers()), *self._overlays])

    def _paint_all(self, painter: QPainter, paintings: list[Callable[[QPainter], None]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for paint in paintings:
            painter.save()
            paint(painter)
            painter.restore()

    def _paint_axes(self, painter: QPainter) -> None:
        self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.dragging = True
            self.pressed.emit(*self.data_at(event.position()))
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            self.dragged.emit(*self.data_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.dragging and event.button() == Qt.MouseButton.LeftButton:
            self.dragging = False
            self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # pyqtgraph would keep every key from the widgets around it.

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
