"""The training loss over a range of one or two weights, with all the others held where they are."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from playground.core.arrays import Floats
from playground.core.learning.losses import Loss
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.network import Network
from playground.core.passes import Pass
from playground.core.plan import plan_for
from playground.core.scales import Span, drawable
from playground.core.structure import Key

_USUAL_REACH = 3.0


def heights(
    network: Network, settings: Settings, samples: Samples, keys: Sequence[Key], values: Sequence[Floats]
) -> Iterator[float]:
    """The loss at each combination of the keys' values, with the last key changing fastest."""
    structure = network.structure
    plan, measure, careful = plan_for(structure), Loss(structure, settings), structure.has_steps
    indices = [structure.index(key) for key in keys]
    weights, slots, counts = plan.flat(network.effective), plan.slot_of[indices], network.active[indices]
    sent = Pass(plan, weights, len(samples))
    sent.inputs[...] = samples.features.T
    for place in product(*values):
        weights[slots] = counts * place
        with np.errstate(all="ignore"):
            if careful:
                sent.forward_carefully(network.active)
            else:
                sent.forward()
        yield measure.over(measure.total(sent, samples), len(samples))


def first_span(network: Network, settings: Settings, samples: Samples, key: Key) -> Span:
    """A range around the weight. A linear network has one valley, so there the range shows both its sides."""
    value = network.value(key)
    middle, reach = value, max(_USUAL_REACH, abs(value))
    if all(node.activation.name == "linear" for node in network.structure.neurons):
        left, here, right = heights(network, settings, samples, [key], [value + np.array([-1.0, 0, 1])])
        bend = left - 2 * here + right
        if bend > 0 and 1e-9 < abs(away := (left - right) / (2 * bend)) < 1e100:
            middle, reach = value + away, 1.5 * abs(away)
    return drawable((middle - reach, middle + reach))


def widened(span: Span, values: Floats) -> Span:
    """The same range while it holds the values, and then one with room to spare, so that it seldom moves."""
    least, most = float(values.min()), float(values.max())
    if span[0] <= least and most <= span[1]:
        return span
    middle = span[0] / 2 + span[1] / 2
    reach = 1.3 * max(middle - least, most - middle)
    return drawable((middle - reach, middle + reach))
