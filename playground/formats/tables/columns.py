"""Deciding what each column holds, and saying where that took a judgement."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from playground.core.data.table import Column, NumberStyle
from playground.core.numbers import format_number
from playground.formats.tables.cells import Cell, and_more, cell_text, quoted
from playground.formats.tables.layout import Layout
from playground.formats.tables.numbers import NumberCells, may_be_numbers
from playground.formats.tables.options import Options, Progress
from playground.formats.tables.words import text_column, tidy


def read_columns(layout: Layout, options: Options, progress: Progress) -> tuple[Column, ...]:
    """Adds to the layout's notes and problems."""
    width = len(layout.rows[0])
    every = list(chain.from_iterable(layout.rows))
    cells = [every[index::width] for index in range(width)]
    headings = [tidy(heading) for heading in layout.headings] or [""] * width
    kept = [index for index in range(width) if headings[index] or any(map(cell_text, cells[index]))]
    names = _unique([headings[index] for index in kept])
    numeric: dict[int, NumberCells] = {}
    for position, index in enumerate(kept):
        progress(position / len(kept) / 2)
        style = options.styles.get(position)
        if style != "text" and (style or may_be_numbers(cells[index])):
            numbers = NumberCells(cells[index])
            if style or _holds_numbers(numbers, names[position], layout):
                numeric[position] = numbers
    elsewhere = {style for numbers in numeric.values() for style in numbers.proven}
    columns = []
    for position, (index, name) in enumerate(zip(kept, names, strict=True)):
        progress(0.5 + position / len(kept) / 2)
        style = options.styles.get(position)
        if position in numeric:
            numbers = numeric.pop(position)
            style = style or _style(numbers, name, elsewhere, options.decimal, layout)
            column = _number_column(numbers, name, style, layout)
        else:
            column = text_column(name, cells[index], style == "text", layout.notes)
        unit = column.unit or (layout.units[index] if index < len(layout.units) else "")
        columns.append(
            replace(column, unit="" if _states(name, unit) else unit, is_unnamed=not headings[index])
        )
    return tuple(columns)


def without_bare_total(columns: tuple[Column, ...], layout: Layout) -> tuple[Column, ...]:
    """A totals row needs no label to be known: its first cell is empty, and its numbers are the sums."""
    filled = [column for column in columns if not np.isnan(column.values[-1])]
    if len(layout.rows) < 4 or columns[0].gaps != 1 or columns[0] in filled or not filled:
        return columns
    with np.errstate(all="ignore"):
        for column in filled:
            above, last = column.values[:-1], column.values[-1]
            if column.is_text or last in above or not np.isclose(np.nansum(above), last, rtol=1e-6, atol=0):
                return columns
    layout.leave_out([len(layout.rows) - 1], "a total")
    return tuple(replace(column, values=column.values[:-1]) for column in columns)


def _unique(headings: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def _states(heading: str, unit: str) -> bool:
    """Whether the heading gives the unit already, as “Water (ml/day)” does for cells in ml."""
    return bool(re.search(rf"[(\[](?:in )?{re.escape(unit)}(?:/[^)\]]*| per [^)\]]*)?[)\]]", heading))


def _place(layout: Layout, row: int, name: str, cell: Cell) -> str:
    return f"Row {layout.numbers[row]:,}, column {quoted(name)}: {quoted(cell)}"


def _holds_numbers(numbers: NumberCells, name: str, layout: Layout) -> bool:
    if not numbers.are_numbers():
        return False
    if len(numbers.units) > 1:
        units = " and ".join(map(quoted, numbers.units[:2]))
        layout.notes.append(f"Column {quoted(name)} mixes units, {units}, so it was read as text.")
    return len(numbers.units) < 2


def _style(
    numbers: NumberCells, name: str, elsewhere: set[NumberStyle], chosen: NumberStyle | None, layout: Layout
) -> NumberStyle | None:
    """The column's own cells decide; failing that the user, and then the other columns."""
    row = numbers.two_way_row()
    if len(numbers.proven) == 1:
        return next(iter(numbers.proven))
    if row is None or chosen:
        return chosen or "point"
    text = numbers.text(row)
    place = _place(layout, row, name, text)
    if not numbers.proven:
        if "." in text and "comma" not in elsewhere:
            return "point"
        if len(elsewhere) == 1:
            style = next(iter(elsewhere))
            value = format_number(numbers.values(style)[row], 15)
            layout.notes.append(f"{place} was read as {value}, as other columns have a decimal {style}.")
            return style
    layout.problems.append(
        f"{place} could have a decimal mark or a thousands mark. Choose decimal point or decimal comma."
    )
    return None


def _number_column(numbers: NumberCells, name: str, chosen: NumberStyle | None, layout: Layout) -> Column:
    style = chosen or "point"
    values = numbers.values(style)
    other = "comma" if style == "point" else "point"
    remarks = [
        (numbers.word_rows(), "is not a number, so it is a gap"),
        (np.flatnonzero(np.isinf(values)).tolist(), "is too large, so it is a gap"),
        (numbers.rows_against(style), f"was read with a decimal {other}"),
    ]
    if numbers.units and not _states(name, numbers.units[0]):
        remarks.append(
            (numbers.rows_without_unit(), f"has no unit, and was taken to be in {numbers.units[0]}")
        )
    for rows, remark in remarks:
        if rows:
            place = _place(layout, rows[0], name, numbers.text(rows[0]))
            layout.notes.append(f"{place} {remark}{and_more(len(rows))}.")
    values[np.isinf(values)] = np.nan
    return Column(name, values, unit=numbers.units[0] if len(numbers.units) == 1 else "", style=chosen)
