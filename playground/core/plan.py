"""How a structure becomes matrices: one per layer, with zeros for absent connections.

Nodes are rows of a buffer. A row of ones stands before each layer, so a bias is a weight like any other.
All the matrices lie end to end in one flat vector, which lets training update them in one go.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import DTypeLike

from playground.core.activations import Curve
from playground.core.arrays import Floats, Ints
from playground.core.structure import Node, Structure


@dataclass(frozen=True)
class Level:
    rows: slice
    sources: slice | Ints  # A list of rows where a slice would take in many that are not needed.
    weights: slice  # Of the flat vector.
    shape: tuple[int, int]
    curves: list[tuple[Curve, slice]]


class Plan:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.row_of: Ints = np.array([place + node.layer + 1 for place, node in enumerate(structure.nodes)])
        self.height = len(structure.nodes) + len(structure.layers)
        self.slot_of: Ints = np.empty(len(structure.sources), np.int64)  # A parameter's place in the vector.
        self.source_row: Ints = np.append(self.row_of, 0)[structure.source_places]
        self.destination_row: Ints = self.row_of[structure.destination_places]
        self.size = 0
        self.levels = [self._level(layer) for layer in structure.layers[1:]]
        self.inputs, self.outputs = self._rows(structure.inputs), self.levels[-1].rows
        self.curves = self._curves(structure.neurons)

        features = [node.feature for node in structure.inputs if node.feature]
        self._columns = np.array([structure.column[feature.fields[0]] for feature in features])
        self._derived = [(place, f) for place, f in enumerate(features) if f.kind != "value"]
        self.input_offsets, self.input_scales = _scaling(structure.inputs)
        self.output_offsets, self.output_scales = _scaling(structure.outputs)
        in_order = np.array_equal(self._columns, np.arange(len(structure.fields)))
        self._as_typed = in_order and not self._derived and not any(f.scaled for f in features)

    def flat(self, values: Floats, dtype: DTypeLike = np.float64) -> Floats:
        """One number per parameter, laid out as the matrices. `flat[slot_of]` goes back."""
        flat = np.zeros(self.size, dtype)
        flat[self.slot_of] = values
        return flat

    def features(self, rows: Floats) -> Floats:
        """[input node][row], from rows of fields in real units."""
        fields, column = rows.T, self.structure.column
        if self._as_typed:
            return fields
        features = fields[self._columns]
        for place, feature in self._derived:
            features[place] = feature.value([fields[column[field_id]] for field_id in feature.fields])
        return np.asarray((features - self.input_offsets) / self.input_scales)

    def predictions(self, outputs: Floats) -> Floats:
        """[row][output] in real units, from the output nodes' rows of a buffer."""
        return (outputs * self.output_scales + self.output_offsets).T

    def _level(self, layer: Sequence[Node]) -> Level:
        rows, span = self._rows(layer), self.structure.layer_spans[layer[0].layer]
        is_bias, source_rows = self.structure.is_bias[span], self.source_row[span].copy()
        feeders = self.structure.source_places[span][~is_bias]
        first_layer = self.structure.nodes[feeders.min()].layer if len(feeders) else 0
        source_rows[is_bias] = ones = self._rows(self.structure.layers[first_layer]).start - 1
        needed = ones + np.flatnonzero(np.bincount(np.append(source_rows, ones) - ones))
        width = int(needed[-1]) + 1 - ones
        sources: slice | Ints
        if width <= 2 * len(needed) + 16:
            sources, columns = slice(ones, ones + width), source_rows - ones
        else:
            sources, columns, width = needed, np.searchsorted(needed, source_rows), len(needed)
        self.slot_of[span] = self.size + (self.destination_row[span] - rows.start) * width + columns
        weights = slice(self.size, self.size + len(layer) * width)
        self.size = weights.stop
        return Level(rows, sources, weights, (len(layer), width), self._curves(layer))

    def _curves(self, neurons: Sequence[Node]) -> list[tuple[Curve, slice]]:
        runs = groupby(neurons, lambda node: node.activation)
        return [(activation.curve, self._rows(list(run))) for activation, run in runs]

    def _rows(self, nodes: Sequence[Node]) -> slice:
        first, last = (int(self.row_of[self.structure.place[node.id]]) for node in (nodes[0], nodes[-1]))
        return slice(first, last + 1)


def _scaling(nodes: Sequence[Node]) -> tuple[Floats, Floats]:
    pairs = np.array(
        [(node.feature.offset, node.feature.scale) for node in nodes if node.feature], np.float64
    )
    return pairs[:, :1], pairs[:, 1:]


def plan_for(structure: Structure) -> Plan:
    return _plan(id(structure), structure)  # By identity: comparing equal structures is slow.


@lru_cache(maxsize=4)
def _plan(_identity: int, structure: Structure) -> Plan:
    return Plan(structure)
