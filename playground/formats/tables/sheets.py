"""A sheet of an xlsx, xls or ods workbook, as rows of cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from playground.core.data.table import Source
from playground.core.errors import Refusal
from playground.core.limits import MAX_CELLS, MAX_ROWS, check_table_size
from playground.formats.tables.cells import SPARE_ROWS, Cell, Grid, quoted
from playground.formats.tables.extent import DAMAGE, ZIP, check_extent
from playground.formats.tables.old_excel import Protected
from playground.formats.tables.options import Options, Progress

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """By content, because a CSV file is often named .xls, and the other way round."""
    return data.startswith((ZIP, _OLD_OFFICE))


def read_sheet(data: bytes, name: str, options: Options, progress: Progress) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _refusing(name, DAMAGE):
        check_extent(data, name, lambda share: progress(0.3 * share))
    with _refusing(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is not None and options.sheet not in names:
        raise Refusal(f"{name} has no sheet {quoted(options.sheet)}. It has {', '.join(map(quoted, names))}.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = Grid([], [], Source(name, names))
    for title in [options.sheet] if options.sheet is not None else visible:
        progress(0.3)
        with _refusing(name):
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        grid = _grid(sheet, Source(name, names, title), lambda share: progress(0.5 + share / 2))
        if _promise(grid) > _promise(best) or best.source.sheet is None:
            best = grid
        if _promise(best)[0] >= 10:  # The first sheet with a real table, not a cover page before it.
            break
    return best


@contextmanager
def _refusing(name: str, damage: tuple[type[BaseException], ...] = (BaseException,)) -> Iterator[None]:
    """A panic in the library's Rust code is not an Exception."""
    from python_calamine import PasswordError

    try:
        yield
    except (PasswordError, Protected) as error:
        raise Refusal(f"{name} is protected by a password. Save a copy without one.") from error
    except KeyboardInterrupt, SystemExit, Refusal:
        raise
    except damage as error:
        raise Refusal(f"{name} is damaged, or is not an xlsx, xls or ods spreadsheet.") from error


def _promise(grid: Grid) -> tuple[int, int]:
    """How much a sheet looks like data: its rows that hold a number, then its cells."""
    rows = grid.rows[:200]
    numeric = sum(any(isinstance(cell, float) or cell[-1:].isdigit() for cell in row) for row in rows)
    return numeric if rows and len(rows[0]) > 1 else 0, sum(map(len, rows))


def _grid(sheet: CalamineSheet, source: Source, progress: Progress) -> Grid:
    if sheet.height > MAX_ROWS + SPARE_ROWS or (sheet.height - SPARE_ROWS) * sheet.width > MAX_CELLS:
        check_table_size(sheet.height, sheet.width)
    check_table_size(1, sheet.width)
    with _refusing(source.name):
        rows = sheet.to_python()
    grid = Grid([], [], source)
    for index, row in enumerate(rows, sheet.start[0] if sheet.start else 0):
        if index % 2000 == 0:
            progress(min(1, index / len(rows)))
        cells = [cell if type(cell) is float else _cell(cell) for cell in row]
        if any(cell != "" for cell in cells):
            grid.rows.append(tuple(cells))
            grid.numbers.append(index + 1)
    return grid


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return str(value).replace("\0", "").strip()
