"""Middling detail: small nodes and plain connections, with numbers on the weights in focus."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtWidgets import QGraphicsScene

from playground.core.arrays import Flags
from playground.core.structure import Key
from playground.gui.canvas.graph import MARGIN, Graph
from playground.gui.canvas.items import WeightItem
from playground.gui.canvas.parts import LINE
from playground.gui.canvas.tile import Tile
from playground.gui.editor import Editor

_LEAST_GAP, _MOST_GAP = 24, 190
_MOST_NAMED = 5


class Tiles(Graph):
    def __init__(
        self,
        editor: Editor,
        scene: QGraphicsScene,
        *,
        with_maps: bool,
        for_paper: bool,
        magnified: float = 1.0,
    ) -> None:
        """`magnified` makes the text around the tiles larger than they are, for a projector."""
        structure = editor.structure
        self._named = not editor.presenting and all(
            len(layer) <= _MOST_NAMED for layer in structure.layers[1:-1]
        )
        tiles = [
            Tile(editor, node, with_map=with_maps, named=self._named, magnified=magnified)
            for node in structure.nodes
        ]
        super().__init__(editor, tiles, for_paper, magnified)
        self._least_gap = max(_LEAST_GAP, 54 * magnified - min(self.widths)) if self.headings else _LEAST_GAP
        self.bottom += 16  # For the label of a bias.
        self._scene, self._gap = scene, 0.0
        self._left = MARGIN + max(self.nodes[node.id].reach[0] for node in structure.inputs)
        self._right = MARGIN + max(self.nodes[node.id].reach[1] for node in structure.outputs)

    def least_size(self) -> QSizeF:
        width = self._left + sum(self.widths) + self._least_gap * (len(self.widths) - 1) + self._right
        return QSizeF(width, self._least_height())

    def arrange(self, room: QSizeF) -> None:
        least, gaps = self.least_size(), len(self.widths) - 1
        self._gap = min(self._least_gap + max(room.width() - least.width(), 0) / gaps, _MOST_GAP)
        lefts = self._left + np.cumsum([0, *self.widths[:-1]]) + self._gap * np.arange(gaps + 1)
        height = min(max(room.height(), least.height()), 1.6 * least.height())
        self.size = QSizeF(lefts[-1] + self.widths[-1] + self._right, height)
        self._place_nodes(lefts.tolist(), height, 0, self._gap + min(self.widths))
        keys = self.editor.network.parameter_keys
        routes = [[*self._approach(keys[i]), self._entries[keys[i][1]]] for i in self.wires.indices.tolist()]
        self.wires.set_routes(routes, widest=min(2.5 + self._gap / 25, 6))
        for item in self.weights.values():
            item.put(self._label_area(item))

    def _wired(self) -> np.ndarray:
        return np.flatnonzero(~self.structure.is_bias)

    def _slot_height(self, node_id: int) -> float:
        tile = self.nodes[node_id]
        text = (
            0
            if tile.node.role == "hidden"
            else LINE * self.magnified * (len(tile.lines) + (tile.node.role == "output"))
        )
        return (
            max(tile.wanted.height(), text) + 5 + (LINE if self._named and tile.node.role == "hidden" else 0)
        )

    def _refresh_weights(self, lit: Flags, picked: Flags, only_values: bool) -> None:
        wanted = self._labelled()
        for key in self.weights.keys() - wanted:
            self._scene.removeItem(self.weights.pop(key))
        for key in wanted:
            if key not in self.weights:
                item = self.weights[key] = WeightItem(key, self.structure.index(key))
                item.put(self._label_area(item))
                self._scene.addItem(item)
            item = self.weights[key]
            item.refresh(self.editor, dimmed=False, with_product=False, selected=bool(picked[item.index]))

    def _labelled(self) -> list[Key]:
        """The weight in focus, and its neuron's other weights if they fit between the layers."""
        view, structure = self.editor.view, self.structure
        stage = self.editor.stage
        refs = [*(stage.lit[:1] if stage else view.selection[-1:]), self.editor.hover]
        keys = [ref for ref in refs if isinstance(ref, tuple)]
        chosen = refs[0] if len(refs) > 1 else None
        if chosen is not None and self._gap >= 78:
            own = [
                structure.key(i) for i in structure.into(chosen[1] if isinstance(chosen, tuple) else chosen)
            ]
            # A label stands beside its source, so a hovered weight displaces one from the same source.
            keys += [key for key in own if all(key[0] != other[0] for other in keys)]
        return list(dict.fromkeys(keys))

    def _label_area(self, item: WeightItem) -> QRectF:
        """Beside the weight's source. A bias stands under the weights that it is added to."""
        source, neuron = item.key
        height, width = WeightItem.HEIGHT, min(max(self._gap - 8, 72), 96)
        if source is None:
            before = self.nodes[self.structure.layers[self.nodes[neuron].node.layer - 1][-1].id].body
            return QRectF(before.right() + 4, before.center().y() + height / 2 + 3, width + 16, height)
        body = self.nodes[source].body
        return QRectF(body.right() + 4, body.center().y() - height / 2, width, height)
