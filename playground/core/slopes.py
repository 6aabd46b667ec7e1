"""Exact slopes of the outputs, in real units, from the backward pass."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from playground.core import engine
from playground.core.arrays import Floats

if TYPE_CHECKING:
    from playground.core.network import Network


class Slopes:
    """Arrays are [output][…], for all outputs or for those at the places in `outputs`."""

    def __init__(self, network: Network, row: Floats, outputs: Sequence[int] | None = None) -> None:
        self._network, self._row = network, row
        chosen = np.arange(len(network.structure.outputs)) if outputs is None else np.array(outputs)
        # The row goes through once per output, and each copy is seeded on its own output.
        sent = engine.run(network, np.tile(row, (len(chosen), 1)))
        self._plan = plan = sent.plan
        sent.seed[chosen, np.arange(len(chosen))] = plan.output_scales[chosen, 0]
        with np.errstate(all="ignore"):
            sent.backward(to_inputs=True)
        self._sources = sent.outputs[plan.source_row, 0]
        self.nodes: Floats = sent.blame[plan.row_of].T  # By each node's output.
        self.sums: Floats = sent.deltas[plan.row_of].T  # By each neuron's sum.

    @cached_property
    def parameters(self) -> Floats:
        """By each weight and bias, in the order of `network.parameter_keys`."""
        with np.errstate(all="ignore"):
            slopes = self.sums[:, self._network.structure.destination_places] * self._sources
        of_active: Floats = np.where(self._network.active, slopes, 0.0)
        return of_active

    @cached_property
    def inputs(self) -> Floats:
        """By each input field. A category has no slope, and is given 0."""
        structure = self._network.structure
        columns, places, factors = list[int](), list[int](), list[float]()
        row = self._row.tolist()
        with np.errstate(all="ignore"):
            for place, node in enumerate(structure.inputs):
                assert node.feature
                own = [structure.column[field_id] for field_id in node.feature.fields]
                columns += own
                places += [place] * len(own)
                factors += node.feature.slopes([row[column] for column in own])
            by_feature = self.nodes[:, places].T * np.array(factors)[:, np.newaxis]
            slopes = np.zeros((len(structure.fields), len(self.nodes)))
            np.add.at(slopes, columns, by_feature / self._plan.input_scales[places])
        return slopes.T
