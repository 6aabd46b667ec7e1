"""Text with separators, as rows of cells."""

import csv
import io
import locale
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain

from playground.core.data.table import Source
from playground.core.errors import Refusal
from playground.core.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_table_size
from playground.formats.tables.cells import SPARE_ROWS, Grid
from playground.formats.tables.options import ONE_COLUMN, SPACES, Options, Progress

LEGACY_ENCODING = locale.getencoding() if sys.platform == "win32" else "cp1252"

_SAMPLE = 20_000
_LONGEST_LINE = 1_000_000
_MOST_LINES = 1_100_000  # A spreadsheet may save all of its 1,048,576 rows, however empty.
_QUOTED = re.compile(r'"[^"]*"')
_OPENING = re.compile(r"(?:^|[,;|\t]) ?'", re.MULTILINE)
_SINGLE_QUOTED = re.compile(rf"{_OPENING.pattern}(?:[^'\n]|'')*'(?=[,;|\t]|$)", re.MULTILINE)
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_NUMBERS_AND_SPACES = re.compile(
    r" *(?!-?\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?:\t|$))[-+]?[\d.,]+(?: +[-+]?[\d.,]+){2}"
)
_DECLARED = re.compile(r'"?sep=(.)', re.IGNORECASE)
_DECORATION = re.compile(r"```|[ |:+]*[-=]{3}[-= |:+]*$")


def read_delimited(data: bytes, name: str, options: Options, progress: Progress) -> Grid:
    encoding = options.encoding or _encoding(data, name)
    try:
        sample = io.TextIOWrapper(io.BytesIO(data), encoding).read(_SAMPLE).removeprefix("\ufeff")
        declared = _DECLARED.match(sample)
        separator, quote = options.separator, _quote(sample)
        if separator is None:
            separator = declared[1] if declared else _separator(sample.replace(quote, '"'))
        grid = Grid([], [], Source(name, encoding=encoding, separator=separator))
        lines = _lines(data, encoding, bool(declared), progress)
        _collect(_spaced(lines, sample) if separator == SPACES else _separated(lines, separator, quote), grid)
    except (UnicodeError, LookupError) as error:
        raise Refusal(f"{name} is not {encoding} text. Choose another encoding.") from error
    return grid


def _encoding(data: bytes, name: str) -> str:
    import chardet

    allowed = ["utf-8", "utf-8-sig", "utf-16", LEGACY_ENCODING]
    found = chardet.detect(data, include_encodings=allowed, max_bytes=len(data) + 1, no_match_encoding=None)
    if found["encoding"] is None:
        raise Refusal(f"{name} is not text in a known encoding. Choose its encoding, or save it as UTF-8.")
    return found["encoding"].lower()


def _lines(data: bytes, encoding: str, skip_first: bool, progress: Progress) -> Iterator[str]:
    raw = io.BytesIO(data)
    stream = io.TextIOWrapper(raw, encoding)
    for index, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), "")):
        if len(line) == _LONGEST_LINE:
            raise Refusal(f"Row {index + 1:,} is longer than the limit of {_LONGEST_LINE:,} characters.")
        if index % 2000 == 0:
            progress(raw.tell() / len(data))
            if index > _MOST_LINES:
                raise _too_large(MAX_ROWS, "rows")
        if index == 0:
            line = "\n" if skip_first else line.removeprefix("\ufeff")
        yield "\n" if line[:1] in "`|+-= " and _DECORATION.match(line) else line.replace("\0", "")


def _quote(sample: str) -> str:
    """The apostrophe, if it encloses whole cells in most rows and opens no others."""
    opened, closed = len(_OPENING.findall(sample)), len(_SINGLE_QUOTED.findall(sample))
    return "'" if '"' not in sample and 2 * closed > sample.count("\n") and opened <= closed + 1 else '"'


def _separator(sample: str) -> str:
    lines = sample.replace("\0", "").split("\n")
    lines = lines[:-1] if len(sample) >= _SAMPLE - 1 and len(lines) > 1 else lines
    lines = [line for line in lines if line.strip() and not line.startswith(("# ", "```"))]
    bare = [line for line in _QUOTED.sub("q", "\n".join(lines)).split("\n") if line]
    common = [mark for mark in "\t;|," if bare and 2 * sum(mark in line for line in bare) >= len(bare)]
    if "," in common and _commas_are_in_numbers(bare, alone=len(common) == 1):
        common.remove(",")
    if common in ([], ["\t"]) and 2 * sum(map(bool, map(_NUMBERS_AND_SPACES.match, bare))) > len(bare):
        return SPACES
    if len(common) > 1:
        import clevercsv

        dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=common)
        return str(dialect.delimiter) if dialect and dialect.delimiter in common else common[0]
    if common:
        return common[0]
    words = [len(line.split()) for line in bare]
    has_numbers = re.search(r"(?<!\S)[-+.]?\d", "\n".join(bare))
    return SPACES if has_numbers and _usual(words) > 1 and words[0] > 1 else ONE_COLUMN


def _commas_are_in_numbers(lines: list[str], alone: bool) -> bool:
    """Whether 1,5 is one number. If nothing else separates cells, the header has to show it."""
    body = "\n".join(lines[len(lines) // 2 :])
    if re.search(r"(?<!\d),|,(?!\d)|,\d*\.\d+,|\.\d+,\d*\.", body):
        return False
    if not alone or re.search(r",\d+ +[-+]?\d+,", body):
        return True
    return "," not in lines[0] and not re.search(r",.*,|[^\W\d].*,", "\n".join(lines))


def _usual(counts: list[int]) -> int:
    return Counter(reversed(counts)).most_common(1)[0][0] if counts else 0


def _separated(lines: Iterator[str], separator: str, quote: str) -> Iterator[tuple[int, list[str]]]:
    if len(separator) > 1 or separator in (quote, "\n", "\r"):
        raise Refusal("The separator must be one character, such as a comma or a semicolon.")
    # A quote that is still open at the end of the file swallows this last line, and so shows itself.
    reader = csv.reader(
        chain(lines, ["\0"]), delimiter=separator or "\x1f", quotechar=quote, skipinitialspace=True
    )
    number = 1
    try:
        for row in reader:
            if row == ["\0"]:
                return
            start, number = number, reader.line_num + 1
            if row and row[-1].endswith("\0"):
                raise _open_quote(start)
            yield start, row
    except csv.Error as error:
        raise _open_quote(number) from error


def _open_quote(number: int) -> Refusal:
    return Refusal(f"Row {number:,} has a quotation mark that is never closed, or a cell far too long.")


def _spaced(lines: Iterator[str], sample: str) -> Iterator[tuple[int, list[str]]]:
    width = _usual([len(_words(line)) for line in sample.split("\n")[:-1] if line.strip()])
    for number, line in enumerate(lines, 1):
        row = _words(line)
        if row[:1] == ["#"] and len(row) != width:
            row = ["# " + row[1], *row[2:]] if len(row) == width + 1 > 1 else [line.strip()]
        elif len(row) > width:  # In lined-up text, single spaces may belong to a name.
            lined_up = re.split(r"\s{2,}|\t", line.strip())
            row = lined_up if len(lined_up) == width else row
        yield number, row


def _words(line: str) -> list[str]:
    return [inside or word for inside, word in _WORD.findall(line)] if '"' in line else line.split()


def _collect(rows: Iterator[tuple[int, list[str]]], grid: Grid) -> None:
    cells = 0
    for number, row in rows:
        if not row or not (row[0].strip() or "".join(row).strip()):
            continue
        if len(row) > MAX_COLUMNS:
            check_table_size(1, max(index for index, cell in enumerate(row, 1) if cell.strip()))
            del row[MAX_COLUMNS:]
        cells += len(row)
        grid.rows.append(tuple(row))
        grid.numbers.append(number)
        if len(grid.rows) > MAX_ROWS + SPARE_ROWS:
            raise _too_large(MAX_ROWS, "rows")
        if cells > MAX_CELLS + SPARE_ROWS * MAX_COLUMNS:
            raise _too_large(MAX_CELLS, "cells")


def _too_large(limit: int, what: str) -> Refusal:
    return Refusal(f"A table can have at most {limit:,} {what}, and this one has more.")
