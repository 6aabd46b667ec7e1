"""A layer's parameters as a matrix, [to][from]."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Ints
from playground.core.structure import Key, Structure


@dataclass(frozen=True, eq=False)
class LayerMatrix:
    neurons: list[int]
    sources: list[int | None]  # None, the last, stands for the bias.
    indices: Ints  # Of the parameters; −1 where there is no connection.

    def key(self, row: int, column: int) -> Key:
        return self.sources[column], self.neurons[row]


def layer_matrix(structure: Structure, layer: int) -> LayerMatrix:
    """Its columns are any earlier node that skips to this layer, the layer before, and any bias."""
    span, neurons = structure.layer_spans[layer], structure.layers[layer]
    before = [structure.place[node.id] for node in structure.layers[layer - 1]]
    places = np.union1d(structure.source_places[span], before)
    indices = np.full((len(neurons), len(places)), -1)
    rows = structure.destination_places[span] - structure.place[neurons[0].id]
    indices[rows, np.searchsorted(places, structure.source_places[span])] = np.arange(span.start, span.stop)
    sources = [
        structure.nodes[place].id if place < len(structure.nodes) else None for place in places.tolist()
    ]
    return LayerMatrix([node.id for node in neurons], sources, indices)
