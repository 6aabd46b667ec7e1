"""Long work done a little at a time between events, so that the window stays quick."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

_SLICE = 0.003


class Errand(QTimer):
    """Collects what an iterator yields and hands it to `finish`. It waits while its widget is hidden."""

    def __init__(self, owner: QWidget, finish: Callable[[list[Any]], None]) -> None:
        super().__init__(owner)
        self._owner, self._finish = owner, finish
        self._work: Iterator[Any] | None = None
        self._results: list[Any] = []
        self.timeout.connect(self.work)

    @property
    def busy(self) -> bool:
        return self._work is not None

    def begin(self, work: Iterator[Any] | None) -> None:
        """In place of whatever is under way. None just cancels that."""
        self._work, self._results = work, []
        self.resume()

    def resume(self) -> None:
        if self.busy:
            self.start(0)
        else:
            self.stop()

    def work(self) -> None:
        if self._work is None or not self._owner.isVisible():
            self.stop()
            return
        deadline = perf_counter() + _SLICE
        for result in self._work:
            self._results.append(result)
            if perf_counter() > deadline:
                return
        results = self._results
        self.begin(None)
        self._finish(results)
