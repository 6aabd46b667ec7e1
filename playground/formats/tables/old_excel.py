"""How much the sheets of an xls file hold. Only as much of the format (MS-XLS) is followed as that takes."""

import re
from collections.abc import Iterator
from struct import calcsize, unpack_from

import numpy as np

_ENTRY, _SMALL_SECTOR, _SMALL_STREAM = 128, 64, 4096
_BOOK = re.compile(rb"(?:w\0o\0r\0k\0)?b\0o\0o\0k\0\0\0", re.IGNORECASE)  # A stream's name, in UTF-16.
_MOST_BOOKS = 50  # A workbook may have others embedded in it.
_FIRST_MARK = 0xFFFFFFFA  # From here up, a sector's number is a mark, such as the end of a chain.
_BEGIN, _END, _SHEET, _PASSWORD, _ROW_OF_NUMBERS = 0x809, 0x0A, 0x85, 0x2F, 0xBD
_SHARED_TEXTS, _CONTINUED, _TEXT_CELL = 0xFC, 0x3C, 0xFD
_STYLED, _PHONETIC = 8, 4
_CELLS = {0x06, 0xD6, _TEXT_CELL, 0x203, 0x204, 0x205, 0x27E, _ROW_OF_NUMBERS}


class Protected(Exception):
    """The cells are scrambled with a password."""


def sheet_sizes(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Rows, columns and letters. A damaged file raises ValueError, LookupError or struct.error."""
    for book in _workbooks(data):
        starts, texts, unread, before = list[int](), list[bytes](), len(book), 0
        for kind, at, size in _records(book, 0):
            before = before if kind == _CONTINUED else kind
            if kind == _PASSWORD:
                raise Protected
            if kind == _SHEET:
                starts += unpack_from("<I", book, at)
            if before == _SHARED_TEXTS:
                texts.append(book[at : at + size])
        lengths = dict(enumerate(_lengths(iter(texts))))
        for start in starts:
            rows = columns = letters = 0
            for kind, at, size in _records(book, start):
                unread -= 4 + size
                if kind in _CELLS:
                    row, column = unpack_from("<HH", book, at)
                    column += (size - 12) // 6 if kind == _ROW_OF_NUMBERS else 0
                    rows, columns = max(rows, row + 1), max(columns, column + 1)
                if kind == _TEXT_CELL:
                    letters += lengths.get(unpack_from("<I", book, at + 6)[0], 0)
            if unread < 0:
                raise ValueError("The sheets overlap.")
            yield rows, columns, letters


def _lengths(parts: Iterator[bytes]) -> Iterator[int]:
    """Of the texts that cells share. One may run on into the next part, which says anew how it is stored."""
    part, at = next(parts, b""), 8
    while part:
        if at + 3 > len(part):
            part, at = next(parts, b""), max(0, at - len(part))
            continue
        letters, flags = unpack_from("<HB", part, at)
        yield letters
        layout = "<" + "H" * bool(flags & _STYLED) + "I" * bool(flags & _PHONETIC)
        counts = unpack_from(layout, part, at + 3)
        extra = sum(counts) + (3 * counts[0] if flags & _STYLED else 0)  # A style takes four bytes.
        at, width = at + 3 + calcsize(layout), 1 + flags % 2
        while part and at + letters * width > len(part):
            letters -= (len(part) - at) // width
            part = next(parts, b"")
            at, width = 1, 1 + sum(part[:1]) % 2
        at += letters * width + extra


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
