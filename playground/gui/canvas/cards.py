"""Full detail: every input, weight, bias and output is a node with its number on it."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from playground.core.arrays import Flags
from playground.gui.canvas.card import Card
from playground.gui.canvas.graph import MARGIN, Graph
from playground.gui.canvas.items import WeightItem
from playground.gui.canvas.parts import width_of
from playground.gui.editor import Editor
from playground.gui.theme import look, number_text

_PITCH = WeightItem.HEIGHT + 2
_LEAST_FAN, _MOST_FAN = 26, 280  # From a node to the weights that it feeds.
_LEAST_PRODUCT, _JOIN = 42, 16  # From a weight to its neuron: a straight part for the product, then a bend.


class Cards(Graph):
    def __init__(
        self, editor: Editor, *, with_maps: bool, with_targets: bool, for_paper: bool, tight: bool = False
    ) -> None:
        """`tight` leaves out arrows and products, so that the rest can be larger on a projector."""
        structure = editor.structure
        roomy = not tight and (len(structure.layers) <= 2 or for_paper)
        cards = [
            Card(editor, n, roomy=roomy, with_map=with_maps, with_target=with_targets, for_paper=for_paper)
            for n in structure.nodes
        ]
        super().__init__(editor, cards, for_paper)
        self.weights = {
            key: WeightItem(key, index, not (tight or for_paper))
            for index, key in enumerate(editor.network.parameter_keys)
        }
        self._numbers = editor.network.values, editor.result.products  # As last shown.
        self._padding = max((item.padding for item in self.weights.values()), default=0)
        self._least_product, self._least_fan = (
            (0, 20) if tight else (_LEAST_PRODUCT + 18 * with_targets, _LEAST_FAN)
        )
        self._full_number = width_of("−." + "0" * (look().digits + 1))
        self._least_weight = self._weight_width = self._width_needed(self.weights.values())

    def least_size(self) -> QSizeF:
        between = self._least_fan + self._least_weight + self._least_product + _JOIN
        return QSizeF(2 * MARGIN + sum(self.widths) + between * (len(self.widths) - 1), self._least_height())

    def outgrown(self) -> bool:
        """A weight has gained digits that its node has no room for."""
        changed = np.flatnonzero(self.editor.network.values != self._numbers[0]).tolist()
        items = [self.weights[self.structure.key(index)] for index in changed]
        return self._width_needed(items) > self._weight_width + 0.5

    def arrange(self, room: QSizeF) -> None:
        least, gaps = self.least_size(), len(self.widths) - 1
        spare = max(room.width() - least.width() - 2 * MARGIN, 0) / gaps
        fullest = self._padding + width_of("× ") + self._full_number
        weight = self._weight_width = self._least_weight + min(
            0.3 * spare, max(fullest - self._least_weight, 0)
        )
        product = self._least_product and min(self._least_product + 0.35 * spare, self._full_number)
        join = _JOIN + min(0.12 * spare, 36)
        least_between = self._least_fan + self._least_weight + self._least_product + _JOIN
        fan = min(least_between + spare - weight - product - join, _MOST_FAN)
        between = fan + weight + product + join
        lefts = MARGIN + np.cumsum([0, *self.widths[:-1]]) + between * np.arange(gaps + 1)
        # Tall gaps with a narrow fan would make the connections run straight up and down.
        stretch = min(max(room.height() / least.height(), 1), 1.15 + fan / 400)
        self.size = QSizeF(lefts[-1] + self.widths[-1] + MARGIN, least.height() * stretch)
        self._place_nodes(lefts.tolist(), self.size.height(), between - fan, between)

        pitch, routes = _PITCH + min(round(26 * (stretch - 1)), 8), []
        for key, item in self.weights.items():
            siblings, (x, y) = self.structure.into(key[1]), self._entries[key[1]]
            own_y: float = round(y + (item.index - siblings.start - (len(siblings) - 1) / 2) * pitch)
            own_y = y if abs(own_y - y) < 1 else own_y
            left = round(x - join - product - weight)
            item.put(
                QRectF(left, own_y - WeightItem.HEIGHT / 2, round(weight), WeightItem.HEIGHT),
                product and product + 2,
            )
            approach = self._approach(key)
            routes.append(
                [
                    *approach,
                    (left + (0 if approach else weight), own_y),
                    (x - join - min(product / 4, spare / 20), own_y),
                    (x, y),
                ]
            )
        self.wires.set_routes(routes, widest=min(3.5 + fan / 20, 7))

    def _wired(self) -> np.ndarray:
        return np.arange(len(self.structure.sources))

    def _slot_height(self, node_id: int) -> float:
        return max(self.nodes[node_id].wanted.height() + 10, _PITCH * len(self.structure.into(node_id)) + 6)

    def _refresh_weights(self, lit: Flags, picked: Flags, only_values: bool) -> None:
        editor, stage, items = self.editor, self.editor.stage, list(self.weights.values())
        (values, products), self._numbers = self._numbers, (editor.network.values, editor.result.products)
        stale = (values != self._numbers[0]) | (products != self._numbers[1]) | (not only_values)
        for index in np.flatnonzero(stale).tolist():
            with_product = not stage.backward if stage else lit.item(index)
            items[index].refresh(editor, not lit[index], with_product, picked.item(index))

    def _width_needed(self, items: Iterable[WeightItem]) -> float:
        values = self.editor.network.values
        texts = (f"{item.sign} {number_text(values.item(item.index))}" for item in items)
        return self._padding + 1 + max(map(width_of, ["× −0.0", *texts]))
