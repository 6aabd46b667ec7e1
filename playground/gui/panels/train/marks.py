"""Painting that the plots share: lines, and points whose shape tells their class without colour."""

import math
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.gui.theme import colours, font, px
from playground.gui.widgets.plot import pen

# Corners, the turn of the first one in degrees, and size. No corners is a circle.
_SHAPES = ((4, 45, 1.25), (0, 0, 1.05), (3, -90, 1.4), (4, 0, 1.3), (3, 90, 1.4), (5, -90, 1.2), (6, 0, 1.15))


def polyline(xs: Floats, ys: Floats) -> QPolygonF:
    """Without the points that are not finite."""
    good = np.isfinite(xs) & np.isfinite(ys)
    line: QPolygonF = pg.functions.create_qpolygonf(int(good.sum()))
    if good.any():
        corners = pg.functions.ndarray_from_qpolygonf(line)
        corners[:, 0], corners[:, 1] = xs[good], ys[good]
    return line


def stroke(painter: QPainter, xs: Floats, ys: Floats, colour: str, dashed: bool = False) -> None:
    """Thin lines side by side look like one wide one, and are many times quicker to draw."""
    if len(xs) > 1:
        line = polyline(xs, ys)
        thin = pen(colour)
        if dashed:
            thin.setDashPattern([px(5), px(4)])
        painter.setPen(thin)
        reach = px(45) / 100
        for across, down in ((0, -reach), (-reach, 0.7 * reach), (reach, 0.7 * reach)):
            painter.drawPolyline(line.translated(across, down))


def is_dark() -> bool:
    return QColor(colours().surface).lightnessF() < 0.5


def class_colour(number: int) -> str:
    classes = colours().classes
    return classes[number % len(classes)]


def paint_point(painter: QPainter, at: QPointF, shape: int, fill: str, rim: str, radius: float) -> None:
    painter.setPen(QPen(QColor(rim), radius / 3.4))
    painter.setBrush(QColor(fill))
    painter.drawPath(_outline(shape % len(_SHAPES), radius).translated(at))


@lru_cache(maxsize=256)
def point_picture(shape: int, fill: str, rim: str, radius: float, ratio: float) -> QPixmap:
    """Stamping this is much quicker than drawing each point."""
    side = 2 * math.ceil(1.7 * radius)
    picture = QPixmap(round(side * ratio), round(side * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_point(painter, QPointF(side / 2, side / 2), shape, fill, rim, radius)
    return picture


def paint_here(painter: QPainter, at: QPointF) -> None:
    """The dot that marks the present."""
    paint_point(painter, at, 1, colours().accent, colours().surface, px(5))


def paint_note(painter: QPainter, area: QRectF, text: str) -> None:
    painter.setFont(font(12))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.fillRect(painter.boundingRect(area, flags, text).adjusted(-6, 0, 6, 0), QColor(colours().surface))
    painter.setPen(QColor(colours().muted))
    painter.drawText(area, flags, text)


def style_as_titles(*choices: QWidget) -> None:
    """Choices that stand for a plot's titles are as small as those."""
    for choice in choices:
        choice.setStyleSheet(f"QComboBox {{ font-size: {px(11)}px; min-height: {px(20)}px }}")


@lru_cache(maxsize=32)
def _outline(shape: int, radius: float) -> QPainterPath:
    corners, turn, size = _SHAPES[shape]
    path = QPainterPath()
    if corners:
        angles = np.radians(turn + 360 * np.arange(corners) / corners)
        path.addPolygon(polyline(radius * size * np.cos(angles), radius * size * np.sin(angles)))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), radius * size, radius * size)
    return path
