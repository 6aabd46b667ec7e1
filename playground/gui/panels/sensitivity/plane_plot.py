"""The picture of Two at once: colours, the decision line or lines of equal height, the key and the point."""

from itertools import starmap

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from playground.core.arrays import Floats
from playground.core.scales import Span, tick_texts, ticks
from playground.core.sensitivity.plane import Plane, contour
from playground.core.sensitivity.varying import output_bounds, steady_span
from playground.core.structure import Node
from playground.gui.editor import Editor
from playground.gui.panels.sensitivity.handle import HandlePlot
from playground.gui.theme import colours, faded, px
from playground.gui.typeset.drawing import paint_rounded
from playground.gui.typeset.text import face, text_width, write
from playground.gui.widgets.heat import heat_image
from playground.gui.widgets.layers import Layer


class PlanePlot(HandlePlot):
    right_margin = 70

    def __init__(self, editor: Editor) -> None:
        super().__init__("Map of two at once", editor)
        self.start = (0.0, 0.0)
        self.reading = ""
        self.levels: Span = (0.0, 1.0)  # The ends of the key.
        self._image = QImage()
        self._shades = (0.0, 1.0)  # The output that has no colour, and how far from it colours are full.
        self._plane: Plane | None = None
        self._lines: Floats = np.zeros((0, 2))
        self.y_axis.setGrid(False)

    @property
    def has_lines(self) -> bool:
        return len(self._lines) > 0

    def show_plane(self, plane: Plane, node: Node, fresh: bool) -> None:
        bounds = output_bounds(node)
        self.levels = low, high = bounds or steady_span(plane.outputs.ravel(), None if fresh else self.levels)
        # A decision is orange for no and blue for yes. Other outputs are coloured by their sign.
        middle = (low + high) / 2 if bounds else min(max(0.0, low), high)
        reach = max(high - middle, middle - low)
        with np.errstate(all="ignore"):
            self._image = heat_image((plane.outputs[::-1] - middle) / reach)
        self._plane, self._shades = plane, (middle, reach)
        if plane.margins is not None:
            self._lines = contour(plane.margins)
        else:
            flat = plane.outputs.max() == plane.outputs.min()
            self._lines = contour(plane.outputs, [] if flat else ticks(self.levels, 6))
        self.redraw()

    def layers(self) -> list[Layer]:
        key = ((self.levels, self._shades), self._paint_key)
        return [*super().layers(), key, (self._plane, self._paint_map)]

    def draw(self, painter: QPainter) -> None:
        if self.point is not None:
            self.draw_start(painter, self.pixel(*self.start))
            point = self.pixel(*self.point)
            self._draw_reading(painter, point, self.area())
            self.draw_point(painter, point)

    def _paint_map(self, painter: QPainter) -> None:
        if self._plane is None:
            return
        theme, area = colours(), self.area()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        # The outermost samples lie on the edges, so half of each outer pixel is left out.
        painter.drawImage(
            area.toRect().toRectF(), self._image, QRectF(self._image.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        )
        ends = self._lines * (area.width(), -area.height()) + (area.left(), area.bottom())
        if self._plane.margins is not None:
            painter.setPen(QPen(QColor(theme.text), px(2), Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap))
        else:
            painter.setPen(QPen(QColor(theme.muted), 0.7, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.drawLines(list(starmap(QLineF, ends.reshape(-1, 4).tolist())))
        painter.setPen(QPen(QColor(theme.outline), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area.toRect().toRectF().translated(0.5, 0.5))

    def _paint_key(self, painter: QPainter) -> None:
        area, (middle, reach) = self.area(), self._shades
        key, (low, high) = QRectF(area.right() + px(12), area.top(), px(8), area.height()), self.levels
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(key, heat_image((np.linspace(high, low, 64)[:, np.newaxis] - middle) / reach))
        values = ticks(self.levels, max(min(int(area.height() / px(22)), 6), 2))
        for value, text in zip(values, tick_texts(values), strict=True):
            y = key.bottom() - (value - low) / (high - low) * key.height()
            room = QRectF(key.right() + px(4), y - px(8), self.width() - key.right() - px(4), 2 * px(8))
            write(painter, room, text, face(11), colours().muted)

    def _draw_reading(self, painter: QPainter, point: QPointF, area: QRectF) -> None:
        lettering = face(12, True)
        width, height = text_width(self.reading, lettering) + 2 * px(5), lettering.height + px(4)
        left = point.x() + px(11)
        if left + width > area.right():
            left = point.x() - px(11) - width
        top = min(max(point.y() - height / 2, area.top() + 2), area.bottom() - height - 2)
        paint_rounded(
            painter, room := QRectF(left, top, width, height), faded(colours().surface, 0.92), px(5)
        )
        write(painter, room.adjusted(px(5), 0, 0, 0), self.reading, lettering, colours().accent)
