"""The settings of what is selected: a neuron, an input or a single weight."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QWidget

from playground.core import editing
from playground.core.activations import CURVES, Activation
from playground.core.network import Network
from playground.core.structure import Node
from playground.gui import building
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.widgets.basics import STRETCH, Choice, button, column, heading, label, row
from playground.gui.widgets.number_box import NumberBox, is_undo_or_redo
from playground.gui.widgets.quantity_box import TargetBox

_MORE = "more"


class _TextBox(QLineEdit):
    """Its text belongs to the node that it showed when the typing began, whatever is selected by the end."""

    def __init__(self, name: str, apply: Callable[[int, str], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._apply, self._node_id, self._shown = apply, 0, ""
        self.editingFinished.connect(self.finish)

    def show_text(self, node_id: int, text: str) -> None:
        if not self.isModified() or node_id != self._node_id:
            self._node_id, self._shown = node_id, text
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                self.setText(self._shown)
                event.accept()
                return True
            if is_undo_or_redo(event) and not self.isModified():
                event.ignore()
                return True
        return super().event(event)

    def finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._apply(self._node_id, self.text())


class Details(Follower):
    follows = Change.INPUTS | Change.MARKS | Change.SELECTION | Change.VIEW

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._node = editor.structure.outputs[0]
        self._all_curves = False
        self._typed_range: tuple[int, float | None, float | None] | None = None  # With its node.
        self._title = heading("")
        self._name, self._unit = _TextBox("Name", self._rename), _TextBox("Unit", self._set_unit)
        self._activation = Choice("Activation")
        self._activation.chosen.connect(self._choose_activation)
        self._at_zero = Choice("Step at exactly 0", [("Gives 1", 1.0), ("Gives 0", 0.0)])
        self._at_zero.chosen.connect(self._set_parameter)
        self._leak = NumberBox("Slope below 0", step=0.01)
        self._leak.edited.connect(self._set_parameter)
        self._bias = button("Add bias", self._toggle_bias)
        self._target = TargetBox(editor)
        self._low, self._high = NumberBox("Slider from", optional=True), NumberBox("Slider to", optional=True)
        for end in (self._low, self._high):
            end.lineEdit().setPlaceholderText("auto")
            end.edited.connect(self._note_range)
            end.finished.connect(self._set_range)
        self._off, self._frozen = QCheckBox("Switched off"), QCheckBox("Frozen in training")
        for box, toggle in ((self._off, building.toggle_off), (self._frozen, building.toggle_frozen)):
            box.setAccessibleName(box.text())
            box.clicked.connect(partial(self._toggle, toggle))
        self._formula = label(role="muted", wrap=True)
        self._matrix = button("Edit as a matrix", partial(editor.requested.emit, "matrix"))
        self._labels: dict[QWidget, QLabel] = {}
        form = QGridLayout()
        form.setVerticalSpacing(5)
        form.setColumnStretch(1, 1)
        for text, control in (
            ("Name", self._name),
            ("Unit", self._unit),
            ("Slider from", self._low),
            ("Slider to", self._high),
            ("Bias", self._bias),
            ("Activation", self._activation),
            ("At exactly 0", self._at_zero),
            ("Slope below 0", self._leak),
            ("Target", self._target),
        ):
            self._labels[control] = label(text)
            form.addWidget(self._labels[control], len(self._labels), 0)
            form.addWidget(control, len(self._labels), 1)
        self.setLayout(
            column(
                self._title,
                form,
                self._formula,
                self._off,
                self._frozen,
                row(self._matrix, STRETCH),
                spacing=6,
            )
        )

    def refresh(self, change: Change) -> None:
        if change & Change.OPENED:  # Whatever was half typed belongs to the document before.
            self._typed_range = None
            for box in (self._name, self._unit):
                box.setModified(False)
        if change & (Change.STRUCTURE | Change.MARKS | Change.SELECTION | Change.VIEW):
            self._rebuild()
        self._target.refresh(change)

    def _rebuild(self) -> None:
        editor, structure, view = self.editor, self.editor.structure, self.editor.view
        nodes = building.selected_nodes(editor)
        node = self._node = nodes[-1] if nodes else view.neuron(structure)
        field, name = structure.field_of(node.id), node.activation.name
        single, is_neuron = len(nodes) == 1, node.role != "input"
        plain = field is not None and not field.categories
        builds = "building" not in view.hidden
        shown = {
            self._name: single and builds,
            self._unit: single and builds and plain,
            self._low: single and builds and plain and not is_neuron,
            self._high: single and builds and plain and not is_neuron,
            self._bias: is_neuron,
            self._activation: is_neuron,
            self._at_zero: name == "step",
            self._leak: name == "leaky_relu",
            self._target: node.role == "output" and plain and (single or bool(editor.document.targets)),
        }
        for control, visible in shown.items():
            control.setVisible(visible)
            self._labels[control].setVisible(visible)
        self._title.setText(f"{len(nodes)} NODES" if len(nodes) > 1 else "NEURON" if is_neuron else "INPUT")
        self._name.show_text(node.id, editing.own_name(structure, node.id))
        self._unit.show_text(node.id, field.unit if field else "")
        if field and plain:
            self._low.setValue(math.nan if field.low is None else field.low)
            self._high.setValue(math.nan if field.high is None else field.high)
            if node.role == "output":
                self._target.bind(field.id)
        self._show_neuron(node)
        self._off.setVisible(bool(building.switchable(editor)))
        self._off.setChecked(building.is_off(editor))
        self._frozen.setVisible(any(isinstance(ref, tuple) for ref in view.selection))
        self._frozen.setChecked(building.is_frozen(editor))
        self._matrix.setVisible(is_neuron and structure.weight_count > 1)

    def _show_neuron(self, node: Node) -> None:
        activation, locked = node.activation, self.editor.view.locked
        text = "Remove" if self.editor.structure.has((None, node.id)) else "Add"
        self._bias.setText(text)
        self._bias.setAccessibleName(f"{text} bias")
        self._bias.setEnabled("structure" not in locked)
        every = self._all_curves or not activation.curve.common
        curves = [
            (c.title, name)
            for name, c in CURVES.items()
            if (every or c.common) and (node.role == "output" or not c.joint)
        ]
        self._activation.set_options(curves if every else [*curves, ("More…", _MORE)])
        mixed = len({self.editor.structure.node(n).activation.name for n in self._neurons()}) > 1
        self._activation.setPlaceholderText("Mixed")
        self._activation.set_value(None if mixed else activation.name)
        self._at_zero.set_value(activation.curve.parameter)
        self._leak.setValue(activation.curve.parameter)
        for control in (self._activation, self._at_zero, self._leak):
            control.setEnabled("activations" not in locked)
        self._formula.setText(f"Output: {activation.formula}")
        self._formula.setVisible(activation.name != "linear" and not mixed)

    def _neurons(self) -> list[int]:
        return [node.id for node in building.selected_nodes(self.editor) if node.role != "input"] or [
            self._node.id
        ]

    def _toggle(self, toggle: Callable[[Editor], None], checked: bool = False) -> None:
        toggle(self.editor)
        self._rebuild()  # A lock may have refused it.

    def _toggle_bias(self) -> None:
        structure = self.editor.structure
        if structure.has((None, self._node.id)):
            building.delete(self.editor, [(None, n) for n in self._neurons() if structure.has((None, n))])
        else:
            building.add_biases(self.editor, self._neurons())

    def _choose_activation(self, name: str) -> None:
        if name == _MORE:
            self._all_curves = True
        else:
            building.set_activation(self.editor, self._neurons(), Activation(name))
        self._rebuild()
        if name == _MORE:
            self._activation.showPopup()

    def _set_parameter(self, value: float) -> None:
        gesture = self._leak.gesture if self._leak.hasFocus() else None
        building.set_activation(
            self.editor, self._neurons(), Activation(self._node.activation.name, value), gesture
        )

    def _rename(self, node_id: int, name: str) -> None:
        self._change("Rename", node_id, lambda network: editing.rename(network, node_id, name))

    def _set_unit(self, node_id: int, unit: str) -> None:
        self._change_field("Change unit", node_id, unit=unit.strip())

    def _note_range(self) -> None:
        low, high = (None if math.isnan(end.value()) else end.value() for end in (self._low, self._high))
        if low is not None and high is not None and low >= high:  # The other end gives way.
            low, high = (low, None) if self.sender() is self._low else (None, high)
        self._typed_range = (self._node.id, low, high)

    def _set_range(self) -> None:
        typed, self._typed_range = self._typed_range, None
        if typed:
            self._change_field("Change range", typed[0], low=typed[1], high=typed[2])

    def _change_field(self, action: str, node_id: int, **changes: object) -> None:
        field = self.editor.structure.field_of(node_id) if self.editor.structure.has(node_id) else None
        if field and any(getattr(field, name) != value for name, value in changes.items()):
            self._change(action, node_id, lambda network: editing.change_field(network, field.id, **changes))

    def _change(self, action: str, node_id: int, change: Callable[[Network], Network]) -> None:
        if self.editor.structure.has(node_id):
            self.editor.edit_network(action, change)
        self._rebuild()
