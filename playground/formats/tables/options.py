"""What the user can say about a file, and the raw cells that both kinds of file are read into."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from playground.core.data.table import NumberStyle, Source

Progress = Callable[[float], None]
"""Called now and then with the share done, from 0 to 1. Raise any exception from it to cancel."""

Cell = str | float
Row = tuple[Cell, ...]

SPACES = " "
ONE_COLUMN = ""
# Titles, headers and footnotes come on top of the rows that the limit counts.
SPARE_ROWS = 100


@dataclass(frozen=True)
class Options:
    """None means: work it out from the file."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    """Counts from 1, as in the file. 0 means that there is no header."""
    styles: Mapping[int, NumberStyle] = field(default_factory=dict)
    """By the column's position in the table, from 0."""
    decimal: NumberStyle | None = None
    """The style of every column whose numbers could be read in two ways."""
    skip_broken: bool = False
    """Leave out rows with too many or too few cells."""
    lenient: bool = False
    """Return a table with `problems` in place of refusing it, so that a preview can show them."""


@dataclass
class Grid:
    """The rows that hold anything, each with its number in the file."""

    rows: list[Row]
    numbers: list[int]
    source: Source


def quoted(cell: Cell) -> str:
    """A cell for use in a one-line message."""
    text = " ".join(cell_text(cell).split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def cell_text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else repr(cell).removesuffix(".0")


def and_more(count: int) -> str:
    """The end of a message about the first of `count` cases."""
    return f" (and {count - 1:,} more like it)" if count > 1 else ""
