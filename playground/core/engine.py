"""Running a network: on one row for display, or on many for tables, sweeps and maps."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from playground.core.arrays import Floats
from playground.core.passes import Pass
from playground.core.plan import Plan, plan_for
from playground.core.structure import Key

if TYPE_CHECKING:
    from playground.core.network import Network

_CHUNK_CELLS = 200_000  # Buffers of this size stay in the processor's cache.
_SKETCH_ROWS = 1_152


def run(network: Network, rows: Floats, swept: Mapping[Key, Floats] | None = None) -> Pass:
    """A finished forward pass over rows of fields. `swept` gives some parameters a value per row."""
    plan = plan_for(network.structure)
    by_index = {network.structure.index(key): values for key, values in (swept or {}).items()}
    weights = plan.flat(network.effective)
    if by_index:
        weights[plan.slot_of[list(by_index)]] = 0
    sent = Pass(plan, weights, len(rows))
    with np.errstate(all="ignore"):
        sent.inputs[...] = plan.features(rows)
        sent.forward_carefully(network.active, by_index)
    return sent


def predict(network: Network, rows: Floats, swept: Mapping[Key, Floats] | None = None) -> Floats:
    """[row][output] in real units, worked out in chunks so that memory stays small."""
    plan = plan_for(network.structure)
    predictions = np.empty((len(rows), len(network.structure.outputs)))
    size = max(256, _CHUNK_CELLS // plan.height)
    for start in range(0, len(rows), size):
        chunk = slice(start, start + size)
        sent = run(network, rows[chunk], {key: values[chunk] for key, values in (swept or {}).items()})
        with np.errstate(all="ignore"):
            predictions[chunk] = plan.predictions(sent.results)
    return predictions


def sketch(network: Network, rows: Floats, nodes: slice = slice(None)) -> Floats:
    """Nodes' values as [node][row], quickly and in float32: good for pictures, not for reading."""
    plan, size = plan_for(network.structure), min(len(rows), _SKETCH_ROWS)
    (sent, weights), wanted = _sketching_pass(plan, size), plan.row_of[nodes]
    values = np.empty((len(wanted), len(rows)), np.float32)
    with np.errstate(all="ignore"):
        weights[plan.slot_of] = network.effective
        for start in range(0, len(rows), size):
            chunk = slice(first := min(start, len(rows) - size), first + size)
            sent.inputs[...] = plan.features(rows[chunk])
            sent.forward()
            values[:, chunk] = sent.outputs[wanted]
    return values


@lru_cache(maxsize=2)
def _sketching_pass(plan: Plan, rows: int) -> tuple[Pass, Floats]:
    """Maps are drawn for every frame, and getting fresh memory would take longer than the sums."""
    weights = np.zeros(plan.size, np.float32)
    return Pass(plan, weights, rows), weights


class Result:
    """Every number of one row's trip through the network. Arrays follow the structure's order."""

    def __init__(self, network: Network, row: Floats) -> None:
        self.network, self.row = network, row
        sent = run(network, row[np.newaxis])
        self.sums: Floats = sent.sums[sent.plan.row_of, 0]
        self.outputs: Floats = sent.outputs[sent.plan.row_of, 0]  # As the network sees them: scaled.
        with np.errstate(all="ignore"):
            self.predictions: Floats = sent.plan.predictions(sent.results)[0]  # In real units.

    @cached_property
    def sources(self) -> Floats:
        """For each parameter, what it multiplies: 1 for a bias."""
        with_one: Floats = np.append(self.outputs, 1.0)
        return with_one[self.network.structure.source_places]

    @cached_property
    def products(self) -> Floats:
        """For each parameter, what it adds to its neuron's sum."""
        with np.errstate(all="ignore"):
            return np.where(self.network.active, self.network.values * self.sources, 0.0)

    def sum(self, node_id: int) -> float:
        return float(self.sums[self.network.structure.place[node_id]])

    def output(self, node_id: int) -> float:
        return float(self.outputs[self.network.structure.place[node_id]])

    def shown(self, node_id: int) -> float:
        """The number that stands for a node: for an output, its prediction in real units."""
        from_end = self.network.structure.place[node_id] - len(self.outputs)
        return float((self.predictions if -from_end <= len(self.predictions) else self.outputs)[from_end])
