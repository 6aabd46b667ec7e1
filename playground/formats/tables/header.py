"""Which row holds the names, judged against what an ordinary row looks like."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_high

from playground.core.errors import Refusal
from playground.formats.tables.cells import SPARE_ROWS, Grid, Row, cell_text
from playground.formats.tables.spelling import kind_of

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°.?|units?|[kcmµdn]?(?:[mgslNJWVA]|Pa|Hz|Wh|cal|mol)[²³23]?(?:/\w+)?|mL|h|min|sec|years?"
    r"|days?|lbs?|in|ft|mph|deg|K|ppm|bpm|USD|EUR|GBP"
)


class Body:
    """What an ordinary row looks like, judged from the later rows, where no title can be."""

    def __init__(self, rows: list[Row]) -> None:
        later = rows[min(len(rows) // 3 + 1, SPARE_ROWS) :] or rows
        sample = later[:: len(later) // 60 + 1]
        with_numbers = [row for row in sample if "number" in map(kind_of, row)]
        sample = with_numbers if 2 * len(with_numbers) >= len(sample) else sample
        self.width = Counter(map(len, sample)).most_common(1)[0][0]
        self.filled = median_high(len(texts_of(row)) for row in sample)
        kinds = Counter((index, kind_of(cell)) for row in sample for index, cell in enumerate(row))
        self.numeric = [i for i in range(self.width) if kinds[i, "number"] >= max(1, kinds[i, "word"])]

    def count(self, row: Row, kind: str) -> int:
        return sum(kind_of(row[index]) == kind for index in self.numeric if index < len(row))

    def is_wide(self, row: Row) -> bool:
        filled = len(texts_of(row))
        if cell_text(row[0]).startswith("#") and len(row) != self.width:
            return False
        return 2 * filled > self.filled or (2 * filled == self.filled and not cell_text(row[0]))

    def is_data(self, row: Row) -> bool:
        return self.is_wide(row) and self.count(row, "number") > self.count(row, "word")


def texts_of(row: Row) -> list[str]:
    return [text for cell in row if (text := cell_text(cell))]


def find_header(grid: Grid, body: Body, chosen: int | None) -> tuple[int | None, int]:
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
    fresh = fresh_start(rows, grid.numbers, first, body)
    if fresh is not None and 2 * fresh < len(grid.rows):  # What came before was a block of details.
        return fresh, fresh + 1
    is_under_names = first > 0 and len(texts_of(rows[first - 1])) >= body.filled
    if not is_under_names and _has_numbered_names(rows[first : first + 2], body):
        return first, first + 1
    above = [index for index in wide if index < first] if body.is_data(rows[first]) else wide[:1]
    named = [index for index in above if body.count(rows[index], "word") or len(rows[index]) < body.width]
    if len(named) > 1 and is_units(rows[named[-1]], rows[named[-2]], body):
        named.pop()
    if not named:
        return None, wide[0] if body.count(rows[wide[0]], "gap") else first
    # Group names above the header, or a first row of slips below it, have fewer words than the header.
    header = max(reversed(named), key=lambda index: body.count(rows[index], "word"))
    last = named[-1]
    if not body.count(rows[last], "number") and 2 * body.count(rows[last], "word") >= len(body.numeric):
        header = last
    return header, header + 1


def fresh_start(rows: list[Row], numbers: list[int], after: int, body: Body) -> int | None:
    """A later row of names, with a blank row above it and data below."""
    for index in range(after + 1, len(rows) - 1):
        row = rows[index]
        if numbers[index] - numbers[index - 1] > 1 and body.is_wide(row):
            are_names = body.count(row, "word") == len(body.numeric) > 0
            if are_names and body.is_data(rows[index + 1]) and row not in rows[: after + 1]:
                return index
    return None


def _recurs(row: Row, below: list[Row]) -> bool:
    """In a table of nothing but text, values come again further down and headings do not."""
    seen = {pair for other in below if other != row or len(row) == 1 for pair in enumerate(other)}
    return 2 * sum(pair in seen for pair in enumerate(row)) > len(row)


def _has_numbered_names(rows: list[Row], body: Body) -> bool:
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


def headings_of(names: Row, above: Row) -> list[str]:
    """A heading merged over two rows stands in the upper one."""
    upper = (
        [cell_text(cell) for cell in above] if len(texts_of(above)) > 1 and len(above) == len(names) else []
    )
    headings = [cell_text(cell) or (upper[index] if upper else "") for index, cell in enumerate(names)]
    return [re.sub(r"^# (?=\w+$)", "", headings[0]), *headings[1:]]


def is_units(row: Row, names: Row, body: Body) -> bool:
    cells = [text for index in body.numeric if index < len(row) and (text := cell_text(row[index]))]
    units = sum(bool(_UNIT.fullmatch(text)) for text in cells)
    is_named = len(set(texts_of(names))) >= max(len(texts_of(row)), body.filled - 1)
    has_words = body.count(row, "word") > 0 or set(texts_of(row)) == {"-"}
    return is_named and has_words and not body.count(row, "number") and 2 * units >= len(cells)
