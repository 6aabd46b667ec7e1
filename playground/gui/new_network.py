"""New network from layer sizes."""

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit

from playground.core.activations import CURVES
from playground.core.assembly import from_sizes
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.view import View
from playground.gui.widgets.basics import STRETCH, Choice, button, column, label, row

if TYPE_CHECKING:
    from playground.gui.window import Window


class NewNetwork(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._files, self._panel = window.files, window.editor.view.panel
        self.setWindowTitle("New network")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._sizes = QLineEdit("3, 2")
        self._sizes.setAccessibleName("Layer sizes")
        self._sizes.selectAll()
        curves = [(curve.title, name) for name, curve in CURVES.items()]
        self._hidden = Choice("Hidden activation", [pair for pair in curves if not CURVES[pair[1]].joint])
        self._hidden.set_value("tanh")
        self._output = Choice("Output activation", curves)
        self._problem = label(role="problem", wrap=True)
        form = QFormLayout()
        form.addRow("Layer sizes", self._sizes)
        form.addRow(
            "",
            label("Inputs first and outputs last. 2, 4, 1 has a hidden layer of four.", "muted", wrap=True),
        )
        form.addRow("Hidden activation", self._hidden)
        form.addRow("Output activation", self._output)
        create = button("Create", self._create, primary=True)
        self.setLayout(
            column(
                form,
                self._problem,
                row(STRETCH, button("Cancel", self.reject), create),
                margins=(18, 18, 18, 14),
            )
        )
        create.setDefault(True)

    def _create(self) -> None:
        words = [word for word in re.split(r"[\s,;x×→>–-]+", self._sizes.text()) if word]
        try:
            if not all(re.fullmatch(r"\d{1,12}", word) for word in words):
                raise Refusal("Type whole numbers with commas between them, such as 2, 4, 1.")
            network = from_sizes([int(word) for word in words], self._hidden.value(), self._output.value())
        except Refusal as refusal:
            self._problem.setText(str(refusal))
            return
        if self._files.open_document(Document.of(network, view=View(panel=self._panel))):
            self.accept()


def new_network(window: Window) -> None:
    NewNetwork(window).open()
