"""A column of cells as numbers, if that is what it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from playground.core.data.table import NumberStyle
from playground.formats.tables.cells import Cell, cell_text
from playground.formats.tables.spelling import TO_SHAPE, is_gap, kind_of, plain, spelling

_BARE = {"point": re.compile(r"-?9+(?:\.9+)?(?:e[-+]?9+)?"), "comma": re.compile(r"-?9+(?:,9+)?")}
_LEADING_ZERO: dict[NumberStyle, re.Pattern[str]] = {
    "point": re.compile(r"0\.(?<![\d.,]0\.)"),
    "comma": re.compile(r"0,(?<![\d.,]0,)"),
}


def may_be_numbers(cells: Sequence[Cell]) -> bool:
    """A quick look, which spares a long column of names the full reading."""
    kinds = Counter(map(kind_of, cells[:: len(cells) // 200 + 1]))
    return kinds["word"] <= kinds["number"] + kinds["gap"]


class NumberCells:
    """A column's cells, sorted by shape. A spreadsheet's true numbers need no reading and pass through."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        kinds = set(map(type, cells))
        self._true_numbers, self._only_true = float in kinds, str not in kinds
        written = cells[:1] if self._only_true else cells
        written = [c if isinstance(c, str) else "9" for c in written] if self._true_numbers else written
        joined = plain("\0".join(map(str.strip, cast(Sequence[str], written))))
        self._joined = joined
        self._shapes = joined.translate(TO_SHAPE).split("\0")
        self._counts = Counter(self._shapes)
        self._spellings = {shape: found for shape in self._counts if (found := spelling(shape))}
        self._drop_doubtful_units()
        self._words = {shape for shape in self._counts if shape not in self._spellings and not is_gap(shape)}
        self.units = sorted({found.unit for found in self._spellings.values()} - {""})
        self.proven: set[NumberStyle] = {f.styles[0] for f in self._spellings.values() if len(f.styles) == 1}
        self._two_ways = {s for s, f in self._spellings.items() if len(f.styles) == 2 and f.has_mark}
        if self._two_ways and not self.proven:  # Nobody writes a hundred and twenty-five as 0,125.
            self.proven = {style for style, zero in _LEADING_ZERO.items() if zero.search(joined)}

    @cached_property
    def _texts(self) -> list[str]:
        return self._joined.split("\0")

    def _drop_doubtful_units(self) -> None:
        """Letters straight after the digits are a unit only if most of the numbers have them."""
        units: Counter[str] = Counter()
        for shape, found in self._spellings.items():
            units[found.unit] += self._counts[shape]
        self._spellings = {
            shape: found
            for shape, found in self._spellings.items()
            if found.unit_is_sure or units[found.unit] > 0.8 * units.total()
        }

    def are_numbers(self) -> bool:
        """True for numbers with a few slips; false for codes, and for categories such as 1, 2, 3+."""
        numbers = sum(self._counts[shape] for shape in self._spellings)
        words = sum(self._counts[shape] for shape in self._words)
        if not words:
            too_long_to_keep = all(len(shape) > 15 and shape.isdigit() for shape in self._spellings)
            return not (numbers and too_long_to_keep)
        if words > numbers / 3:
            return False
        different = {self._texts[row] for row in self.word_rows()}
        if words > len(different) and len(set(self._cells)) <= 8:
            return False
        return len(different) <= 3 or words <= numbers / 20

    def word_rows(self) -> list[int]:
        return self._rows_of(self._words)

    def two_way_row(self) -> int | None:
        """The first row whose number, like 1,234, depends on the style."""
        return min(map(self._shapes.index, self._two_ways), default=None)

    def rows_against(self, style: NumberStyle) -> list[int]:
        return self._rows_of({shape for shape, found in self._spellings.items() if style not in found.styles})

    def rows_without_unit(self) -> list[int]:
        return self._rows_of({shape for shape, found in self._spellings.items() if not found.unit})

    def _rows_of(self, shapes: set[str]) -> list[int]:
        return [row for row, shape in enumerate(self._shapes) if shape in shapes] if shapes else []

    def text(self, row: int) -> str:
        return cell_text(self._cells[row])

    def values(self, style: NumberStyle) -> NDArray[np.float64]:
        """A cell that can only be read in the other style is read in that one."""
        if self._only_true:
            return np.array(self._cells, float)
        is_bare = all(map(_BARE[style].fullmatch, self._counts)) and not self._words
        values = self._bare_values() if is_bare else self._dressed_values(style)
        if self._true_numbers:
            read = zip(self._cells, values.tolist(), strict=True)
            values = np.array([value if isinstance(cell, str) else cell for cell, value in read])
        values += 0.0  # Minus zero becomes zero.
        return values

    def _bare_values(self) -> NDArray[np.float64]:
        return np.fromstring(self._joined.replace(",", ".").replace("\0", " "), sep=" ")

    def _dressed_values(self, style: NumberStyle) -> NDArray[np.float64]:
        order = {shape: index for index, shape in enumerate(self._counts)}
        shapes = np.fromiter(map(order.__getitem__, self._shapes), np.intp, len(self._shapes))
        texts = np.array(self._texts, object)
        values = np.full(len(texts), np.nan)
        groups = np.split(np.argsort(shapes), np.cumsum(list(self._counts.values()))[:-1])
        for shape, rows in zip(self._counts, groups, strict=True):
            if found := self._spellings.get(shape):
                where = found.digits
                digits = "\0".join([text[where] for text in texts[rows].tolist()])
                comma = (style if style in found.styles else found.styles[0]) == "comma"
                digits = digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", "")
                digits = digits.replace(" ", "").replace("'", "")
                values[rows] = found.sign * np.fromiter(map(float, digits.split("\0")), float, len(rows))
        return values
