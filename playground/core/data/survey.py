"""A look at the data before training: how each column is spread, its gaps and its outliers."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.fields import Field
from playground.core.numbers import format_number
from playground.core.structure import Structure
from playground.core.wording import counted

_MOST_BARS = 20
_FEWEST_FOR_OUTLIERS = 6
_MOST_SLIPS = 5


@dataclass(frozen=True, eq=False)
class Survey:
    """Of the rows in use. Bars are the categories, or equal steps from `low` to `high`."""

    counts: Ints
    outlier_counts: Ints  # The part of each bar that is outliers.
    low: float
    high: float
    gaps: int
    outliers: Ints  # Rows.


def survey(data: Dataset, field: Field) -> Survey:
    column = data.column(field.id).copy()
    column[list(data.left_out)] = np.nan
    values = column[~np.isnan(column)]
    gaps = len(data) - len(data.left_out) - len(values)
    outliers = outlier_rows(data, field)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if field.categories:
        low, high = 0.0, len(field.categories) - 1.0
    is_counted = bool(field.categories) or (high - low < _MOST_BARS and (values == values.round()).all())
    bars = int(high - low) + 1 if is_counted else int(np.clip(1.5 * len(values) ** 0.5, 5, _MOST_BARS))

    def tallied(some: Floats) -> Ints:
        places = some - low if is_counted else (some / 2 - low / 2) / (high / 2 - low / 2 or 1) * bars
        return np.bincount(places.astype(np.int64).clip(0, bars - 1), minlength=bars)

    return Survey(tallied(values), tallied(column[outliers]), low, high, gaps, outliers)


def outlier_rows(data: Dataset, field: Field) -> Ints:
    """Those still in use. All rows set the bounds, so leaving outliers out does not make new ones."""
    column = data.column(field.id)
    values = column[~np.isnan(column)]
    if field.categories or field.pixel or len(values) < _FEWEST_FOR_OUTLIERS:
        return np.empty(0, np.int64)
    with np.errstate(all="ignore"):
        lower, upper = np.percentile(values, [25, 75])
        reach = 3 * (upper - lower) or np.inf  # In a column of mostly one value, the others are not slips.
        rows = np.flatnonzero((column < lower - reach) | (column > upper + reach))
    return rows[~np.isin(rows, list(data.left_out))]


def filler_text(data: Dataset, field: Field) -> str:
    """What stands in for an input's gaps, and why."""
    value = data.filler(field)
    if np.isnan(value):
        return "the value in its input box, as no training row has one"
    if field.categories:
        return f"{field.categories[int(value)]}, the commonest in the training rows"
    return f"{format_number(value)}, the mean of the training rows"


def gap_notes(data: Dataset, structure: Structure) -> list[str]:
    notes = []
    used = np.concatenate(data.split())
    for field in structure.fields:
        if gaps := int(np.isnan(data.column(field.id)[used]).sum()):
            notes.append(
                f"“{field.name}” has {counted(gaps, 'gap')}, filled with {filler_text(data, field)}."
            )
    return notes


def stray_targets(document: Document) -> tuple[Ints, str]:
    """Rows whose target looks like a slip, and a note on them. Many outliers are just a long tail."""
    data = document.data
    for field in document.structure.targets:
        rows = outlier_rows(data, field)
        if 0 < len(rows) <= min(_MOST_SLIPS, max(1, len(data) // 20)):
            place = data.labels[rows[0]] if data.labels and data.labels[rows[0]] else f"row {rows[0] + 1:,}"
            value = format_number(data.column(field.id)[rows[0]])
            more = f" and {counted(len(rows) - 1, 'more row')}" * (len(rows) > 1)
            return rows, (
                f"“{field.name}” is far from the rest in {place} ({value}){more}. "
                "If that is a slip, it will spoil training."
            )
    return np.empty(0, np.int64), ""


def data_notes(document: Document) -> list[str]:
    """What looks wrong, and all that was done to the rows: on their way in, and to their gaps."""
    warnings = filter(None, [stray_targets(document)[1]])
    return [*warnings, *document.data.notes, *gap_notes(document.data, document.structure)]
