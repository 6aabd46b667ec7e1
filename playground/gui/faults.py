"""Surviving an unexpected exception, and keeping a record of it."""

import sys
import time
import traceback
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from playground.gui.preferences import home

_P = ParamSpec("_P")
_LONGEST_LOG = 500_000


def reporting(handler: Callable[_P, None]) -> Callable[_P, None]:
    """For show, hide and resize handlers, which Qt calls in the middle of a call from Python.

    While such an exception is pending, PySide 6.12 drops a reference to each further handler that it looks
    up, and later crashes. So the exception goes straight to the hook instead.
    """

    @wraps(handler)
    def guarded(*arguments: _P.args, **keywords: _P.kwargs) -> None:
        try:
            handler(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return guarded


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
