"""One plot of a sweep: outputs that share a unit, with the point, the start, the tangent and a few words."""

import math
from bisect import bisect
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from playground.core.arrays import Flags, Floats
from playground.core.sensitivity.reasons import Verdict
from playground.core.sensitivity.varying import quantity_of
from playground.gui.editor import Editor
from playground.gui.panels.sensitivity.handle import HandlePlot
from playground.gui.panels.sensitivity.layout import heading_height
from playground.gui.theme import colours, faded, number_text, px
from playground.gui.typeset.text import Face, face, text_width, write
from playground.gui.widgets.layers import Layer

_NAMED = 4  # So many of the other lines get their name written beside them.


@dataclass(frozen=True, eq=False)
class Drawing:
    """All that keeps still while the point slides along its line."""

    values: Floats
    outputs: Floats
    others: list[tuple[str, Floats]]  # Outputs on the same axis, the highest first.
    name: str
    start: tuple[float, float]
    start_curve: tuple[Floats, Floats] | None  # Where something else has changed since the start.
    discrete: bool  # For a category, which has nothing between its values.
    wanted: float | None = None


class CurvePlot(HandlePlot):
    def __init__(self, name: str, editor: Editor) -> None:
        super().__init__(name, editor)
        self.drawing: Drawing | None = None
        self.identity: object = None  # What its range was chosen for.
        self.source: object = None  # What its drawing was made from.
        self.verdict = Verdict("", "")
        self._paths: list[tuple[list[float], list[float]]] = []  # In pixels: the lines that labels avoid.
        self._taken: list[QRectF] = []  # By the drawing's own marks and labels.

    def taken(self) -> None:
        editor = self.editor
        if quantity_of(editor.structure, next(reversed(editor.view.selection), None)) != self.quantities[0]:
            editor.select(self.quantities)

    def layers(self) -> list[Layer]:
        return [*super().layers(), (self.drawing, self._paint_drawing)]

    def draw(self, painter: QPainter) -> None:
        if self.point is None:
            return
        area, taken = self.area(), [*self._taken]
        point = self.pixel(*self.point) if math.isfinite(self.point[1]) else None
        if point:
            taken += [_around(point), *self._guides(painter, point, area)]
        if self.subheading:
            room = QRectF(0, 0.85 * heading_height(), self.width() - px(4), 0.7 * heading_height())
            write(painter, room, self.subheading, face(11, True), colours().accent)
        else:
            at = point or area.center()
            self._label(painter, self.verdict.short, face(12, True), colours().accent, at, taken, needed=True)
        if point:
            self.draw_point(painter, point)

    def _paint_drawing(self, painter: QPainter) -> None:
        drawing, theme, area = self.drawing, colours(), self.area()
        if drawing is None:
            return
        x, y = self.pixels(drawing.values, drawing.outputs)
        taken: list[QRectF] = []
        self._paths, self._taken = [(x.tolist(), y.tolist())], taken
        painter.setClipRect(_with_margin(area))
        others = [(name, self.pixels(0.0, outputs)[1]) for name, outputs in drawing.others]
        for _, heights in others:
            self._line(painter, x, heights, theme.faint, 1)
        if drawing.start_curve:
            across, up = self.pixels(*drawing.start_curve)
            self._line(painter, across, up, theme.faint, 1, dashed=True)
            self._paths.append((across.tolist(), up.tolist()))
        self._line(painter, x, y, theme.positive, px(2.4))
        if drawing.wanted is not None:
            taken += self._aim(painter, drawing.wanted, area)
        painter.setClipping(False)

        start = self.pixel(*drawing.start)
        if not np.isnan(start.y()) and area.adjusted(-1, -1, 1, 1).contains(start):  # Qt counts NaN in.
            self.draw_start(painter, start)
            taken.append(_around(start))
        for place, (name, heights) in enumerate([(drawing.name, y), *others[:_NAMED]] if others else []):
            top = int(np.argmin(np.nan_to_num(heights, nan=np.inf)))
            if math.isfinite(heights[top]) and (place == 0 or heights[top] < area.bottom() - px(8)):
                colour = theme.muted if place else theme.positive
                self._label(painter, name, face(11), colour, QPointF(x[top], heights[top]), taken)
        if drawing.start_curve and not self.subheading:
            gaps = np.nan_to_num(np.abs(up - np.interp(across, x, y)))
            far = int(np.argmax(np.where((up >= area.top()) & (up <= area.bottom()), gaps, 0)))
            if gaps[far] > px(10) and area.top() <= up[far] <= area.bottom():
                self._label(
                    painter, "at the start", face(11), theme.muted, QPointF(across[far], up[far]), taken
                )

    def _line(
        self, painter: QPainter, x: Floats, y: Floats, colour: str, width: float, dashed: bool = False
    ) -> None:
        if self.drawing and self.drawing.discrete:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            for at in np.flatnonzero(np.isfinite(y)):
                painter.drawEllipse(QPointF(x[at], y[at]), 2 + width, 2 + width)
            return
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
        for run in np.split(np.arange(len(y)), np.flatnonzero(np.isnan(y))):
            if len(run := run[~np.isnan(y[run])]) > 1:
                kept = run[_corners(x[run], y[run])]
                painter.drawPolyline(list(map(QPointF, x[kept].tolist(), y[kept].tolist(), strict=True)))

    def _guides(self, painter: QPainter, point: QPointF, area: QRectF) -> list[QRectF]:
        """The way to a step's flip, or else the tangent. Gives the room that labels must leave."""
        found, accent, taken = self.verdict, QColor(colours().accent), []
        painter.setClipRect(_with_margin(area))
        if found.flip is not None:
            flip = QPointF(self.pixel(found.flip, 0.0).x(), point.y())
            painter.setPen(QPen(accent, px(2.4), Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(point, flip))
            taken.append(QRectF(point, flip).normalized().adjusted(0, -3, 0, 3))
        elif found.slope is not None and not found.straight:
            (left, right), (bottom, top) = self.ranges
            angle = math.atan2(found.slope * ((right - left) / (top - bottom)) * area.height(), area.width())
            if math.isfinite(angle):
                reach = QPointF(math.cos(angle), -math.sin(angle)) * px(56)
                painter.setPen(QPen(accent, 1.5))
                painter.drawLine(QLineF(point - reach, point + reach))
        painter.setClipping(False)
        return taken

    def _aim(self, painter: QPainter, wanted: float, area: QRectF) -> list[QRectF]:
        y, ink = self.pixel(0.0, wanted).y(), colours().text
        painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
        room = QRectF(area.left() + px(4), y + (px(1) if y < area.center().y() else -px(17)), px(160), px(16))
        room.setWidth(write(painter, room, f"Aim: {number_text(wanted)}", face(11), ink))
        return [room, QRectF(area.left(), y - 1, area.width(), 2)]

    def _label(
        self,
        painter: QPainter,
        text: str,
        lettering: Face,
        colour: str,
        at: QPointF,
        taken: list[QRectF],
        needed: bool = False,
    ) -> None:
        """Written beside `at`, in whichever corner is clearest of the line and of other labels."""
        area = self.area().adjusted(2, -px(4), px(10), -2)
        width = min(text_width(text, lettering) + px(6), area.width() if needed else px(110))
        height, gap = lettering.height + 2, px(9 if needed else 3)
        best: tuple[float, QRectF] | None = None
        for down in (gap, -gap - height, gap + height, -gap - 2 * height):
            for across in (gap, -gap - width):
                left = min(max(at.x() + across, area.left()), area.right() - width)
                top = min(max(at.y() + down, area.top()), area.bottom() - height)
                room = QRectF(left, top, width, height)
                crossed = sum(_crosses(room, x, y) / (place + 1) for place, (x, y) in enumerate(self._paths))
                cost = crossed + 2 * sum(room.intersects(other) for other in taken)
                if best is None or cost < best[0]:
                    best = (cost, room)
            if best and best[0] == 0:
                break
        if best and (needed or best[0] < 2):
            taken.append(best[1])
            painter.fillRect(best[1], faded(colours().surface, 0.85))
            write(painter, best[1].adjusted(px(3) - 1, 0, 1 - px(3), 0), text, lettering, colour)


def _crosses(room: QRectF, x: list[float], y: list[float]) -> bool:
    within = y[bisect(x, room.left() - 3) : bisect(x, room.right() + 3)]
    return bool(within) and min(within) < room.bottom() + 2 and max(within) > room.top() - 2


def _with_margin(area: QRectF) -> QRect:
    return area.toRect().adjusted(-px(5), -px(5), px(5), px(5))


def _around(point: QPointF) -> QRectF:
    return QRectF(point.x() - px(7), point.y() - px(7), 2 * px(7), 2 * px(7))


def _corners(x: Floats, y: Floats) -> Flags:
    """Flags the points where the line has turned by a degree or so. Wide lines are slow, point for point."""
    turned = np.abs(np.diff(np.arctan2(np.diff(y), np.diff(x) + 1e-9))).cumsum()
    return np.concatenate([[True], np.diff(turned // 0.02, prepend=0) > 0, [True]])
