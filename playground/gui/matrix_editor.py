"""A layer's weights as a matrix that can be typed in, pasted into and transposed."""

import textwrap
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from playground.core import editing
from playground.core.errors import Refusal
from playground.core.matrix import layer_matrix
from playground.core.network import Network
from playground.core.structure import Key
from playground.formats.matrix_text import read_matrix
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.theme import colours, look, number_text, px
from playground.gui.widgets.basics import STRETCH, Choice, button, column, label, row, tip_text
from playground.gui.widgets.number_box import writes_decimal_commas
from playground.gui.widgets.quantity_box import QuantityBox

if TYPE_CHECKING:
    from playground.gui.window import Window

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class _Weights(QAbstractTableModel):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self.editor, self.flipped = editor, False
        self.matrix = layer_matrix(editor.structure, 1)

    def load(self, layer: int, flipped: bool) -> None:
        self.beginResetModel()
        self.matrix, self.flipped = layer_matrix(self.editor.structure, layer), flipped
        self.endResetModel()

    def key(self, row: int, column: int) -> Key:
        return self.matrix.key(column, row) if self.flipped else self.matrix.key(row, column)

    def value(self, index: _Index) -> float | None:
        key = self.key(index.row(), index.column())
        return self.editor.network.value(key) if self.editor.structure.has(key) else None

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return int(self.matrix.indices.shape[self.flipped])

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return int(self.matrix.indices.shape[not self.flipped])

    def flags(self, index: _Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.value(index) is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.DisplayRole:
            return "–" if (value := self.value(index)) is None else number_text(value)
        if role == _Role.ForegroundRole:
            return QColor(
                colours().muted if (value := self.value(index)) is None else colours().of_sign(value)
            )
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        is_neuron = (orientation == Qt.Orientation.Vertical) != self.flipped
        node_id = (self.matrix.neurons if is_neuron else self.matrix.sources)[section]
        text = "bias"
        if node_id is not None and self.editor.structure.has(node_id):
            text = f"{'to' if is_neuron else 'from'} {self.editor.structure.name(node_id)[:60]}"
        return "\n".join(textwrap.wrap(text, 16)) if role == _Role.DisplayRole else tip_text(text)


class _Cells(QStyledItemDelegate):
    """The box in a cell writes to the document itself, on every keystroke."""

    entered = Signal()

    def __init__(self, weights: _Weights) -> None:
        super().__init__(weights)
        self._weights = weights

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        box = QuantityBox(self._weights.editor)
        box.setParent(parent)
        box.bind(self._weights.key(index.row(), index.column()))
        box.selectAll()
        return box

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (isinstance(watched, QuantityBox) and isinstance(event, QKeyEvent) and event.key() in keys):
            return super().eventFilter(watched, event)
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            watched.keyPressEvent(event)  # Keeps the number, or takes it back.
            self.closeEditor.emit(watched, QStyledItemDelegate.EndEditHint.NoHint)
            if event.key() != Qt.Key.Key_Escape:
                self.entered.emit()
        return True

    def setEditorData(self, editor: QWidget, index: _Index) -> None:
        pass

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        pass


class MatrixEditor(Follower):
    follows = Change.WEIGHTS | Change.LOOK

    def __init__(self, window: Window) -> None:
        super().__init__(window.editor, window)
        self.setWindowFlag(Qt.WindowType.Tool)
        self.setWindowTitle("Weights as a matrix")
        self.addActions([window.commands["undo"], window.commands["redo"]])
        self._model = _Weights(self.editor, self)
        self.table = QTableView()
        self.table.setAccessibleName("Weight matrix")
        self.table.setModel(self._model)
        self.table.setItemDelegate(cells := _Cells(self._model))
        cells.entered.connect(self._go_down)
        self.table.selectionModel().currentChanged.connect(self._select)
        self._layer = Choice("Layer")
        self._rows = Choice("Rows", [("A row per neuron", False), ("A column per neuron", True)])
        for choice in (self._layer, self._rows):
            choice.chosen.connect(self._load)
        self._transpose = button("Transpose", self.transpose, "Swap the rows and columns of a square matrix")
        self._problem = label(role="problem", wrap=True)
        buttons = row(
            button("Copy", self.copy),
            button("Paste", self.paste),
            self._transpose,
            STRETCH,
            button("Close", self.close),
        )
        self.setLayout(
            column(
                row(self._layer, self._rows, STRETCH),
                self.table,
                self._problem,
                buttons,
                margins=(14, 14, 14, 12),
            )
        )
        for keys, command in (
            (QKeySequence.StandardKey.Copy, self.copy),
            (QKeySequence.StandardKey.Paste, self.paste),
        ):
            QShortcut(keys, self.table, command, context=Qt.ShortcutContext.WidgetShortcut)
        QShortcut(Qt.Key.Key_Escape, self, self.close)
        self.resize(px(600), px(300))
        self.move(
            window.mapToGlobal(
                QPoint((window.width() - self.width()) // 2, window.height() - self.height() - 40)
            )
        )

    def show_layer(self, layer: int) -> None:
        self.show()
        self._layer.set_value(layer)
        self._load()
        self.activateWindow()
        self.table.setFocus()

    def refresh(self, change: Change) -> None:
        if change & Change.STRUCTURE:
            last, layer = len(self.editor.structure.layers) - 1, self._layer.value() or 1
            self._layer.set_options(
                [*((f"Into hidden layer {at}", at) for at in range(1, last)), ("Into the outputs", last)]
            )
            self._layer.set_value(min(layer, last))
            self._load()
        for box in self.table.findChildren(QuantityBox):
            if box.isVisible():
                box.refresh(change)
        self.table.viewport().update()

    def copy(self) -> None:
        model, chosen = self._model, self.table.selectionModel().selection()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        if chosen.count() == 1 and (block := chosen.at(0)).width() * block.height() > 1:
            rows, columns = range(block.top(), block.bottom() + 1), range(block.left(), block.right() + 1)
        values = [[model.value(model.index(r, c)) for c in columns] for r in rows]
        QGuiApplication.clipboard().setText(
            "\n".join("\t".join("" if v is None else repr(v) for v in line) for line in values)
        )

    def paste(self) -> None:
        """From the current cell, or from the corner if the block is too large to start there."""
        model, current = self._model, self.table.currentIndex()
        try:
            cells = read_matrix(QGuiApplication.clipboard().text(), writes_decimal_commas())
            height, width, rows, columns = len(cells), len(cells[0]), model.rowCount(), model.columnCount()
            if height > rows or width > columns:
                other = (
                    f" It fits with “{self._rows.itemText(not model.flipped)}”."
                    if height <= columns and width <= rows
                    else ""
                )
                raise Refusal(
                    f"The pasted block is {height} × {width}, but this matrix is {rows} × {columns}.{other}"
                )
        except Refusal as refusal:
            self._problem.setText(str(refusal))
            return
        top, left = max(current.row(), 0), max(current.column(), 0)
        top, left = (top, left) if top + height <= rows and left + width <= columns else (0, 0)
        values = {
            model.key(top + r, left + c): v
            for r, line in enumerate(cells)
            for c, v in enumerate(line)
            if v is not None
        }
        self._write("Paste weights", values)

    def transpose(self) -> None:
        matrix, network = self._model.matrix, self.editor.network
        size = range(len(matrix.neurons))
        flipped = {matrix.key(c, r): int(matrix.indices[r, c]) for r in size for c in size}
        values = {key: float(network.values[index]) if index >= 0 else 0.0 for key, index in flipped.items()}
        self._write("Transpose", values)

    def _write(self, action: str, values: dict[Key, float]) -> None:
        """A number other than 0 where there was no connection makes one."""

        def written(network: Network) -> Network:
            existing = set(network.parameter_keys)
            new = {key: value for key, value in values.items() if value and key not in existing}
            grown = editing.rebuild(network, add=new) if new else network
            return grown.with_parameters({key: value for key, value in values.items() if key in existing})

        self._problem.setText("")
        self.editor.edit_network(action, written)

    def _load(self) -> None:
        self._model.load(self._layer.value(), self._rows.value())
        matrix = self._model.matrix
        self._transpose.setEnabled(
            len(matrix.neurons) == sum(source is not None for source in matrix.sources)
        )
        header = self.table.horizontalHeader()
        header.setDefaultSectionSize(width := px(56 + 8 * look().digits))  # A number must never be cut.
        for section in range(self._model.columnCount() if self._model.columnCount() <= 30 else 0):
            header.resizeSection(section, max(width, header.sectionSizeHint(section)))
        self._problem.setText("")

    def _go_down(self) -> None:
        current = self.table.currentIndex()
        if (below := current.siblingAtRow(current.row() + 1)).isValid():
            self.table.setCurrentIndex(below)

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and self._model.value(index) is not None:
            self.editor.select([self._model.key(index.row(), index.column())])
        absent = index.isValid() and self._model.value(index) is None
        self._problem.setText(
            "There is no connection here. Paste a number, or draw one on the network." if absent else ""
        )


def edit_matrix(window: Window) -> None:
    editor = window.editor
    (window.findChild(MatrixEditor) or MatrixEditor(window)).show_layer(
        editor.view.neuron(editor.structure).layer
    )
