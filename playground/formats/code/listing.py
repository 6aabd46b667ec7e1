"""Code as a form with slots for the numbers. The form lasts while weights and inputs change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Flags, Floats
from playground.core.network import Network
from playground.core.structure import Ref, Structure

ZERO = -1  # Slots are the parameters in order, then the input fields, and last a 0 for what is absent.
_SEPARATOR = ", "
_LONGEST_NAME = 200
_JOINERS = "\u200c\u200d"  # Invisible, but part of the spelling in Persian and Indic scripts.


def plain(text: str) -> str:
    """One line of visible text, which cannot end a comment, reorder the code or drive a terminal."""
    if len(text) > _LONGEST_NAME:
        text = text[: _LONGEST_NAME - 1] + "…"
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in text)


def quoted(text: str) -> str:
    """A string literal that Python and C# read alike."""
    return '"' + plain(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


@dataclass(frozen=True)
class Subject:
    """All that a form depends on."""

    structure: Structure
    off: frozenset[Ref]
    title: str
    per_line: int  # How many weights fit on a line.

    @cached_property
    def active(self) -> Flags:
        return Network(self.structure, np.zeros(len(self.structure.sources)), off=self.off).active

    def name(self, ref: Ref) -> str:
        """With its unit, for comments and labels."""
        name, unit = self.structure.name(ref), self.structure.unit(ref)
        return plain(f"{name} ({unit})" if unit else name)


class Numbers(NamedTuple):
    """A line that shows the numbers in some slots."""

    before: str
    slots: Sequence[int]
    after: str = ""
    spell: Callable[[float], str] = repr


Line = str | Numbers


@dataclass(frozen=True, eq=False)
class Form:
    lines: list[Line]

    @cached_property
    def line_of(self) -> dict[int, int]:
        """Where each slot is shown."""
        numbered = ((at, line) for at, line in enumerate(self.lines) if isinstance(line, Numbers))
        return {slot: at for at, line in numbered for slot in line.slots}

    def find(self, start: str) -> int:
        return next(at for at, own in enumerate(self.lines) if isinstance(own, str) and own.startswith(start))


@dataclass(frozen=True, eq=False)
class Listing:
    form: Form
    values: Floats

    def __len__(self) -> int:
        return len(self.form.lines)

    def line(self, at: int) -> str:
        line = self.form.lines[at]
        if isinstance(line, str):
            return line
        return line.before + _SEPARATOR.join(self._spelt(line)) + line.after

    def text(self, lines: range | None = None) -> str:
        return "".join(self.line(at) + "\n" for at in lines or range(len(self)))

    def spans(self, at: int) -> Iterator[tuple[int, int, int]]:
        """Each number of the network on a line: its slot, and where its text starts and stops."""
        line = self.form.lines[at]
        if isinstance(line, Numbers):
            start = len(line.before)
            for slot, text in zip(line.slots, self._spelt(line), strict=True):
                if slot != ZERO:
                    yield slot, start, start + len(text)
                start += len(text) + len(_SEPARATOR)

    def _spelt(self, line: Numbers) -> list[str]:
        return [line.spell(self.values.item(slot)) for slot in line.slots]
