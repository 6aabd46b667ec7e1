"""Opening a table: read it, show how it was read, and make a document of it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playground.core.data.fitting import fitting_document
from playground.core.data.survey import data_notes, stray_targets
from playground.core.errors import Refusal
from playground.core.wording import counted
from playground.formats.tables import TABLE_SUFFIXES, Options, read_table
from playground.formats.tables.cells import quoted
from playground.gui.dialogs import ask_open
from playground.gui.table_import.preview import Preview
from playground.gui.table_import.reading import Cancelled, Reader, read_watched

if TYPE_CHECKING:
    from playground.core.document import Document
    from playground.gui.editor import Editor
    from playground.gui.window import Window


def open_table(window: Window, path: Path | None = None, preview: bool = True) -> None:
    """Without `preview`, a table that reads cleanly gets a fitting network at once."""
    kinds = f"Tables ({' '.join('*' + suffix for suffix in TABLE_SUFFIXES)});;All files (*)"
    path = path or ask_open(window, "Open a table", kinds)
    if path is None:
        return
    read = partial(read_table, path)
    if preview or not _open_at_once(window, path, read):
        show_preview(window, Path(path).name, read)


def show_preview(window: Window, name: str, read: Reader) -> None:
    dialog = Preview(window, name, read, window.editor.document)
    dialog.chosen.connect(partial(_use, window))
    if dialog.reread():
        dialog.open()
    else:
        dialog.deleteLater()


def _open_at_once(window: Window, path: Path, read: Reader) -> bool:
    try:
        document = fitting_document(read_watched(window, read, Options()))
    except Refusal:
        return False  # The preview names the cause, beside the settings that can mend it.
    except Cancelled:
        return True
    if window.files.open_document(document) and not _warn_of_slips(window.editor):
        target = quoted(document.structure.targets[0].name)
        way_out = ("Change…", partial(open_table, window, path))
        window.editor.notify(
            f"The column to predict is {target}. {_notes_in_brief(document)}", False, way_out
        )
    return True


def _use(window: Window, document: Document, is_new: bool) -> None:
    editor = window.editor
    if is_new:
        used = window.files.open_document(document)
    else:
        used = editor.apply(document, "Open table", view=replace(editor.view, panel="data"))
    if used and not _warn_of_slips(editor) and (notes := _notes_in_brief(document)):
        editor.confirm(notes)  # The preview has shown them, so this need not stay.


def _warn_of_slips(editor: Editor) -> bool:
    rows, warning = stray_targets(editor.document)
    if warning:
        editor.notify(warning, False, (f"Leave out {counted(len(rows), 'row')}", partial(_leave_out, editor)))
    return bool(warning)


def _leave_out(editor: Editor) -> None:
    from playground.gui.panels.data.edits import leave_out  # It brings the whole panel with it.

    leave_out(editor, stray_targets(editor.document)[0].tolist())


def _notes_in_brief(document: Document) -> str:
    notes = data_notes(document)
    if len(notes) < 3:
        return " ".join(notes)
    return f"The Data panel has {len(notes)} notes on what was left out or filled in."
