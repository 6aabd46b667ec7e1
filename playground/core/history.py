"""Undo: a list of documents, one per gesture, bounded by the memory that they hold."""

from collections import deque
from dataclasses import dataclass, replace

from playground.core.document import Document

BUDGET = 48_000_000
_PER_ENTRY = 40_000  # More than a small document holds, which keeps the list to about a thousand steps.
_FEWEST = 3


@dataclass(frozen=True)
class _Entry:
    document: Document
    label: str
    size: int
    gesture: object = None


class History:
    def __init__(self, document: Document) -> None:
        self._past = deque([_Entry(document, "", 0)])
        self._future: list[_Entry] = []
        self._set_aside: list[_Entry] = []  # Redo comes back if the gesture is cancelled.
        self._gesture: object = None
        self._in_run = False
        self._size = 0
        self.reaches_the_start = True

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if len(self._past) > 1 else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def record(self, document: Document, label: str, gesture: object = None, training: bool = False) -> None:
        """Records in a row with the same gesture make one step, or none if they end where they began."""
        if replace(document, progress=self._past[-1].document.progress) == self._past[-1].document:
            return  # A learner's progress is not undone, so it makes no step and ends no gesture.
        if self._interrupted(gesture):
            self._size -= self._past.pop().size
            self._gesture = gesture
        if gesture is not None and gesture == self._gesture:
            self._size -= self._past.pop().size
            self._future = self._set_aside
        self._gesture = None
        before = self._past[-1].document
        if replace(document, progress=before.progress) == before:
            return
        self._gesture, self._in_run = gesture, training
        self._set_aside, self._future = self._future, []
        self._push(_Entry(document, label, _added_bytes(before, document), gesture))
        while self._size > BUDGET and len(self._past) > _FEWEST:
            self._size -= self._past.popleft().size
            self.reaches_the_start = False

    def undo(self) -> Document:
        self._gesture = None
        if len(self._past) > 1:
            self._future.append(self._past.pop())
            self._size -= self._future[-1].size
        return self._past[-1].document

    def redo(self) -> Document:
        self._gesture = None
        if self._future:
            self._push(self._future.pop())
        return self._past[-1].document

    def _interrupted(self, gesture: object) -> bool:
        """Whether this gesture's last record was followed only by more of a run that was already going."""
        if gesture is None or self._gesture is None or len(self._past) < 3:
            return False
        return gesture == self._past[-2].gesture and self._gesture == self._past[-3].gesture and self._in_run

    def _push(self, entry: _Entry) -> None:
        self._past.append(entry)
        self._size += entry.size


def _added_bytes(old: Document, new: Document) -> int:
    size = _PER_ENTRY + 100 * len(new.inputs)
    size += sum(
        2 * a.values.nbytes for a, b in ((new.network, old.network), (new.start, old.start)) if a is not b
    )
    if new.structure is not old.structure:
        size += 6 * new.network.values.nbytes + 500 * len(new.structure.nodes)
    if new.data is not old.data:
        size += sum(c.nbytes for key, c in new.data.columns.items() if c is not old.data.columns.get(key))
    return size
