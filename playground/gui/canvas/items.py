"""The base of the scene's items, and the two smallest: a weight, and a layer's heading."""

from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from playground.core.cover import COVERED
from playground.core.structure import Key
from playground.gui.canvas import parts
from playground.gui.canvas.parts import ARROWS, CENTRE, LEFT, RIGHT, Part, fitted_number, width_of, write
from playground.gui.editor import Editor
from playground.gui.theme import colours, faded


class Item(QGraphicsRectItem):
    """Paints a `face`, a value that says all that is shown, and repaints only when that changes."""

    face: Any = None

    def __init__(self) -> None:
        super().__init__()
        self.body = QRectF()
        self.setPen(Qt.PenStyle.NoPen)

    def show_face(self, face: object) -> None:
        if face != self.face:
            self.face = face
            self.update()

    def place(self, body: QRectF, margins: tuple[float, float, float, float] = (2, 2, 2, 2)) -> None:
        """`body` is in scene coordinates. The margins (left, top, right, bottom) hold what sticks out."""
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


class WeightFace(NamedTuple):
    value: float
    product: float | str  # Text where it is covered or not shown.
    selected: bool
    dimmed: bool
    off: bool
    frozen: bool


class WeightItem(Item):
    """A weight or bias, with what it adds to the sum written after it."""

    HEIGHT = 24
    PADDING = ARROWS + 10

    def __init__(self, key: Key, index: int) -> None:
        super().__init__()
        self.key, self.index = key, index
        self.sign = "bias" if key[0] is None else "×"
        self.product_width = 0.0
        self.setZValue(2)

    def put(self, body: QRectF, product_width: float = 0.0) -> None:
        self.product_width = product_width
        self.place(body, (2, 6, product_width + 6, 2))

    def refresh(self, editor: Editor, dimmed: bool, with_product: bool, selected: bool) -> None:
        network, index = editor.network, self.index
        off = not network.active[index]
        product: float | str = ""
        if with_product and self.key[0] is not None and not off:
            product = COVERED if editor.cover.products[index] else editor.result.products.item(index)
        self.show_face(
            WeightFace(network.values.item(index), product, selected, dimmed, off, self.key in network.frozen)
        )

    def part_at(self, point: QPointF) -> Part | None:
        return parts.number_part(self.body, point) if self.body.contains(point) else None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        face: WeightFace = self.face
        theme = colours()
        edge = theme.accent if face.selected else theme.faint if face.off else theme.of_sign(face.value)
        pen = QPen(faded(edge, 0.35 if face.dimmed else 1), 2 if face.selected else 1.2)
        if face.off:
            pen.setStyle(Qt.PenStyle.DotLine)
        radius = 6 if self.key[0] is None else area.height() / 2
        parts.outline(painter, area, radius, theme.line if face.frozen else theme.surface, pen)
        room = area.adjusted(8, 0, -ARROWS - 2, 0)
        colour = theme.accent if face.selected else theme.muted if face.off else theme.text
        number = fitted_number(face.value, area.width() - self.PADDING - width_of(f"{self.sign} "))
        used = write(painter, room, f"{self.sign} {number}", colour, RIGHT)
        if face.off:
            painter.drawLine(
                QPointF(room.right() - used, area.center().y()), QPointF(room.right(), area.center().y())
            )
        parts.arrows(painter, QPointF(area.right() - ARROWS / 2 - 2, area.center().y()), theme.muted)
        if face.frozen:
            _padlock(painter, QPointF(area.left() + 3, area.top() + 2))
        product = (
            face.product if isinstance(face.product, str) else fitted_number(face.product, self.product_width)
        )
        if product:
            write(painter, QRectF(area.right() + 5, -6, self.product_width, 14), product, theme.muted, LEFT)


def _padlock(painter: QPainter, centre: QPointF) -> None:
    theme = colours()
    parts.outline(
        painter, QRectF(centre.x() - 2.5, centre.y() - 6, 5, 8), 2.5, None, QPen(QColor(theme.muted), 1.4)
    )
    parts.outline(painter, QRectF(centre.x() - 4.5, centre.y() - 2, 9, 7), 1.5, theme.muted, None)


class HeadingFace(NamedTuple):
    text: str
    buttons: bool


class HeadingItem(Item):
    """Over a hidden layer: its size and activation, between buttons for one neuron fewer and one more."""

    HEIGHT = 22
    BUTTON = 18

    def part_at(self, point: QPointF) -> Part | None:
        if not self.body.contains(point):
            return None
        if self.face.buttons and point.x() < self.body.left() + self.BUTTON:
            return "fewer"
        return "more" if self.face.buttons and point.x() > self.body.right() - self.BUTTON else "layer"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        theme = colours()
        inset = self.BUTTON + 2 if self.face.buttons else 0
        write(painter, area.adjusted(inset, 0, -inset, 0), self.face.text, theme.muted, CENTRE)
        for sign, left in (("−", 0.0), ("+", area.right() - self.BUTTON)) if self.face.buttons else ():
            button = QRectF(left, 2, self.BUTTON, self.BUTTON)
            parts.outline(painter, button, self.BUTTON / 2, theme.surface, QPen(QColor(theme.outline), 1))
            write(painter, button.adjusted(0, -1, 0, -1), sign, theme.muted, CENTRE)
