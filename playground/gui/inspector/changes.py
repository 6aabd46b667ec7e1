"""What differs from the start, with Reset and Pin as start."""

from functools import partial

import numpy as np

from playground.core.document import Document
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.theme import number_text
from playground.gui.widgets.basics import LiveLabel, button, column, frame, heading, row


def summary(document: Document) -> str:
    """Empty if nothing differs."""
    structure = document.structure
    moved = document.network.values != document.start.values
    inputs = [
        field_id for field_id, value in document.inputs.items() if value != document.start_inputs[field_id]
    ]
    biases = int(np.count_nonzero(moved & structure.is_bias))
    counts = (
        (int(np.count_nonzero(moved)) - biases, "weight", "weights"),
        (biases, "bias", "biases"),
        (len(inputs), "input", "inputs"),
        (len(document.network.off ^ document.start.off), "switch", "switches"),
    )
    text = ", ".join(f"{count:,} {one if count == 1 else many}" for count, one, many in counts if count)
    if sum(count for count, _, _ in counts) == 1 and (inputs or moved.any()):
        quantity: Ref = inputs[0] if inputs else structure.key(int(moved.argmax()))
        if isinstance(quantity, tuple) or not structure.field(quantity).categories:
            before, now = document.start_value(quantity), document.value(quantity)
            return f"{text}: {number_text(before)} → {number_text(now)}"
    return f"{text} changed" if text and "," not in text else text


class Changes(Follower):
    follows = Change.VALUES | Change.START | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._summary = LiveLabel()
        self._summary.setAccessibleName("Changes since the start")
        self._buttons = (
            button("Reset", partial(editor.requested.emit, "reset"), "Put every number back to the start"),
            button(
                "Pin as start",
                partial(editor.requested.emit, "pin"),
                "Compare with these numbers from now on",
            ),
        )
        self._card = frame("card")
        self._card.setLayout(
            column(
                heading("Compared with the start"),
                self._summary,
                row(*self._buttons, spacing=6),
                margins=(10, 10, 10, 10),
                spacing=6,
            )
        )
        self.setLayout(column(self._card))

    def refresh(self, change: Change) -> None:
        self._card.setVisible("changes" not in self.editor.view.hidden)
        text = summary(self.editor.document)
        self._summary.setText(text or "No number has changed")
        for each in self._buttons:
            each.setEnabled(bool(text))
