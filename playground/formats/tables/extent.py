"""Measuring a workbook before it is opened.

calamine sets aside memory for the whole rectangle between a sheet's farthest cells, and ends the process
when it cannot (its issue 693). A file of 2 kB is enough, so the rectangle is measured here first.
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
_FILLED_ROW = re.compile(
    rb"""<(?:\w+:)?row\s[^<>]*?\br\s*=\s*["'](\d+)["'][^<>]*>\s*<(?:\w+:)?c(?![^<>]*\br\s*=)[\s>]"""
)


def check_extent(data: bytes, name: str, progress: Progress) -> None:
    """A damaged file raises one of DAMAGE."""
    if not data.startswith(ZIP):
        total = 0
        for rows, columns in sheet_sizes(data):  # calamine reads all the sheets of an xls file at once.
            _check(rows, columns, total)
            total += rows * columns
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_file_size(sum(part.file_size for part in parts))
        for index, part in enumerate(parts):
            progress(index / len(parts))
            if part.filename.endswith("workbook.bin"):
                raise Refusal(f"{name} is a binary workbook. Save it as xlsx or CSV.")
            # Reading stops at the declared size and checks the sum, so a false size is caught too.
            with archive.open(part) as file:
                content = file.read(part.file_size + 1)
            if part.filename == "content.xml":
                _OpenDocument().measure(content)
            elif b"sheetData" in content:
                _measure_xlsx(content)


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


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


class _OpenDocument:
    """Follows the repeat counts with which an ods file stands for many rows or cells at once."""

    def __init__(self) -> None:
        self._row = self._column = self._widest = 0

    def measure(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.Parse(content, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._widest = max(self._widest, self._column)
                _check(self._row, self._widest)
        elif tag == "table:table-row":
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif tag == "table:table":
            self._row = self._widest = 0
