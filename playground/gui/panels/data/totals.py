"""Under the rows: the sum of squared errors and the loss, each with its formula."""

import math

import numpy as np
from PySide6.QtCore import QTimer

from playground.core.cover import COVERED
from playground.core.learning.losses import loss_formula, loss_title
from playground.core.learning.metrics import Marks, marks
from playground.core.learning.samples import task_of
from playground.core.numbers import as_shown
from playground.core.wording import counted
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.theme import look, number_text
from playground.gui.widgets.basics import LiveLabel, column

_TERMS = 4
_WORK_PER_EDIT = 400_000  # Rows times parameters. More waits for a pause in the editing.
_PAUSE_MS = 150


class Totals(Follower):
    follows = Change.VALUES | Change.DATA | Change.SETTINGS | Change.COVER | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._squares, self._loss = LiveLabel(role="strong"), LiveLabel(role="muted")
        self._squares.setAccessibleName("Sum of squared errors")
        self._loss.setAccessibleName("Loss over the rows")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._add_up)
        editor.closed.connect(self._pause.stop)
        self.setLayout(column(self._squares, self._loss, spacing=0))

    def refresh(self, change: Change) -> None:
        document = self.editor.document
        data, fields = document.data, document.structure.fields
        follows_inputs = change & Change.INPUTS and any(math.isnan(data.filler(field)) for field in fields)
        if not change & (self.follows & ~Change.INPUTS) and not follows_inputs:
            return
        self._pause.stop()
        if not len(data):
            self._show(
                "No rows yet.", "Type in the blank row, add the current inputs, paste, or choose a pattern."
            )
        elif self.editor.cover.any:
            self._show(f"Sum of squared errors = {COVERED}", "It shows once nothing is covered.")
        elif len(data) * (len(document.network.values) + 20) > _WORK_PER_EDIT:
            self._show("Sum of squared errors: adding up…", "")
            self._pause.start()
        else:
            self._add_up()

    def _show(self, squares: str, loss: str) -> None:
        self._squares.setText(squares)
        self._squares.setVisible(bool(squares))
        self._loss.setText(loss)

    def _add_up(self) -> None:
        document = self.editor.document
        network, settings, task = document.network, document.settings, task_of(document)
        if task.typed or not (found := marks(network, settings, task, task.train)):
            locked = "data" in self.editor.view.locked
            self._show("", "" if locked else "Type the right answers under Target to see the errors.")
            return
        rows = len(task.train)
        which = counted(rows, "training row" if rows < len(document.data) else "row")
        self._show(
            f"Sum of squared errors {_sum_text(found)}",
            f"{loss_title(network.structure, settings)} of {which} = {number_text(found.loss)}, "
            f"from {loss_formula(network.structure, settings)}",
        )


def _sum_text(found: Marks) -> str:
    """The total comes first, so that a narrow panel cuts off terms and never the answer."""
    with np.errstate(all="ignore"):
        predictions, targets = (
            found.task.real(each[: _TERMS + 1]) for each in (found.outputs, found.targets)
        )
    total, known = found.squared_errors, np.argwhere(~np.isnan(targets))
    pairs = [(float(predictions[r, o]), float(targets[r, o])) for r, o in known[:_TERMS]]
    terms = [f"({number_text(a)} − {f'({number_text(b)})' if b < 0 else number_text(b)})²" for a, b in pairs]
    numbers = [total, *(number for pair in pairs for number in pair)]
    is_exact = all(math.isclose(as_shown(number, look().digits), number, rel_tol=1e-12) for number in numbers)
    more = ["…"] if len(known) > _TERMS else []
    return f"= {number_text(total)} {'=' if is_exact else '≈'} {' + '.join(terms + more)}"
