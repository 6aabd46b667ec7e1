"""The one themed pyqtgraph plot. Its ranges are fixed by its owner, because auto-range paints twice."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, Qt, Signal  # isort: skip  (pyqtgraph takes the Qt that is already loaded)
import pyqtgraph as pg
from PySide6.QtGui import QColor, QMouseEvent, QPen, QWheelEvent

from playground.core.numbers import format_number
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, font, px


def pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    """Widths above 1 are slow for long antialiased curves."""
    result = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    result.setCosmetic(True)
    return result


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Writes numbers as the rest of the window does, and its title as plain text."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(
            maxTickLevel=0, maxTextLevel=0, tickLength=0, tickTextOffset=6, hideOverlappingLabels=False
        )

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [format_number(round(value / spacing) * spacing, 8) for value in values]

    def set_title(self, title: str) -> None:
        if title != self.label.toPlainText():
            self.showLabel(bool(title))
            self.label.setPlainText(title)
            self.resizeEvent()

    def restyle(self) -> None:
        theme = colours()
        self.setPen(pen(theme.line))
        self.setTickPen(pen(theme.line))
        self.setStyle(tickFont=font(11))
        title = self.label.toPlainText()
        self.setTextPen(pen(theme.muted))
        self.label.setPlainText(title)
        self.label.setFont(font(11))
        self.label.setDefaultTextColor(QColor(theme.muted))

    def _updateLabel(self) -> None:
        self.picture = None  # pyqtgraph would write the title again, as HTML.


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Add bare items with `add`, and call `restyle` when the look changes. Signals are in data coordinates."""

    pressed = Signal(float, float)
    dragged = Signal(float, float)  # Also on the press itself.
    released = Signal()

    def __init__(self, name: str) -> None:
        self._ranges: tuple[tuple[float, float], tuple[float, float]] | None = None
        self._dragging = False
        x_axis, y_axis = Axis("bottom"), Axis("left")
        super().__init__(axisItems={"bottom": x_axis, "left": y_axis}, enableMenu=False)
        self.x_axis, self.y_axis = x_axis, y_axis
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().setContentsMargins(0, px(8), px(14), 0)
        self.y_axis.setGrid(255)
        self.y_axis.setZValue(-1000)
        self.setAccessibleName(name)
        self.setMinimumSize(px(80), px(60))
        offer_picture(self)
        self.restyle()

    def add(self, item: Any) -> Any:
        self.box.addItem(item, ignoreBounds=True)
        return item

    def set_ranges(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        if (x, y) != self._ranges:
            self._ranges = (x, y)
            self.box.setRange(xRange=x, yRange=y, padding=0)

    def set_titles(self, x: str, y: str = "") -> None:
        self.x_axis.set_title(x)
        self.y_axis.set_title(y)

    def restyle(self) -> None:
        self.setBackground(colours().surface)
        self.x_axis.restyle()
        self.y_axis.restyle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.button() == Qt.MouseButton.LeftButton
        if self._dragging:
            point = self._data_point(event)
            self.pressed.emit(point.x(), point.y())
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            point = self._data_point(event)
            self.dragged.emit(point.x(), point.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _data_point(self, event: QMouseEvent) -> QPointF:
        point: QPointF = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return point
