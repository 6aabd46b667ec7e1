"""The one CSV writer. Numbers keep full precision, and text can never become a formula."""

import csv
import io
import math
from collections.abc import Iterable
from numbers import Real

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows of numbers and text as CSV. NaN and None are empty cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float | Real):
        return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")
    return "" if value is None else _as_text(str(value))


def _as_text(text: str) -> str:
    # The writer quotes only its own line ending, so a bare carriage return would start a new row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Spreadsheets in many countries split at semicolons or tabs, where a new cell would then begin.
    for mark in ";\t\n":
        text = mark.join(_defused(part) for part in text.split(mark))
    return text


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip(' "').lstrip().startswith(_FORMULA_STARTS) else text
