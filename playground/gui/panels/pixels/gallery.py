"""Many small pictures with captions. Only those in sight are ever made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from playground.gui import theme
from playground.gui.panels.pixels.picture import fitted_into
from playground.gui.widgets.basics import tip_text

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Tile:
    image: QImage
    caption: str
    description: str


class _Tiles(QAbstractListModel):
    def __init__(self, make: Callable[[int], Tile], parent: QListView) -> None:
        super().__init__(parent)
        self._make, self._count = make, 0
        self._made: dict[int, Tile] = {}

    def renew(self, count: int) -> None:
        self._made.clear()
        if count != self._count:
            self.beginResetModel()
            self._count = count
            self.endResetModel()

    def tile(self, place: int) -> Tile:
        if place not in self._made:
            self._made[place] = self._make(place)
        return self._made[place]

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.tile(index.row()).description
        return tip_text(self.tile(index.row()).description) if role == Qt.ItemDataRole.ToolTipRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        self._gallery.paint_tile(painter, option.rect, index.row())


class Gallery(QListView):
    picked = Signal(int)

    def __init__(self, name: str, make: Callable[[int], Tile], width: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tiles, self._width = _Tiles(make, self), width
        self._marked: int | None = None
        self._levels: list[float] = []
        self.setModel(self.tiles)
        self.setItemDelegate(_Painter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setMinimumSize(70, 48)
        self.clicked.connect(self._pick)

    def renew(self, count: int) -> None:
        self.setGridSize(QSize(theme.px(self._width), theme.px(46) + theme.font(11).pixelSize()))
        self.tiles.renew(count)
        self.viewport().update()

    def mark(self, place: int | None) -> None:
        if place != self._marked:
            self._marked = place
            self.viewport().update()
        if place is not None and place != self.currentIndex().row():
            self.setCurrentIndex(self.tiles.index(place))

    def show_levels(self, levels: list[float]) -> None:
        """A bar under each picture, from −1 to 1."""
        self._levels = levels
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        pressed = event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not pressed:
            super().keyPressEvent(event)
        if pressed or self.currentIndex() != before:
            self._pick(self.currentIndex())

    def paint_tile(self, painter: QPainter, box: QRect, place: int) -> None:
        colours, tile, marked = theme.colours(), self.tiles.tile(place), place == self._marked
        if marked:
            painter.fillRect(box, QColor(colours.tint))
        room = QRectF(box.left() + 3, box.top() + 3, box.width() - 6, theme.px(36))
        area = fitted_into(room, (tile.image.height(), tile.image.width()))
        shrunk = tile.image.width() > area.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
        painter.drawImage(area, tile.image)
        focused = self.hasFocus() and place == self.currentIndex().row()
        painter.setPen(QColor(colours.accent if marked or focused else colours.outline))
        painter.drawRect(area.adjusted(-1, -1, 0, 0))
        if place < len(self._levels) and (level := self._levels[place]):
            bar = QRectF(area.left(), area.bottom() + 2, abs(level) * area.width(), theme.px(3))
            painter.fillRect(bar, QColor(colours.of_sign(level)))
        painter.setFont(theme.font(11))
        painter.setPen(QColor(colours.accent if marked else colours.muted))
        caption = painter.fontMetrics().elidedText(tile.caption, Qt.TextElideMode.ElideRight, box.width() - 2)
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, caption)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(index.row())
