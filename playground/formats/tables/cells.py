"""The raw cells that both kinds of file are read into, and how messages quote them."""

from dataclasses import dataclass

from playground.core.data.table import Source

Cell = str | float
type Row = tuple[Cell, ...]

# Titles, headers and footnotes come on top of the rows that the limit counts.
SPARE_ROWS = 100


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
