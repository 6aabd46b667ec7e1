"""Blocks arranged on a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from playground.gui.typeset.blocks import Block, Style, Zone
from playground.gui.typeset.drawing import Drawing, Shape

type IsLit = Callable[[Zone], bool]
type Rim = Callable[[Zone], str]  # The colour round a box, by name.


@dataclass
class Page:
    blocks: list[tuple[QPointF, Block]] = field(default_factory=list)
    width: float = 0.0
    height: float = 0.0

    @classmethod
    def of(cls, blocks: Sequence[Block], room: float, style: Style) -> Page:
        """Blocks follow each other like words, so short ones share a line."""
        page, x, top = cls(), 0.0, 0.0
        leading = style.size * (0.2 if style.tight else 0.3 if style.compact else 0.5)
        for block in blocks:
            drop = page.height - top - block.height
            is_level = abs(drop) <= 2
            # As a last resort on screen, a short block stands beside the foot of a tall one.
            fits = x + block.width <= room and (is_level or (drop > 0 and style.ledger and not style.paper))
            if x and (block.leads or not fits):
                x, top = 0.0, page.height + leading
            y = top + drop if x and not is_level else top
            page.blocks.append((QPointF(x, y), block))
            page.width, page.height = max(page.width, x + block.width), max(page.height, y + block.height)
            x += block.width + style.size * (1.4 if style.tight else 2)
        return page

    def lines(self) -> list[Page]:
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

    def drawing(
        self, origin: QPointF, lit: IsLit = lambda zone: False, rim: Rim = lambda zone: "outline"
    ) -> Drawing:
        marks, shapes, rules = drawing = Drawing([], [], [])
        for corner, block in self.blocks:
            corner = corner + origin
            left, top = corner.x(), corner.y()
            marks += [(left + x, round(top + y), text, ink) for x, y, text, ink in block.marks]
            for zone in block.zones:
                if zone.look or lit(zone):
                    shapes.append(Shape(zone.area.translated(corner), zone.look, rim(zone)))
            rules += [rule.translated(corner) for rule in block.rules]
        return drawing

    def paint(self, painter: QPainter) -> None:
        self.drawing(QPointF()).paint(painter)
