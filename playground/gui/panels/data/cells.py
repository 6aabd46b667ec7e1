"""Painting and editing one cell."""

import math

from PySide6.QtCore import QAbstractItemModel, QObject, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from playground.gui.panels.data.edits import set_cell
from playground.gui.panels.data.model import Index, RowsModel
from playground.gui.theme import colours, font, px
from playground.gui.widgets.basics import Choice
from playground.gui.widgets.number_box import NumberBox

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Cells(QStyledItemDelegate):
    """Paints by hand: Qt's own delegate asks Python seven questions for every cell."""

    def __init__(self, model: RowsModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.sent_row: int | None = None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, area, state, theme = index.row(), index.column(), option.rect, option.state, colours()
        heading, cell = self._model.headings[column], self._model.cell(row, column)
        if row == self.sent_row or state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.tint))
        elif heading.is_result:
            painter.fillRect(area, QColor(theme.canvas))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(theme.accent))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        is_words = heading.kind in ("label", "set") or (heading.field and heading.field.categories)
        area = area.adjusted(px(8), 0, -px(8), 0)
        painter.setFont(font(bold=heading.kind == "prediction"))
        painter.setPen(QColor(getattr(theme, cell.colour)))
        text = painter.fontMetrics().elidedText(cell.text, Qt.TextElideMode.ElideRight, area.width() + px(6))
        painter.drawText(area, (_LEFT if is_words else _RIGHT) | Qt.TextFlag.TextDontClip, text)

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
        editor.setGeometry(option.rect.adjusted(0, -2, 0, 2))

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
