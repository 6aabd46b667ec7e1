"""Which inputs and weights matter most to one output."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

import numpy as np

from playground.core import engine
from playground.core.arrays import Flags, Floats, Ints
from playground.core.engine import Result
from playground.core.sensitivity.varying import sweep, tied_to
from playground.core.slopes import Slopes
from playground.core.structure import Key, Structure

type Measure = Literal["change", "slope"]

SHARE = 0.1
TRIED = 64  # So many changes are really tried. The slope picks them, and stands in for the rest.
_TRIED_WITH_STEPS = 512  # A step has no slope to go by.


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays follow the input fields, or the parameters."""

    effects: Floats  # NaN where there is none: the slope of a category, or after an overflow.
    changed_to: Floats
    exact: Flags
    listed: Flags | None = None  # Leaves out the parameters that serve only other outputs.

    @cached_property
    def order(self) -> Ints:
        """From the largest effect down."""
        order = largest_first(self.effects)
        return order if self.listed is None else order[self.listed[order]]


def rank(result: Result, output: int, measure: Measure) -> tuple[Ranking, Ranking]:
    """The inputs, then the weights and biases."""
    network, row, listed = result.network, result.row, _serving(result.network.structure, output)
    if measure == "change":
        with np.errstate(all="ignore"):
            return _by_change(result, output, listed)
    slopes, categories = (
        Slopes(network, row, [output]),
        [bool(f.categories) for f in network.structure.fields],
    )
    return (
        Ranking(np.where(categories, np.nan, slopes.inputs[0]), row, np.ones(len(row), bool)),
        Ranking(slopes.parameters[0], network.values, np.ones(len(listed), bool), listed),
    )


def largest_first(values: Floats) -> Ints:
    """Ties keep their order. NaN comes last."""
    sizes = -np.abs(values)
    if len(sizes) < 2000:
        return sizes.argsort(kind="stable")
    some = np.flatnonzero(sizes < 0)  # Most of a picture's weights multiply 0, and need no sorting.
    return np.concatenate([some[sizes[some].argsort()], *map(np.flatnonzero, (sizes == 0, np.isnan(sizes)))])


@lru_cache(maxsize=2)
def _serving(structure: Structure, output: int) -> Flags:
    ends = tied_to(structure, structure.outputs[output])
    return structure.leading_to(node.id for node in ends)[structure.destination_places]


def _by_change(result: Result, output: int, listed: Flags) -> tuple[Ranking, Ranking]:
    """One pass tries them all: a row for each input, one for each parameter, and one with no change."""
    network, row = result.network, result.row
    slopes = cache(lambda: Slopes(network, row, [output]))  # A short list needs none.
    most = _TRIED_WITH_STEPS if network.structure.has_steps else TRIED
    fields, effects, exact = _shortlist(row, most, lambda: slopes().inputs[0])
    inputs = Ranking(effects, row * (1 + SHARE), exact)
    indices, effects, exact = _shortlist(network.effective, most, lambda: slopes().parameters[0])
    parameters = Ranking(effects, network.values * (1 + SHARE), exact, listed)

    rows = row[np.newaxis].repeat(len(fields) + len(indices) + 1, axis=0)
    rows[np.arange(len(fields)), fields] = inputs.changed_to[fields]
    swept = _grown(result, indices, len(fields), len(rows))
    changes = _differences(engine.predict(network, rows, swept)[:, output])
    inputs.effects[fields], parameters.effects[indices] = changes[: len(fields)], changes[len(fields) :]
    _try_other_values(result, output, inputs)
    return inputs, parameters


def _grown(result: Result, indices: Ints, first: int, rows: int) -> dict[Key, Floats]:
    """Values to sweep, so that from the `first` row on, each has one of these parameters a tenth larger.

    That adds a tenth of its product to a sum. It is quicker to sweep one bias than all of a sum's weights.
    """
    network, structure = result.network, result.network.structure
    last = structure.destination_places.searchsorted(structure.destination_places[indices], "right") - 1
    by_bias = structure.is_bias[last] & network.active[last]
    carriers, which = np.unique(np.where(by_bias, last, indices), return_inverse=True)
    values = network.values[carriers, np.newaxis].repeat(rows, axis=1)
    extra = SHARE * np.where(by_bias, result.products[indices], network.values[indices])
    values[which, first + np.arange(len(indices))] += extra
    return dict(zip(map(structure.key, carriers.tolist()), values, strict=True))


def _try_other_values(result: Result, output: int, inputs: Ranking) -> None:
    """A tenth of a category or of a switch means nothing, so those are tried at their other values."""
    for place, field in enumerate(result.network.structure.fields):
        values: list[float] = list(range(len(field.categories)))
        if not values and field.step and field.low is not None and field.high == field.low + field.step:
            values = [field.low, field.low + field.step]
        if values:
            now = result.row[place]
            others = [value for value in values if value != now] or values
            changes = _differences(sweep(result.network, result.row, field.id, [*others, now])[:, output])
            most = int(np.argmax(np.abs(changes)))
            inputs.effects[place], inputs.changed_to[place] = changes[most], others[most]
            inputs.exact[place] = True


def _shortlist(values: Floats, most: int, slopes: Callable[[], Floats]) -> tuple[Ints, Floats, Flags]:
    """Which to try, estimates for the rest, and which effects will be exact."""
    tried = values.nonzero()[0]
    if len(tried) <= most:
        return tried, np.zeros(len(values)), np.ones(len(values), bool)
    exact = np.asarray(values == 0)
    estimates = np.where(exact, 0.0, SHARE * values * slopes())
    tried = tried[np.argpartition(-np.abs(estimates[tried]), most)[:most]]
    exact[tried] = True
    return tried, estimates, exact


def _differences(outputs: Floats) -> Floats:
    """From the last, which is unchanged. What is left of rounding counts as no change."""
    changes: Floats = outputs[:-1] - outputs[-1]
    changes[np.abs(changes) <= 1e-13 * abs(outputs[-1])] = 0.0
    return changes
