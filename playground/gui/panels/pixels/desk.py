"""What stands beside the canvas: the network's answer, the pad, and a way to try the rows of the data."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QPushButton, QWidget

from playground.core.arrays import Ints
from playground.core.images.pixels import grid_of, ranking
from playground.gui import theme
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.panels.pixels.pad import Pad, inputs_are_locked
from playground.gui.widgets.basics import STRETCH, LiveLabel, button, label, row


class Desk(Follower):
    follows = Change.VALUES | Change.DATA | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.pad = Pad(editor)
        self._answer, self._source = LiveLabel(role="title"), LiveLabel(role="muted")
        self._answer.setAccessibleName("Answer")
        self._source.setAccessibleName("Picture on the pad")
        for line in (self._answer, self._source):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._clear = button("Clear", self.pad.clear, "Start a new drawing")
        self._rows = label(role="muted")
        self._steps = {"caret-left": self._stepper("Previous", -1), "caret-right": self._stepper("Next", 1)}
        self._tools = QWidget()
        steps = row(self._rows, *self._steps.values(), spacing=6)
        self._tools_layout = row(self._clear, STRETCH, steps, spacing=6)
        self._tools.setLayout(self._tools_layout)
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(8, 10, 18, 10)
        self._layout.setSpacing(6)
        self._arrange(editor.presenting)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(260), theme.px(330))

    def refresh(self, change: Change) -> None:
        editor = self.editor
        if not grid_of(editor.structure):
            return
        if change & Change.LOOK:
            self._arrange(editor.presenting)
        if change & (Change.DATA | Change.VIEW | Change.LOOK):
            free, offered = not inputs_are_locked(editor), len(self._offered()) > 0
            self._clear.setEnabled(free)
            self._rows.setText(f"{self._kind()}s")
            self._rows.setVisible(offered and not editor.presenting)
            for name, step in self._steps.items():
                step.setIcon(icon(name))
                step.setEnabled(free)
                step.setVisible(offered)
        self._answer.setText(self._answer_text())
        self._source.setText(self._source_text())

    def _arrange(self, low: bool) -> None:
        """Large text leaves little height when presenting, so the pad then has all of it."""
        layout, direction = self._layout, QBoxLayout.Direction
        for widget, usual, beside in (
            (self._answer, (0, 0), (0, 1)),
            (self._source, (1, 0), (1, 1)),
            (self.pad, (2, 0), (0, 0, 4, 1)),
            (self._tools, (3, 0), (3, 1)),
        ):
            layout.removeWidget(widget)
            layout.addWidget(widget, *(beside if low else usual))
        layout.setRowStretch(2, 1)
        layout.setColumnStretch(0, 1)
        layout.setColumnMinimumWidth(1, theme.px(90) * low)
        self._tools_layout.setDirection(direction.TopToBottom if low else direction.LeftToRight)
        self._source.setVisible(not low)
        self.setMinimumWidth(theme.px(250) * low)

    def _stepper(self, word: str, by: int) -> QPushButton:
        step = button("", lambda: self._step(by), f"Send the {word.lower()} picture of the data through")
        step.setAccessibleName(f"{word} test picture")
        step.setStyleSheet("padding: 0 6px")
        return step

    def _offered(self) -> Ints:
        train, test = self.editor.document.data.split()
        return test if len(test) else train

    def _kind(self) -> str:
        return "Test picture" if len(self.editor.document.data.split()[1]) else "Picture"

    def _step(self, by: int) -> None:
        rows, shown = self._offered(), self.editor.current_row
        if shown is None:
            place = 0 if by > 0 else -1
        else:
            place = int(np.searchsorted(rows, shown + 1 if by > 0 else shown)) - (by < 0)
        self.editor.send_row(int(rows[place % len(rows)]))

    def _is_blank(self) -> bool:
        grid = grid_of(self.editor.structure)
        return grid is not None and np.array_equal(self.editor.document.row, grid.blank)

    def _answer_text(self) -> str:
        editor = self.editor
        outputs, values = editor.structure.outputs, editor.result.predictions
        if len(outputs) == 1:
            return f"{editor.structure.name(outputs[0].id)} = {theme.number_text(values[0])}"
        if self._is_blank():
            return "No ink yet"
        if not np.isfinite(values).all():
            return "The outputs overflow"
        best, second = ranking(values)[:2]
        if values[best] == values[second]:
            return "It cannot decide"
        return f"It says {editor.structure.name(outputs[best].id)}"

    def _source_text(self) -> str:
        document, shown = self.editor.document, self.editor.current_row
        if shown is None:
            return "Even blank paper gets an answer" if self._is_blank() else "Clear the pad to start again"
        rows = self._offered()
        place = int(np.searchsorted(rows, shown))
        offered = place < len(rows) and rows[place] == shown
        text = (
            f"{self._kind()} {place + 1:,} of {len(rows):,}" if offered else f"Row {shown + 1:,} of the data"
        )
        target, *others = document.structure.targets
        cell = document.data.column(target.id)[shown]
        if others or np.isnan(cell):
            return text
        answer = target.categories[int(cell)] if target.categories else theme.number_text(cell)
        return f"{text}, labelled {answer}"
