"""All the connections, as one item: an item each would be too slow to restyle."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from playground.core.arrays import Flags, Floats, Ints
from playground.gui.theme import Colours, colours, faded

type Route = Sequence[tuple[float, float]]

_MOST_CURVED = 70
_WIDTHS = 12
_REACH = 7  # A thin connection can be hit from this far away.
_POSITIVE, _NEGATIVE, _OFF, _PICKED, _PICKED_NEGATIVE = range(5)
_SHARES = np.linspace(0, 1, 9)[:, np.newaxis]
_BEZIER = np.hstack(
    [(1 - _SHARES) ** 3, 3 * _SHARES * (1 - _SHARES) ** 2, 3 * _SHARES**2 * (1 - _SHARES), _SHARES**3]
)


class Wires(QGraphicsRectItem):
    def __init__(self, indices: Ints) -> None:
        """`indices` are the parameters that have a wire."""
        super().__init__()
        self.indices = indices
        self._curved = len(indices) <= _MOST_CURVED
        self._widest = 1.0
        self._styles: Ints = np.full(len(indices), -1)
        self._paths: list[QPainterPath] = []
        self._outlines: dict[int, tuple[QPen, QPainterPath]] = {}
        self._lines: list[list[QLineF]] = []
        self._segments = np.zeros((0, 2, 2))  # Short straight pieces, for finding what is pointed at.
        self._owners: Ints = np.zeros(0, np.int64)
        self._boxes = np.zeros((len(indices), 4))
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def set_routes(self, routes: Sequence[Route], widest: float) -> None:
        self._widest = widest if self._curved else min(widest / 2, 3.0)
        if not routes:
            return
        legs = np.array([leg for route in routes for leg in pairwise(route)])
        owners = np.repeat(np.arange(len(routes)), [len(route) - 1 for route in routes])
        if self._curved:
            self._paths, self._outlines = [_curve(route) for route in routes], {}
            start, end = legs[:, 0], legs[:, 1]
            bend = np.column_stack([np.abs(end - start)[:, 0] / 2, np.zeros(len(legs))])
            points = _BEZIER @ np.stack([start, start + bend, end - bend, end], axis=1)
            legs = np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 2, 2)
            owners = np.repeat(owners, len(_SHARES) - 1)
        else:
            self._lines = [[QLineF(*start, *end) for start, end in pairwise(route)] for route in routes]
        self._segments, self._owners = legs, owners
        firsts = np.searchsorted(owners, np.arange(len(routes)))
        low, high = (
            np.minimum.reduceat(legs.min(axis=1), firsts),
            np.maximum.reduceat(legs.max(axis=1), firsts),
        )
        self._boxes = np.hstack([low - self._widest, high + self._widest])
        self.setRect(_around(self._boxes))
        self.update()

    def restyle(self, strengths: Floats, negative: Flags, active: Flags, lit: Flags, picked: Flags) -> None:
        """Each array has an entry per parameter. Only wires whose look changes are repainted."""
        own = self.indices
        kinds = np.where(active[own], negative[own] + picked[own] * _PICKED, _OFF)
        widths = (strengths[own].clip(0, 1) * (_WIDTHS - 1) + 0.5).astype(np.int64)
        styles = (lit[own] * 5 + kinds) * _WIDTHS + widths  # Higher styles are painted later, on top.
        changed = styles != self._styles
        self._styles = styles
        if changed.any():
            self.update(_around(self._boxes[changed]))

    def nearest(self, point: QPointF) -> int | None:
        """The index of the parameter whose wire is at this point."""
        if not len(self._segments):
            return None
        start, along = self._segments[:, 0], self._segments[:, 1] - self._segments[:, 0]
        offset = np.array([point.x(), point.y()]) - start
        shares = ((offset * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9)).clip(0, 1)
        distances = np.hypot(*(offset - shares[:, np.newaxis] * along).T)
        return int(self.indices[self._owners[distances.argmin()]]) if distances.min() <= _REACH else None

    def point_along(self, index: int, share: float) -> QPointF | None:
        pieces = self._segments[self.indices[self._owners] == index]
        if not len(pieces):
            return None
        points = np.vstack([pieces[:, 0], pieces[-1:, 1]])
        distances = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
        x, y = (float(np.interp(share * distances[-1], distances, axis)) for axis in points.T)
        return QPointF(x, y)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        area, boxes = option.exposedRect, self._boxes
        seen = (boxes[:, 0] < area.right()) & (boxes[:, 2] > area.left())
        seen &= (boxes[:, 1] < area.bottom()) & (boxes[:, 3] > area.top())
        by_style: dict[int, list[int]] = {}
        for wire, style in zip(np.flatnonzero(seen).tolist(), self._styles[seen].tolist(), strict=True):
            by_style.setdefault(style, []).append(wire)
        for style, wires in sorted(by_style.items()):
            pen = _pen(style, self._widest, colours())
            if self._curved:
                for wire in wires:
                    painter.fillPath(self._outline(wire, pen), pen.brush())
            else:
                painter.setPen(pen)
                painter.drawLines([line for wire in wires for line in self._lines[wire]])

    def _outline(self, wire: int, pen: QPen) -> QPainterPath:
        """A pen would place its dashes differently when only a part of the curve is painted."""
        if wire not in self._outlines or self._outlines[wire][0] is not pen:
            stroker = QPainterPathStroker(pen)
            stroker.setCurveThreshold(0.1)
            self._outlines[wire] = pen, stroker.createStroke(self._paths[wire])
        return self._outlines[wire][1]


@lru_cache(maxsize=1024)
def _pen(style: int, widest: float, theme: Colours) -> QPen:
    (lit, kind), strength = divmod(style // _WIDTHS, 5), style % _WIDTHS / (_WIDTHS - 1)
    colour = (theme.positive, theme.negative, theme.faint, theme.accent, theme.accent)[kind]
    width = 1 + (widest - 1) * strength + (kind >= _PICKED)
    pen = QPen(faded(colour, 0.82 if lit else 0.22), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if kind in (_NEGATIVE, _PICKED_NEGATIVE, _OFF):
        pen.setDashPattern([2 / width, 4 / width] if kind == _OFF else [9 / width, 4 / width])
    return pen


def _curve(route: Route) -> QPainterPath:
    path = QPainterPath(QPointF(*route[0]))
    for (x0, y0), (x1, y1) in pairwise(route):
        bend = abs(x1 - x0) / 2
        if y0 == y1:
            path.lineTo(x1, y1)
        else:
            path.cubicTo(x0 + bend, y0, x1 - bend, y1, x1, y1)
    return path


def _around(boxes: Floats) -> QRectF:
    return QRectF(QPointF(*boxes[:, :2].min(axis=0)), QPointF(*boxes[:, 2:].max(axis=0)))
