"""Copies of unsaved work. Each window locks its own, so a copy whose lock is free was left by a crash."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats import native, sources
from playground.formats.files import read_bytes, write_bytes
from playground.gui.preferences import home


class Slot:
    def __init__(self, name: str | None = None) -> None:
        self.copy = home() / "autosave" / f"{name or os.urandom(12).hex()}{native.SUFFIX}"
        self._origin = self.copy.with_suffix(".origin")
        self._lock = QLockFile(str(self.copy.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only a dead owner frees it, however long a window stays open.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, document: Document, origin: Path | None) -> None:
        make_folder(self.copy.parent)
        self.claim()
        write_bytes(self._origin, str(origin or "").encode(errors="surrogateescape"))
        sources.save(document, self.copy)

    def origin(self) -> Path | None:
        text = read_bytes(self._origin).decode(errors="surrogateescape") if self._origin.exists() else ""
        return Path(text) if text else None

    def clear(self) -> None:
        for path in (self.copy, self._origin):
            with suppress(OSError):
                path.unlink()
        self._lock.unlock()


@dataclass(frozen=True)
class Orphan:
    slot: Slot
    document: Document


def orphans() -> list[Orphan]:
    """Each comes claimed, so that two apps starting together do not both take it."""
    found = []
    for copy in sorted((home() / "autosave").glob(f"*{native.SUFFIX}")):
        if (slot := Slot(copy.stem)).claim():
            with suppress(Refusal):  # One that this version cannot read stays for one that can.
                found.append(Orphan(slot, sources.read_native(copy)))
    return found


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot make the folder {folder}: {error.strerror}.") from error
