"""The table of rows: click one to send it through, type to change it, and paste into it."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QMenu, QTableView

from playground.formats.csv_out import csv_text
from playground.gui.editor import Change, Editor
from playground.gui.panels.data import edits
from playground.gui.panels.data.cells import CellEditing
from playground.gui.panels.data.model import RowsModel
from playground.gui.panels.data.painting import paint_cells
from playground.gui.theme import font, look, px

_WEIGHTS_ONLY = Change.WEIGHTS | Change.TRAINING | Change.SELECTION | Change.HOVER | Change.LESSON
_KEY = QKeySequence.StandardKey
_OWN_KEYS = (_KEY.Copy, _KEY.Paste, _KEY.Delete, _KEY.SelectAll)
_PAGE_KEYS = (_KEY.MoveToNextPage, _KEY.MoveToPreviousPage)
_CELL_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_F2,
    Qt.Key.Key_Return,
)


class RowsTable(QTableView):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.rows = RowsModel(editor, self)
        self._sent_row: int | None = None
        self._updating = False
        self.setModel(self.rows)
        self.setItemDelegate(CellEditing(self.rows, self))
        self.setAccessibleName("Data rows")
        self.setTabKeyNavigation(False)  # Tab leaves the table, except while a cell is being typed in.
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setMinimumSize(px(120), px(56))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.clicked.connect(self._send)

    def refresh(self, change: Change) -> None:
        before, current = self.rows.headings, self.currentIndex()
        row, heading = current.row(), before[current.column()] if current.isValid() else None
        self._updating = True
        self.rows.update(change)
        if heading in self.rows.headings and not self.currentIndex().isValid() and not change & Change.OPENED:
            self._move_to(min(row, self.rows.rowCount() - 1), self.rows.headings.index(heading))
        self._updating = False
        if self.rows.headings != before or change & Change.LOOK:
            self._fit_sizes()
        if change & (Change.INPUTS | Change.VIEW | Change.DATA):
            sent, self._sent_row = self._sent_row, self.editor.current_row
            if self._sent_row not in (None, sent, row):
                self.clearSelection()
                self.scrollTo(self.rows.index(self._sent_row or 0, max(self.columnAt(px(30)), 0)))
        if change & Change.DATA:
            self.verticalHeader().viewport().update()
        self.viewport().update(self._results_area() if change in _WEIGHTS_ONLY else self.viewport().rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_cells(self, self.rows, event.rect(), self._sent_row)

    def _results_area(self) -> QRect:
        results = [column for column, heading in enumerate(self.rows.headings) if heading.is_result] or [0]
        left, right = self.columnViewportPosition(results[0]), self.columnViewportPosition(results[-1])
        return QRect(left, 0, right + self.columnWidth(results[-1]) - left, self.viewport().height())

    def chosen_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return sorted(rows - {len(self.editor.document.data)})

    def paste(self, at_end: bool = False) -> None:
        """At the current cell, or else as new rows: the inputs first, then the targets."""
        current, structure, row = self.currentIndex(), self.editor.structure, len(self.editor.document.data)
        fields = [*structure.fields, *structure.targets]
        if current.isValid() and not at_end:
            later = self.rows.headings[current.column() :]
            row, fields = (
                current.row(),
                [heading.field for heading in later if heading.field and heading.is_typed],
            )
        edits.paste(self.editor, QApplication.clipboard().text(), row, fields)

    def copy(self) -> None:
        """With the headings, ready for a spreadsheet."""
        columns = range(self.rows.columnCount())
        rows: list[list[float | str]] = [[heading.title for heading in self.rows.headings]]
        rows += [[self.rows.plain(row, column) for column in columns] for row in self.chosen_rows()]
        QApplication.clipboard().setText(csv_text(rows, "\t"))

    def fill_menu(self, menu: QMenu) -> None:
        editor, rows = self.editor, self.chosen_rows()
        data, is_free = editor.document.data, "data" not in editor.view.locked
        are_out = bool(rows) and data.left_out.issuperset(rows)
        these = "this row" if len(rows) == 1 else "the selected rows"
        menu.clear()
        for text, act, is_possible in (
            (f"Copy {these}", self.copy, bool(rows)),
            (
                f"Bring back {these}" if are_out else f"Leave out {these}",
                lambda: edits.leave_out(editor, rows, not are_out),
                is_free and bool(rows),
            ),
            (f"Delete {these}", self._delete, is_free and bool(rows)),
            (
                "Delete all rows",
                lambda: edits.delete_rows(editor, range(len(data))),
                is_free and len(data) > 0,
            ),
        ):
            menu.addAction(text, act).setEnabled(is_possible)

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        # Taking the focus also picks a first cell, and that must not change the inputs.
        if (
            previous.isValid()
            and current.isValid()
            and current.row() != previous.row()
            and not self._updating
        ):
            self._send(current)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_plain = not event.modifiers() & ~(
                Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
            )
            is_typing = bool(event.text().strip()) and event.key() != Qt.Key.Key_Escape
            # Where there are pages to turn, a presenter's clicker must go on turning them.
            own = _OWN_KEYS + _PAGE_KEYS * (
                not self.editor.presenting and not self.editor.document.lesson.pages
            )
            if any(map(event.matches, own)) or (is_plain and (is_typing or event.key() in _CELL_KEYS)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.matches(_KEY.Paste):
            self.paste()
        elif event.matches(_KEY.Copy):
            self.copy()
        elif event.matches(_KEY.Delete):
            self._delete()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self._send(current)
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab runs along the cells that can be typed in, and on into the next row."""
        typed = [column for column, heading in enumerate(self.rows.headings) if heading.is_typed]
        current = self.currentIndex()
        if action != QAbstractItemView.CursorAction.MoveNext or not current.isValid():
            return super().moveCursor(action, modifiers)
        column = next((column for column in typed if column > current.column()), None)
        row = min(current.row() + (column is None), self.rows.rowCount() - 1)
        return self.rows.index(row, typed[0] if column is None else column)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def _send(self, index: QModelIndex) -> None:
        if index.row() < len(self.editor.document.data) and "inputs" not in self.editor.view.locked:
            self.editor.send_row(index.row())

    def _delete(self) -> None:
        rows = self.chosen_rows()
        self.clearSelection()
        edits.delete_rows(self.editor, rows)

    def _move_to(self, row: int, column: int) -> None:
        self.selectionModel().setCurrentIndex(
            self.rows.index(row, column), QItemSelectionModel.SelectionFlag.NoUpdate
        )

    def _fit_sizes(self) -> None:
        """From the headings and the digits in use, so that columns never jump as numbers change."""
        metrics = QFontMetrics(font(bold=True))
        self.verticalHeader().setMinimumSectionSize(px(20))
        self.verticalHeader().setDefaultSectionSize(px(24))
        for column, heading in enumerate(self.rows.headings):
            texts = [self.rows.headerData(column, Qt.Orientation.Horizontal)]
            if heading.field and heading.field.categories:
                names = ("wrong",) if heading.kind == "error" else heading.field.categories[:20]
                texts += [f"{name} (100%)" if heading.kind == "prediction" else name for name in names]
            elif heading.is_result:
                texts.append("−0.0" + "0" * look().digits)
            else:
                texts += [
                    "left out",
                    *(self.rows.cell(row, column).text for row in range(min(8, self.rows.rowCount()))),
                ]
            self.setColumnWidth(column, min(max(map(metrics.horizontalAdvance, texts)), px(170)) + px(18))
