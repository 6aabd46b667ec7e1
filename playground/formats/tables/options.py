"""What the user can say about a file, and how they hear of progress."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from playground.core.data.table import NumberStyle

type Progress = Callable[[float], None]
"""Called now and then with the share done, from 0 to 1. Raise any exception from it to cancel."""

SPACES = " "
ONE_COLUMN = ""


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
