"""A neuron's activation as a curve, with a point where its sum has landed."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.explaining.forward import Forward
from playground.core.numbers import format_number, round_up
from playground.core.structure import Node
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, font, number_text, px
from playground.gui.typeset.blocks import text_width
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
        self.reach, self._title, self._low, self._high = _REACH, "", 0.0, 1.0
        self._heights: Floats = np.zeros_like(_ACROSS)
        self._kept = KeptLayers()

    def show_neuron(self, forward: Forward, node: Node, covered: bool) -> None:
        """While covered, neither the range nor the shape depends on any result."""
        result, curve = forward.result, node.activation.curve
        total, output = result.sum(node.id), result.output(node.id)
        known = not covered and math.isfinite(total) and math.isfinite(output)
        self.point = (total, output) if known else None
        self.reach = max(_REACH, round_up(1.1 * abs(total))) if known else _REACH
        sums = _ACROSS * self.reach
        if curve.joint:  # This sum moves, and the other outputs' stay as they are.
            layer = forward.structure.outputs
            others = np.delete(result.sums[-len(layer) :], layer.index(node)) if known else np.zeros(1)
            with np.errstate(all="ignore"):
                rivals = np.full_like(sums, np.logaddexp.reduce(others))
            self._heights = np.nan_to_num(node.activation(np.stack([sums, rivals]))[0])
        else:
            self._heights = np.nan_to_num(node.activation(sums))
        ends = float(self._heights.min()), float(self._heights.max())
        self._low, self._high = curve.bounds or (min(ends[0], 0.0), max(ends[1], 1.0))
        self._title = curve.title
        where = f": a sum of {number_text(total)} gives {number_text(output)}" if known else ""
        self.setAccessibleDescription(curve.title + where)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        curve = ((self._heights.tobytes(), self.reach, self._title), self._paint_curve)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._kept.pixels(self, [curve]))
            self._paint_point(painter)

    def paint_picture(self, painter: QPainter) -> None:
        self._paint_curve(painter)
        self._paint_point(painter)

    def _area(self) -> QRectF:
        text = font(11.5).pixelSize()
        left = max(text_width(format_number(y, 2), text) for y in (self._low, self._high)) + px(8)
        return QRectF(self.rect()).adjusted(left, 2.2 * text, -px(18), -2.2 * text)

    def _pixel(self, area: QRectF, x: float, y: float) -> QPointF:
        up = min(max((y / 2 - self._low / 2) / (self._high / 2 - self._low / 2), 0), 1)
        return QPointF(
            area.center().x() + x / self.reach * area.width() / 2, area.bottom() - up * area.height()
        )

    def _paint_curve(self, painter: QPainter) -> None:
        theme, area, text = colours(), self._area(), font(11.5).pixelSize()
        origin = self._pixel(area, 0, 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(theme.outline))
        painter.drawLine(QLineF(area.left(), origin.y(), area.right(), origin.y()))
        painter.drawLine(QLineF(origin.x(), area.top(), origin.x(), area.bottom()))
        painter.setFont(font(11.5))
        painter.setPen(QColor(theme.muted))
        for y, at in ((self._low, area.bottom()), (self._high, area.top())):
            label = format_number(y, 2)
            painter.drawText(QPointF(area.left() - px(6) - text_width(label, text), at + 0.36 * text), label)
        ends = format_number(-self.reach, 2), format_number(self.reach, 2)
        roomy = 2 * text_width(ends[0], text) + 3 * text < area.width()
        for label, share in ((ends[0], 0.0), ("sum" if roomy else "", 0.5), (ends[1], 1.0)):
            x = area.left() + share * (area.width() - text_width(label, text))
            painter.drawText(QPointF(x, area.bottom() + 1.5 * text), label)
        painter.setFont(font(11.5, bold=True))
        painter.setPen(QColor(theme.text))
        left = (self.width() - text_width(self._title, text, True)) / 2
        painter.drawText(QPointF(max(left, 0), 1.3 * text), self._title)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.text), px(2)))
        pairs = zip((_ACROSS * self.reach).tolist(), self._heights.tolist(), strict=True)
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
