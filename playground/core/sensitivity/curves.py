"""The numbers behind a sweep: every output along one quantity, now and as it was at the start."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.network import Network
from playground.core.numbers import round_up
from playground.core.scales import LARGEST, Span, drawable, span_around
from playground.core.sensitivity.varying import categories_of, sweep
from playground.core.structure import Ref

SAMPLES = 161
_UNSEEN = 0.002  # A share of a curve's height that is less than a pixel.


def plot_span(document: Document, start: Result, quantity: Ref) -> Span:
    """The range to show a quantity over. It comes from the start, and keeps still unless the value leaves."""
    structure, value = document.structure, document.value(quantity)
    if not isinstance(quantity, tuple):
        count = len(categories_of(structure, quantity))
        return (-0.5, count - 0.5) if count else drawable(document.span(quantity))
    middle = min(max(document.start_value(quantity), -LARGEST), LARGEST)
    reach = 1.2 * abs(middle)  # Just past 0, where the weight turns round.
    if any(node.activation.name != "linear" for node in structure.neurons):
        # Far enough to move the sum by 2 or so, which shows an activation's bend.
        source = 1.0 if quantity[0] is None else abs(start.output(quantity[0]))
        reach = max(reach, 2 / source if source > 1 else 2)
    low, high = _around(middle, reach or 1.0)
    if not low <= value <= high:
        low, high = span_around([low, high, math.copysign(round_up(1.1 * abs(value)), value)], 12)
    return drawable((low, high))


@lru_cache(maxsize=4)
def _around(middle: float, reach: float) -> Span:
    return span_around([middle - reach, middle + reach], 12)


@dataclass(frozen=True, eq=False)
class Curves:
    network: Network
    row: Floats
    quantity: Ref
    span: Span
    values: Floats
    outputs: Floats  # [value][output]

    @classmethod
    def of(cls, network: Network, row: Floats, quantity: Ref, span: Span, before: Curves | None) -> Curves:
        """Moving the quantity itself only slides the point along, so the curves from before are kept."""
        if before and (before.quantity, before.span) == (quantity, span) and before.holds_for(network, row):
            return before
        count = len(categories_of(network.structure, quantity))
        values = np.arange(count, dtype=np.float64) if count else np.linspace(*span, SAMPLES)
        return cls(network, row, quantity, span, values, sweep(network, row, quantity, values))

    def holds_for(self, network: Network, row: Floats) -> bool:
        return differs_only_in((self.network, self.row), (network, row), (self.quantity,))

    def through(self, value: float, predictions: Floats) -> Curves:
        """With the present point among the samples, where a sharp bend would leave it off the line."""
        at = int(self.values.searchsorted(value))
        if 0 < at < len(self.values):
            (left, right), (before, after) = self.values[at - 1 : at + 1], self.outputs[at - 1 : at + 1]
            with np.errstate(all="ignore"):
                on_line = before + (after - before) * ((value - left) / (right - left))
                if (abs(on_line - predictions) <= self._unseen).all():
                    return self
        return replace(
            self,
            values=np.concatenate([self.values[:at], [value], self.values[at:]]),
            outputs=np.concatenate([self.outputs[:at], [predictions], self.outputs[at:]]),
        )

    @cached_property
    def _unseen(self) -> Floats:
        return np.asarray(np.ptp(_UNSEEN * self.outputs, axis=0))


def differs_only_in(old: tuple[Network, Floats], new: tuple[Network, Floats], refs: tuple[Ref, ...]) -> bool:
    """For two networks, each with its row of inputs."""
    structure = old[0].structure
    if new[0].structure is not structure or new[0].off != old[0].off:
        return False
    parameters, inputs = old[0].values != new[0].values, old[1] != new[1]
    for ref in refs:
        if isinstance(ref, tuple):
            parameters[structure.index(ref)] = False
        else:
            inputs[structure.column[ref]] = False
    return not (parameters.any() or inputs.any())
