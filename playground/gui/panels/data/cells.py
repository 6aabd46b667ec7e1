"""Editing one cell."""

import math

from PySide6.QtCore import QAbstractItemModel, QObject
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from playground.gui.panels.data.edits import set_cell
from playground.gui.panels.data.model import Index, RowsModel
from playground.gui.theme import px
from playground.gui.widgets.basics import Choice
from playground.gui.widgets.number_box import NumberBox


class CellEditing(QStyledItemDelegate):
    def __init__(self, model: RowsModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        heading, value = self._model.headings[index.column()], self._model.value(index)
        assert heading.field
        name = f"{heading.title} in row {index.row() + 1}"
        if heading.field.categories:
            choice = Choice(
                name, [("(gap)", -1), *((text, n) for n, text in enumerate(heading.field.categories))]
            )
            choice.setParent(parent)
            choice.set_value(-1 if math.isnan(value) else int(value))
            choice.chosen.connect(self._take_choice)
            return choice
        box = NumberBox(name, value, optional=True, step=heading.field.step)
        box.setParent(parent)
        box.selectAll()
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is made with its value, and live predictions must not overwrite the typing."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        area, room = option.rect.adjusted(0, -2, 0, 2), editor.parentWidget()
        area.setWidth(max(area.width(), min(editor.sizeHint().width(), px(200))))
        if room and area.right() >= room.width():
            area.moveRight(room.width() - 1)
        editor.setGeometry(area)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, NumberBox):
            editor.finish()
            value = editor.value()
        else:
            assert isinstance(editor, Choice)
            value = math.nan if editor.value() < 0 else float(editor.value())
        own, before = self._model.headings[index.column()].field, self._model.value(index)
        if own and value != before and not (math.isnan(value) and math.isnan(before)):
            set_cell(self._model.editor, index.row(), own.id, value)

    def _take_choice(self) -> None:
        self.commitData.emit(choice := self.sender())
        self.closeEditor.emit(choice)
