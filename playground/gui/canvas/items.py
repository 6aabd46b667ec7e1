"""The base of the scene's items, and the two smallest: a weight, and a layer's heading."""

from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from playground.core.controls import is_locked
from playground.core.cover import COVERED
from playground.core.structure import Key
from playground.gui.canvas import parts
from playground.gui.canvas.parts import ARROWS, CENTRE, RIGHT, Part, fitted_number, width_of, write
from playground.gui.editor import Editor
from playground.gui.theme import colours, faded


class Item(QGraphicsRectItem):
    """Paints a `face`, a value that says all that is shown, and repaints only when that changes."""

    face: Any = None

    def __init__(self, parent: QGraphicsRectItem | None = None) -> None:
        super().__init__(parent)
        self.body = QRectF()
        self.setPen(Qt.PenStyle.NoPen)

    def show_face(self, face: Any) -> None:
        before, self.face = self.face, face
        if before is None or (face != before and self.own_part(face) != self.own_part(before)):
            self.update()

    def own_part(self, face: Any) -> object:
        """Numbers that follow every edit are left to small children, so the rest keeps its pixels."""
        return face

    def place(self, body: QRectF, margins: tuple[float, float, float, float] = (2, 2, 2, 2)) -> None:
        """The margins (left, top, right, bottom) hold what sticks out of `body`."""
        self.body = body
        left, top, right, bottom = margins
        self.setRect(QRectF(QPointF(), body.size()).adjusted(-left, -top, right, bottom))
        self.setPos(body.topLeft())
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if self.face is not None:
            self.draw(painter, QRectF(QPointF(), self.body.size()))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def part_at(self, point: QPointF) -> Part | None:
        raise NotImplementedError


class _Product(Item):
    def draw(self, painter: QPainter, area: QRectF) -> None:
        theme, room = colours(), area.adjusted(2, -1, -2, 1)
        text = self.face if isinstance(self.face, str) else fitted_number(self.face, room.width())
        behind = QRectF(0, 0, min(width_of(text), room.width()) + 4, area.height())
        painter.fillRect(behind, faded(theme.canvas, 0.85))  # A connection may bend in under it.
        write(painter, room, text, theme.muted)


class WeightFace(NamedTuple):
    value: float
    product: float | str  # Text where it is covered or not shown.
    selected: bool
    hovered: bool
    dimmed: bool
    off: bool
    frozen: bool
    locked: bool


class WeightItem(Item):
    """A weight or bias, with what it adds to the sum written after it."""

    HEIGHT = 24

    def __init__(self, key: Key, index: int, with_arrows: bool = True) -> None:
        super().__init__()
        self._arrows = ARROWS if with_arrows else 0
        self.padding = 10 + (self._arrows or 4)
        self.key, self.index = key, index
        self.sign = "bias" if key[0] is None else "×"
        self._product: _Product | None = None
        self.setZValue(2)

    def put(self, body: QRectF, product_width: float = 0.0) -> None:
        self.place(body, (2, 6, 2, 2))
        if product_width:
            self._product = self._product or _Product(self)
            self._product.place(QRectF(body.width() + 3, -5, product_width + 4, 12), (0, 1, 0, 3))

    def own_part(self, face: WeightFace) -> object:
        return face.value, face[2:]

    def refresh(self, editor: Editor, dimmed: bool, with_product: bool, selected: bool) -> None:
        network, index = editor.network, self.index
        off = not network.active[index]
        product: float | str = ""
        if with_product and self._product and self.key[0] is not None and not off:
            product = COVERED if editor.cover.products[index] else editor.result.products.item(index)
        if self._product:
            self._product.show_face(product)
            self._product.setVisible(product != "")
        self.show_face(
            WeightFace(
                network.values.item(index),
                product,
                selected,
                editor.hover == self.key,
                dimmed,
                off,
                self.key in network.frozen,
                is_locked(editor.view, self.key),
            )
        )

    def part_at(self, point: QPointF) -> Part | None:
        if not self.body.contains(point):
            return None
        return parts.number_part(self.body, point) if self._arrows else "value"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        face: WeightFace = self.face
        theme = colours()
        edge = theme.accent if face.selected else theme.faint if face.off else theme.of_sign(face.value)
        width = 2 if face.selected or face.hovered else 1.2
        style = Qt.PenStyle.DotLine if face.off else Qt.PenStyle.SolidLine
        pen = parts.pen(edge, width, style, 0.3 if face.dimmed or face.locked else 1)
        radius = 6 if self.key[0] is None else area.height() / 2
        resting = theme.shade if face.frozen else theme.locked if face.locked else theme.surface
        fill = theme.tint if face.hovered else resting
        parts.outline(painter, area, radius, fill, pen)
        room = area.adjusted(7, 0, 7 - self.padding, 0)
        colour = theme.accent if face.selected else theme.muted if face.off else theme.text
        number = fitted_number(face.value, area.width() - self.padding - width_of(f"{self.sign} "))
        used = write(painter, room, f"{self.sign} {number}", colour, RIGHT)
        if face.off:
            painter.drawLine(
                QPointF(room.right() - used, area.center().y()), QPointF(room.right(), area.center().y())
            )
        if self._arrows and not face.locked:
            parts.arrows(painter, QPointF(area.right() - ARROWS / 2 - 2, area.center().y()), theme.muted)
        if face.frozen:
            _padlock(painter, QPointF(area.left() + 3, area.top() + 2))


def _padlock(painter: QPainter, centre: QPointF) -> None:
    theme = colours()
    parts.outline(
        painter, QRectF(centre.x() - 2.5, centre.y() - 6, 5, 8), 2.5, None, parts.pen(theme.muted, 1.4)
    )
    parts.outline(painter, QRectF(centre.x() - 4.5, centre.y() - 2, 9, 7), 1.5, theme.muted, None)


class HeadingFace(NamedTuple):
    text: str
    buttons: bool


class HeadingItem(Item):
    """Over a hidden layer: its size and activation, between buttons for one neuron fewer and one more."""

    HEIGHT = 22
    BUTTON = 18

    def __init__(self, magnified: float = 1.0) -> None:
        super().__init__()
        self._magnified = magnified

    def part_at(self, point: QPointF) -> Part | None:
        if not self.body.contains(point):
            return None
        reach = self.BUTTON * self._magnified * self.face.buttons
        if point.x() < self.body.left() + reach:
            return "fewer"
        return "more" if point.x() > self.body.right() - reach else "layer"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        theme = colours()
        painter.scale(self._magnified, self._magnified)
        area.setSize(area.size() / self._magnified)
        inset = self.BUTTON + 2 if self.face.buttons else 0
        write(painter, area.adjusted(inset, 0, -inset, 0), self.face.text, theme.muted, CENTRE)
        for sign, left in (("−", 0.0), ("+", area.right() - self.BUTTON)) if self.face.buttons else ():
            button = QRectF(left, 2, self.BUTTON, self.BUTTON)
            parts.outline(painter, button, self.BUTTON / 2, theme.surface, parts.pen(theme.outline))
            write(painter, button.adjusted(0, -1, 0, -1), sign, theme.muted, CENTRE)
