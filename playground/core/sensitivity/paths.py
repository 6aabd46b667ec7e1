"""The ways from one quantity to one output, and what stands in them."""

from functools import cached_property, lru_cache

import numpy as np

from playground.core.arrays import Flags, Floats
from playground.core.engine import Result
from playground.core.sensitivity.varying import entries, spread, tied_to
from playground.core.structure import Node, Ref, Structure

_PIECEWISE = ("linear", "relu", "leaky_relu", "step")
_SATURATED = 0.01  # An S-shaped curve counts as flat below this share of its steepest slope.


class Paths:
    def __init__(self, result: Result, quantity: Ref, output: int) -> None:
        self.result, self.quantity = result, quantity
        self.network, self.structure = result.network, result.network.structure
        self.end = self.structure.outputs[output]
        self._entries = entries(self.structure, quantity)
        self._live = self.network.effective != 0

    @property
    def wired(self) -> bool:
        return self._arrives(~self.structure.is_bias)

    @property
    def switched_on(self) -> bool:
        return self._arrives(self.network.active)

    @cached_property
    def nodes(self) -> list[Node]:
        """In order, the nodes on a way whose weights are all switched on and other than 0."""
        return _on_way(self.structure, tuple(self._entries), self.end.id, self._live.tobytes())

    @property
    def on_edge(self) -> list[Node]:
        """The neurons that stand exactly where their activation bends or jumps."""
        return [n for n in self.nodes if n.activation.name in _PIECEWISE[1:] and self.result.sum(n.id) == 0]

    def blockers(self, saturated: bool) -> list[Node]:
        """The flat neurons in the way, if no way gets round them."""
        flat = [node for node in self.nodes if self._is_flat(node, saturated)]
        if not flat or flat[-1].activation.curve.joint:
            return flat
        passable = np.ones(len(self.structure.nodes), bool)
        passable[[self.structure.place[node.id] for node in flat]] = False
        return [] if self._arrives(self._live, passable) else flat

    def is_straight(self, sums: Floats | None = None) -> bool:
        """Whether the output is a straight line: everywhere, or as far as where the nodes have these sums.

        A sum that is straight and has the same sign at both ends never meets its activation's corner.
        """
        for node in self.nodes:
            name, feature = node.activation.name, node.feature
            if feature and (feature.kind in ("square", "sine") or feature.fields.count(self.quantity) > 1):
                return False
            if name == "linear":
                continue
            if name not in _PIECEWISE or sums is None:
                return False
            ends = np.array([self.result.sum(node.id), sums[self.structure.place[node.id]]])
            if ends.min() < 0 < ends.max() or (name == "step" and np.ptp(node.activation(ends))):
                return False
        return True

    def _arrives(self, links: Flags, passable: Flags | None = None) -> bool:
        return bool(spread(self.structure, self._entries, links, passable)[self.structure.place[self.end.id]])

    def _is_flat(self, node: Node, saturated: bool) -> bool:
        name = node.activation.name
        if name == "linear":
            return False
        output = self.result.output(node.id)
        if name == "step":
            return True
        if name == "relu" or (name == "leaky_relu" and node.activation.parameter == 0):
            return output == 0
        if name == "sigmoid" or (name == "softmax" and node is self.end):
            return saturated and 4 * output * (1 - output) < _SATURATED
        return saturated and name == "tanh" and 1 - output**2 < _SATURATED


@lru_cache(maxsize=4)  # An edit seldom opens or closes a way.
def _on_way(structure: Structure, starts: tuple[int, ...], end_id: int, links: bytes) -> list[Node]:
    live, end = np.frombuffer(links, bool), structure.node(end_id)
    leads = np.zeros(len(structure.nodes) + 1, bool)
    leads[[structure.place[node.id] for node in tied_to(structure, end)]] = True
    for span in reversed(structure.layer_spans[1:]):
        leads[structure.source_places[span][leads[structure.destination_places[span]] & live[span]]] = True
    on_way = leads[:-1] & spread(structure, list(starts), live)
    return [structure.nodes[place] for place in np.flatnonzero(on_way)]
