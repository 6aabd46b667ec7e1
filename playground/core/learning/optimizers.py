"""Ways of turning a gradient into a change of the weights. All work in place, on flat vectors."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from playground.core.arrays import Floats

_TIDY_EVERY, _NEGLIGIBLE = 128, 1e-25


class Descent:
    """New weight = old weight − rate × gradient."""

    memories = 0

    def __init__(self, weights: Floats) -> None:
        self.memory: Floats = np.zeros((self.memories, len(weights)), weights.dtype)
        self.count = 0

    def changer(self, step: Floats, rate: float) -> Callable[[], object]:
        """At each call, `step` comes as the gradient and leaves as what to take off the weights."""
        return partial(
            np.multiply, step, np.array(rate, step.dtype), step
        )  # Quicker than by a Python number.


class _Remembering(Descent):
    def changer(self, step: Floats, rate: float) -> Callable[[], object]:
        return partial(self.change, step, rate)

    def change(self, step: Floats, rate: float) -> None:
        raise NotImplementedError

    def _count(self) -> None:
        self.count += 1
        if self.count % _TIDY_EVERY == 0:  # Left to fade, these would become denormal, which is very slow.
            self.memory[np.abs(self.memory) < _NEGLIGIBLE] = 0


class Momentum(_Remembering):
    """Velocity = 0.9 × velocity + gradient; then descent along the velocity."""

    memories, KEPT = 1, 0.9

    def change(self, step: Floats, rate: float) -> None:
        self._count()
        velocity = self.memory[0]
        velocity *= self.KEPT
        velocity += step
        np.multiply(velocity, rate, step)


class Adam(_Remembering):
    """Kingma and Ba's method: the gradient's running mean, over the root of its running mean square."""

    memories, KEPT, KEPT_SQUARES, EPSILON = 2, 0.9, 0.999, 1e-8

    def change(self, step: Floats, rate: float) -> None:
        self._count()
        # Both are kept as running totals, and the factors that make them means are applied once, below.
        total, squares = self.memory
        total *= self.KEPT
        total += step
        squares *= self.KEPT_SQUARES
        squares += np.square(step, step)
        root = math.sqrt(1 - self.KEPT_SQUARES)
        warm_up = math.sqrt(1 - self.KEPT_SQUARES**self.count) / (1 - self.KEPT**self.count)
        np.sqrt(squares, step)
        step += self.EPSILON / root
        np.divide(total, step, step)
        step *= rate * warm_up * (1 - self.KEPT) / root


OPTIMIZERS: dict[str, type[Descent]] = {"descent": Descent, "momentum": Momentum, "adam": Adam}
