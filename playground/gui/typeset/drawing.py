"""What a page comes to on screen or on paper: its text, shapes and rules, each at its final place."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRegion

from playground.gui.theme import colours
from playground.gui.typeset.blocks import Mark

_INK = itemgetter(3)
_LOOKS = ("band", "", "cover", "gap", "box")  # From the back to the front.
_TICK = (-0.45, 0.05, -0.12, 0.38), (-0.12, 0.38, 0.45, -0.33)
_CROSS = (-0.35, -0.35, 0.35, 0.35), (-0.35, 0.35, 0.35, -0.35)


class Shape(NamedTuple):
    area: QRectF
    look: str  # As a zone's. Without one, it is lit.
    rim: str  # The colour round a box, by name.


class Drawing(NamedTuple):
    marks: list[Mark]
    shapes: list[Shape]
    rules: list[QLineF]

    def changed_from(self, old: Drawing) -> QRegion | None:
        """Where the two differ, or None if that is nearly everywhere."""
        marks = set(self.marks).symmetric_difference(old.marks)
        boxed = any(shape.look == "box" for shape in self.shapes + old.shapes)  # Ticks stand outside these.
        if boxed or len(marks) > len(self.marks) or len(self.rules) != len(old.rules):
            return None
        lines: dict[float, QRect] = {}
        for mark in marks:
            lines[mark[1]] = _reach(mark).united(lines.get(mark[1], QRect()))
        areas = [shape.area for shape in self.shapes if shape not in old.shapes]
        areas += [shape.area for shape in old.shapes if shape not in self.shapes]
        for pair in zip(self.rules, old.rules, strict=True):
            areas += [QRectF(rule.p1(), rule.p2()).normalized() for rule in pair if pair[0] != pair[1]]
        region = QRegion()
        for rect in (*lines.values(), *(area.toAlignedRect().adjusted(-2, -2, 2, 2) for area in areas)):
            region += rect
        return region

    def paint(self, painter: QPainter, only: QRegion | None = None) -> None:
        """Text that lies outside `only` is left out."""
        theme = colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in sorted(self.shapes, key=lambda shape: _LOOKS.index(shape.look)):
            _paint_shape(painter, *shape)
        if self.rules:
            painter.setPen(QPen(QColor(theme.muted), 1.2))
            painter.drawLines(self.rules)
        marks = self.marks if only is None else [mark for mark in self.marks if only.intersects(_reach(mark))]
        for ink, alike in groupby(sorted(marks, key=_INK), _INK):
            painter.setPen(QColor(getattr(theme, ink)))
            for x, baseline, text, _ in alike:
                text.paint(painter, x, baseline)


def paint_rounded(painter: QPainter, area: QRectF, colour: str | QColor, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, radius, radius)


def _reach(mark: Mark) -> QRect:
    x, baseline, text, _ = mark
    return QRect(int(x) - 1, int(baseline - text.face.ascent), int(text.width) + 4, int(text.face.height) + 2)


def _paint_shape(painter: QPainter, area: QRectF, look: str, rim: str) -> None:
    theme = colours()
    if look == "gap":
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
    elif look == "box":
        _paint_rimmed(painter, area, theme.surface, getattr(theme, rim), 1 if rim == "outline" else 2)
        if rim != "outline":
            _paint_verdict(painter, area, rim)
    elif look:
        paint_rounded(painter, area, theme.tint if look == "band" else theme.shade, 6)
    else:
        _paint_rimmed(painter, area, theme.tint, theme.accent, 1.2)


def _paint_rimmed(painter: QPainter, area: QRectF, fill: str, rim: str, width: float) -> None:
    """Two fills take less time than a fill and a stroke."""
    half = width / 2
    paint_rounded(painter, area.adjusted(-half, -half, half, half), rim, 6 + half)
    paint_rounded(painter, area.adjusted(half, half, -half, -half), fill, 6 - half)


def _paint_verdict(painter: QPainter, box: QRectF, ink: str) -> None:
    """A tick or a cross on the box's corner, so that a mark does not rest on colour."""
    theme, size = colours(), 0.25 * box.height()
    centre = box.topRight() + QPointF(0.5 * size, 0)
    painter.setBrush(QColor(getattr(theme, ink)))
    painter.drawEllipse(centre, size, size)
    painter.setPen(QPen(QColor(theme.surface), 0.25 * size, c=Qt.PenCapStyle.RoundCap))
    for x1, y1, x2, y2 in _CROSS if ink == "danger" else _TICK:
        painter.drawLine(centre + QPointF(x1, y1) * size, centre + QPointF(x2, y2) * size)
