"""A block is text at fixed places, with zones that can be lit, clicked or filled in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF

from playground.core.explaining.working import Slot
from playground.core.structure import Ref
from playground.gui.typeset.text import Face, Text, face_of, measured, wrapped


@dataclass(frozen=True, eq=False)
class Style:
    size: int  # Of numbers, in pixels.
    small: int  # Of names and notes.
    digits: int
    compact: bool = False  # Results share a line with the products.
    ledger: bool = True  # What is too wide for one line may be broken, and a sum set as a list.
    tight: bool = False  # Lines stand as close as they can.
    boxed: frozenset[Slot] = frozenset()  # Answers that stand in a box.
    paper: bool = False  # Covered numbers are gaps to write in.
    judging: bool = True  # Off while the numbers are a learner's, where ≈ would mark them.

    @cached_property
    def line(self) -> float:
        return self.size * (2.0 if self.paper or self.boxed else 1.25 if self.tight else 1.42)

    @cached_property
    def small_line(self) -> float:
        return self.small * (1.05 if self.tight else 1.25)

    @cached_property
    def plain(self) -> Face:
        return face_of(self.size, False)

    @cached_property
    def bold(self) -> Face:
        return face_of(self.size, True)

    @cached_property
    def names(self) -> Face:
        return face_of(self.small, False)


type Mark = tuple[float, float, Text, str]  # Its left, its baseline, and one of the theme's colours by name.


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

    def put(self, x: float, middle: float, text: Text, ink: str) -> float:
        """Returns where the text ends."""
        self.marks.append((x, middle + 0.36 * text.face.pixels, text, ink))
        if (end := x + text.width) > self.width:
            self.width = end
        return end

    def write(self, x: float, middle: float, words: str, face: Face, ink: str = "muted") -> float:
        return self.put(x, middle, measured(words, face), ink)

    def write_wrapped(self, words: str, face: Face, room: float, ink: str = "muted") -> None:
        """Adds lines at the foot."""
        for line in wrapped(words, face, room):
            self.write(0, self.height + 0.65 * face.pixels, line, face, ink)
            self.height += 1.3 * face.pixels
