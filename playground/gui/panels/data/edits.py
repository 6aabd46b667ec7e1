"""Everything that the Data panel does to the rows. Each is one undo step."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from playground.core.data.matching import values_for, with_table
from playground.core.data.rows import exported_rows
from playground.core.data.scaling import with_split
from playground.core.data.table import Table
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.fields import Field
from playground.formats.csv_out import csv_text
from playground.formats.files import write_bytes
from playground.formats.tables import Options, cells_from_text, table_from_text
from playground.gui.dialogs import ask_save
from playground.gui.editor import Editor


def set_cell(editor: Editor, row: int, field_id: int, value: float) -> None:
    follows = row == editor.current_row and "inputs" not in editor.view.locked

    def edited(document: Document) -> Document:
        document = replace(document, data=document.data.with_cells(row, {field_id: [value]}))
        return document.with_row(row) if follows else document

    editor.edit("Change cell", edited)


def add_current_row(editor: Editor) -> bool:
    return editor.edit("Add row", lambda d: replace(d, data=d.data.with_row({**d.inputs, **d.targets})))


def delete_rows(editor: Editor, rows: Collection[int]) -> None:
    if rows:
        editor.edit("Delete rows", lambda document: with_split(document, document.data.without_rows(rows)))


def leave_out(editor: Editor, rows: Collection[int], out: bool = True) -> None:
    data = editor.document.data
    left_out = data.left_out.union(rows) if out else data.left_out.difference(rows)
    label = "Leave rows out" if out else "Bring rows back"
    editor.edit(label, lambda document: with_split(document, replace(data, left_out=left_out)))


def paste(editor: Editor, text: str, row: int, fields: Sequence[Field]) -> None:
    """Cells go into `fields` from `row` down. Rows under a header go to the end, column by name."""
    notes: list[str] = []

    def pasted(document: Document) -> Document:
        if table := _headed(text, document):
            rows = with_table(document, table).data
            notes.extend(rows.notes)
            data = document.data.with_cells(len(document.data), rows.columns)
            return replace(document, data=data if len(document.data) else replace(data, labels=rows.labels))
        cells = cells_from_text(text, "comma" if QLocale().decimalPoint() == "," else None)
        notes.extend(cells.notes)
        if len(cells.columns) > len(fields):
            raise Refusal(
                f"The pasted cells have {len(cells.columns)} columns, and there is room for {len(fields)}."
            )
        values = {own.id: values_for(own, column) for own, column in zip(fields, cells.columns, strict=False)}
        return replace(document, data=document.data.with_cells(row, values))

    if editor.edit("Paste rows", pasted) and notes:
        editor.notify(" ".join(notes[:3]), problem=False)


def _headed(text: str, document: Document) -> Table | None:
    try:
        table = table_from_text(text, Options(lenient=True))
    except Refusal:
        return None  # As bare cells it may still do, and otherwise the cause is named then.
    is_named = any(table.find(field.name) is not None for field in document.structure.fields)
    if not table.source.header_row or not (is_named or any(not column.is_text for column in table.columns)):
        return None
    if table.problems:
        raise Refusal(table.problems[0])
    return table


def export(editor: Editor, parent: QWidget) -> None:
    name = f"{editor.document.title or 'Network'} predictions"
    if path := ask_save(parent, "Export the rows with predictions", name, {".csv": "CSV table"}):
        try:
            # Without the byte-order mark, Excel takes UTF-8 for the local code page.
            write_bytes(path, csv_text(exported_rows(editor.document)).encode("utf-8-sig"))
        except Refusal as refusal:
            editor.notify(str(refusal))
