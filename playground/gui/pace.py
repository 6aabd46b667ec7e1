"""How much training fits between two frames, at a chosen speed."""

import time

SLOWEST, FASTEST = 0.5, 50_000.0  # Updates a second. From the fastest on, nothing holds training back.
_FRAME, _SHORTEST_SLICE, _LONGEST_SLICE = 0.0185, 0.004, 0.015  # Seconds.


class Pace:
    def __init__(self) -> None:
        self._owed = 1.0  # Updates. The first is due at once.
        self._began = time.perf_counter()
        self._ended: float | None = None  # Of the last slice, if only drawing has happened since.
        self._drawing_time = _FRAME / 2

    def begin_slice(self, speed: float) -> tuple[int, float]:
        """How many updates are due, and the time at which to stop for the next frame."""
        now = time.perf_counter()
        # After a hold-up, training does not race to catch up.
        self._owed, self._began = min(self._owed + (now - self._began) * speed, 1 + speed / 10), now
        if self._ended is not None:
            self._drawing_time += (min(now - self._ended, _FRAME) - self._drawing_time) / 4
        length = min(max(_FRAME - self._drawing_time, _SHORTEST_SLICE), _LONGEST_SLICE)
        return 2**40 if speed >= FASTEST else int(self._owed + 1e-3), now + length

    def end_slice(self, speed: float, done: int, behind: bool) -> int:
        """The milliseconds to wait before the next."""
        self._owed, self._ended = max(self._owed - done, 0), time.perf_counter() if behind else None
        return 0 if behind else max(15, min(100, round(1000 * (1 - self._owed) / speed)))
