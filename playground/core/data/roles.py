"""What each column of a table is for, as a first guess that the user can change."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.table import Column, Table
from playground.core.errors import Refusal
from playground.core.wording import listed

type Role = Literal["input", "target", "class", "label", "unused"]
"""A target is predicted as a number, and a class as one of its values. A label names its row."""

ANSWERS: tuple[Role, ...] = ("target", "class")
MAX_CATEGORIES = 50

_ID = re.compile(r"(?i:(?:.*[ _.-])?id|#|index|idx|row|row ?names?|no\.?|nr\.?|unnamed: 0)|.*[a-z]I[Dd]")
_ANSWER_NAME = re.compile(r"(?i)target|class|label|output|outcome|result|diagnosis|species|survived|y\d*")


@dataclass(frozen=True)
class Advice:
    role: Role
    reason: str = ""  # Why a column is left out.


def advise(table: Table, targets: Sequence[int] = ()) -> list[Advice]:
    """One for each column. Without `targets`, a column named like an answer is predicted, or the last."""
    reasons = [_why_useless(column) for column in table.columns]
    useful = [index for index, reason in enumerate(reasons) if not reason]
    if len(useful) > 2 and table.row_count >= 20 and _counts_rows(table.columns[useful[0]]):
        reasons[useful.pop(0)] = "it only numbers the rows"
    if not targets:
        named = [index for index in useful if _ANSWER_NAME.fullmatch(table.names[index])]
        # Between other columns, as in x, y, colour, a y is a coordinate.
        named = [i for i in named if table.names[i].lower() != "y" or i in (useful[0], useful[-1])]
        targets = named if 0 < len(named) < len(useful) else useful[-1:]
    label = next((i for i, c in enumerate(table.columns) if reasons[i] and c.is_text and not c.gaps), None)
    advice = [Advice("unused" if reason else "input", reason) for reason in reasons]
    if label is not None:
        advice[label] = Advice("label", reasons[label])
    for index in targets:
        advice[index] = Advice("class" if _looks_like_classes(table.columns[index]) else "target")
    return advice


def find_column(table: Table, name: str) -> int:
    """By name, or else by number, counting from 1."""
    index = table.find(name)
    if index is None and name.isdecimal() and 1 <= int(name) <= len(table.columns):
        index = int(name) - 1
    if index is None:
        raise Refusal(f"The table has no column “{name}”. Its columns are {listed(table.names, 20)}.")
    return index


def as_categories(column: Column) -> tuple[tuple[str, ...], Floats]:
    """Any column as names, and each row's place among them."""
    if column.labels is not None:
        return column.labels, column.values
    values = distinct(column)
    codes = np.where(np.isnan(column.values), np.nan, np.searchsorted(values, column.values))
    return tuple(repr(value).removesuffix(".0") for value in values.tolist()), codes


def distinct(column: Column) -> Floats:
    return np.unique(column.values[~np.isnan(column.values)])


def _why_useless(column: Column) -> str:
    rows, different = len(column.values), len(distinct(column))
    filled = rows - column.gaps
    if not filled:
        return "it is empty"
    if column.is_dates:
        return "it holds dates or times"
    if column.is_text and (different > MAX_CATEGORIES or (different > 5 and different > 0.6 * filled)):
        return "it is free text"
    if column.is_text and different == filled > 3:
        return "every row has its own text"
    if _ID.fullmatch(column.name) and different > 0.9 * filled:
        return "it is an id"
    if column.is_unnamed and rows >= 20 and _counts_rows(column):
        return "it only numbers the rows"
    if rows >= 20 and different == 1:
        return "it never changes"
    return "most of it is gaps" if rows >= 20 and filled < rows / 2 else ""


def _counts_rows(column: Column) -> bool:
    values = column.values
    return not column.is_text and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _looks_like_classes(column: Column) -> bool:
    if column.is_text:
        return True
    values = distinct(column)
    if not (values == values.round()).all():
        return False
    return values.tolist() == [0, 1] or (2 <= len(values) <= 10 and len(column.values) >= 10 * len(values))
