"""A block is text at fixed places, with zones that can be lit, clicked or filled in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QStaticText

from playground.core.cover import COVERED
from playground.core.explaining.working import Number, Slot
from playground.core.structure import Ref
from playground.gui.theme import colours, fixed_font

LIFT = 0.32  # Of a power, as a share of the type's size.
_FACE = attrgetter("pixels", "ink", "bold")
_MEASURED_AT = 64
_LONGEST_NAME = 60
_TICK = (-0.45, 0.05, -0.12, 0.38), (-0.12, 0.38, 0.45, -0.33)
_CROSS = (-0.35, -0.35, 0.35, 0.35), (-0.35, 0.35, 0.35, -0.35)


class Style(NamedTuple):
    size: int  # Of numbers, in pixels.
    small: int  # Of names and notes.
    digits: int
    compact: bool = False  # Results share a line with the products.
    ledger: bool = True  # A sum too wide for one line may be set as a list.
    boxed: frozenset[Slot] = frozenset()  # Answers that stand in a box.
    paper: bool = False  # Covered numbers are gaps to write in.
    judging: bool = True  # Off while the numbers are a learner's, where ≈ would mark them.

    @property
    def line(self) -> float:
        return self.size * (2.0 if self.paper or self.boxed else 1.42)

    @property
    def small_line(self) -> float:
        return self.small * 1.25


class Mark(NamedTuple):
    x: float
    y: float  # Of the baseline.
    text: str
    pixels: int
    ink: str  # One of the theme's colours, by name.
    bold: bool = False


class Zone(NamedTuple):
    area: QRectF
    ref: Ref | None = None
    slots: tuple[Slot | None, ...] = ()
    look: str = ""  # Empty, or: band (always lit), cover, gap, box.


@dataclass
class Block:
    width: float = 0.0
    height: float = 0.0
    marks: list[Mark] = field(default_factory=list)
    zones: list[Zone] = field(default_factory=list)
    rules: list[QLineF] = field(default_factory=list)
    leads: bool = False  # Starts a line, whatever room is left on the last.

    def write(self, x: float, middle: float, text: str, pixels: int, ink: str, bold: bool = False) -> float:
        """Returns where the text ends."""
        self.marks.append(Mark(x, middle + 0.36 * pixels, text, pixels, ink, bold))
        end = x + text_width(text, pixels, bold)
        self.width = max(self.width, end)
        return end

    def write_wrapped(
        self, x: float, text: str, pixels: int, room: float, ink: str, bold: bool = False
    ) -> None:
        """Adds lines at the foot."""
        for line in wrapped(text, pixels, room - x, bold):
            self.write(x, self.height + 0.65 * pixels, line, pixels, ink, bold)
            self.height += 1.3 * pixels


class Figure:
    """A number, measured and ready to place. `answer` says that this is where it is worked out."""

    def __init__(
        self,
        number: Number,
        text: str,
        style: Style,
        ink: str = "text",
        answer: bool = False,
        raised: bool = False,
    ) -> None:
        self.number, self.style, self.ink, self.raised = number, style, ink, raised
        self.pixels = max(round(style.size * 0.78), style.small) if raised else style.size
        self.look, self.bold = "", ink == "result" or (answer and style.paper and number.slot in style.boxed)
        if answer and number.slot in style.boxed:
            self.look, text = "box", "" if number.covered else number.text(style.digits)
        elif number.covered:
            self.look, text = ("gap", "") if style.paper else ("cover", COVERED)
        self.text, self._inner = text, text_width(text, self.pixels, self.bold)
        least = {"box": 5.6, "gap": 4.4, "cover": 1.7, "": 0}[self.look] * self.pixels
        self.width = max(self._inner + (0.6 * self.pixels if self.look else 0), least)

    def place(self, block: Block, x: float, middle: float) -> None:
        middle -= LIFT * self.style.size * self.raised
        if self.look:
            half = self.pixels * (
                0.84 if self.look == "box" else 0.4 if self.raised and self.style.paper else 0.6
            )
            area = QRectF(x, middle - half, self.width, 2 * half)
            block.zones.append(Zone(area, None, (self.number.slot,), self.look))
        ink = {"result": "text", "signed": "negative" if self.number.value < 0 else "positive"}.get(
            self.ink, self.ink
        )
        if self.number.covered or (self.ink == "signed" and self.number.value == 0):
            ink = "muted"
        if self.text:
            block.write(x + (self.width - self._inner) / 2, middle, self.text, self.pixels, ink, self.bold)
        block.width = max(block.width, x + self.width)


@dataclass
class Page:
    blocks: list[tuple[QPointF, Block]] = field(default_factory=list)
    width: float = 0.0
    height: float = 0.0

    @classmethod
    def of(cls, blocks: Sequence[Block], room: float, style: Style) -> "Page":
        """Blocks follow each other like words, so short ones share a line."""
        page, x, top = cls(), 0.0, 0.0
        for block in blocks:
            drop = page.height - top - block.height
            is_level = abs(drop) <= 2
            # As a last resort on screen, a short block stands beside the foot of a tall one.
            fits = x + block.width <= room and (is_level or (drop > 0 and style.ledger and not style.paper))
            if x and (block.leads or not fits):
                x, top = 0.0, page.height + style.size * (0.3 if style.compact else 0.5)
            y = top + drop if x and not is_level else top
            page.blocks.append((QPointF(x, y), block))
            page.width, page.height = max(page.width, x + block.width), max(page.height, y + block.height)
            x += block.width + 2 * style.size
        return page

    def lines(self) -> list["Page"]:
        """Each line of blocks as a page of its own, for breaking between sheets of paper."""
        lines = []
        for _, own in groupby(self.blocks, lambda placed: placed[0].y()):
            placed = [(QPointF(corner.x(), 0), block) for corner, block in own]
            corner, last = placed[-1]
            lines.append(Page(placed, corner.x() + last.width, max(block.height for _, block in placed)))
        return lines

    def zones(self) -> Iterator[Zone]:
        for corner, block in self.blocks:
            for zone in block.zones:
                yield zone._replace(area=zone.area.translated(corner))

    def paint(
        self,
        painter: QPainter,
        lit: Callable[[Zone], bool] = lambda zone: False,
        rim: Callable[[Zone], str] = lambda zone: "outline",
        between: tuple[float, float] = (float("-inf"), float("inf")),
    ) -> None:
        """`rim` gives each box's colour. Only blocks that reach `between` two heights are painted."""
        theme = colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for corner, block in self.blocks:
            if corner.y() > between[1] or corner.y() + block.height < between[0]:
                continue
            painter.translate(corner)
            for zone in sorted(
                block.zones, key=lambda zone: ("band", "", "cover", "gap", "box").index(zone.look)
            ):
                _paint_zone(painter, zone, lit, rim)
            if block.rules:
                painter.setPen(QPen(QColor(theme.muted), 1.2))
                painter.drawLines(block.rules)
            _paint_marks(painter, block.marks)
            painter.translate(-corner)


def _paint_marks(painter: QPainter, marks: Sequence[Mark]) -> None:
    for (pixels, ink, bold), alike in groupby(sorted(marks, key=_FACE), _FACE):
        painter.setFont(fixed_font(pixels, bold))
        painter.setPen(QColor(getattr(colours(), ink)))
        ascent = _ascent(pixels, bold)
        for mark in alike:
            painter.drawStaticText(QPointF(mark.x, mark.y - ascent), _shaped(mark.text, pixels, bold))


@lru_cache(maxsize=1024)
def _shaped(text: str, pixels: int, bold: bool) -> QStaticText:
    """Most text outlives an edit, and shaping it is most of the cost of painting it."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped


@lru_cache
def _ascent(pixels: int, bold: bool) -> float:
    return QFontMetricsF(fixed_font(pixels, bold)).ascent()


def _paint_zone(
    painter: QPainter, zone: Zone, lit: Callable[[Zone], bool], rim: Callable[[Zone], str]
) -> None:
    theme = colours()
    if zone.look == "gap":
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine))
        painter.drawLine(zone.area.bottomLeft(), zone.area.bottomRight())
        return
    if zone.look == "box":
        ink = rim(zone)
        fill, pen = theme.surface, QPen(QColor(getattr(theme, ink)), 1 if ink == "outline" else 2)
    elif zone.look:
        fill, pen = theme.tint if zone.look == "band" else theme.line, QPen(Qt.PenStyle.NoPen)
    elif lit(zone):
        fill, pen = theme.tint, QPen(QColor(theme.accent), 1.2)
    else:
        return
    painter.setPen(pen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(zone.area, 6, 6)
    if zone.look == "box" and ink != "outline":
        _paint_verdict(painter, zone.area, ink)


def _paint_verdict(painter: QPainter, box: QRectF, ink: str) -> None:
    """A tick or a cross on the box's corner, so that a mark does not rest on colour."""
    theme, size = colours(), 0.25 * box.height()
    centre = box.topRight() + QPointF(0.5 * size, 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(getattr(theme, ink)))
    painter.drawEllipse(centre, size, size)
    painter.setPen(QPen(QColor(theme.surface), 0.25 * size, c=Qt.PenCapStyle.RoundCap))
    for x1, y1, x2, y2 in _CROSS if ink == "danger" else _TICK:
        painter.drawLine(centre + QPointF(x1, y1) * size, centre + QPointF(x2, y2) * size)


@lru_cache(maxsize=4096)
def text_width(text: str, pixels: int, bold: bool = False) -> float:
    return _metrics(bold).horizontalAdvance(text) * pixels / _MEASURED_AT


@lru_cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(fixed_font(_MEASURED_AT, bold))


@lru_cache(maxsize=256)
def one_line(name: str) -> str:
    name = " ".join(name[: 4 * _LONGEST_NAME].split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def wrapped(text: str, pixels: int, room: float, bold: bool = False) -> list[str]:
    """Broken between words, and within a word that is wider than a line."""
    if text_width(whole := " ".join(text.split()), pixels, bold) <= room:
        return [whole]
    lines = [""]
    for word in text.split():
        joined = f"{lines[-1]} {word}".lstrip()
        if text_width(joined, pixels, bold) <= room:
            lines[-1] = joined
            continue
        lines += [""] if lines[-1] else []
        for sign in word:
            lines += [""] if lines[-1] and text_width(lines[-1] + sign, pixels, bold) > room else []
            lines[-1] += sign
    return lines
