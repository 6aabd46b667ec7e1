"""Painting the cells in one go. Qt's own way asks Python many questions for each, which slows every edit."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QTableView

from playground.gui.panels.data.model import RowsModel
from playground.gui.theme import TEXT_PIXELS, colours, px
from playground.gui.typeset.text import face, measured, one_line
from playground.gui.widgets.basics import elided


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
    colour = ""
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
            lettering, room = face(TEXT_PIXELS, heading.kind == "prediction"), width - margin - 2
            for row, y in zip(rows, tops, strict=True):
                cell = model.cell(row, column)
                if (text := measured(one_line(cell.text), lettering)).width > room:
                    text = measured(elided(QFontMetrics(lettering.font), text.words, room), lettering)
                if cell.colour != colour:
                    painter.setPen(QColor(getattr(theme, colour := cell.colour)))
                x = left + margin if is_words else left + width - margin - text.width
                text.paint(painter, x, y + round((height - 1 + lettering.cap_height) / 2))
        if view.hasFocus() and view.currentIndex().isValid():
            painter.setPen(QColor(theme.accent))
            painter.drawRect(view.visualRect(view.currentIndex()).adjusted(0, 0, -1, -1))


def _between(first: int, last: int, count: int) -> range:
    """Qt gives −1 for a place past the end."""
    return range(0) if first < 0 else range(first, count if last < 0 else last + 1)
