"""Finding the table among titles, units, totals and footnotes."""

import re
from dataclasses import dataclass, field

from playground.core.limits import check_table_size
from playground.core.wording import counted
from playground.formats.tables.cells import Grid, Row, and_more, cell_text, quoted
from playground.formats.tables.header import Body, find_header, fresh_start, headings_of, is_units, texts_of
from playground.formats.tables.options import SPACES, Options
from playground.formats.tables.spelling import kind_of

_TOTAL = re.compile(
    r"(?:(?:grand|class|group|team|year|overall) |sub-? ?|klassen)?"
    r"(?:total|totale|totaal|totaux|sum|summe|somme|suma|gesamt|average|avg|mean|median|moyenne|mittelwert"
    r"|durchschnitt|gemiddelde|promedio|m[ée]dia|合計|итого)s?\b"
    r"(?: marks?| scores?| de la classe)?[ :.]*(?:\(.*\))?",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"sub-? ?total\b", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"[#*†©]|(?:source|note|quelle|fonte|fuente|bron|exported|generated)s?\b", re.IGNORECASE
)


@dataclass
class Layout:
    """Rows of equal length under their headings."""

    rows: list[Row]
    numbers: list[int]
    header_row: int = 0
    headings: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def leave_out(self, positions: list[int], reason: str) -> None:
        if not positions:
            return
        place = f"Row {self.numbers[positions[0]]:,} ({quoted(' '.join(texts_of(self.rows[positions[0]])))})"
        self.notes.append(f"{place} was left out as {reason}{and_more(len(positions))}.")
        gone = set(positions)
        self.rows = [row for index, row in enumerate(self.rows) if index not in gone]
        self.numbers = [number for index, number in enumerate(self.numbers) if index not in gone]


def find_layout(grid: Grid, options: Options) -> Layout:
    body = Body(grid.rows)
    header, start = find_header(grid, body, options.header_row)
    layout = Layout(grid.rows, grid.numbers)
    layout.leave_out(list(range(start if header is None else header)), "a title")
    layout.rows, layout.numbers = grid.rows[start:], grid.numbers[start:]
    if header is not None:
        names = grid.rows[header]
        layout.header_row = grid.numbers[header]
        layout.headings = headings_of(names, grid.rows[header - 1] if header else ())
        if layout.rows and is_units(layout.rows[0], names, body):
            layout.units = [cell_text(cell).strip("()[]-") for cell in layout.rows[0]]
            layout.notes.append(f"Row {layout.numbers[0]:,} was read as the columns' units.")
            del layout.rows[0], layout.numbers[0]
        if body.numeric:
            layout.leave_out(
                [i for i, row in enumerate(layout.rows) if row == names], "a repeat of the header"
            )
    if (second := fresh_start(layout.rows, layout.numbers, 0, body)) is not None:
        layout.leave_out(list(range(second, len(layout.rows))), "part of a second table")
    _trim_foot(layout, body)
    _square(layout, body, options.skip_broken, spaced=grid.source.separator == SPACES)
    return layout


def _trim_foot(layout: Layout, body: Body) -> None:
    end = len(layout.rows)
    while end > 1 and _is_footnote(
        layout.rows[end - 1], layout.numbers[end - 1] - layout.numbers[end - 2], body
    ):
        end -= 1
    layout.leave_out(list(range(end, len(layout.rows))), "a footnote")
    if not body.numeric:
        return
    firsts = [row[0] for row in layout.rows]
    inside = {
        cell for cell in set(firsts) if isinstance(cell, str) and (cell[:1] == "#" or _SUBTOTAL.match(cell))
    }
    if inside:
        marked = [(i, row) for i, row in enumerate(layout.rows) if row[0] in inside]
        remarks = [i for i, row in marked if _SUBTOTAL.match(str(row[0])) or _is_remark(row, body)]
        layout.leave_out(remarks, "a remark or subtotal")
    # "Average" may be an ordinary category; then it comes earlier in its column too.
    tail = range(max(1, len(layout.rows) - 6), len(layout.rows))
    for index in tail:
        label = texts_of(layout.rows[index])[0]
        summaries = all(_is_summary(layout.rows[later]) for later in tail if later > index)
        if summaries and _TOTAL.fullmatch(label) and not any(label in row for row in layout.rows[:index]):
            layout.leave_out(list(range(index, len(layout.rows))), "a total")
            return


def _is_remark(row: Row, body: Body) -> bool:
    return len(row) != body.width or (not body.count(row, "number") and str(row[0]).startswith("# "))


def _is_summary(row: Row) -> bool:
    label = texts_of(row)[0]
    return bool(_TOTAL.fullmatch(label) or re.match(r"(?i)min|max|count|st|sd|range|mode|var", label))


def _is_footnote(row: Row, distance: int, body: Body) -> bool:
    texts = texts_of(row)
    if kind_of(texts[0]) == "gap" and len(row) == body.width:
        return False
    is_narrow = len(row) != body.width or 2 * len(texts) <= body.filled
    if _FOOTNOTE.match(texts[0]) and (is_narrow or (body.numeric and not body.count(row, "number"))):
        return True
    if kind_of(texts[0]) == "number" or _TOTAL.fullmatch(texts[0]):
        return False
    is_prose = texts[0].count(" ") >= 2 or distance > 1
    if body.width == 1:
        return bool(body.numeric) and is_prose
    if len(texts) == 1:
        return is_narrow and (is_prose or len(row) == 1 or 0 in body.numeric)
    return is_prose and is_narrow and not body.is_data(row)


def _square(layout: Layout, body: Body, skip_broken: bool, spaced: bool) -> None:
    """Give every row the same length, and object where cells may have slipped into the wrong column."""
    if layout.headings and len(layout.headings) == body.width - 1 and _has_row_names(layout.rows):
        layout.headings.insert(0, "")
    width = len(layout.headings) or body.width
    check_table_size(len(layout.rows), width)
    odd = [index for index, row in enumerate(layout.rows) if len(row) != width]
    named = max((index for index, heading in enumerate(layout.headings, 1) if heading), default=width)
    short = [index for index in odd if len(layout.rows[index]) < named]
    # Some programs end every row at its last value. One short row among full ones has lost a cell.
    is_habit = not spaced and (
        len(short) > 2 or any(row[-1] == "" for row in layout.rows if len(row) == named)
    )
    broken = sorted([i for i in odd if texts_of(layout.rows[i][width:])] + ([] if is_habit else short))
    if short and is_habit:
        layout.notes.append(
            f"Row {layout.numbers[short[0]]:,} ends early, so its last cells are gaps{and_more(len(short))}."
        )
    if skip_broken:
        layout.leave_out(broken, "broken")
    elif broken:
        layout.problems.append(_broken_row(layout, broken, width))
    if odd:
        layout.rows = [row if len(row) == width else (row + ("",) * width)[:width] for row in layout.rows]


def _has_row_names(rows: list[Row]) -> bool:
    """R writes no heading over its row names, which are words or count upwards."""
    firsts = [cell_text(row[0]) for row in rows[:200]]
    counting = firsts in ([str(n + start) for n in range(len(firsts))] for start in (0, 1))
    is_full = any(cell_text(row[-1]) for row in rows[:200])
    are_names = len(set(firsts)) == len(firsts) and all(kind_of(first) == "word" for first in firsts)
    return is_full and (counting or are_names)


def _broken_row(layout: Layout, broken: list[int], width: int) -> str:
    row = layout.rows[broken[0]]
    if len(row) > width:
        cause = f"{quoted(texts_of(row[width:])[0])} is left over, perhaps by a stray separator"
    else:
        name = quoted(layout.headings[len(row)]) if layout.headings else len(row) + 1
        cause = f"it ends before column {name}"
    return (
        f"Row {layout.numbers[broken[0]]:,} has {counted(len(row), 'cell')}, not {width}"
        f"{and_more(len(broken))}: {cause}. Mend the file, or skip broken rows."
    )
