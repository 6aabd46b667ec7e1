"""The one themed pyqtgraph plot. Its ranges are fixed by its owner, because auto-range paints twice."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal  # isort: skip  (pyqtgraph takes the loaded Qt)
import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)

from playground.core.arrays import Floats
from playground.core.scales import Span, drawable
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, px
from playground.gui.widgets.axis import Axis
from playground.gui.widgets.layers import KeptLayers, Layer

_FAR = 10.0  # In widths of the plot. Qt is slow with points further out, and draws nothing at 1e9.


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    """Widths above 1 are slow for long antialiased curves."""
    result = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    result.setCosmetic(True)
    return result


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
        x_axis, y_axis = Axis("bottom", self.redraw), Axis("left", self.redraw)
        super().__init__(axisItems={"bottom": x_axis, "left": y_axis}, enableMenu=False)
        self.x_axis, self.y_axis = x_axis, y_axis
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.box.setRange(xRange=self.ranges[0], yRange=self.ranges[1], padding=0)
        self.getPlotItem().hideButtons()
        self.destroyed.connect(self.getPlotItem().ctrlMenu.deleteLater)  # Unused, and it has no parent.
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
