"""From a file or pasted text to a Table, and back to clean CSV."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from playground.core.data.table import NumberStyle, Table
from playground.core.errors import Refusal
from playground.core.limits import check_file_size, check_table_size
from playground.formats.csv_out import csv_text
from playground.formats.files import read_bytes
from playground.formats.tables.cells import quoted
from playground.formats.tables.columns import read_columns, without_bare_total
from playground.formats.tables.delimited import read_delimited
from playground.formats.tables.layout import Layout, find_layout
from playground.formats.tables.options import Options, Progress
from playground.formats.tables.sheets import is_workbook, read_sheet
from playground.formats.tables.spelling import kind_of

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods")

_AUTOMATIC = Options()


def _unwatched(_share: float) -> None:
    pass


def read_table(path: Path | str, options: Options = _AUTOMATIC, progress: Progress = _unwatched) -> Table:
    path = Path(path)
    return _read(read_bytes(path), path.name, options, progress)


def table_from_text(text: str, options: Options = _AUTOMATIC, progress: Progress = _unwatched) -> Table:
    check_file_size(len(text))
    data = text.encode(errors="replace")
    return _read(data, "The pasted text", replace(options, encoding="utf-8"), progress)


def cells_from_text(text: str, decimal: NumberStyle | None = None) -> Table:
    """A block copied from a spreadsheet, cell for cell: it has no header, and nothing is left out."""
    check_file_size(len(text))
    is_one_column = all(kind_of(line) != "word" for line in text[:2000].splitlines())
    options = Options(
        separator="\t" if "\t" in text or is_one_column else None, encoding="utf-8", decimal=decimal
    )
    grid = read_delimited(text.encode(errors="replace") or b" ", "The pasted text", options, _unwatched)
    if not grid.rows:
        raise Refusal("There is nothing to paste. Copy some cells in a spreadsheet first.")
    width, numbers = max(map(len, grid.rows)), range(1, grid.numbers[-1] + 1)
    check_table_size(len(numbers), width)
    filled = dict(zip(grid.numbers, grid.rows, strict=True))
    rows = [(filled.get(number, ()) + ("",) * width)[:width] for number in numbers]
    layout = Layout(rows, list(numbers), headings=[f"Column {number}" for number in range(1, width + 1)])
    columns = read_columns(layout, options, _unwatched)
    if layout.problems:
        raise Refusal(layout.problems[0])
    return Table(columns, notes=tuple(layout.notes))


def clean_csv(table: Table) -> str:
    """One header row, decimal points and empty gaps. A heading that the file left empty stays empty."""
    has_header = table.source.header_row > 0
    header = ["" if has_header and column.is_unnamed else column.name for column in table.columns]
    return csv_text(chain([header], table.rows()))


def _read(data: bytes, name: str, options: Options, progress: Progress) -> Table:
    if not data:
        raise Refusal(f"{name} is empty.")
    read = read_sheet if is_workbook(data) else read_delimited
    grid = read(data, name, options, lambda share: progress(share / 2))
    if not grid.rows:
        sheet = grid.source.sheet
        raise Refusal(f"Sheet {quoted(sheet)} of {name} is empty." if sheet else f"{name} is empty.")
    layout = find_layout(grid, options)
    if not layout.rows:
        raise Refusal(f"{name} has a header in row {layout.header_row:,} but no rows of data under it.")
    if len(grid.source.sheets) > 1 and options.sheet is None:
        layout.notes.insert(
            0, f"Sheet {quoted(grid.source.sheet or '')} was read, of {len(grid.source.sheets)} sheets."
        )
    columns = read_columns(layout, options, lambda share: progress(0.5 + share / 2))
    columns = without_bare_total(columns, layout)
    if layout.problems and not options.lenient:
        raise Refusal(layout.problems[0])
    source = replace(grid.source, header_row=layout.header_row)
    return Table(columns, source, tuple(layout.notes), tuple(layout.problems))
