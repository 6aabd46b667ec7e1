"""The rows as Qt sees them. Only rows that are looked at are ever sent through the network."""

import math
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from playground.core.arrays import Floats
from playground.core.cover import COVERED
from playground.core.data.rows import Heading, Outcome, headings, set_names
from playground.core.data.survey import filler_text
from playground.core.numbers import OVERFLOW
from playground.gui.editor import Change, Editor
from playground.gui.theme import number_text
from playground.gui.widgets.basics import tip_text

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_BLOCK = 64
_LONGEST_TITLE = 18
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole.value
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_TIPS = {
    "label": "A name for the row. The network does not see it.",
    "set": "Training uses the train rows. Test rows are kept back, to show what was learnt.",
    "input": "An input",
    "target": "The right answer, which the network should predict",
    "prediction": "What the network predicts for this row",
    "error": "The prediction, less the target",
    "square": "Each output's error times itself, added up",
}


class Cell(NamedTuple):
    text: str
    colour: str = "text"  # A name in the theme.


class RowsModel(QAbstractTableModel):
    """One blank row at the end takes a new row's values."""

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.editor = editor
        self.document = editor.document
        self.headings: list[Heading] = []
        self._rows = 0
        self._sets: list[str] = []
        self._outcomes: dict[int, Outcome] = {}
        self._results: dict[tuple[int, int], tuple[Floats, Floats | None]] = {}

    def update(self, change: Change) -> None:
        self.document = self.editor.document
        self._outcomes.clear()
        self._results.clear()
        if not change & (Change.DATA | Change.STRUCTURE | Change.VIEW):
            return
        new, rows = self.headings, len(self.document.data) + ("data" not in self.editor.view.locked)
        if change & (Change.DATA | Change.STRUCTURE):
            new, self._sets = headings(self.document), set_names(self.document)
        if new != self.headings or change & Change.OPENED:
            self.beginResetModel()
            self.headings, self._rows = new, rows
            self.endResetModel()
        elif rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_free = index.isValid() and self.headings[index.column()].is_typed
        return _EDITABLE if is_free and "data" not in self.editor.view.locked else _FIXED

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            is_new = section >= len(self.document.data)
            return None if role == _TIP else "+" if is_new else str(section + 1)
        heading = self.headings[section]
        unit = heading.field.unit if heading.field and heading.is_typed else ""
        title, is_alone = heading.title, len(self.document.structure.targets) == 1
        if role == _DISPLAY and heading.kind == "target" and is_alone and len(title) > _LONGEST_TITLE:
            title = "Target"
        title = f"{title} ({unit})" if unit else title
        return title if role == _DISPLAY else tip_text(f"{title}\n{_TIPS[heading.kind]}")

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _SPOKEN):
            return self.cell(index.row(), index.column()).text
        if role != _TIP or index.row() >= len(self.document.data):
            return None
        heading = self.headings[index.column()]
        if heading.field and heading.kind == "input" and math.isnan(self.value(index)):
            return tip_text(f"A gap. The network uses {filler_text(self.document.data, heading.field)}.")
        return tip_text(self.cell(index.row(), index.column()).text) if heading.kind == "label" else None

    def value(self, index: Index) -> float:
        """Of an input or target cell. NaN in a gap and in the blank row."""
        own, data = self.headings[index.column()].field, self.document.data
        is_there = own and own.id in data.columns and index.row() < len(data)
        return float(data.columns[own.id][index.row()]) if own and is_there else math.nan

    def plain(self, row: int, column: int) -> float | str:
        """For copying: a number where the cell holds one, and nothing in a gap."""
        heading, text = self.headings[column], self.cell(row, column).text
        if heading.is_typed:
            value = self.value(self.index(row, column))
            return text if heading.field and heading.field.categories and not math.isnan(value) else value
        if heading.is_result and text != COVERED and not (heading.field and heading.field.categories):
            return float(self._block(row // _BLOCK, column)[0][row % _BLOCK])
        return text

    def cell(self, row: int, column: int) -> Cell:
        data, heading = self.document.data, self.headings[column]
        if row >= len(data):
            return Cell("")
        if heading.kind == "set":
            return Cell(self._sets[row], "text" if self._sets[row] == "test" else "muted")
        if heading.kind == "label":
            cell = Cell(data.labels[row][:200])
        else:
            cell = self._typed(row, heading) if heading.is_typed else self._result(row, column)
        return Cell(cell.text, "muted") if row in data.left_out else cell

    def _typed(self, row: int, heading: Heading) -> Cell:
        own, data = heading.field, self.document.data
        assert own
        value = float(data.columns[own.id][row]) if own.id in data.columns else math.nan
        is_gap = math.isnan(value)
        if is_gap and heading.kind == "target":
            return Cell("")
        if is_gap:
            value = self.document.inputs[own.id] if math.isnan(data.filler(own)) else data.filler(own)
        text = own.categories[int(value)] if own.categories else number_text(value)
        return Cell(f"gap: {text}", "muted") if is_gap else Cell(text)

    def _result(self, row: int, column: int) -> Cell:
        heading, cover = self.headings[column], self.editor.cover
        outputs = self.document.structure.outputs
        if cover.any and any(cover.hides(outputs[place].id) for place in heading.outputs):
            return Cell(COVERED, "accent")
        values, chances = self._block(row // _BLOCK, column)
        value = float(values[row % _BLOCK])
        if math.isnan(value):
            return Cell(OVERFLOW if heading.kind == "prediction" else "")
        if not (heading.field and heading.field.categories):
            is_signed = heading.kind == "error" and value != 0
            return Cell(
                number_text(value), ("negative" if value < 0 else "positive") if is_signed else "text"
            )
        if heading.kind == "error":
            return Cell("wrong", "danger") if value else Cell("right", "muted")
        name = heading.field.categories[int(value)]
        if chances is None:
            return Cell(name)
        chance = chances[row % _BLOCK]
        return Cell(f"{name} (>99%)" if chance > 0.99 else f"{name} ({chance:.0%})")

    def _block(self, block: int, column: int) -> tuple[Floats, Floats | None]:
        """A result's values for a run of rows and, for a predicted class, how sure the network is."""
        if (block, column) not in self._results:
            if block not in self._outcomes:
                rows = np.arange(block * _BLOCK, min((block + 1) * _BLOCK, len(self.document.data)))
                self._outcomes[block] = Outcome(self.document, rows)
            outcome, heading, chances = self._outcomes[block], self.headings[column], None
            activation = outcome.structure.outputs[heading.outputs[0]].activation
            if (
                heading.field
                and heading.field.categories
                and (activation.curve.joint or activation.name == "sigmoid")
            ):
                chances = outcome.chances(heading).max(axis=1)
            self._results[block, column] = outcome.values(heading), chances
        return self._results[block, column]
