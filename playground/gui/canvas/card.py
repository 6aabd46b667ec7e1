"""An input, neuron or output with all its numbers."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from playground.core.controls import is_locked
from playground.core.numbers import OVERFLOW
from playground.core.structure import Node
from playground.gui.canvas import parts, readings
from playground.gui.canvas.items import Item
from playground.gui.canvas.nodes import NodeFace, NodeItem
from playground.gui.canvas.parts import ARROWS, LINE, RIGHT, Part, name_lines, width_of, write
from playground.gui.editor import Editor
from playground.gui.theme import colours, look

_PAD = 10
_VALUE_HEIGHT = 27


class _Numbers(Item):
    """A card's value with its unit, and under it the working."""

    def __init__(self, card: NodeItem, size: int, unit_room: float) -> None:
        super().__init__(card)
        self._size, self._unit, self._unit_room, self._typed = size, card.unit, unit_room, card.typed

    def draw(self, painter: QPainter, area: QRectF) -> None:
        (value, working, colour, in_box), muted = self.face, colours().muted
        box = QRectF(0, 0, area.width() - self._unit_room, _VALUE_HEIGHT)
        if in_box:
            write(painter, box.adjusted(3, 0, -ARROWS, 0), value, colour, RIGHT, self._size)
        used = box.width() if in_box else write(painter, box, value, colour, size=self._size)
        if self._unit:
            unit = QRectF(used + 5, 0 if self._typed else 3, self._unit_room, _VALUE_HEIGHT)
            write(painter, unit, self._unit, muted, bold=False)
        write(painter, QRectF(0, _VALUE_HEIGHT + 1, area.width(), LINE), working, muted, bold=False)


class _Badge(Item):
    """The change since the start, at the right."""

    def draw(self, painter: QPainter, area: QRectF) -> None:
        text = readings.badge_text(self.face)
        area.setLeft(max(area.right() - width_of(text) - 14, 0))
        parts.bubble(painter, area, text, colours().of_sign(self.face), colours().on_accent)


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
        self._numbers, self._badge = _Numbers(self, self.big, self._unit_room), _Badge(self)

    def put(self, body: QRectF) -> None:
        super().put(body)
        numbers = self._local("value").adjusted(0, 0, self._unit_room, (LINE + 1) * self.with_working)
        self._numbers.place(numbers, (1, 0, 5, 1))
        self._badge.place(QRectF(4, -12, body.width() - 8, 18), (1, 1, 1, 1))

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
        self._numbers.show_face((face.value, face.working, self._value_colour(), self._has_box()))
        self._badge.show_face(face.change)
        self._badge.setVisible(bool(face.change))

    def own_part(self, face: NodeFace) -> object:
        return (
            face.value in ("off", OVERFLOW) and face.value,
            face.target,
            face.selected,
            face.hovered,
            face.locked,
        )

    def draw(self, painter: QPainter, area: QRectF) -> None:
        face: NodeFace = self.face
        theme, width = colours(), self._inner_width()
        parts.outline(painter, area, 9, theme.surface, self._edge())
        for number, line in enumerate(self.lines):
            write(painter, QRectF(_PAD, 7 + number * LINE, width, LINE), line, theme.muted)
        if self._has_box():
            box = self._local("value")
            parts.outline(painter, box, 5, None, parts.pen(theme.outline))
            parts.arrows(painter, QPointF(box.right() - ARROWS / 2, box.center().y()), theme.muted)
        if self.with_target:
            target = self._local("target")
            write(painter, QRectF(_PAD, target.top(), 40, target.height()), "target", theme.muted, bold=False)
            parts.outline(painter, target, 5, None, parts.pen(theme.outline))
            write(painter, target.adjusted(4, 0, -5, 0), face.target, theme.text, RIGHT)
        self._draw_ports(painter)

    def _has_box(self) -> bool:
        return self.typed and not (self.face.locked or self._for_paper)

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
            return QRectF(
                _PAD, 9 + LINE * len(self.lines), self._inner_width() - self._unit_room, _VALUE_HEIGHT
            )
        return QRectF(QPointF(), self.body.size())
