"""Which inputs and weights matter most to one output."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from playground.core import engine
from playground.core.arrays import Flags, Floats, Ints
from playground.core.document import Document
from playground.core.sensitivity.varying import has_steps, sweep
from playground.core.slopes import Slopes

Measure = Literal["change", "slope"]

SHARE = 0.1
TRIED = 64  # So many changes are really tried. The slope picks them, and stands in for the rest.
_TRIED_WITH_STEPS = 512  # A step has no slope to go by.


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays follow the input fields, or the parameters. `order` lists them from the largest effect down."""

    effects: Floats  # NaN where there is none: the slope of a category, or after an overflow.
    changed_to: Floats
    exact: Flags
    order: Ints


def rank(document: Document, output: int, measure: Measure) -> tuple[Ranking, Ranking]:
    """The inputs, then the weights and biases."""
    slopes = cache(lambda: Slopes(document.network, document.row, [output]))  # Few changes need none.
    if measure == "change":
        with np.errstate(all="ignore"):
            inputs = _inputs(document, output, lambda: slopes().inputs[0])
            parameters = _parameters(document, output, lambda: slopes().parameters[0])
    else:
        categories = [bool(field.categories) for field in document.structure.fields]
        inputs = _ranking(np.where(categories, np.nan, slopes().inputs[0]), document.row)
        parameters = _ranking(slopes().parameters[0], document.network.values)
    return inputs, _wired(document, output, parameters)


def largest_first(values: Floats) -> Ints:
    """Ties keep their order. NaN comes last."""
    sizes = -np.abs(values)
    some = np.flatnonzero(sizes < 0)  # Most of a picture's weights multiply 0, and need no sorting.
    rest = [np.flatnonzero(sizes == 0), np.flatnonzero(np.isnan(sizes))]
    return np.concatenate([some[np.argsort(sizes[some], kind="stable" if len(some) < 2000 else None)], *rest])


def _wired(document: Document, output: int, ranking: Ranking) -> Ranking:
    """Without the parameters that serve only other outputs."""
    structure = document.structure
    ends = structure.outputs if structure.outputs[0].activation.curve.joint else [structure.outputs[output]]
    leads = structure.leading_to(node.id for node in ends)[structure.destination_places]
    return replace(ranking, order=ranking.order[leads[ranking.order]])


def _inputs(document: Document, output: int, slopes: Callable[[], Floats]) -> Ranking:
    row, fields = document.row, document.structure.fields
    changed_to = row * (1 + SHARE)
    # A tenth of a category or of a switch means nothing, so those are tried at their other values.
    choices: dict[int, list[float]] = {}
    for place, field in enumerate(fields):
        if field.categories:
            choices[place] = list(range(len(field.categories)))
        elif field.step and field.low is not None and field.high == field.low + field.step:
            choices[place] = [field.low, field.low + field.step]
    effects, exact, tried = _shortlist(document, row, slopes)
    rows = np.tile(row, (len(tried) + 1, 1))
    rows[np.arange(len(tried)), tried] = changed_to[tried]
    effects[tried] = _differences(engine.predict(document.network, rows)[:, output])
    for place, values in choices.items():
        others = [value for value in values if value != row[place]] or values
        changes = _differences(
            sweep(document.network, row, fields[place].id, [*others, row[place]])[:, output]
        )
        most = int(np.argmax(np.abs(changes)))
        effects[place], changed_to[place], exact[place] = changes[most], others[most], True
    return _ranking(effects, changed_to, exact)


def _parameters(document: Document, output: int, slopes: Callable[[], Floats]) -> Ranking:
    network = document.network
    changed_to = network.values * (1 + SHARE)
    effects, exact, tried = _shortlist(document, network.effective, slopes)
    values = np.repeat(network.values[tried, np.newaxis], len(tried) + 1, axis=1)
    np.fill_diagonal(values, changed_to[tried])
    swept = {network.structure.key(index): own for index, own in zip(tried.tolist(), values, strict=True)}
    rows = np.tile(document.row, (len(tried) + 1, 1))
    effects[tried] = _differences(engine.predict(network, rows, swept)[:, output])
    return _ranking(effects, changed_to, exact)


def _shortlist(
    document: Document, values: Floats, slopes: Callable[[], Floats]
) -> tuple[Floats, Flags, Ints]:
    """Estimates, which of them will be exact, and which to try."""
    most = _TRIED_WITH_STEPS if has_steps(document.structure) else TRIED
    tried = np.flatnonzero(values)
    if len(tried) <= most:
        return np.zeros(len(values)), np.ones(len(values), bool), tried
    exact = np.asarray(values == 0)
    estimates = np.where(exact, 0.0, SHARE * values * slopes())
    tried = tried[np.argpartition(-np.abs(estimates[tried]), most)[:most]]
    exact[tried] = True
    return estimates, exact, tried


def _differences(outputs: Floats) -> Floats:
    """From the last, which is unchanged. What is left of rounding counts as no change."""
    changes = outputs[:-1] - outputs[-1]
    return np.where(np.abs(changes) <= 1e-13 * abs(outputs[-1]), 0.0, changes)


def _ranking(effects: Floats, changed_to: Floats, exact: Flags | None = None) -> Ranking:
    exact = np.ones(len(effects), bool) if exact is None else exact
    return Ranking(effects, changed_to, exact, largest_first(effects))
