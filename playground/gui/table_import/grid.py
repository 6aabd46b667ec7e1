"""The first rows of a table as they were understood, under a role and a style for each column."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from playground.core.data.roles import ANSWERS, Role
from playground.core.data.table import Table
from playground.core.numbers import format_number
from playground.gui.faults import reporting
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import Choice, tip_text

_ROLES = [
    ("Input", "input"),
    ("Predict number", "target"),
    ("Predict class", "class"),
    ("Row name", "label"),
    ("Leave out", "unused"),
]
_STYLES = [("Decimal point", "point"), ("Decimal comma", "comma"), ("Text", "text")]
_CONTROLS = ("Role", "Style")
_SHOWN_ROWS = 200

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Model(QAbstractTableModel):
    table = Table(())
    roles: Sequence[Role] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(_CONTROLS) + min(self.table.row_count, _SHOWN_ROWS) if self.table.columns else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            text = _CONTROLS[section] if section < len(_CONTROLS) else str(section - len(_CONTROLS) + 1)
        else:
            column = self.table.columns[section]
            text = f"{column.name} ({column.unit})" if column.unit else column.name
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip_text(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if index.row() < len(_CONTROLS):
            return None
        cell = self.table.columns[index.column()].cell(index.row() - len(_CONTROLS))
        is_gap = cell == "" if isinstance(cell, str) else math.isnan(cell)
        if role == Qt.ItemDataRole.DisplayRole:
            return "gap" if is_gap else cell[:200] if isinstance(cell, str) else format_number(cell, 10)
        if role == Qt.ItemDataRole.ForegroundRole and (is_gap or self.roles[index.column()] == "unused"):
            return QColor(colours().muted)
        if role == Qt.ItemDataRole.BackgroundRole and self.roles[index.column()] in ANSWERS:
            return QColor(colours().tint)
        if role == Qt.ItemDataRole.TextAlignmentRole and not isinstance(cell, str):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class PreviewGrid(QTableView):
    role_chosen = Signal(int, object)
    style_chosen = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName("Table preview")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultSectionSize(px(142))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(px(24))
        self.horizontalScrollBar().valueChanged.connect(self._add_controls)

    def show_table(self, table: Table, roles: Sequence[Role]) -> None:
        """The controls stay, and so does the keyboard's place, while the columns are the same."""
        model = self._model
        if (table.names, table.row_count) == (model.table.names, model.table.row_count):
            model.table, model.roles = table, roles
            self.viewport().update()
            self.horizontalHeader().viewport().update()
        else:
            model.beginResetModel()
            model.table, model.roles = table, roles
            model.endResetModel()
        for row in range(len(_CONTROLS)):
            self.setRowHeight(row, px(30))
        self._add_controls()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._add_controls()

    def _add_controls(self) -> None:
        """Only for the columns in sight, and the next few, because a table may have a thousand."""
        table, first = self._model.table, max(self.columnAt(0), 0)
        for place in range(first, min(len(table.columns), first + self.width() // px(100) + 12)):
            column = table.columns[place]
            roles = [role for role in _ROLES if not (column.is_text and role[1] == "target")]
            controls = (
                (roles, self._model.roles[place], self.role_chosen),
                (_STYLES, column.style, self.style_chosen),
            )
            for row, (options, value, signal) in enumerate(controls):
                choice = self.indexWidget(self._model.index(row, place))
                if not isinstance(choice, Choice):
                    choice = Choice(f"{_CONTROLS[row]} of {column.name}")
                    choice.setPlaceholderText("Choose…")
                    choice.chosen.connect(partial(signal.emit, place))
                    self.setIndexWidget(self._model.index(row, place), choice)
                choice.set_options(options)
                choice.set_value(value)
