"""A table as it was read: named columns of numbers or text, and what was noticed on the way."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

type NumberStyle = Literal["point", "comma", "text"]
"""How a column is read: 1,234.5 or 1.234,5 or exactly as written."""


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is a gap. In a column of text, each value is a position in `labels`."""

    name: str
    values: NDArray[np.float64]
    labels: tuple[str, ...] | None = None
    unit: str = ""
    style: NumberStyle | None = "point"  # None until the user has settled a doubt.
    is_dates: bool = False
    is_unnamed: bool = False

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def is_text(self) -> bool:
        return self.labels is not None

    @property
    def gaps(self) -> int:
        return int(np.isnan(self.values).sum())

    def cell(self, row: int) -> float | str:
        """A number (NaN in a gap), or text (empty in a gap)."""
        return self._spelt(float(self.values[row]))

    def cells(self) -> list[float | str]:
        return [self._spelt(value) for value in self.values.tolist()]

    def _spelt(self, value: float) -> float | str:
        if self.labels is None:
            return value
        return "" if math.isnan(value) else self.labels[int(value)]


@dataclass(frozen=True)
class Source:
    """How the file was understood. Rows count from 1, as in the file; header row 0 means none."""

    name: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int = 0


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say what was left out or mended. `problems` must be settled before the table is used."""

    columns: tuple[Column, ...]
    source: Source = Source()
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def rows(self) -> Iterator[tuple[float | str, ...]]:
        return zip(*(column.cells() for column in self.columns), strict=True)

    def find(self, name: str) -> int | None:
        """The position of a named column. Letter case, spaces and punctuation matter only in a tie."""
        if name in self.names:
            return self.names.index(name)
        return self._by_key.get(name_key(name))

    @cached_property
    def _by_key(self) -> dict[str, int]:
        """Each column also answers to its name with its unit, and without a unit in brackets."""
        spellings = (
            [column.name for column in self.columns],
            [column.name + column.unit for column in self.columns],
            [re.sub(r"[(\[].*", "", column.name) for column in self.columns],
        )
        found: dict[str, int] = {}
        for names in spellings:
            keys = list(map(name_key, names))
            counts = Counter(keys)
            found = {key: index for index, key in enumerate(keys) if key and counts[key] == 1} | found
        return found


def name_key(name: str) -> str:
    """What is left of a name when the ways of spelling it are set aside."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
