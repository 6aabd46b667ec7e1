"""Ranges and tick marks for plots, for numbers of any size."""

import math

import numpy as np
from numpy.typing import ArrayLike

from playground.core.numbers import format_number

type Span = tuple[float, float]

LARGEST = 1e300  # The width of a range must itself be finite, with room to spare.
_NARROWEST = 1e-11  # As a share of the numbers themselves. Below this, ticks could not be told apart.


def drawable(span: Span) -> Span:
    """The nearest range that is finite and has a width."""
    low, high = (min(max(float(end), -LARGEST), LARGEST) for end in span)
    if math.isnan(low) or math.isnan(high):
        return 0.0, 1.0
    low, high = min(low, high), max(low, high)
    size = max(-low, high)
    if high - low > max(_NARROWEST * size, 1 / LARGEST):
        return low, high
    margin = size / 10 if size > 1 / LARGEST else 1.0
    return low - margin, high + margin


def tick_spacing(span: Span, most: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that cuts the range into at most `most` parts."""
    least = (span[1] - span[0]) / max(most, 1)
    power = math.floor(math.log10(least))
    return next(size for m in (1, 2, 5, 10, 20) if (size := float(f"{m}e{power}")) >= least * (1 - 1e-9))


def ticks(span: Span, most: int) -> list[float]:
    """Round numbers within the range: at least two, so that a scale can be read from them."""
    while True:
        spacing = tick_spacing(span, most)
        first, last = math.ceil(span[0] / spacing - 1e-9), math.floor(span[1] / spacing + 1e-9)
        if last > first:
            return [float(f"{count * spacing:.14g}") for count in range(first, last + 1)]
        most += 1


def tick_texts(values: list[float]) -> list[str]:
    """Round millions and more are written as 4e8, which takes less room."""
    short = [f"{value:.2e}".split("e") for value in values]
    if max(map(abs, values), default=0) < 1e6 or [float("e".join(parts)) for parts in short] != values:
        return [format_number(value, 13) for value in values]
    return [f"{format_number(float(size))}e{int(power)}" if float(size) else "0" for size, power in short]


def span_around(values: ArrayLike, parts: int = 5) -> Span:
    """A range with round ends that holds all the finite values."""
    numbers = np.asarray(values, np.float64)
    finite = numbers[np.isfinite(numbers)]
    if not finite.size:
        return 0.0, 1.0
    low, high = drawable((float(finite.min()), float(finite.max())))
    spacing = tick_spacing((low, high), parts)
    return math.floor(low / spacing + 1e-9) * spacing, math.ceil(high / spacing - 1e-9) * spacing


def snapped(value: float, span: Span, step: float | None = None) -> float:
    """A dragged value: within the range, and with no more digits than a pointer can mean."""
    size = step or tick_spacing(span, 400)
    held = min(max(value, span[0]), span[1])
    count = held / size
    return float(f"{round(count) * size:.14g}") if math.isfinite(count) else held
