"""The controls above the arithmetic. The panel acts on them, except that the rate is set from here."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from playground.core.document import Document
from playground.gui.editor import Editor
from playground.gui.faults import reporting
from playground.gui.panels.arithmetic.content import Content
from playground.gui.theme import px
from playground.gui.typeset.text import one_line
from playground.gui.widgets.basics import STRETCH, Choice, LiveLabel, label, row, tip_text, tool_button
from playground.gui.widgets.number_box import NumberBox

_MODES = {
    "terms": ("Terms", "The sum, term by term"),
    "matrix": ("Matrix", "The same sum as vectors and matrices"),
    "backward": ("Backward", "The error, the gradients and the new weights"),
}


class Toolbar(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.modes = {mode: _switch(title, tip) for mode, (title, tip) in _MODES.items()}
        self.neurons, self.status = Choice("Neuron to explain"), LiveLabel()
        self.status.setAccessibleName("How your working stands")
        self._rate, self._rate_name = NumberBox("Rate of this update", least=0), label("Rate", "muted")
        self._rate.setToolTip(tip_text("The learning rate: how far an update moves each weight"))
        self._rate.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self._rate.edited.connect(self._set_rate)
        self.check = _switch(
            "Check my working", "Type your own products, sums and outputs, and have them marked"
        )
        self._copy, self.copy_menu = QPushButton("Copy"), QMenu(self)
        self._copy.setAccessibleName("Copy the arithmetic")
        self._copy.setMenu(self.copy_menu)
        right = self._rate_name, self._rate, self.check, self._copy
        self._row = row(*self.modes.values(), self.neurons, self.status, STRETCH, *right, spacing=4)
        self._row.setContentsMargins(10, 5, 10, 2)
        self._row.setStretchFactor(self.status, 100)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def list_neurons(self) -> None:
        structure = self._editor.structure
        self.neurons.set_options((one_line(structure.name(node.id)), node.id) for node in structure.neurons)

    def show_for(self, content: Content) -> None:
        view, checking = self._editor.view, content.checking
        for mode, switch in self.modes.items():
            switch.setChecked(mode == content.mode)
            switch.setHidden(checking)
        self.neurons.set_value(content.node.id)
        self.check.setChecked(checking)
        self._copy.setHidden(checking)
        self.status.setVisible(checking)
        settable = "train.rate" not in view.hidden and "settings" not in view.locked
        for widget in (self._rate_name, self._rate):
            widget.setVisible(content.mode == "backward" and settable and not checking)
        self._rate.setValue(self._editor.document.settings.rate)
        self._rate.setFixedWidth(px(54))
        self._offer_neurons()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_neurons()

    def _offer_neurons(self) -> None:
        """The canvas chooses a neuron too, so this list gives way where its names would be cut off."""
        needed = (
            self._row.sizeHint().width() + (self.neurons.sizeHint().width() + 4) * self.neurons.isHidden()
        )
        self.neurons.setHidden(needed > self.width() or self.check.isChecked() or self.neurons.count() == 1)

    def _set_rate(self, rate: float) -> None:
        def change(document: Document) -> Document:
            return replace(document, settings=replace(document.settings, rate=rate))

        self._editor.edit("Change training settings", change, self._rate.gesture)


def _switch(text: str, tip: str) -> QToolButton:
    switch = tool_button(text, tip=tip)
    switch.setText(text)
    switch.setCheckable(True)
    switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return switch
