"""What the items of inputs, neurons and outputs share, whether they are cards or tiles."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from playground.core.numbers import OVERFLOW
from playground.core.structure import Node
from playground.gui.canvas import parts, readings
from playground.gui.canvas.items import Item
from playground.gui.canvas.parts import Part
from playground.gui.canvas.thumbnails import Thumbnail
from playground.gui.editor import Editor
from playground.gui.theme import colours

_PORTS: dict[str, tuple[Part, ...]] = {"input": ("out",), "hidden": ("in", "out"), "output": ("in",)}


class NodeFace(NamedTuple):
    value: str
    working: str
    target: str
    change: float
    selected: bool
    hovered: bool
    locked: bool = False


class NodeItem(Item):
    """`wanted` is the size that the node asks for; the nodes of a column are then given one width."""

    wanted: QSizeF
    lines: tuple[str, ...]  # Of its name.
    reach = (0.0, 0.0)  # How far its labels stand out to the left and right.
    overhang = 12.0
    port_radius = 4.5

    def __init__(self, editor: Editor, node: Node, with_map: bool) -> None:
        super().__init__()
        self.node = node
        self.name = editor.structure.name(node.id)
        self.unit = editor.structure.unit(node.id)[:16]
        self._field = readings.typed_field(editor.structure, node)
        self.typed = self._field is not None
        self.thumbnail = Thumbnail(self) if with_map else None
        self.setZValue(1)

    def put(self, body: QRectF) -> None:
        self.place(body, (self.reach[0] + 7, self.overhang, self.reach[1] + 7, self.overhang + 6))
        if self.thumbnail:
            self.thumbnail.put(self._map_area(QRectF(QPointF(), body.size())))

    def port(self, side: Part) -> QPointF:
        return QPointF(self.body.left() if side == "in" else self.body.right(), self.body.center().y())

    def area_of(self, part: Part) -> QRectF:
        return self.body

    def part_at(self, point: QPointF) -> Part | None:
        for side in _PORTS[self.node.role]:
            if QLineF(point, self.port(side)).length() <= 2 * self.port_radius + 1:
                return side
        return "body" if self.body.adjusted(-self.reach[0], 0, self.reach[1], 0).contains(point) else None

    def refresh(self, editor: Editor, selected: bool) -> None:
        raise NotImplementedError

    def _edge(self) -> QPen:
        face, theme = self.face, colours()
        if face.selected or face.hovered:
            return parts.pen(theme.accent, 2 if face.selected else 1.2)
        if face.value == OVERFLOW:
            return parts.pen(theme.danger, 2)
        return parts.pen(
            theme.outline, 1, Qt.PenStyle.DashLine if face.value == "off" else Qt.PenStyle.SolidLine
        )

    def _value_colour(self) -> str:
        return {OVERFLOW: colours().danger, "off": colours().muted}.get(self.face.value, colours().text)

    def _draw_ports(self, painter: QPainter) -> None:
        painter.setPen(parts.pen(colours().muted, 1.4))
        painter.setBrush(QColor(colours().surface))
        for side in _PORTS[self.node.role]:
            painter.drawEllipse(self.port(side) - self.body.topLeft(), self.port_radius, self.port_radius)

    def _map_area(self, area: QRectF) -> QRectF:
        return area
