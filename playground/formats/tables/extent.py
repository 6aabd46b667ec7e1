"""Measuring a workbook before it is opened.

calamine sets aside memory for the whole rectangle between a sheet's farthest cells, and ends the process
when it cannot (its issue 693). A file of 2 kB is enough, so the rectangle is measured here first.
So is the text, since a file holds a long one only once for all the cells that show it.
"""

import io
import re
import struct
import zipfile
import zlib
from xml.parsers import expat

from playground.core.errors import Refusal
from playground.core.limits import MAX_CELLS, check_file_size
from playground.formats.tables.old_excel import sheet_sizes
from playground.formats.tables.options import Progress

ZIP = b"PK\x03\x04"
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    struct.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
)

_LARGEST_RECTANGLE = 2 * MAX_CELLS
_BEYOND_Z299999 = re.compile(rb'r(?!="[A-Z]?[12]?\d{1,5}")\s*=')
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>(?!</)""")
_SHORT_TEXT = 200  # With its markup. The limit on cells keeps such texts in bounds.
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_TEXT_CELL = re.compile(rb"""t\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_FILLED_ROW = re.compile(
    rb"""<(?:\w+:)?row\s[^<>]*?\br\s*=\s*["'](\d+)["'][^<>]*>\s*<(?:\w+:)?c(?![^<>]*\br\s*=)[\s>]"""
)


def check_extent(data: bytes, name: str, progress: Progress) -> None:
    """A damaged file raises one of DAMAGE."""
    if not data.startswith(ZIP):
        cells = text = 0
        for rows, columns, letters in sheet_sizes(data):  # calamine reads all the sheets at once.
            _check(rows, columns, cells)
            cells, text = cells + rows * columns, text + letters
            check_file_size(text)
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_file_size(sum(part.file_size for part in parts))
        lengths: list[int] = []
        for index, part in enumerate(sorted(parts, key=lambda part: not _is_shared_texts(part))):
            progress(index / len(parts))
            if part.filename.endswith("workbook.bin"):
                raise Refusal(f"{name} is a binary workbook. Save it as xlsx or CSV.")
            # Reading stops at the declared size and checks the sum, so a false size is caught too.
            with archive.open(part) as file:
                content = file.read(part.file_size + 1)
            if part.filename == "content.xml":
                _OpenDocument().measure(content)
            elif _is_shared_texts(part):
                lengths = list(map(len, _SHARED_TEXT.split(content)[1:]))
            elif b"sheetData" in content:
                _measure_xlsx(content)
                _measure_texts(content, lengths)


def _is_shared_texts(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith("sharedstrings.xml")


def _check(rows: int, columns: int, elsewhere: int = 0) -> None:
    if elsewhere + rows * columns > _LARGEST_RECTANGLE:
        raise Refusal(
            f"A table can have at most {MAX_CELLS:,} cells, and a sheet here reaches row {rows:,} and "
            f"column {columns:,}. Copy the table alone into a new workbook."
        )


def _measure_xlsx(content: bytes) -> None:
    if not _BEYOND_Z299999.search(content, content.find(b"sheetData"), content.rfind(b"sheetData")):
        return  # The usual case, and much quicker to see.
    letters, rows = {b"A"}, {b"1", *_FILLED_ROW.findall(content)}
    start = 0
    while start < len(content):  # In pieces, so that the list of matches stays small.
        end = content.find(b"row>", start + 1_000_000) + 1 or len(content)
        if found := _FILLED_CELL.findall(content, start, end):
            letters.update(cell[0] for cell in found)
            rows.update(cell[1] for cell in found)
        start = end
    _check(max(map(int, rows)), max(map(_column_number, letters)))


def _measure_texts(content: bytes, lengths: list[int]) -> None:
    if max(lengths, default=0) > _SHORT_TEXT:
        check_file_size(sum(lengths[int(cell[1])] for cell in _TEXT_CELL.finditer(content)))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


class _OpenDocument:
    """Follows the repeat counts with which an ods file stands for many rows or cells at once."""

    def __init__(self) -> None:
        self._row = self._column = self._widest = self._letters = 0
        self._rows_alike = self._cells_alike = 1

    def measure(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda text: self._add_letters(len(text.strip()))
        parser.Parse(content, True)

    def _add_letters(self, count: int) -> None:
        self._letters += count * self._rows_alike * self._cells_alike
        check_file_size(self._letters)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cells_alike = int(attributes.get("table:number-columns-repeated", 1))
            self._column += self._cells_alike
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._widest = max(self._widest, self._column)
                _check(self._row, self._widest)
        elif tag == "table:table-row":
            self._rows_alike = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = self._row + self._rows_alike, 0
        elif tag == "table:table":
            self._row = self._widest = 0
        elif tag == "text:s":  # A run of spaces.
            self._add_letters(int(attributes.get("text:c", 1)))

    def _end(self, tag: str) -> None:
        if tag == "table:table-row":
            self._rows_alike = self._cells_alike = 1
