"""What every kind of drawing shares: what can be pointed at, and how text is fitted."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Protocol

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from playground.core.numbers import format_number, format_to_fit
from playground.core.structure import Key, Ref
from playground.gui.editor import Change
from playground.gui.theme import faded, look
from playground.gui.typeset.text import Text, face_of

TEXT = 13  # In scene units. Only crowded drawings use smaller text.
LINE = 16
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0  # The share of the spare width that goes before a text.
_LONGEST_NAME = 60

type Part = Literal["body", "value", "up", "down", "target", "in", "out", "wire", "more", "fewer", "layer"]


@dataclass(frozen=True)
class Hit:
    """For a layer's heading, `ref` is the layer's last neuron."""

    ref: Ref
    part: Part

    @property
    def on_heading(self) -> bool:
        return self.part in ("more", "fewer", "layer")


class Drawing(Protocol):
    """One level of detail. It adds its items to the scene when it is made."""

    legend: str
    size: QSizeF
    magnified: float  # How much larger than usual its text is.

    def least_size(self) -> QSizeF: ...
    def arrange(self, room: QSizeF) -> None: ...
    def refresh(self, change: Change) -> None: ...
    def hit(self, point: QPointF) -> Hit | None: ...
    def rect_of(self, ref: Ref, part: Part = "body") -> QRectF | None: ...
    def point_along(self, key: Key, share: float) -> QPointF | None: ...
    def within(self, area: QRectF) -> list[Ref]: ...
    def outgrown(self) -> bool: ...


@lru_cache(maxsize=4096)
def _measured(text: str, size: int, bold: bool) -> tuple[QFont, float, float]:
    """Its font, its width and the height of a capital."""
    lettering = face_of(size, bold)
    measure = Text(text, lettering)
    return measure.font, measure.width, lettering.cap_height


def width_of(text: str, size: int = TEXT, bold: bool = True) -> float:
    return _measured(text, size, bold)[1]


def name_lines(name: str, width: float) -> tuple[str, ...]:
    """A long name on two lines, broken at a space if one is near the middle."""
    name = " ".join(name.split())
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    if width_of(name) <= width:
        return (name,)
    middle = len(name) // 2
    breaks = [
        at + 1 for at, letter in enumerate(name[:-1]) if letter in " _-" and abs(at - middle) <= len(name) / 4
    ]
    cut = min(breaks, key=lambda at: abs(at - middle), default=middle)
    return name[:cut].rstrip(), name[cut:]


@lru_cache(maxsize=4096)
def _fitted(value: float, width: float, bold: bool, most: int) -> str:
    def fits(text: str) -> bool:
        return width_of(text if text == usual else f"≈{text}", TEXT, bold) <= 1.1 * width

    usual = format_number(value, most)
    short = format_to_fit(value, most, fits)
    return f"≈{short}" if len(short) + 1 < len(usual) else usual


def fitted_number(value: float, width: float, bold: bool = True) -> str:
    """Where the usual digits do not fit, fewer, marked with ≈."""
    return _fitted(float(value), width, bold, look().digits)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str,
    align: float = LEFT,
    size: int = TEXT,
    bold: bool = True,
) -> float:
    """Text that is too wide is made smaller, never cut. Gives the width used."""
    if not text:
        return 0.0
    left, top, room, height = area.x(), area.y(), area.width(), area.height()
    lettering, width, cap_height = _measured(text, size, bold)
    if width > room + 0.01:
        lettering, width, cap_height = _measured(text, max(5, int(size * room / width)), bold)
    painter.setFont(lettering)
    painter.setPen(_colour(colour))
    # Several times quicker than letting Qt align it in a rectangle.
    painter.drawText(QPointF(left + align * (room - width), top + (height + cap_height) / 2), text)
    return width


_colour = lru_cache(maxsize=64)(QColor)


@lru_cache(maxsize=128)
def pen(
    colour: str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine, opacity: float = 1.0
) -> QPen:
    """Shared, so it must not be changed."""
    return QPen(faded(colour, opacity), width, style, Qt.PenCapStyle.RoundCap)


def outline(painter: QPainter, area: QRectF, radius: float, fill: str | None, edge: QPen | None) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(_colour(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, radius, radius)


def bubble(painter: QPainter, area: QRectF, text: str, fill: str, colour: str) -> None:
    outline(painter, area, min(area.height() / 2, 10), fill, None)
    write(painter, area.adjusted(5, 0, -5, 0), text, colour, CENTRE)


def arrows(painter: QPainter, centre: QPointF, colour: str) -> None:
    painter.setPen(pen(colour, 1.3))
    x, y = centre.x(), centre.y()
    for side in (-1, 1):
        painter.drawPolyline(
            [QPointF(x - 3.5, y + 2.5 * side), QPointF(x, y + 6 * side), QPointF(x + 3.5, y + 2.5 * side)]
        )


ARROWS = 19  # The width at the right of a number that steps it.


def number_part(area: QRectF, point: QPointF) -> Part:
    if point.x() < area.right() - ARROWS:
        return "value"
    return "up" if point.y() < area.center().y() else "down"
