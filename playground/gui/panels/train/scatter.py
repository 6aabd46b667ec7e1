"""Rows as points on a plot. They are painted once and then stamped, because they outlast many frames."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from playground.core.arrays import Flags, Floats, Ints
from playground.gui.panels.train.marks import paint_point, point_picture
from playground.gui.theme import colours, look, px
from playground.gui.widgets.plot import Plot


@dataclass(frozen=True, eq=False)
class Points:
    xs: Floats
    ys: Floats
    shapes: Ints
    fills: list[str]
    tests: Flags  # Test rows have a dark rim.


class Scatter:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.points: Points | None = None
        self._drawn: tuple[object, QPixmap] | None = None

    def paint(self, painter: QPainter) -> None:
        if self.points is None:
            return
        plot, ratio = self._plot, self._plot.devicePixelRatioF()
        if painter.device() is not plot.viewport() and painter.transform().m11() != 1:
            self._paint_each(painter, self.points, None)  # For a picture, which is finer than the screen.
            return
        key = (self.points, plot.ranges, plot.area(), look(), ratio)
        if self._drawn is None or self._drawn[0] != key:
            picture = QPixmap(plot.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as onto:
                self._paint_each(onto, self.points, ratio)
            self._drawn = key, picture
        painter.drawPixmap(0, 0, self._drawn[1])

    def _paint_each(self, painter: QPainter, points: Points, ratio: float | None) -> None:
        theme, count = colours(), len(points.xs)
        radius = px(10 * (5.5 if count <= 24 else 3.4 if count <= 600 else 2.6)) / 10
        if count > 24:
            radius = max(2.6, radius * min(1, round(self._plot.area().width() / px(260), 1)))
        xs, ys = self._plot.pixels(points.xs, points.ys)
        shown = np.flatnonzero(np.isfinite(xs) & np.isfinite(ys))
        for n in shown[np.argsort(points.tests[shown], kind="stable")].tolist():
            style = int(points.shapes[n]), points.fills[n], theme.text if points.tests[n] else theme.surface
            if ratio is None:
                paint_point(painter, QPointF(xs[n], ys[n]), *style, radius)
            else:
                stamp = point_picture(*style, radius, ratio)
                half = stamp.width() / ratio / 2
                painter.drawPixmap(QPointF(xs[n] - half, ys[n] - half), stamp)
