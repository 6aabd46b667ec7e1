"""What the views share: the number and output in focus, their choosers, and headings."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from playground.core.sensitivity.varying import output_in_focus, output_name, quantity_of, with_output
from playground.core.structure import Node, Ref, Structure
from playground.gui.editor import Change, Editor
from playground.gui.theme import px
from playground.gui.typeset.text import face
from playground.gui.widgets.basics import Choice, column, row, tip_text
from playground.gui.widgets.caption import Caption

SHOWN = Change.ALL & ~(Change.HOVER | Change.LAYOUT | Change.DATA | Change.SETTINGS | Change.LESSON)
CHOICES = Change.STRUCTURE | Change.SELECTION | Change.VIEW  # What can alter a chooser.

_FEW_TERMS = 8
_LISTED = 120  # Of each kind, in a chooser. Any other can be selected on the canvas.


def neuron_in_focus(editor: Editor) -> Node:
    """As `View.neuron`, but with nothing to go by, or only an input, it is the output in focus."""
    structure, view = editor.structure, editor.view
    output = structure.outputs[output_in_focus(structure, view)]
    last = view.selection[-1] if view.selection else None
    if last is None or (isinstance(last, int) and structure.node(last).role == "input"):
        reaches = last is None or structure.has((last, output.id))
        return output if reaches else view.neuron(structure)
    return view.neuron(structure)


def quantity_in_focus(editor: Editor) -> Ref:
    """The selected number, or else the first weight of the neuron in focus: its largest, if it has many."""
    structure, view = editor.structure, editor.view
    if view.selection and (selected := quantity_of(structure, view.selection[-1])) is not None:
        return selected
    neuron = neuron_in_focus(editor)
    terms = structure.into(neuron.id)
    if len(terms) <= _FEW_TERMS:
        return replace(view, selection=(neuron.id,)).quantity(structure)
    # Judged at the start, so that the choice does not hop about while numbers change.
    return structure.key(
        terms[int(np.argmax(np.abs(editor.start_result.products[terms.start : terms.stop])))]
    )


def titled(structure: Structure, ref: Ref) -> str:
    name, unit = structure.name(ref), structure.unit(ref)
    if isinstance(ref, int) and ref in structure.place and structure.node(ref).role == "output":
        name = output_name(structure, structure.place[ref] - structure.place[structure.outputs[0].id])
    return f"{name} ({unit})" if unit else name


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


def beside_form(
    plot: QWidget, names: Iterable[QWidget], controls: Iterable[QWidget], caption: Caption
) -> QBoxLayout:
    """A plot, and to its right some named controls above a caption."""
    form = QGridLayout()
    form.setSpacing(6)
    form.setColumnStretch(1, 1)
    for place, (name, control) in enumerate(zip(names, controls, strict=True)):
        form.addWidget(name, place, 0)
        form.addWidget(control, place, 1)
    side = column(form, caption)
    side.setStretch(1, 1)
    layout = row(plot, side, spacing=14)
    layout.setStretch(0, 4)
    layout.setStretch(1, 3)
    return layout


def heading_height() -> int:
    return round(face(13, bold=True).height) + px(6)


def share_room(*widgets: QWidget) -> None:
    """These share the room by their stretch alone, whatever they hold."""
    for widget in widgets:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
