"""Where a window's document comes from and goes to, without ever losing work."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons.pages import only_turned
from playground.formats import native, sources
from playground.formats.examples import example_ids
from playground.formats.links import is_link
from playground.gui.dialogs import ask_open, ask_save, ask_to_save
from playground.gui.editor import Change
from playground.gui.preferences import add_recent, remember
from playground.gui.storage import autosave, kept_examples
from playground.gui.storage.keeper import Keeper
from playground.gui.widgets.number_box import finish_typing

if TYPE_CHECKING:
    from playground.gui.window import Window

type Stamp = tuple[int, int] | None

_WORK = Change.VALUES | Change.START | Change.LAYOUT | Change.DATA | Change.SETTINGS | Change.LESSON
_NETWORK_SUFFIXES = ("", native.SUFFIX, sources.ONNX_SUFFIX, ".json", ".bak")  # Anything else is a table.


class Files(QObject):
    """An example's edits are kept silently. The user's own document is saved on request, and autosaved."""

    moved = Signal()  # Another source, or a change in the library's marks or in what is unsaved.

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._editor = window, window.editor
        self.path: Path | None = None
        self.example: str | None = None
        self._name = ""
        self._original: Document | None = None  # Of the example.
        self._saved: Document | None = self._editor.document
        self._kept = self._editor.document
        self._stamp: Stamp = None  # Of the file, or the kept example, when this window last read or wrote it.
        self._slot = autosave.Slot()
        self._keeper = Keeper(self)
        self._keeper.due.connect(self._keep)
        self._keeper.failed.connect(self._editor.notify)
        self._editor.changed.connect(self._note)

    @property
    def name(self) -> str:
        return self._editor.document.title or self._name or "Untitled"

    @property
    def unsaved(self) -> bool:
        return not self.example and self._differs_from_saved()

    def _differs_from_saved(self) -> bool:
        document = self._editor.document
        if document is self._saved:
            return False
        if self._saved is None:
            return True
        if document.progress is self._saved.progress:  # No page has been turned, which is quicker to compare.
            return replace(document, view=self._saved.view) != self._saved
        return not only_turned(self._saved, document)

    def choose_and_open(self) -> None:
        from playground.formats.tables import TABLE_SUFFIXES

        tables = " ".join(f"*{ending}" for ending in TABLE_SUFFIXES)
        kinds = f"Networks and tables (*{native.SUFFIX} *{sources.ONNX_SUFFIX} {tables});;All files (*)"
        if path := ask_open(self._window, "Open", kinds):
            self.open_source(path)

    def open_source(self, source: str | Path) -> bool:
        try:
            return self.open_or_refuse(source)
        except Refusal as refusal:
            self._editor.notify(str(refusal))
            return False

    def open_or_refuse(self, source: str | Path) -> bool:
        if isinstance(source, str) and source in example_ids():
            return self._open_example(source)
        path = None if isinstance(source, str) and is_link(source) else Path(source).absolute()
        if path and path.suffix.lower() not in _NETWORK_SUFFIXES:
            from playground.gui.table_import import open_table

            open_table(self._window, path, preview=self._window.isVisible())
            return True
        document = sources.load(source)
        if not self.leave():
            return False
        own = path if path and path.suffix.lower() != sources.ONNX_SUFFIX else None
        if own and own == self.path:
            document = sources.load(own)  # Leaving may just have saved it.
        self._adopt(document, own, name=path.stem if path else "")
        if path:
            add_recent(path)
        return True

    def open_document(self, document: Document) -> bool:
        """As new work with no file yet. It counts as unsaved from its first edit."""
        if leaving := self.leave():
            self._adopt(document)
        return leaving

    def recover(self, orphan: autosave.Orphan) -> None:
        origin = orphan.slot.origin()
        self._adopt(orphan.document, origin, name=origin.stem if origin else "")
        self._slot, self._saved = orphan.slot, None
        self.moved.emit()
        self._editor.notify("The app did not close properly, so here is your unsaved work.", problem=False)

    def restore_example(self) -> None:
        """As an undo step, so that it loses nothing."""
        if self._original:
            original = self._original
            self._editor.apply(original, "Restore example", view=original.view, locks=False)
            self._keep()

    def save(self) -> bool:
        document = self._editor.document
        if self.path is None or (document.lesson.handout and _is_handout(self.path)):
            return self.save_as()
        return self._save_to(self.path)

    def save_as(self) -> bool:
        pupil = self._editor.document.progress.pupil
        name = f"{self.name} - {pupil}" if pupil else self.path.stem if self.path else self.name
        path = ask_save(self._window, "Save", name, {native.SUFFIX: "Network Playground file"})
        return path is not None and self._save_to(path)

    def leave(self) -> bool:
        """Gives whether the document may be replaced or closed."""
        finish_typing()
        self._keep()
        if self.unsaved or (not self._keeper.wait() and self._differs_from_saved()):
            wanted = ask_to_save(self._window, self.name)
            return wanted is not None and (not wanted or self.save())
        return True

    def share_example(self) -> None:
        """When the focus moves, so that two windows on one example add to each other's edits."""
        if self.example is None or self._original is None:
            return
        self._keep()
        self._keeper.wait()
        kept = kept_examples.kept_path(self.example)
        if (stamp := _stamp_of(kept)) != self._stamp:
            with suppress(Refusal):
                document = sources.read_native(kept) if stamp else self._original
                self._stamp, self._kept = stamp, document
                self._editor.apply(document, "Edit in another window", view=document.view, locks=False)
                self.moved.emit()

    def close(self) -> None:
        self._editor.changed.disconnect(self._note)
        self._keeper.close()
        self._original = None
        self._slot.clear()

    def _open_example(self, example: str) -> bool:
        original = document = sources.load(example)
        if not self.leave():
            return False
        kept, problem = kept_examples.kept_path(example), None
        try:
            document = sources.read_native(kept) if _stamp_of(kept) else original
        except Refusal as refusal:
            problem = f"This is the original example, and your edits are set aside. {refusal}"
            with suppress(OSError):
                kept.replace(kept.with_suffix(".unreadable"))
        self._adopt(document, example=example, original=original)
        remember("last_example", example)
        if problem:
            self._editor.notify(problem)
        return True

    def _adopt(
        self,
        document: Document,
        path: Path | None = None,
        name: str = "",
        example: str | None = None,
        original: Document | None = None,
    ) -> None:
        self._belong(document, path, name, example, original)
        self._editor.open(document)
        self.moved.emit()

    def _belong(
        self, document: Document, path: Path | None, name: str, example: str | None, original: Document | None
    ) -> None:
        """From now on the work is `document`, as it stands in that file or example."""
        self._keeper.settle()
        self._slot.clear()
        self.path, self._name, self.example, self._original = path, name, example, original
        self._saved = self._kept = document
        self._stamp = _stamp_of(kept_examples.kept_path(example) if example else path)

    def _save_to(self, path: Path) -> bool:
        finish_typing()
        document = self._editor.document
        try:
            if document.lesson.handout and _is_handout(path):
                raise Refusal(f"{path.name} is the handout itself. Save your work under another name.")
            if path == self.path and _stamp_of(path) not in (self._stamp, None):
                self._stamp = _stamp_of(path)
                raise Refusal(
                    f"{path.name} was changed elsewhere since it was opened. Save again to replace it."
                )
            sources.save(self._editor.snapshot(), path)
        except Refusal as refusal:
            self._editor.notify(str(refusal), way_out=("Save as…", self.save_as))
            return False
        self._keep()
        self._belong(document, path, path.stem, None, None)
        add_recent(path)
        self._update_marks()
        self.moved.emit()
        if document.lesson.handout:  # A pupil has to know which file to hand in.
            self._editor.notify(f"Your work is saved as {path.name}, in {path.parent}.", problem=False)
        return True

    def _note(self, change: Change) -> None:
        if change & _WORK and self._editor.document is not self._kept:
            self._keeper.soon()

    def _keep(self) -> None:
        document = self._editor.document
        if document is self._kept:
            return
        self._kept, snapshot = document, self._editor.snapshot()
        if self.example:
            self._keeper.write(
                partial(self._keep_example, self.example, None if document is self._original else snapshot)
            )
        else:
            self._keeper.write(
                partial(self._slot.write, snapshot, self.path) if self.unsaved else self._slot.clear
            )
        self._update_marks()

    def _keep_example(self, example: str, edited: Document | None) -> None:
        if edited:
            kept_examples.write(example, edited)
        else:
            kept_examples.forget(example)
        self._stamp = _stamp_of(kept_examples.kept_path(example))

    def _update_marks(self) -> None:
        name = self.example or str(self.path or "")
        if name and kept_examples.update_marks(name, self._editor.document, self._original):
            self.moved.emit()


def _stamp_of(path: Path | None) -> Stamp:
    with suppress(OSError):
        return (status.st_mtime_ns, status.st_size) if path and (status := path.stat()) else None
    return None


def _is_handout(path: Path) -> bool:
    try:
        there = sources.read_native(path)
    except Refusal:
        return False
    return there.lesson.handout and not there.progress.pupil
