"""Number boxes that are tied to the document."""

import math

from playground.core.controls import is_locked
from playground.core.structure import Ref, Structure
from playground.gui.editor import Change, Editor
from playground.gui.widgets.number_box import NumberBox


def quantity_name(structure: Structure, quantity: Ref) -> str:
    return structure.name(quantity) if isinstance(quantity, tuple) else f"Input {structure.name(quantity)}"


class QuantityBox(NumberBox):
    """For an input, a weight or a bias. Its owner calls `refresh` when the editor changes."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("")
        self.editor = editor
        self.quantity: Ref | None = None
        self.edited.connect(self._send)

    def bind(self, quantity: Ref | None) -> None:
        if quantity != self.quantity:
            self.forget_edit()
        self.quantity = quantity
        structure = self.editor.structure
        self.setAccessibleName("" if quantity is None else quantity_name(structure, quantity))
        field = structure.field(quantity) if isinstance(quantity, int) else None
        self.step = field.step if field else None
        self.step_range = field.step_range if field else (-math.inf, math.inf)
        self.refresh(Change.ALL)

    def refresh(self, change: Change) -> None:
        if self.quantity is not None:
            self.setValue(self.editor.document.value(self.quantity), interrupt=not change & Change.TRAINING)
            if change & Change.VIEW:
                self.setEnabled(not is_locked(self.editor.view, self.quantity))

    def _send(self, value: float) -> None:
        if self.quantity is not None:
            self.editor.set_value(self.quantity, value, self.gesture)


class TargetBox(NumberBox):
    """For the value that an output should have. Empty means none."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("", math.nan, optional=True)
        self.editor, self._field_id = editor, 0
        self.lineEdit().setPlaceholderText("none")
        self.edited.connect(self._send)

    def bind(self, field_id: int) -> None:
        if field_id != self._field_id:
            self.forget_edit()
        self._field_id = field_id
        self.setAccessibleName(f"Target of {self.editor.structure.name(field_id)}")
        self.refresh(Change.ALL)

    def refresh(self, change: Change) -> None:
        self.setValue(self.editor.document.targets.get(self._field_id, math.nan))

    def _send(self, value: float) -> None:
        target = None if math.isnan(value) else value
        self.editor.edit(
            "Set target", lambda document: document.with_target(self._field_id, target), self.gesture
        )
