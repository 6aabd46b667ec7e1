"""Finding the table among titles, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

from playground.core.errors import Refusal
from playground.core.limits import check_table_size
from playground.formats.tables.options import (
    SPACES,
    SPARE_ROWS,
    Grid,
    Options,
    Row,
    and_more,
    cell_text,
    quoted,
)
from playground.formats.tables.spelling import kind_of

_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:totals?|totale|totaal|totaux|sum|summe|somme|suma|gesamt|average|avg|mean|median"
    r"|moyenne|mittelwert|gemiddelde|promedio|média|合計|итого)\b[ :.]*(?:\(.*\))?",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"sub-? ?total\b", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"[#*†©]|(?:source|note|quelle|fonte|fuente|bron|exported|generated)s?\b", re.IGNORECASE
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°.?|units?|[kcmµdn]?(?:[mgslNJWVA]|Pa|Hz|Wh|cal|mol)[²³23]?(?:/\w+)?|mL|h|min|sec|years?"
    r"|days?|lbs?|in|ft|mph|deg|K|ppm|bpm|USD|EUR|GBP"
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
        place = f"Row {self.numbers[positions[0]]:,} ({quoted(_texts(self.rows[positions[0]])[0])})"
        self.notes.append(f"{place} was left out as {reason}{and_more(len(positions))}.")
        gone = set(positions)
        self.rows = [row for index, row in enumerate(self.rows) if index not in gone]
        self.numbers = [number for index, number in enumerate(self.numbers) if index not in gone]


class _Body:
    """What an ordinary row looks like, judged from the later rows, where no title can be."""

    def __init__(self, rows: list[Row]) -> None:
        later = rows[min(len(rows) // 3 + 1, SPARE_ROWS) :] or rows
        sample = later[:: len(later) // 60 + 1]
        self.width = Counter(map(len, sample)).most_common(1)[0][0]
        self.filled = median_high(len(_texts(row)) for row in sample)
        kinds = Counter((index, kind_of(cell)) for row in sample for index, cell in enumerate(row))
        self.numeric = [i for i in range(self.width) if kinds[i, "number"] >= max(1, kinds[i, "word"])]

    def count(self, row: Row, kind: str) -> int:
        return sum(kind_of(row[index]) == kind for index in self.numeric if index < len(row))

    def is_wide(self, row: Row) -> bool:
        filled = len(_texts(row))
        if cell_text(row[0]).startswith("#") and len(row) != self.width:
            return False
        return 2 * filled > self.filled or (2 * filled == self.filled and not cell_text(row[0]))

    def is_data(self, row: Row) -> bool:
        return self.is_wide(row) and self.count(row, "number") > self.count(row, "word")


def find_layout(grid: Grid, options: Options) -> Layout:
    body = _Body(grid.rows)
    header, start = _find_header(grid, body, options.header_row)
    layout = Layout(grid.rows, grid.numbers)
    layout.leave_out(list(range(start if header is None else header)), "a title")
    layout.rows, layout.numbers = grid.rows[start:], grid.numbers[start:]
    if header is not None:
        names = grid.rows[header]
        layout.header_row = grid.numbers[header]
        layout.headings = _headings(names, grid.rows[header - 1] if header else ())
        if layout.rows and _is_units(layout.rows[0], names, body):
            layout.units = [cell_text(cell).strip("()[]-") for cell in layout.rows[0]]
            layout.notes.append(f"Row {layout.numbers[0]:,} was read as the columns' units.")
            del layout.rows[0], layout.numbers[0]
        if body.numeric:
            layout.leave_out(
                [i for i, row in enumerate(layout.rows) if row == names], "a repeat of the header"
            )
    _trim_foot(layout, body)
    _square(layout, body, options.skip_broken, spaced=grid.source.separator == SPACES)
    return layout


def _texts(row: Row) -> list[str]:
    return [text for cell in row if (text := cell_text(cell))]


def _find_header(grid: Grid, body: _Body, chosen: int | None) -> tuple[int | None, int]:
    """The header's position, if there is one, and the position after it or of the first data."""
    if chosen:
        if chosen not in grid.numbers:
            raise Refusal(f"Row {chosen:,} is empty, so it cannot be the header.")
        return grid.numbers.index(chosen), grid.numbers.index(chosen) + 1
    rows = grid.rows[:SPARE_ROWS]
    wide = [index for index, row in enumerate(rows) if body.is_wide(row)] or [0]
    first = next((index for index in wide if body.is_data(rows[index])), wide[0])
    if chosen == 0:
        return None, wide[0]
    if not body.numeric:
        return (None, first) if _recurs(rows[first], grid.rows[first + 1 : 500]) else (first, first + 1)
    if _has_numbered_names(rows[first : first + 2], body):
        return first, first + 1
    above = [index for index in wide if index < first] if body.is_data(rows[first]) else wide[:1]
    named = [index for index in above if body.count(rows[index], "word") or len(rows[index]) < body.width]
    if len(named) > 1 and _is_units(rows[named[-1]], rows[named[-2]], body):
        named.pop()
    if not named:
        return None, wide[0] if body.count(rows[wide[0]], "gap") else first
    # Group names above the header, or a first row of slips below it, have fewer words than the header.
    header = max(reversed(named), key=lambda index: body.count(rows[index], "word"))
    last = named[-1]
    if not body.count(rows[last], "number") and 2 * body.count(rows[last], "word") >= len(body.numeric):
        header = last
    return header, header + 1


def _recurs(row: Row, below: list[Row]) -> bool:
    """In a table of nothing but text, values come again further down and headings do not."""
    seen = {pair for other in below if other != row or len(row) == 1 for pair in enumerate(other)}
    return 2 * sum(pair in seen for pair in enumerate(row)) > len(row)


def _has_numbered_names(rows: list[Row], body: _Body) -> bool:
    """Headers such as "Country, 2019, 2020" and "0, 1, 2" count upwards, and the row below does not."""

    def whole(row: Row) -> list[int]:
        texts = [cell_text(row[i]) for i in body.numeric if i < len(row) and kind_of(row[i]) == "number"]
        return list(map(int, texts)) if all(text.isdecimal() and len(text) < 5 for text in texts) else []

    def are_years(values: list[int]) -> bool:
        return len(values) > 1 and all(1800 <= a < b <= 2100 for a, b in pairwise(values))

    if len(rows) < 2:
        return False
    names, below = whole(rows[0]), whole(rows[1])
    counting = len(names) > 2 and names[0] < 2 and all(b == a + 1 for a, b in pairwise(names))
    labelled = not cell_text(rows[0][0]) or body.count(rows[0], "word") > 0
    return (are_years(names) and not are_years(below)) or (counting and (labelled or not below))


def _headings(names: Row, above: Row) -> list[str]:
    """A heading merged over two rows stands in the upper one."""
    upper = [cell_text(cell) for cell in above] if len(_texts(above)) > 1 and len(above) == len(names) else []
    headings = [cell_text(cell) or (upper[index] if upper else "") for index, cell in enumerate(names)]
    return [re.sub(r"^# (?=\w+$)", "", headings[0]), *headings[1:]]


def _is_units(row: Row, names: Row, body: _Body) -> bool:
    cells = [text for index in body.numeric if index < len(row) and (text := cell_text(row[index]))]
    units = sum(bool(_UNIT.fullmatch(text)) for text in cells)
    is_named = len(set(_texts(names))) >= max(len(_texts(row)), body.filled - 1)
    has_words = body.count(row, "word") > 0 or set(_texts(row)) == {"-"}
    return is_named and has_words and not body.count(row, "number") and 2 * units >= len(cells)


def _trim_foot(layout: Layout, body: _Body) -> None:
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
        label = _texts(layout.rows[index])[0]
        summaries = all(_is_summary(layout.rows[later]) for later in tail if later > index)
        if summaries and _TOTAL.fullmatch(label) and not any(label in row for row in layout.rows[:index]):
            layout.leave_out(list(range(index, len(layout.rows))), "a total")
            return


def _is_remark(row: Row, body: _Body) -> bool:
    return len(row) != body.width or (not body.count(row, "number") and str(row[0]).startswith("# "))


def _is_summary(row: Row) -> bool:
    label = _texts(row)[0]
    return bool(_TOTAL.fullmatch(label) or re.match(r"(?i)min|max|count|st|sd|range|mode|var", label))


def _is_footnote(row: Row, distance: int, body: _Body) -> bool:
    texts = _texts(row)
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


def _square(layout: Layout, body: _Body, skip_broken: bool, spaced: bool) -> None:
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
    broken = sorted([i for i in odd if _texts(layout.rows[i][width:])] + ([] if is_habit else short))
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
        cause = f"{quoted(_texts(row[width:])[0])} is left over, perhaps by a stray separator"
    else:
        name = quoted(layout.headings[len(row)]) if layout.headings else len(row) + 1
        cause = f"it ends before column {name}"
    return (
        f"Row {layout.numbers[broken[0]]:,} has {len(row)} cell{'s' * (len(row) != 1)}, not {width}"
        f"{and_more(len(broken))}: {cause}. Mend the file, or skip broken rows."
    )
