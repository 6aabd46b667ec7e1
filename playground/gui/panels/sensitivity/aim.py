"""Aim at a value: type the output that you want, and one number moves to reach it."""

import math
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from playground.core.controls import is_locked
from playground.core.document import Document
from playground.core.numbers import as_shown
from playground.core.sensitivity.aiming import aim
from playground.core.sensitivity.wording import aim_text, kind_of, output_name
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.panels.sensitivity.choosers import NameChoice, OutputChoice, quantity_options
from playground.gui.panels.sensitivity.focus import CHOICES
from playground.gui.panels.sensitivity.layout import beside_form
from playground.gui.panels.sensitivity.sweep import Sweep
from playground.gui.theme import look
from playground.gui.widgets.basics import LiveLabel, label, row
from playground.gui.widgets.caption import Caption
from playground.gui.widgets.number_box import NumberBox


class _Origin(NamedTuple):
    """How things stood when the typing began."""

    gesture: object
    document: Document
    shown: float


class AimView(Follower):
    """The box holds the output. Each keystroke aims afresh from where the typing began."""

    follows = Change.NONE  # The sweep follows the editor, and this follows the sweep.

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._sweep = Sweep(editor, single=True)
        self._box, self._unit = NumberBox("Wanted output", optional=True), LiveLabel(role="muted")
        self._output, self._output_label = OutputChoice(editor), label("Output", "muted")
        self._moved = NameChoice("Number to move")
        self._caption = Caption("Result of aiming", 1, top=True)
        self._origin: _Origin | None = None
        self._aiming = False
        self._box.edited.connect(self._aim)
        self._box.finished.connect(self._finish)
        self._moved.chosen.connect(self._choose)
        self._sweep.shown.connect(self._follow)
        wanted = QWidget()
        wanted.setLayout(pair := row(self._box, self._unit))
        pair.setStretch(0, 2)
        pair.setStretch(1, 1)
        names = (label("Aim at", "strong"), label("Move", "muted"), self._output_label)
        self.setLayout(beside_form(self._sweep, names, (wanted, self._moved, self._output), self._caption))

    def _follow(self, change: Change) -> None:
        if self._aiming or not change:
            return
        editor, structure, sweep = self.editor, self.editor.structure, self._sweep
        node = structure.outputs[sweep.output]
        if change & (CHOICES | Change.START):
            self._moved.set_options(quantity_options(editor, [sweep.quantity]))
            self._moved.set_value(sweep.quantity)
            self._output.show_output(sweep.output)
            self._output_label.setVisible(len(structure.outputs) > 1)
            self._unit.setText(structure.unit(node.id))
        self._origin = None
        self._show_output(interrupt=not change & Change.TRAINING)
        locked, kind = is_locked(editor.view, sweep.quantity), kind_of(sweep.quantity)
        name = output_name(structure, sweep.output)
        self._box.setEnabled(not locked)
        self._caption.say(
            f"This page has locked this {kind}. Choose another number to move."
            if locked
            else f"Type the value that you want for {name}. This {kind} moves to reach it."
        )
        if sweep.wanted is not None:
            sweep.wanted = None
            sweep.redraw()

    def _shown_output(self) -> float:
        return as_shown(float(self.editor.result.predictions[self._sweep.output]), look().digits)

    def _show_output(self, interrupt: bool = True) -> None:
        output = self._shown_output()
        self._box.setValue(output if math.isfinite(output) else math.nan, interrupt)

    def _aim(self, wanted: float) -> None:
        editor, sweep, gesture = self.editor, self._sweep, self._box.gesture
        quantity, digits = sweep.quantity, look().digits
        if self._origin is None or self._origin.gesture is not gesture:
            self._origin = _Origin(gesture, editor.document, self._shown_output())
        _, document, shown = self._origin
        value, sweep.wanted = document.value(quantity), None
        if math.isnan(wanted) or wanted == shown:  # Emptied, or taken back with Escape.
            self._caption.say("Nothing has moved.")
        else:
            found = aim(document, quantity, sweep.output, wanted)
            reached = found.outcome == "reached"
            value, sweep.wanted = found.value if reached else value, wanted
            self._caption.say(aim_text(document, quantity, sweep.output, wanted, found, digits), not reached)
        self._aiming = True
        try:
            if value == editor.document.value(quantity) or not editor.set_value(quantity, value, gesture):
                sweep.redraw()
        finally:
            self._aiming = False

    def _finish(self) -> None:
        """An aim that was missed must not stay in the box as though it were the output."""
        # In the middle of a change, the sweep may still name an output that has gone. `_follow` comes next.
        if self.isVisible() and not self.editor.news:
            self._show_output()

    def _choose(self, ref: Ref) -> None:
        editor = self.editor
        editor.set_option("output", editor.structure.outputs[self._sweep.output].id)
        editor.select([ref])
