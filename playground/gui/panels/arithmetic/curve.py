"""A neuron's activation as a curve, with a point where its sum has landed."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from playground.core.activations import Activation
from playground.core.explaining.forward import Forward
from playground.core.numbers import format_number, round_up
from playground.core.structure import Node
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, number_text, px
from playground.gui.typeset.text import face, measured, text_width
from playground.gui.widgets.layers import KeptLayers

_REACH = 5.0
_ACROSS = np.concatenate([np.linspace(-1, -1e-9, 40), np.linspace(1e-9, 1, 40)])  # Both sides of a step.


class ActivationCurve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Activation curve")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        offer_picture(self)
        self.point: tuple[float, float] | None = None
        self.reach, self._low, self._high = _REACH, 0.0, 1.0
        self._activation = Activation("linear")
        self._rivals: float | None = None
        self._kept = KeptLayers()

    def show_neuron(self, forward: Forward, node: Node, covered: bool) -> None:
        """While covered, neither the range nor the shape depends on any result."""
        result, curve = forward.result, node.activation.curve
        total, output = result.sum(node.id), result.output(node.id)
        known = not covered and math.isfinite(total) and math.isfinite(output)
        self.point = (total, output) if known else None
        self.reach = round_up(1.1 * abs(total)) if known and 1.1 * abs(total) > _REACH else _REACH
        self._activation, self._rivals = node.activation, None
        if curve.joint:  # This sum moves, and the other outputs' stay as they are.
            layer = forward.structure.outputs
            others = np.delete(result.sums[-len(layer) :], layer.index(node)) if known else np.zeros(1)
            with np.errstate(all="ignore"):
                self._rivals = float(np.logaddexp.reduce(others))
        where = f": a sum of {number_text(total)} gives {number_text(output)}" if known else ""
        self.setAccessibleDescription(curve.title + where)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        curve = ((self._activation, self.reach, self._rivals), self._paint_curve)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._kept.pixels(self, [curve]))
            self._paint_point(painter)

    def paint_picture(self, painter: QPainter) -> None:
        self._paint_curve(painter)
        self._paint_point(painter)

    def _area(self) -> QRectF:
        small = face(11.5)
        left = max(text_width(format_number(y, 2), small) for y in (self._low, self._high)) + px(8)
        return QRectF(self.rect()).adjusted(left, 2.2 * small.pixels, -px(18), -2.2 * small.pixels)

    def _pixel(self, area: QRectF, x: float, y: float) -> QPointF:
        up = min(max((y / 2 - self._low / 2) / (self._high / 2 - self._low / 2), 0), 1)
        return QPointF(
            area.center().x() + x / self.reach * area.width() / 2, area.bottom() - up * area.height()
        )

    def _paint_curve(self, painter: QPainter) -> None:
        sums = _ACROSS * self.reach
        given = [sums] if self._rivals is None else [sums, np.full_like(sums, self._rivals)]
        heights, curve = np.nan_to_num(self._activation(np.stack(given))[0]).tolist(), self._activation.curve
        self._low, self._high = curve.bounds or (min(*heights, 0.0), max(*heights, 1.0))
        theme, area, small = colours(), self._area(), face(11.5)
        origin = self._pixel(area, 0, 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(theme.outline))
        painter.drawLine(QLineF(area.left(), origin.y(), area.right(), origin.y()))
        painter.drawLine(QLineF(origin.x(), area.top(), origin.x(), area.bottom()))
        painter.setPen(QColor(theme.muted))
        for y, at in ((self._low, area.bottom()), (self._high, area.top())):
            label = measured(format_number(y, 2), small)
            label.paint(painter, area.left() - px(6) - label.width, at + 0.36 * small.pixels)
        ends = format_number(-self.reach, 2), format_number(self.reach, 2)
        roomy = 2 * text_width(ends[0], small) + 3 * small.pixels < area.width()
        for words, share in ((ends[0], 0.0), ("sum" if roomy else "", 0.5), (ends[1], 1.0)):
            label, y = measured(words, small), area.bottom() + 1.5 * small.pixels
            label.paint(painter, area.left() + share * (area.width() - label.width), y)
        painter.setPen(QColor(theme.text))
        title = measured(curve.title, face(11.5, bold=True))
        title.paint(painter, max((self.width() - title.width) / 2, 0), 1.3 * small.pixels)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.text), px(2)))
        pairs = zip(sums.tolist(), heights, strict=True)
        painter.drawPolyline(QPolygonF([self._pixel(area, x, y) for x, y in pairs]))

    def _paint_point(self, painter: QPainter) -> None:
        if self.point:
            theme, area = colours(), self._area()
            spot = self._pixel(area, *self.point)
            painter.setPen(QPen(QColor(theme.accent), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(spot.x(), area.bottom(), spot.x(), spot.y()))
            painter.drawLine(QLineF(area.left(), spot.y(), spot.x(), spot.y()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.surface), 2))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(spot, px(6), px(6))
