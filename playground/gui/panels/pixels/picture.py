"""One picture of pixels, large enough to point at."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from playground.core.arrays import Floats
from playground.gui import theme
from playground.gui.pictures import offer_picture
from playground.gui.widgets.basics import tip_text
from playground.gui.widgets.heat import blend, heat_image, image_of

type Cell = tuple[int, int]

ARROWS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}
_MOST_WRITTEN = 256  # Pixels that get a number or a sign each.


def ink_image(ink: Floats) -> QImage:
    return image_of(blend(theme.colours().surface, theme.colours().text, np.nan_to_num(ink)))


def shares_of(values: Floats) -> Floats:
    """From −1 to 1, as shares of the largest."""
    values = np.where(np.isfinite(values), values, 0.0)
    return values / (float(np.abs(values).max()) or 1.0)


def fitted_into(room: QRectF, shape: tuple[int, int]) -> QRectF:
    """The largest picture with square pixels, in the middle of the room."""
    rows, columns = shape
    cell = max(min(room.width() / columns, room.height() / rows), 1e-3)
    width, height = cell * columns, cell * rows
    return QRectF(round(room.center().x() - width / 2), round(room.center().y() - height / 2), width, height)


class PixelPicture(QWidget):
    """Ink with its numbers, or signed values in blue and orange. A click or an arrow key picks a pixel."""

    picked = Signal(int, int)  # Row and column.

    def __init__(self, name: str, describe: Callable[[Cell], str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(48, 48)
        offer_picture(self)
        self._describe = describe
        self.values: Floats = np.zeros((1, 1))
        self.caption = ""
        self.marked: Cell | None = None
        self._shares: Floats = np.zeros((1, 1))
        self._signed, self._image = False, QImage()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(176), theme.px(176))

    def show_ink(self, ink: Floats, values: Floats) -> None:
        self._shares, self.values, self._signed, self._image = ink, values, False, ink_image(ink)
        self.update()

    def show_signed(self, values: Floats) -> None:
        self._shares, self.values, self._signed = shares_of(values), values, True
        self._image = heat_image(self._shares, strong=True)
        self.update()

    def area(self) -> QRectF:
        below = theme.font(12).pixelSize() * 1.5 if self.caption else 0
        area = fitted_into(QRectF(self.rect()).adjusted(1, 1, -1, -1 - below), self.values.shape)
        area.moveTop(1)
        return area

    def box(self, cell: Cell) -> QRectF:
        area = self.area()
        side = area.height() / len(self.values)
        return QRectF(area.left() + cell[1] * side, area.top() + cell[0] * side, side, side)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            cell = self._cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip_text(self._describe(cell)) if cell else "", self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            moved = np.add(self.marked, step[::-1]) % self.values.shape if self.marked else np.zeros(2, int)
            self.picked.emit(*moved.tolist())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter, self.hasFocus())

    def paint_picture(self, painter: QPainter, focused: bool = False) -> None:
        colours, area = theme.colours(), self.area()
        painter.drawImage(area, self._image)
        if self.values.size <= _MOST_WRITTEN:
            self._write_in_cells(painter)
        painter.setPen(QColor(colours.accent if focused else colours.outline))
        painter.drawRect(area.adjusted(-1, -1, 0, 0))
        if self.marked:
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawRect(self.box(self.marked))
        painter.setFont(theme.font(12))
        painter.setPen(QColor(colours.muted))
        caption = painter.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideRight, self.width())
        painter.drawText(
            QRectF(0, area.bottom() + 4, self.width(), self.height()), Qt.AlignmentFlag.AlignHCenter, caption
        )

    def _write_in_cells(self, painter: QPainter) -> None:
        """Numbers if they all fit. Strong colours get a sign, for those who cannot tell them apart."""
        colours, first = theme.colours(), self.box((0, 0))
        side = first.width()
        painter.setFont(theme.font(10))
        shares = np.abs(self._shares)
        cells = np.argwhere(shares > 0.25 if self._signed else shares >= 0).tolist()
        values = [self.values[row, column] for row, column in cells]
        texts = (
            ["−" if v < 0 else "+" for v in values] if self._signed else list(map(theme.number_text, values))
        )
        widest = max(map(painter.fontMetrics().horizontalAdvance, set(texts)), default=0)
        if widest > side - 2 or painter.font().pixelSize() > side * (1.5 if self._signed else 1):
            return
        dark, light, blank = QColor(colours.text), QColor(colours.surface), QColor(colours.muted)
        for (row, column), text in zip(cells, texts, strict=True):
            share = shares[row, column]
            painter.setPen(light if share > (0.7 if self._signed else 0.55) else dark if share else blank)
            painter.drawText(first.translated(column * side, row * side), Qt.AlignmentFlag.AlignCenter, text)

    def _cell_at(self, position: QPointF) -> Cell | None:
        first = self.box((0, 0))
        row = int((position.y() - first.top()) // first.height())
        column = int((position.x() - first.left()) // first.width())
        return (
            (row, column) if 0 <= row < self.values.shape[0] and 0 <= column < self.values.shape[1] else None
        )
