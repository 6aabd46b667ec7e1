"""Searching along one quantity: for the value that gives a wanted output, or the nearest that changes it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from playground.core.arrays import Flags, Floats
from playground.core.document import Document
from playground.core.sensitivity.varying import categories_of, output_bounds, sweep
from playground.core.structure import Ref

_FAR = np.geomspace(1e-4, 1e15, 77)  # Distances to try, in widths of the quantity's own range.
_FURTHEST = np.append(_FAR, np.geomspace(1e18, 1e300, 95))
_CLOSE = 1e-9  # How near counts as reaching the wanted output, as a share of it.
_NEAR_ENOUGH = 1e-12  # Below this share of the present output, a difference is only rounding.
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Aim:
    """`value` and `output` are what was found: the answer, or else the nearest miss."""

    outcome: Literal["reached", "flat", "bounded", "jumps", "short"]
    value: float
    output: float


@dataclass(frozen=True)
class Edge:
    """Where an output that is flat first changes."""

    value: float
    beyond: float  # The output just past it.
    included: bool  # Whether the output has changed at `value` itself.


class _Line:
    """One output as a function of one quantity."""

    def __init__(self, document: Document, quantity: Ref, output: int) -> None:
        self._document, self._quantity, self._output = document, quantity, output
        self.here = document.value(quantity)
        self.has_steps = document.structure.has_steps
        self.low, self.high = document.span(quantity)

    def __call__(self, values: Floats) -> Floats:
        return sweep(self._document.network, self._document.row, self._quantity, values)[:, self._output]

    def at(self, value: float) -> float:
        return float(self(np.array([value]))[0])

    def samples(self, count: int, distances: Floats) -> Floats:
        """In order: close together over the usual range, and ever further apart beyond it."""
        with np.errstate(all="ignore"):
            far = (self.high - self.low) * distances
            near = np.linspace(self.low, self.high, count)
            values = np.unique(np.concatenate([near, self.here - far, self.here + far, [self.here, 0.0]]))
        return np.asarray(values[np.isfinite(values)])

    def narrow(self, near: float, far: float, passed: Callable[[Floats], Flags], rounds: int) -> Floats:
        """Gives a value on each side of the first place from `near` where the output has `passed`."""
        for _ in range(rounds):
            values = np.linspace(near, far, 65)
            first = max(int(np.argmax(np.append(passed(self(values[:-1])), True))), 1)
            near, far = values[first - 1], values[first]
        return np.array([near, far])


def nearest_edge(document: Document, quantity: Ref, output: int) -> Edge | None:
    """For an output that is flat here: the nearest value of the quantity at which it changes."""
    line = _Line(document, quantity, output)
    values = line.samples(101, _FAR[::4])
    outputs = line(values)
    at = int(np.searchsorted(values, line.here))
    now = outputs[at]

    def differs(found: Floats) -> Flags:
        return np.asarray(np.abs(found - now) > _NEAR_ENOUGH * abs(now))

    with np.errstate(all="ignore"):
        changed = np.flatnonzero(differs(outputs))
        sides = [(index + 1, index) for index in changed[changed < at][-1:]]
        sides += [(index - 1, index) for index in changed[changed > at][:1]]
        if not sides:
            return None
        nearest = min(abs(values[far] - line.here) for _, far in sides)
        ends = [
            line.narrow(values[near], values[far], differs, rounds=5)
            for near, far in sides
            if abs(values[near] - line.here) <= nearest
        ]
        near, far = min(ends, key=lambda pair: abs(pair[1] - line.here))
        value = _shortest_between(near, far)
        on_edge, beyond = line(np.array([value, far]))
        return Edge(value, float(beyond), bool(differs(on_edge)))


def aim(document: Document, quantity: Ref, output: int, wanted: float) -> Aim:
    """The value nearest to the present one at which the output is `wanted`."""
    with np.errstate(all="ignore"):
        return _aim(document, quantity, output, wanted)


def _aim(document: Document, quantity: Ref, output: int, wanted: float) -> Aim:
    line, node = _Line(document, quantity, output), document.structure.outputs[output]
    categories = categories_of(document.structure, quantity)
    values = np.arange(len(categories), dtype=np.float64) if categories else line.samples(401, _FURTHEST)
    outputs = line(values)
    now = float(outputs[np.searchsorted(values, line.here)])
    tolerance = _CLOSE * abs(wanted) or _NEAR_ENOUGH * min(abs(now), 1e3)
    bounds = output_bounds(node)
    # A sigmoid rounds to 1 in the end, but it would be false to say that it gets there.
    if bounds and node.activation.name != "step" and not bounds[0] < wanted < bounds[1]:
        return Aim("bounded", line.here, now)
    if abs(now - wanted) <= tolerance:
        return Aim("reached", line.here, now)
    if not (np.abs(outputs - now) > _NEAR_ENOUGH * abs(now)).any() and math.isfinite(now):
        return Aim("flat", line.here, now)

    misses = np.nan_to_num(np.abs(outputs - wanted), nan=np.inf)
    if not categories:
        found = _crossing(line, values, outputs, wanted, tolerance)
        if found:
            return found
        values, outputs, misses = _closest(line, values, misses, wanted)
    best = int(np.argmin(np.where(misses <= misses.min(), np.abs(values - line.here), np.inf)))
    if misses[best] > tolerance:
        return Aim("short", float(values[best]), float(outputs[best]))
    return _tidied(line, float(values[best]), wanted, tolerance)


def _crossing(line: _Line, values: Floats, outputs: Floats, wanted: float, tolerance: float) -> Aim | None:
    """Looks wherever the output passes `wanted` between two samples, nearest first."""
    sides = np.sign(outputs - wanted)
    gaps = np.flatnonzero((sides[:-1] != sides[1:]) & ~np.isnan(sides[:-1] + sides[1:]))
    pairs = [(gap, gap + 1) if values[gap] >= line.here else (gap + 1, gap) for gap in gaps]
    hits, jumps = list[Aim](), list[Aim]()
    for near, far in sorted(pairs, key=lambda pair: abs(values[pair[0]] - line.here))[:8]:
        if any(abs(hit.value - line.here) <= abs(values[near] - line.here) for hit in hits):
            break
        ends = line.narrow(values[near], values[far], partial(_has_passed, wanted, sides[near]), rounds=10)
        misses = np.abs(line(ends) - wanted)
        # Only a step can jump. Without one, what is left of the miss is rounding.
        if misses.min() <= tolerance + _ROUNDING or (not line.has_steps and np.isfinite(misses).all()):
            allowed = max(tolerance, float(misses.min())) if line.has_steps else tolerance
            hits.append(_tidied(line, float(ends[np.argmin(misses)]), wanted, allowed))
        else:
            jumps.append(Aim("jumps", _shortest_between(*ends), line.at(ends[1])))
    return min(hits or jumps, key=lambda found: abs(found.value - line.here), default=None)


def _has_passed(wanted: float, side: float, outputs: Floats) -> Flags:
    return np.asarray(np.sign(outputs - wanted) != side)


def _closest(line: _Line, values: Floats, misses: Floats, wanted: float) -> tuple[Floats, Floats, Floats]:
    """Zooms in on the smallest miss, which finds a peak that only touches `wanted`."""
    for _ in range(6):
        best = int(np.argmin(np.where(misses <= misses.min(), np.abs(values - line.here), np.inf)))
        around = np.linspace(values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)], 64)
        values = np.unique(np.append(around, values[best]))
        outputs = line(values)
        misses = np.nan_to_num(np.abs(outputs - wanted), nan=np.inf)
    return values, outputs, misses


def _tidied(line: _Line, value: float, wanted: float, tolerance: float) -> Aim:
    """The value with the fewest digits that still does it: 7, not 6.999999999999."""
    size = max(abs(value), (line.high - line.low) * 1e-9)
    tries = [0.0] if abs(value) < size else []
    for digits in range(2, 16):
        unit = 10.0 ** (math.floor(math.log10(size)) - digits + 1)
        tries += [float(f"{value + shift * unit:.{digits}g}") for shift in (0, 1, -1)]
    if tries[0] == 0:  # A step may need to be just past 0.
        tries[1:1] = [side * float(f"{(line.high - line.low) / 200:.1g}") for side in (1, -1)]
    values = np.array([*filter(math.isfinite, tries), value])
    outputs = line(values)
    first = int(np.argmax(np.append(np.abs(outputs[:-1] - wanted) <= tolerance, True)))
    return Aim("reached", float(values[first]), float(outputs[first]))


def _shortest_between(first: float, second: float) -> float:
    slack = abs(second - first) + 1e-14 * abs(first)
    tries = (0.0, *(float(f"{second:.{digits}g}") for digits in range(1, 17)))
    return next((value for value in tries if abs(value - second) <= 2 * slack), float(second))
