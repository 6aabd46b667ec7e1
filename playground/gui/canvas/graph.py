"""The network as nodes and connections. `cards` and `tiles` differ in how much they write on them."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtWidgets import QGraphicsItem

from playground.core import layout
from playground.core.arrays import Flags
from playground.core.structure import Key, Ref
from playground.gui.canvas import readings
from playground.gui.canvas.items import HeadingFace, HeadingItem, Item, WeightItem
from playground.gui.canvas.nodes import NodeItem
from playground.gui.canvas.parts import Hit, Part, width_of
from playground.gui.canvas.wires import Route, Wires
from playground.gui.editor import Change, Editor

MARGIN = 12
_LANE = 12


class Graph:
    """Made without touching a scene, so that its least size can be weighed before it is chosen."""

    def __init__(
        self, editor: Editor, nodes: Sequence[NodeItem], for_paper: bool, magnified: float = 1.0
    ) -> None:
        self.editor, self.structure, self.for_paper = editor, editor.structure, for_paper
        self.legend, self.size, self.magnified = "", QSizeF(), magnified
        self.nodes = {item.node.id: item for item in nodes}
        self.weights: dict[Key, WeightItem] = {}
        self.headings = {layer[-1].id: HeadingItem(magnified) for layer in self.structure.layers[1:-1]}
        self.wires = Wires(self._wired())
        self.columns = layout.columns(self.structure)
        self.widths = [max(self.nodes[n.id].wanted.width() for n in layer) for layer in self.structure.layers]
        self.top = MARGIN + (HeadingItem.HEIGHT * magnified if self.headings else 0)
        self.bottom = MARGIN / 2
        self._result = editor.result  # As last shown.
        self._lit: tuple[Flags, Flags]
        self._entries: dict[int, tuple[float, float]] = {}
        self._exits: dict[int, tuple[float, float]] = {}
        self._lanes: dict[int, list[tuple[float, float]]] = {}

    def items(self) -> list[QGraphicsItem]:
        return [self.wires, *self.nodes.values(), *self.weights.values(), *self.headings.values()]

    def least_size(self) -> QSizeF:
        raise NotImplementedError

    def outgrown(self) -> bool:
        return False

    def refresh(self, change: Change) -> None:
        editor, stage = self.editor, self.editor.stage
        if change & (Change.SELECTION | Change.HOVER | Change.COVER) or stage:
            self._lit = readings.lit(editor)
        lit, picked = self._lit
        strengths, meaning = readings.line_strengths(editor)
        negative = editor.network.values < 0
        self.wires.restyle(strengths, negative, editor.network.active, lit, picked)
        self.legend = f"Width: {meaning}." + (
            " Dashed: negative." if negative[self.wires.indices].any() else ""
        )
        chosen = set(stage.lit if stage else editor.view.selection)
        before, self._result = self._result, editor.result
        moved = (before.sums != self._result.sums) | (before.outputs != self._result.outputs)
        stale = moved | (change not in Change.WEIGHTS | Change.TRAINING or stage is not None)
        for node_id, item in compress(self.nodes.items(), stale.tolist()):
            item.refresh(editor, node_id in chosen)
            if change & Change.SELECTION:
                item.setZValue(3 if node_id in chosen and node_id in editor.document.offsets else 1)
        self._refresh_weights(lit, picked, change in Change.VALUES | Change.TRAINING and not stage)
        if change & Change.VIEW:
            buttons = editor.view.can_build and not self.for_paper
            for layer, heading in zip(self.structure.layers[1:], self.headings.values(), strict=False):
                heading.show_face(
                    HeadingFace(self._heading_text(layer[0].layer, heading.body.width()), buttons)
                )

    def hit(self, point: QPointF) -> Hit | None:
        items: list[tuple[Ref, Item]] = [*self.headings.items(), *self.nodes.items(), *self.weights.items()]
        for ref, item in reversed(items):  # From the top down.
            if part := item.part_at(point):
                return Hit(ref, part)
        index = self.wires.nearest(point)
        return None if index is None else Hit(self.structure.key(index), "wire")

    def rect_of(self, ref: Ref, part: Part = "body") -> QRectF | None:
        if isinstance(ref, tuple):
            return self.weights[ref].body if ref in self.weights else None
        return self.nodes[ref].area_of(part)

    def point_along(self, key: Key, share: float) -> QPointF | None:
        return self.wires.point_along(self.structure.index(key), share)

    def within(self, area: QRectF) -> list[Ref]:
        nodes: list[Ref] = [ref for ref, item in self.nodes.items() if area.intersects(item.body)]
        return nodes or [ref for ref, item in self.weights.items() if area.intersects(item.body)]

    def _wired(self) -> np.ndarray:
        raise NotImplementedError

    def _slot_height(self, node_id: int) -> float:
        raise NotImplementedError

    def _refresh_weights(self, lit: Flags, picked: Flags, only_values: bool) -> None:
        raise NotImplementedError

    def _heights(self, column: Sequence[layout.Slot]) -> list[float]:
        return [_LANE if slot.is_lane else self._slot_height(slot.node_id) for slot in column]

    def _least_height(self) -> float:
        return self.top + max(sum(self._heights(column)) for column in self.columns) + self.bottom

    def _place_nodes(self, lefts: Sequence[float], height: float, lane_lead: float, pitch: float) -> None:
        """`lane_lead` is how far before a column a lane starts, and `pitch` the room for a heading."""
        offsets, self._lanes = self.editor.document.offsets, {}
        for at, (column, left, width) in enumerate(zip(self.columns, lefts, self.widths, strict=True)):
            centres = layout.spread(self._heights(column), height - self.top - self.bottom)
            for slot, centre in zip(column, centres, strict=True):
                y, item = self.top + centre, self.nodes[slot.node_id]
                if slot.is_lane:
                    self._lanes.setdefault(slot.node_id, []).extend(
                        [(left - lane_lead, y), (left + width, y)]
                    )
                    continue
                body = QRectF(
                    round(left), round(y - item.wanted.height() / 2), round(width), item.wanted.height()
                )
                body.translate(*offsets.get(slot.node_id, (0, 0)))
                item.put(body)
                self._entries[slot.node_id] = (body.left(), body.center().y())
                self._exits[slot.node_id] = (body.right(), body.center().y())
            if heading := self.headings.get(self.structure.layers[at][-1].id):
                text = width_of(self._heading_text(at, pitch - 4))
                span = min((text + 2 * HeadingItem.BUTTON + 12) * self.magnified, pitch - 4)
                heading.place(
                    QRectF(left + (width - span) / 2, MARGIN / 2, span, HeadingItem.HEIGHT * self.magnified)
                )

    def _heading_text(self, layer: int, room: float) -> str:
        neurons = self.structure.layers[layer]
        text, room = readings.layer_text(neurons), room / self.magnified - 2 * HeadingItem.BUTTON - 4
        forms = (f"{text} neuron{'s' * (len(neurons) > 1)}", text)
        return next((form for form in forms if width_of(form) <= room), str(len(neurons)))

    def _approach(self, key: Key) -> Route:
        """From a weight's source, through the lanes of any layers that it skips."""
        source, neuron = key
        if source is None:
            return []
        skipped = self.nodes[neuron].node.layer - self.nodes[source].node.layer - 1
        return (
            [self._exits[source], *self._lanes[source][: 2 * skipped]] if skipped else [self._exits[source]]
        )
