"""A block of coloured cells, which writes its numbers once the cells are large enough."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from playground.core.arrays import Floats
from playground.gui.canvas import parts
from playground.gui.canvas.items import Item
from playground.gui.canvas.parts import CENTRE, LINE, TEXT, write
from playground.gui.theme import colours
from playground.gui.widgets.heat import heat_image

READABLE_CELL = (76.0, 22.0)
type Cell = tuple[int, int]


class Block(Item):
    """`cells` is [row][column], and holds the place of a node or the index of a parameter, or −1 for none."""

    def __init__(self, cells: np.ndarray, caption: str, text: Callable[[int, float], str]) -> None:
        super().__init__()
        self.cells, self.caption, self._text = cells, caption, text
        self.names: list[str] = []  # Written to the right of the rows, where they fit.
        self.label_width = 0.0
        self._image = QImage()
        self._values: Floats | None = None
        self._changes: list[float] = []
        self._marks: list[QRectF] = []
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def put(self, body: QRectF, overhang: float) -> None:
        self._overhang = overhang
        self.place(body, (overhang + 3, 3, max(overhang, self.label_width) + 3, LINE + 6))

    def show_values(self, values: Floats, limit: float | None = None) -> None:
        """`values` has an entry for each node or parameter."""
        if values is self._values:
            return
        self._values = values
        shown = np.append(values, 0.0)[self.cells]
        sizes = np.abs(shown[np.isfinite(shown)])
        with np.errstate(all="ignore"):
            typical = sizes.sum() / max(np.count_nonzero(sizes), 1)
            # A few large weights should not wash out the rest.
            self._image = heat_image(shown / (limit or min(sizes.max(initial=0), 4 * typical) or 1))
        self.update()

    def show_changes(self, changes: list[float]) -> None:
        """Since the start, for the first rows."""
        if changes != self._changes:
            self._changes = changes
            self.update()

    def mark(self, areas: list[QRectF]) -> None:
        if areas != self._marks:
            self._marks = areas
            self.update()

    def at(self, point: QPointF) -> int | None:
        if not self.body.adjusted(0, 0, self.label_width, 0).contains(point):
            return None
        width, height = self._cell_size()
        row = min(int((point.y() - self.body.top()) / height), self.cells.shape[0] - 1)
        column = min(int((point.x() - self.body.left()) / width), self.cells.shape[1] - 1)
        return int(self.cells[row, column]) if self.cells[row, column] >= 0 else None

    def cell_of(self, number: int) -> QRectF | None:
        found = np.flatnonzero(self.cells.ravel() == number)
        if not len(found):
            return None
        (row, column), (width, height) = divmod(int(found[0]), self.cells.shape[1]), self._cell_size()
        return QRectF(self.body.left() + column * width, self.body.top() + row * height, width, height)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, (width, height) = colours(), self._cell_size()
        area = QRectF(QPointF(), self.body.size())
        seen = option.exposedRect
        rows = range(
            max(int(seen.top() / height), 0), min(int(seen.bottom() / height) + 1, self.cells.shape[0])
        )
        columns = range(
            max(int(seen.left() / width), 0), min(int(seen.right() / width) + 1, self.cells.shape[1])
        )
        if rows and columns:
            source = QRectF(columns.start, rows.start, len(columns), len(rows))
            target = QRectF(
                columns.start * width, rows.start * height, len(columns) * width, len(rows) * height
            )
            painter.drawImage(target, self._image, source)
        parts.outline(painter, area, 0, None, parts.pen(theme.outline))
        under = QRectF(-self._overhang, area.bottom() + 4, area.width() + 2 * self._overhang, LINE)
        write(painter, under, self.caption, theme.muted, CENTRE, bold=False)
        size = min(TEXT, int(height) - 1)
        inset = 11 * any(self._changes)
        for row in rows if size >= 9 else ():
            if row < len(self._changes) and (change := self._changes[row]):
                write(
                    painter,
                    QRectF(3, row * height, 12, height),
                    "▲" if change > 0 else "▼",
                    theme.text,
                    size=9,
                )
            if self.names:
                write(
                    painter,
                    QRectF(area.right() + 8, row * height, self.label_width - 8, height),
                    self.names[row],
                    theme.text,
                    size=size,
                )
            for column in columns if width >= 48 else ():
                if (number := int(self.cells[row, column])) >= 0:
                    cell = QRectF(column * width + 2, row * height, width - 4, height).adjusted(
                        inset, 0, 0, 0
                    )
                    write(painter, cell, self._text(number, width - 4), theme.text, CENTRE, size, bold=False)
        painter.setPen(
            QPen(
                QColor(theme.accent),
                2,
                Qt.PenStyle.SolidLine,
                Qt.PenCapStyle.SquareCap,
                Qt.PenJoinStyle.MiterJoin,
            )
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for mark in self._marks:
            painter.drawRect(mark.translated(-self.body.topLeft()))

    def _cell_size(self) -> tuple[float, float]:
        return self.body.width() / self.cells.shape[1], self.body.height() / self.cells.shape[0]
