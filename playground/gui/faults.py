"""Guards for the handlers that Qt calls at awkward moments, and a record of unexpected exceptions."""

import gc
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from playground.gui.preferences import home

_LONGEST_LOG = 500_000

_held: list[dict[tuple[QWidget, Callable[[Any, Any], None]], QResizeEvent]] = []


def reporting[Widget: QWidget, Event: QEvent](
    handler: Callable[[Widget, Event], None],
) -> Callable[[Widget, Event], None]:
    """For show, hide and resize handlers, which Qt calls in the middle of a call from Python.

    While such an exception is pending, PySide 6.12 drops a reference to each further handler that it looks
    up, and later crashes. So the exception goes straight to the hook instead.
    """

    @wraps(handler)
    def guarded(widget: Widget, event: Event) -> None:
        if _held and isinstance(event, QResizeEvent):
            earlier = _held[0].get((widget, guarded), event)
            _held[0][widget, guarded] = QResizeEvent(event.size(), earlier.oldSize())
            return
        try:
            handler(widget, event)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return guarded


@contextmanager
def resizes_held() -> Iterator[None]:
    """One widget's redrawing can resize another that still shows the old document. That has to wait."""
    _held.append({})
    try:
        yield
    finally:
        for (widget, handler), event in _held.pop().items():
            if isValid(widget):
                handler(widget, event)


@contextmanager
def collection_paused() -> Iterator[None]:
    """Qt goes through all widgets by bare pointers, and crashes if Python frees one of them meanwhile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def log_exception(error: BaseException) -> str:
    """Gives where the record went."""
    path, record = home() / "errors.log", f"{time.asctime()}\n{''.join(traceback.format_exception(error))}\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _LONGEST_LOG
        with path.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(record)
    except OSError:
        print(record, file=sys.stderr)
        return "the console"
    return str(path)
