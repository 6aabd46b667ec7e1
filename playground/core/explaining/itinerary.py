"""The order of a walk through the arithmetic: its legs, and the stops within each."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from playground.core.explaining.forward import is_plain, is_scaled, largest, weights_into
from playground.core.explaining.working import Slot
from playground.core.structure import Node, Structure

_ERROR_KINDS = ("miss", "misses", "error", "pool", "pooled", "pools")
_BACKWARD_KINDS = ("share", "shares", "blame", "slope", "delta", "gradient", "new")


def backward_kinds(structure: Structure, node: Node, cross_entropy: bool) -> list[str]:
    """What is worked out for a neuron before its gradients. Only what a later line will use is."""
    if node.role == "output" and cross_entropy:
        return ["delta"]
    if node.activation.curve.joint:
        return ["blame", "delta"]
    if node.activation.name == "linear":
        return ["blame"]
    weights = weights_into(structure, node.id)
    passes_back = weights and structure.source_places[weights[-1]] >= len(structure.inputs)
    return ["blame", "slope", "delta"] if passes_back else ["blame", "slope"]


class Leg(NamedTuple):
    kind: Literal["start", "inputs", "forward", "softmax", "error", "backward", "finish"]
    nodes: tuple[Node, ...] = ()


class Itinerary:
    """A leg is one step, except at the grain of products, where a neuron's leg has a step for each stop."""

    def __init__(
        self, structure: Structure, grain: str, backward: bool, cross_entropy: bool, finish: bool
    ) -> None:
        self.structure, self.by_product = structure, grain == "product"
        self.backward, self._cross_entropy = backward, cross_entropy
        groups = structure.layers[1:] if grain == "layer" else [(node,) for node in structure.neurons]
        prepared = tuple(node for node in structure.inputs if not is_plain(node))
        self.legs = [Leg("start"), *([Leg("inputs", prepared)] if prepared else [])]
        self.legs += [Leg("forward", group) for group in groups]
        if structure.outputs[0].activation.curve.joint:
            self.legs.append(Leg("softmax", structure.outputs))
        if backward:
            self.legs.append(Leg("error", structure.outputs))
            backwards = sorted(groups, key=lambda group: -group[0].layer)
            self.legs += [Leg("backward", group) for group in backwards]
        if backward or finish:
            self.legs.append(Leg("finish"))
        self._starts = [0, *accumulate(max(1, len(self.stops(leg))) for leg in self.legs)]
        self._numbers: dict[tuple[str, int], int] = {
            (leg.kind, node.id): at for at, leg in enumerate(self.legs) for node in leg.nodes
        }

    def __len__(self) -> int:
        return self._starts[-1]

    def locate(self, position: int) -> tuple[int, int]:
        """Which leg, and which of its stops."""
        leg = bisect_right(self._starts, position) - 1
        return leg, position - self._starts[leg]

    def start_of(self, position: int) -> int:
        """The first position of the same leg."""
        return self._starts[self.locate(position)[0]]

    def end_of(self, position: int) -> int:
        return self._starts[self.locate(position)[0] + 1] - 1

    def backward_kinds(self, node: Node) -> list[str]:
        return backward_kinds(self.structure, node, self._cross_entropy)

    def position(self, kind: str, node_id: int) -> int | None:
        """Where a node's leg of this kind begins."""
        leg = self._numbers.get((kind, node_id))
        return None if leg is None else self._starts[leg]

    def leg_of(self, slot: Slot) -> int:
        """The leg in which a number is worked out; past the last if the walk never gets there."""
        structure = self.structure
        node_id = slot.ref[slot.kind != "share"] if isinstance(slot.ref, tuple) else slot.ref
        node = structure.node(node_id) if node_id else structure.outputs[0]
        if slot.kind in _ERROR_KINDS:
            kind = "error"
        elif slot.kind in _BACKWARD_KINDS:
            kind = "backward"
        else:
            own = slot.kind in ("product", "rest", "sum") or not node.activation.curve.joint
            kind = "forward" if own else "softmax"
        return self._numbers.get((kind, node.id), len(self.legs))

    def stops(self, leg: Leg, shown: Sequence[int] | None = None) -> list[Slot]:
        """`shown` is which of the neuron's weights have a term. How many do never depends on their values."""
        if not self.by_product or leg.kind not in ("forward", "backward"):
            return []
        structure, node = self.structure, leg.nodes[0]
        span, weights = structure.into(node.id), weights_into(structure, node.id)
        if shown is None:
            shown = weights[: len(largest(np.zeros(len(weights))))]
        if leg.kind == "backward":
            keys = map(structure.key, [*shown, *span[len(weights) :]])
            own = [Slot(kind, node.id) for kind in self.backward_kinds(node)]
            return [*own, *(Slot(k, key) for key in keys for k in ("gradient", "new"))]
        stops = [Slot("product", structure.key(index)) for index in shown] if len(span) > 1 else []
        stops += [Slot("rest", node.id)] if len(shown) < len(weights) else []
        stops.append(Slot("sum", node.id))
        if not node.activation.curve.joint:
            stops += [Slot("output", node.id)] if node.activation.name != "linear" else []
            stops += [Slot("prediction", node.id)] if is_scaled(node) else []
        return stops


itinerary_for = lru_cache(maxsize=4)(Itinerary)
