"""Painting the cells in one go. Qt's own way asks Python many questions for each, which slows every edit."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QTableView

from playground.gui.panels.data.model import RowsModel
from playground.gui.theme import colours, font, px
from playground.gui.widgets.basics import elided

_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


def paint_cells(view: QTableView, model: RowsModel, area: QRect, sent_row: int | None) -> None:
    rows = _between(view.rowAt(area.top()), view.rowAt(area.bottom()), model.rowCount())
    columns = _between(view.columnAt(area.left()), view.columnAt(area.right()), model.columnCount())
    if not rows or not columns:
        return
    theme, height, margin = colours(), view.rowHeight(rows[0]), px(8)
    top, line = view.rowViewportPosition(rows[0]), QColor(theme.line)
    tops = range(top, top + height * len(rows), height)
    spans = [(view.columnViewportPosition(column), view.columnWidth(column)) for column in columns]
    right, selection = sum(spans[-1]), view.selectionModel().selection()
    chosen = [selection.at(index) for index in range(selection.count())]
    with QPainter(view.viewport()) as painter:
        for column, (left, width) in zip(columns, spans, strict=True):
            if model.headings[column].is_result:
                painter.fillRect(left, top, width, tops.stop - top, QColor(theme.canvas))
        for row, y in zip(rows, tops, strict=True):
            if row == sent_row or any(span.top() <= row <= span.bottom() for span in chosen):
                painter.fillRect(0, y, right, height, QColor(theme.tint))
            painter.fillRect(0, y + height - 1, right, 1, line)
        for column, (left, width) in zip(columns, spans, strict=True):
            heading = model.headings[column]
            is_words = heading.kind in ("label", "set") or (heading.field and heading.field.categories)
            painter.fillRect(left + width - 1, top, 1, tops.stop - top, line)
            painter.setFont(lettering := font(bold=heading.kind == "prediction", figures=not is_words))
            metrics, colour = QFontMetrics(lettering), ""
            box = (left + margin if is_words else left + 2, width - margin - 2)
            digits = box[1] // metrics.horizontalAdvance("0")
            for row, y in zip(rows, tops, strict=True):
                cell = model.cell(row, column)
                if cell.colour != colour:
                    painter.setPen(QColor(getattr(theme, colour := cell.colour)))
                is_short = not is_words and len(cell.text) <= digits  # Measuring takes as long as drawing.
                text = cell.text if is_short else elided(metrics, cell.text, box[1])
                painter.drawText(box[0], y, box[1], height - 1, _LEFT if is_words else _RIGHT, text)
        if view.hasFocus() and view.currentIndex().isValid():
            painter.setPen(QColor(theme.accent))
            painter.drawRect(view.visualRect(view.currentIndex()).adjusted(0, 0, -1, -1))


def _between(first: int, last: int, count: int) -> range:
    """Qt gives −1 for a place past the end."""
    return range(0) if first < 0 else range(first, count if last < 0 else last + 1)
