"""How far the sheets of an xls file reach. Only as much of the format is followed as that takes."""

import re
from collections.abc import Iterator
from struct import unpack_from

import numpy as np

_ENTRY, _SMALL_SECTOR, _SMALL_STREAM = 128, 64, 4096
_BOOK = re.compile(rb"(?:w\0o\0r\0k\0)?b\0o\0o\0k\0\0\0", re.IGNORECASE)  # A stream's name, in UTF-16.
_MOST_BOOKS = 50  # A workbook may have others embedded in it.
_FIRST_MARK = 0xFFFFFFFA  # From here up, a sector's number is a mark, such as the end of a chain.
_BEGIN, _END, _SHEET, _PASSWORD, _ROW_OF_NUMBERS = 0x809, 0x0A, 0x85, 0x2F, 0xBD
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _ROW_OF_NUMBERS}


class Protected(Exception):
    """The cells are scrambled with a password."""


def sheet_sizes(data: bytes) -> Iterator[tuple[int, int]]:
    """Rows and columns. A damaged file raises ValueError, LookupError or struct.error."""
    for book in _workbooks(data):
        starts, unread = list[int](), len(book)
        for kind, at, _ in _records(book, 0):
            if kind == _PASSWORD:
                raise Protected
            if kind == _SHEET:
                starts += unpack_from("<I", book, at)
        for start in starts:
            rows = columns = 0
            for kind, at, size in _records(book, start):
                unread -= 4 + size
                if kind in _CELLS:
                    row, column = unpack_from("<HH", book, at)
                    column += (size - 12) // 6 if kind == _ROW_OF_NUMBERS else 0
                    rows, columns = max(rows, row + 1), max(columns, column + 1)
            if unread < 0:
                raise ValueError("The sheets overlap.")
            yield rows, columns


def _records(book: bytes, at: int) -> Iterator[tuple[int, int, int]]:
    """Kind, place and size, to the end of the part that begins here. A sheet may hold charts."""
    depth = 0
    while at + 4 <= len(book):
        kind, size = unpack_from("<HH", book, at)
        depth += (kind == _BEGIN) - (kind == _END)
        if kind == _END and depth <= 0:
            return
        yield kind, at + 4, size
        at += 4 + size


def _workbooks(data: bytes) -> Iterator[bytes]:
    """The file is a small file system (MS-CFB), in which each stream is a chain of sectors."""
    size = 1 << min(unpack_from("<H", data, 30)[0], 12)
    first_entry, _, _, first_small, _, more_tables = unpack_from("<6I", data, 48)
    sectors, tables = data[size:], _numbers(data[76:512])
    while more_tables < _FIRST_MARK and len(tables) * size < len(data):
        *more, more_tables = _numbers(sectors[more_tables * size : (more_tables + 1) * size])
        tables += more
    following = _numbers(b"".join(sectors[n * size : (n + 1) * size] for n in tables))
    entries = _chain(sectors, size, following, first_entry)
    books = [at for at in range(0, len(entries), _ENTRY) if _BOOK.match(entries, at)]
    if len(books) > _MOST_BOOKS:
        raise ValueError("There are too many workbooks in it.")
    for at in books:
        first, length = unpack_from("<II", entries, at + 116)
        if length < _SMALL_STREAM:  # Such streams lie, in small sectors, inside the first entry's.
            small = _chain(sectors, size, following, unpack_from("<I", entries, 116)[0])
            yield _chain(small, _SMALL_SECTOR, _numbers(_chain(sectors, size, following, first_small)), first)
        else:
            yield _chain(sectors, size, following, first)


def _chain(sectors: bytes, size: int, following: list[int], sector: int) -> bytes:
    parts: list[bytes] = []
    while sector < _FIRST_MARK:
        if len(parts) * size > len(sectors):
            raise ValueError("The chain runs in a circle.")
        parts.append(sectors[sector * size : (sector + 1) * size])
        sector = following[sector]
    return b"".join(parts)


def _numbers(data: bytes) -> list[int]:
    return list(np.frombuffer(data, "<u4", len(data) // 4).tolist())
