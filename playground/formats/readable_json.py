"""Records as JSON that people can read: defaults are left out, and short things stay on one line.

Autosave writes on a thread, which shares Python's lock with the window. So the work comes in short steps,
long texts are joined only once, and a table's columns are spelt again only when they change.
"""

import dataclasses
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any
from weakref import ref

import numpy as np
from msgspec import Struct, json, structs

from playground.core.arrays import Floats

_LINE = 110
_NUMBERS_AT_ONCE, _RECORDS_AT_ONCE = 5000, 16
_PAUSE = 0.0005  # Seconds: about as long as a step.

type _Text = list[bytes]


def defaults_of(record: object) -> dict[str, Any]:
    """A record's field names, each with its default. Empty for anything that is no record."""
    kind: Any = type(record)
    return _defaults(kind)


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    parts: Any = ()
    if issubclass(kind, Struct):
        parts = structs.fields(kind)
    elif dataclasses.is_dataclass(kind):
        parts = dataclasses.fields(kind)
    return {p.name: p.default_factory() if callable(p.default_factory) else p.default for p in parts}


class Writer:
    def __init__(self, stand_ins: Mapping[type, Callable[[Any], Any]]) -> None:
        """`stand_ins` gives the record to write for a value that is not one itself."""
        self._stand_ins = stand_ins
        self._columns: dict[int, tuple[ref[Floats], _Text]] = {}  # By id. They are read-only.

    def write(self, record: Any) -> bytes:
        used: set[int] = set()
        data = b"".join([*self._text(record, b"\n", used), b"\n"])
        for stale in set(self._columns) - used:
            self._columns.pop(stale, None)
        return data

    def _text(self, value: Any, margin: bytes, used: set[int]) -> _Text:
        if isinstance(value, np.ndarray):
            used.add(id(value))
            return self._column(value)
        if stand_in := self._stand_ins.get(type(value)):
            value = stand_in(value)
        if defaults := defaults_of(value):
            value = {name: part for name in defaults if (part := getattr(value, name)) != defaults[name]}
        inner = margin + b"  "
        if isinstance(value, Mapping):
            pairs = _in_steps(value.items())
            items = [[json.encode(str(key)), b": ", *self._text(part, inner, used)] for key, part in pairs]
            return _enclosed(b"{", items, b"}", margin)
        if isinstance(value, tuple | list) and value and defaults_of(value[0]):
            return _enclosed(b"[", [self._text(item, inner, used) for item in _in_steps(value)], b"]", margin)
        return [_line(sorted(value, key=repr) if isinstance(value, frozenset) else value)]

    def _column(self, column: Floats) -> _Text:
        key = id(column)
        if known := self._columns.get(key):
            return known[1]
        text = _numbers(column)
        self._columns[key] = ref(column, lambda _: self._columns.pop(key, None)), text
        return text


def _in_steps(items: Iterable[Any]) -> Iterator[Any]:
    for count, item in enumerate(items, 1):
        if count % _RECORDS_AT_ONCE == 0:
            _give_way()
        yield item


def _give_way() -> None:
    """The window lets go of the lock hundreds of times a frame, and would wait for a step each time."""
    if threading.current_thread() is not threading.main_thread():
        time.sleep(_PAUSE)


def _numbers(column: Floats) -> _Text:
    """msgspec writes a gap, NaN, as null."""
    is_whole = (np.abs(column) < 2**53).all() and (column == column.round()).all()
    values = column.astype(np.int64) if is_whole else column  # Halves a file of pixels.
    if len(values) <= _NUMBERS_AT_ONCE:
        _give_way()
        return [_line(values.tolist())]
    text = []
    for start in range(0, len(values), _NUMBERS_AT_ONCE):
        _give_way()
        text += [
            b"," if start else b"[",
            json.encode(values[start : start + _NUMBERS_AT_ONCE].tolist())[1:-1],
        ]
    return [*text, b"]"]


def _line(value: Any) -> bytes:
    line = json.encode(value, enc_hook=np.generic.item)
    return json.format(line, indent=0) if len(line) <= 10 * _LINE else line


def _enclosed(opening: bytes, items: list[_Text], closing: bytes, margin: bytes) -> _Text:
    if len(items) < _LINE and sum(len(piece) for item in items for piece in item) + 2 * len(items) <= _LINE:
        return [opening + b", ".join(map(b"".join, items)) + closing]
    text, inner = [opening], margin + b"  "
    for place, item in enumerate(items):
        text += [b"," + inner if place else inner, *item]
    return [*text, margin + closing]
