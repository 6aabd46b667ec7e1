"""Inputs worked out from other inputs: squares, a product and sines."""

from collections.abc import Sequence

from playground.core.editing import rebuild, wiring
from playground.core.errors import Refusal
from playground.core.fields import Feature, FeatureKind
from playground.core.network import Network
from playground.core.structure import Node, Structure

_ORDER: tuple[FeatureKind, ...] = ("value", "square", "product", "sine")


def feature_node(structure: Structure, kind: FeatureKind, field_ids: Sequence[int]) -> Node | None:
    for node in structure.inputs:
        if node.feature and node.feature.kind == kind and sorted(node.feature.fields) == sorted(field_ids):
            return node
    return None


def toggle_feature(network: Network, kind: FeatureKind, field_ids: Sequence[int], seed: int = 0) -> Network:
    """Adds the input, wired to the next layer, or takes it away. Its fields and their data stay."""
    structure = network.structure
    if present := feature_node(structure, kind, field_ids):
        if len(structure.inputs) == 1:
            raise Refusal("A network needs at least one input. Switch another on first.")
        return rebuild(network, nodes=[node for node in structure.nodes if node is not present])
    feature = Feature(tuple(field_ids), kind, scale=_scale(structure, kind, field_ids))
    node = Node(structure.next_id, "input", 0, feature=feature)
    inputs = list(structure.inputs)
    later = (place for place, other in enumerate(inputs) if _rank(structure, other) > _rank(structure, node))
    inputs.insert(next(later, len(inputs)), node)
    add = wiring(network, [node], structure.layers[1], seed)
    return rebuild(network, nodes=[*inputs, *structure.neurons], add=add)


def _rank(structure: Structure, node: Node) -> tuple[int, int]:
    assert node.feature
    kind = node.feature.kind
    return _ORDER.index(kind) if kind in _ORDER else 0, structure.column[node.feature.fields[0]]


def _scale(structure: Structure, kind: FeatureKind, field_ids: Sequence[int]) -> float:
    """Among scaled inputs, a square in real units would drown the rest, so it is brought within ±1."""
    if kind == "sine" or not any(node.feature and node.feature.scaled for node in structure.inputs):
        return 1.0
    fields = [structure.field(field_id) for field_id in field_ids]
    sizes = [max(abs(field.low or 0), abs(field.high or 0)) or 1.0 for field in fields]
    return sizes[0] if kind == "value" else sizes[0] * sizes[-1]
