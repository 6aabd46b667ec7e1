"""An input, neuron or output as a small square."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from playground.core.structure import Node
from playground.gui.canvas import parts, readings
from playground.gui.canvas.nodes import NodeFace, NodeItem
from playground.gui.canvas.parts import CENTRE, LINE, RIGHT, TEXT, Part, name_lines, width_of, write
from playground.gui.editor import Editor
from playground.gui.theme import colours, look

_TILE_DIGITS = 3
_MOST_FULL_SIZE = 8  # Tiles in a layer.


class Tile(NodeItem):
    """Shows the node's value, or its map. Inputs are named on their left and outputs on their right."""

    port_radius = 2.5

    def __init__(self, editor: Editor, node: Node, *, with_map: bool, named: bool, magnified: float) -> None:
        super().__init__(editor, node, with_map)
        self.named = named and node.role == "hidden"
        self.lines = name_lines(self.name, 110)
        self.with_map, self._text = with_map, round(TEXT * magnified)
        self.overhang *= magnified**2
        if self.thumbnail:
            self.thumbnail.setFlag(QGraphicsItem.GraphicsItemFlag.ItemStacksBehindParent)
        label = max(width_of(line, self._text) for line in self.lines) + 9
        if node.role == "output":
            self.reach = (
                0,
                max(label, width_of("−." + "0" * (look().digits + 1), self._text) + 9) if with_map else label,
            )
        else:
            self.reach = (label, 0) if node.role == "input" else (16, 16) if self.named else (0, 0)
        crowded = max(map(len, editor.structure.layers)) > _MOST_FULL_SIZE
        if with_map:
            self.wanted = QSizeF(25, 25) if crowded else QSizeF(38, 38)
        else:
            self.wanted = QSizeF({"hidden": 52, "input": 58}.get(node.role, 78), 22 if crowded else 30)

    def part_at(self, point: QPointF) -> Part | None:
        part = super().part_at(point)
        return (
            "value"
            if part == "body" and self.typed and not self.with_map and self.body.contains(point)
            else part
        )

    def refresh(self, editor: Editor, selected: bool) -> None:
        beside = self.with_map and self.node.role == "output"
        value = ""
        if beside or not self.with_map or self.node.id in editor.network.off:
            value = readings.value_text(
                editor, self.node, _TILE_DIGITS if self.node.role == "hidden" else None
            )
        change = 0.0 if self.with_map else readings.change_since_start(editor, self.node)
        self.show_face(NodeFace(value, "", "", change, selected, editor.hover == self.node.id))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        face: NodeFace = self.face
        theme, lines = colours(), self.lines
        if self.with_map and face.value != "off":
            painter.setPen(self._edge())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(area)
            lines = (*lines, face.value) if face.value else lines
        else:
            parts.outline(painter, area, 0 if self.with_map else 6, theme.surface, self._edge())
            write(painter, area.adjusted(3, 0, -3, 0), face.value, self._value_colour(), CENTRE)
        if face.hovered or face.selected:
            self._draw_ports(painter)
        if self.named:
            under = QRectF(-16, area.bottom() + 1, area.width() + 32, LINE - 2)
            write(painter, under, self.name[:40], theme.muted, CENTRE, TEXT - 1)
        for number, line in enumerate(lines if self.node.role != "hidden" else ()):
            top = area.center().y() + (number - len(lines) / 2) * (self._text + 2)
            colour = self._value_colour() if number == len(self.lines) else theme.muted
            if self.node.role == "input":
                write(
                    painter,
                    QRectF(-self.reach[0], top, self.reach[0] - 8, self._text + 3),
                    line,
                    colour,
                    RIGHT,
                    self._text,
                )
            else:
                write(
                    painter,
                    QRectF(area.right() + 8, top, self.reach[1] - 8, self._text + 3),
                    line,
                    colour,
                    size=self._text,
                )
        if face.change:
            mark = QRectF(area.right() - 13, -7, 18, 15)
            parts.outline(painter, mark, 7, theme.of_sign(face.change), None)
            write(painter, mark, readings.badge_text(face.change)[0], theme.on_accent, CENTRE, 9)
