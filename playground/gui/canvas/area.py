"""The canvas with the strip under it: what line width means, the rows of data, and zoom."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QPalette
from PySide6.QtWidgets import QToolButton, QWidget

from playground.gui.canvas import readings
from playground.gui.canvas.view import Canvas
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import LiveLabel, column, label, row, tool_button

_MOST_SPOKEN = 12
_ROOMY = 620


class CanvasArea(Follower):
    follows = Change.ALL

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.canvas = Canvas(editor)
        self.canvas.redrawn.connect(self._show_legend, Qt.ConnectionType.QueuedConnection)  # Once laid out.
        self._legend, self._row_text = LiveLabel(role="muted"), label(role="muted")
        self._legend.setAccessibleName("Legend")
        self._row_text.setAccessibleName("Row")
        self._whole_legend = ""
        self._icons: dict[QToolButton, str] = {}
        self._rows = QWidget()
        back = self._tool("Previous row", "caret-left", "previous_row")
        forward = self._tool("Next row", "caret-right", "next_row")
        self._rows.setLayout(row(self._row_text, back, forward, margins=(0, 0, 10, 0), spacing=2))
        zoom = [
            self._tool(name, picture, command)
            for name, picture, command in (
                ("Zoom out", "minus", "zoom_out"),
                ("Zoom in", "plus", "zoom_in"),
                ("Fit", "corners-out", "fit"),
            )
        ]
        self._zoom_steps = zoom[:2]
        strip = row(self._legend, self._rows, *zoom, margins=(18, 0, 8, 2), spacing=2)
        strip.setStretch(0, 1)
        self._strip = QWidget()
        self._strip.setLayout(strip)
        self.setLayout(column(self.canvas, self._strip, spacing=0))
        self.setAutoFillBackground(True)

    def refresh(self, change: Change) -> None:
        if change & Change.LOOK:
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Window, QColor(colours().canvas))
            self.setPalette(palette)
            for tool, name in self._icons.items():
                tool.setIcon(icon(name, colours().muted))
        self.canvas.refresh(change)
        if change not in Change.VALUES | Change.TRAINING or self.canvas.drawing.legend != self._whole_legend:
            self._show_legend()
        if change & (Change.INPUTS | Change.DATA | Change.VIEW | Change.LOOK):
            self._show_row()
        if change & (Change.VALUES | Change.COVER | Change.SELECTION) and not change & Change.TRAINING:
            self._speak(change)

    def _show_legend(self) -> None:
        for tool in self._zoom_steps:
            tool.setVisible(self.width() >= px(_ROOMY))
        text = self._whole_legend = self.canvas.drawing.legend
        metrics, room = self._legend.fontMetrics(), self._legend.width()
        while ". " in text and metrics.horizontalAdvance(text) > room:  # Whole sentences go first.
            text = text.rpartition(". ")[0] + "."
        self._legend.setText(text if metrics.horizontalAdvance(text) <= room else "")

    def _show_row(self) -> None:
        data, current = self.editor.document.data, self.editor.current_row
        has_rows = len(data) > 1 and "rows" not in self.editor.view.hidden
        self._rows.setVisible(has_rows)
        self._strip.setVisible(not self.editor.presenting or (has_rows and not self.editor.view.panel))
        name = data.labels[current][:30] + ", " if current is not None and data.labels else ""
        text = f"{len(data):,} rows" if current is None else f"{name}row {current + 1:,} of {len(data):,}"
        self._row_text.setText(text[0].upper() + text[1:] if not name else text)

    def _speak(self, change: Change) -> None:
        editor = self.editor
        outputs = [readings.description(editor, node.id) for node in editor.structure.outputs[:_MOST_SPOKEN]]
        self.canvas.setAccessibleDescription(". ".join(outputs))
        if QAccessible.isActive():
            selected = [readings.description(editor, ref) for ref in editor.view.selection[-1:]]
            news = ". ".join(outputs if change & (Change.VALUES | Change.COVER) else selected)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.canvas, news))

    def _tool(self, name: str, picture: str, command: str) -> QToolButton:
        tool = tool_button(name, partial(self.editor.requested.emit, command))
        self._icons[tool] = picture
        return tool
