"""Any network as a matrix per layer, the way that other programs expect it. Code and ONNX both start here."""

from dataclasses import dataclass

import numpy as np

from playground.core.activations import Activation
from playground.core.arrays import Flags, Ints
from playground.core.fields import Feature
from playground.core.structure import Node, Structure

ABSENT = -1
_NARROW = 8  # A layer this small is taken whole, however little of it is used.


@dataclass(frozen=True)
class Source:
    layer: int
    picks: list[int] | None  # Places in that layer, where most of it is not needed.


@dataclass(frozen=True, eq=False)
class Layer:
    number: int
    neurons: tuple[Node, ...]
    sources: list[Source]
    feeders: list[Node]  # The sources end to end: one for each column.
    weights: Ints  # [to][from]: a parameter's index, or ABSENT.
    biases: Ints | None

    @property
    def activation(self) -> Activation | None:
        """The one that all its neurons share, if they do."""
        first = self.neurons[0].activation
        return first if all(node.activation == first for node in self.neurons) else None


def layers_of(structure: Structure, active: Flags) -> list[Layer]:
    """Parameters that are not `active` count as absent."""
    depths = np.array([node.layer for node in structure.nodes])
    firsts = np.searchsorted(depths, np.arange(len(structure.layers))).tolist()
    layers = []
    for number, neurons in enumerate(structure.layers[1:], 1):
        span = structure.layer_spans[number]
        indices, is_bias = np.arange(span.start, span.stop), structure.is_bias[span]
        rows, starts = structure.destination_places[span] - firsts[number], structure.source_places[span]
        used = np.unique(starts[~is_bias]) if not is_bias.all() else np.array([firsts[number - 1]])
        sources: list[Source] = []
        columns: list[int] = []
        for depth in np.unique(depths[used]).tolist():
            picks = (used[depths[used] == depth] - firsts[depth]).tolist()
            width = len(structure.layers[depth])
            whole = width <= max(_NARROW, 2 * len(picks))
            sources.append(Source(depth, None if whole else picks))
            columns += [firsts[depth] + place for place in (range(width) if whole else picks)]
        shown = np.where(active[span], indices, ABSENT)
        weights, biases = np.full((len(neurons), len(columns)), ABSENT), np.full(len(neurons), ABSENT)
        weights[rows[~is_bias], np.searchsorted(columns, starts[~is_bias])] = shown[~is_bias]
        biases[rows[is_bias]] = shown[is_bias]
        feeders = [structure.nodes[place] for place in columns]
        layers.append(Layer(number, neurons, sources, feeders, weights, biases if is_bias.any() else None))
    return layers


def features_of(nodes: tuple[Node, ...]) -> list[Feature]:
    return [node.feature for node in nodes if node.feature]


def has_derived_inputs(structure: Structure) -> bool:
    """Whether the input nodes are anything but the fields themselves, in order."""
    found = [(feature.kind, feature.fields) for feature in features_of(structure.inputs)]
    return found != [("value", (field.id,)) for field in structure.fields]
