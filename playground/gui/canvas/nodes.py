"""Inputs, neurons and outputs: as cards with all their numbers, or as small tiles."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from playground.core.controls import is_locked
from playground.core.numbers import OVERFLOW
from playground.core.structure import Node
from playground.gui.canvas import parts, readings
from playground.gui.canvas.items import Item
from playground.gui.canvas.parts import ARROWS, CENTRE, LINE, RIGHT, TEXT, Part, name_lines, width_of, write
from playground.gui.canvas.thumbnails import Thumbnail
from playground.gui.editor import Editor
from playground.gui.theme import colours, look

_PAD = 10
_TILE_DIGITS = 3
_MOST_FULL_SIZE = 8  # Tiles in a layer.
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


class Card(NodeItem):
    _MAP = 40

    def __init__(
        self, editor: Editor, node: Node, *, roomy: bool, with_map: bool, with_target: bool, for_paper: bool
    ) -> None:
        super().__init__(editor, node, with_map)
        self._for_paper = for_paper
        self.lines = name_lines(self.name, 135 if roomy else 105)
        self.with_working = readings.has_working(node)
        self.with_target = with_target and node.role == "output"
        self.big = 15 if self.typed else 23 if node.role == "output" else 17
        self._map_room = self._MAP + 6 if with_map else 0
        self._unit_room = width_of(self.unit, bold=False) + 6 if self.unit else 0
        digits = look().digits + 1 if roomy else look().digits - 2
        longest = max(width_of("0" * digits, self.big), width_of(readings.value_text(editor, node), self.big))
        number = min(longest, width_of("0" * (look().digits + 2), self.big)) + (
            ARROWS + 3 if self.typed else 2
        )
        usual = f"{readings.short_activation(node) or 'scaled'}({'0' * (digits - 1)})"
        working = max(width_of(text, bold=False) for text in (usual, readings.working_text(editor, node)))
        inner = max(
            number + self._unit_room,
            *map(width_of, self.lines),
            working * self.with_working,
            92 * self.with_target,
        )
        height = 14 + LINE * (len(self.lines) + self.with_working) + 29 + 24 * self.with_target
        self.wanted = QSizeF(inner + 2 * _PAD + self._map_room, height)

    def area_of(self, part: Part) -> QRectF:
        return self._local(part).translated(self.body.topLeft())

    def part_at(self, point: QPointF) -> Part | None:
        part = super().part_at(point)
        if part == "body" and self.typed and self.area_of("value").contains(point):
            return parts.number_part(self.area_of("value"), point)
        return (
            "target"
            if part == "body" and self.with_target and self.area_of("target").contains(point)
            else part
        )

    def refresh(self, editor: Editor, selected: bool) -> None:
        face = NodeFace(
            readings.value_text(editor, self.node),  # A long number gets smaller type, never fewer digits.
            readings.working_text(editor, self.node) if self.with_working else "",
            readings.target_text(editor, self.node) if self.with_target else "",
            readings.change_since_start(editor, self.node),
            selected,
            editor.hover == self.node.id,
            self._field is not None and is_locked(editor.view, self._field),
        )
        self.show_face(face)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        face: NodeFace = self.face
        theme, width = colours(), self._inner_width()
        parts.outline(painter, area, 9, theme.surface, self._edge())
        for number, line in enumerate(self.lines):
            write(painter, QRectF(_PAD, 7 + number * LINE, width, LINE), line, theme.muted)
        box = self._local("value")
        if self.typed and not (face.locked or self._for_paper):
            parts.outline(painter, box, 5, None, parts.pen(theme.outline))
            write(painter, box.adjusted(3, 0, -ARROWS, 0), face.value, theme.text, RIGHT, self.big)
            parts.arrows(painter, QPointF(box.right() - ARROWS / 2, box.center().y()), theme.muted)
            used = box.width()
        else:
            used = write(painter, box, face.value, self._value_colour(), size=self.big)
        unit = QRectF(_PAD + used + 5, box.top() + (0 if self.typed else 3), self._unit_room, box.height())
        write(painter, unit, self.unit, theme.muted, bold=False)
        write(painter, QRectF(_PAD, box.bottom() + 1, width, LINE), face.working, theme.muted, bold=False)
        if self.with_target:
            target = self._local("target")
            write(painter, QRectF(_PAD, target.top(), 40, target.height()), "target", theme.muted, bold=False)
            parts.outline(painter, target, 5, None, parts.pen(theme.outline))
            write(painter, target.adjusted(4, 0, -5, 0), face.target, theme.text, RIGHT)
        self._draw_ports(painter)
        if text := readings.badge_text(face.change):
            size = min(width_of(text) + 14, area.width() - 8)
            parts.bubble(
                painter,
                QRectF(area.right() - size - 4, -12, size, 18),
                text,
                theme.of_sign(face.change),
                theme.on_accent,
            )

    def _map_area(self, area: QRectF) -> QRectF:
        return QRectF(
            area.right() - self._MAP - _PAD, area.center().y() - self._MAP / 2, self._MAP, self._MAP
        )

    def _inner_width(self) -> float:
        return self.body.width() - 2 * _PAD - self._map_room

    def _local(self, part: Part) -> QRectF:
        if part == "target":
            return QRectF(_PAD + 42, self.body.height() - 29, self._inner_width() - 42, 22)
        if part == "value":
            return QRectF(_PAD, 9 + LINE * len(self.lines), self._inner_width() - self._unit_room, 27)
        return QRectF(QPointF(), self.body.size())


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
