"""Writing copies of the work in the background, a moment after it changes."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.errors import Refusal

_AFTER_MS = 1000


class Keeper(QObject):
    due = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._writer = ThreadPoolExecutor(1)  # A slow disk must not hold up the next keystroke.
        self._writing: Future[bool] | None = None
        self._seconds = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.due)

    def soon(self) -> None:
        """A huge document is kept less often, so that keeping it takes a small share of the time."""
        if not self._timer.isActive():
            self._timer.start(max(_AFTER_MS, round(30_000 * self._seconds)))

    def write(self, job: Callable[[], None]) -> None:
        self._timer.stop()
        self._writing = self._writer.submit(self._run, job)

    def wait(self) -> bool:
        """Gives whether the last copy was written."""
        return self._writing is None or self._writing.result()

    def settle(self) -> None:
        """Finishes with one document, so that nothing of it is written or reported later."""
        self._timer.stop()
        self.wait()
        self._writing = None

    def close(self) -> None:
        self.settle()
        self._writer.shutdown()

    def _run(self, job: Callable[[], None]) -> bool:
        started = time.thread_time()
        try:
            job()
        except Refusal as refusal:
            self.failed.emit(f"Your latest changes could not be kept automatically. {refusal}")
            return False
        self._seconds = time.thread_time() - started
        return True
