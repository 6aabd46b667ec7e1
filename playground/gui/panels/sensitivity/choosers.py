"""Lists to choose an output or a number from."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from playground.core.sensitivity.varying import quantity_of, with_output
from playground.core.sensitivity.wording import output_name
from playground.core.structure import Ref
from playground.gui.editor import Editor
from playground.gui.panels.sensitivity.focus import neuron_in_focus
from playground.gui.theme import px
from playground.gui.widgets.basics import Choice, tip_text

_LISTED = 120  # Of each kind, in a chooser. Any other can be selected on the canvas.


def quantity_options(editor: Editor, first: Iterable[Ref]) -> list[tuple[str, Ref]]:
    """Every input and parameter of a small network. Of a large one, those nearest to the focus."""
    structure = editor.structure
    every = range(len(structure.sources))
    indices = every if len(every) <= 4 * _LISTED else structure.into(neuron_in_focus(editor).id)[:_LISTED]
    listed: list[Ref] = [field.id for field in structure.fields[:_LISTED]]
    listed += map(structure.key, indices)
    selected = (quantity_of(structure, ref) for ref in editor.view.selection[-2:])
    extra = [ref for ref in (*first, *selected) if ref is not None and ref not in listed]
    return [(structure.name(ref), ref) for ref in dict.fromkeys([*extra, *listed])]


class NameChoice(Choice):
    """Long names lose their middle, since both ends of a weight's name matter."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText().replace("Weight from", "From", 1)
        option.currentText = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, self.width() - 40
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class OutputChoice(NameChoice):
    """Shows only where there is more than one output to choose from."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("Output")
        self._editor = editor
        self.setToolTip(tip_text("The output to look at"))
        self.chosen.connect(self._choose)

    def sizeHint(self) -> QSize:
        return super().sizeHint().boundedTo(QSize(px(160), px(100)))

    def show_output(self, place: int) -> None:
        structure = self._editor.structure
        self.set_options((output_name(structure, at), at) for at in range(len(structure.outputs)))
        self.set_value(place)
        self.setVisible(len(structure.outputs) > 1)

    def _choose(self, place: int) -> None:
        self._editor.set_view(with_output(self._editor.structure, self._editor.view, place))
