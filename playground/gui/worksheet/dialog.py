"""Export worksheet: choosing the blanks, and saving the PDF."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QRadioButton, QWidget

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.explaining.backward import has_target
from playground.core.explaining.worksheet import MOST_NEURONS, Worksheet, ids_of
from playground.core.structure import Ref
from playground.formats.files import write_bytes
from playground.gui.dialogs import ask_save
from playground.gui.widgets.basics import STRETCH, button, column, heading, label, row
from playground.gui.worksheet.pages import pages_pdf

if TYPE_CHECKING:
    from playground.gui.window import Window


def worksheet_pdf(document: Document) -> bytes:
    return pages_pdf(Worksheet.usual(document))


def export_worksheet(window: Window) -> None:
    dialog = WorksheetDialog(window.editor.snapshot(), window)
    dialog.accepted.connect(lambda: window.editor.confirm(f"Saved {dialog.saved_as}."))
    dialog.open()


class WorksheetDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export worksheet")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self.saved_as = document, ""
        structure, view = document.structure, document.view
        few = len(structure.neurons) <= MOST_NEURONS
        self._blanks: dict[QRadioButton, frozenset[Ref]] = {}
        for text, refs in (
            ("What is covered now", view.covered),
            ("Every neuron", ids_of(structure.neurons) if few else frozenset()),
            ("The outputs only", ids_of(structure.outputs)),
            ("The selected neurons and products, and what follows from them", frozenset(view.selection)),
        ):
            choice = QRadioButton(text)
            choice.setAccessibleName(text)
            choice.setEnabled(bool(refs))
            self._blanks[choice] = refs
        next(choice for choice, refs in self._blanks.items() if refs).setChecked(True)
        self._products = _switch("Give the products, so that pupils only add up", False)
        self._backward = _switch("Go on backward: the error, gradients and new weights", has_target(document))
        self._backward.setEnabled(has_target(document))
        self._key = _switch("Add a worked answer key, on pages of its own", True)
        self._problem = label(role="problem", wrap=True)
        self._problem.setAccessibleName("Problem")
        save = button("Save PDF…", self._save, primary=True)
        save.setDefault(True)
        hint = "To leave particular numbers blank, select their neurons or weights first."
        hint += "" if has_target(document) else " To go on backward, type a target on an output."
        self.setLayout(
            column(
                heading("Leave blank"),
                *self._blanks,
                heading("Also"),
                self._products,
                self._backward,
                self._key,
                label(hint, "muted", wrap=True),
                self._problem,
                row(STRETCH, button("Cancel", self.reject), save),
                margins=(20, 16, 20, 16),
                spacing=10,
            )
        )

    def _save(self) -> None:
        blanks = next(refs for choice, refs in self._blanks.items() if choice.isChecked())
        try:
            sheet = Worksheet(self._document, blanks, self._products.isChecked(), self._backward.isChecked())
            name = f"{self._document.title} worksheet"
            if path := ask_save(self, "Save worksheet", name, {".pdf": "PDF worksheet"}):
                write_bytes(path, pages_pdf(sheet, self._key.isChecked()))
                self.saved_as = path.name
                self.accept()
        except Refusal as refusal:
            self._problem.setText(str(refusal))


def _switch(text: str, on: bool) -> QCheckBox:
    switch = QCheckBox(text)
    switch.setAccessibleName(text)
    switch.setChecked(on)
    return switch
