"""Made-up data: points from −6 to 6, with targets from about −1 to 1."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import Refusal

if TYPE_CHECKING:  # The first screen should not wait for it.
    from numpy.random import Generator

REACH = 6.0
MOST_POINTS = 20_000
_RADIUS = 5.0


@dataclass(frozen=True)
class Pattern:
    name: str = "circle"
    size: int = 300
    noise: float = 0.0  # From 0 to 1. By 0.5 the classes overlap widely.
    seed: int = 0

    def __post_init__(self) -> None:
        if self.name not in SHAPES:
            raise Refusal(f"There is no pattern called {self.name!r}. Choose from {', '.join(SHAPES)}.")
        if not (2 <= self.size <= MOST_POINTS and 0 <= self.noise <= 1 and self.seed >= 0):
            raise Refusal(
                f"A pattern has 2 to {MOST_POINTS:,} points, noise of 0 to 1, and a seed from 0 up."
            )

    @property
    def shape(self) -> Shape:
        return SHAPES[self.name]

    def points(self) -> tuple[Floats, Floats]:
        """[row][input] and the targets, rounded so that they can be read and worked with by hand."""
        generator = np.random.default_rng(self.seed)
        inputs, targets = self.shape.make(generator, self.size, self.noise)
        order = generator.permutation(self.size)
        return inputs[order].clip(-REACH, REACH).round(2) + 0.0, targets[order].round(3) + 0.0


@dataclass(frozen=True)
class Shape:
    title: str
    make: Callable[[Generator, int, float], tuple[Floats, Floats]]
    has_classes: bool = True
    inputs: tuple[str, ...] = ("x", "y")
    target: str = "Class"


def _sides(size: int) -> Floats:
    return np.where(np.arange(size) % 2, -1.0, 1.0)


def _around(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _shaken(generator: Generator, points: Floats, reach: float) -> Floats:
    return points + reach * generator.uniform(-1, 1, points.shape)


def _circle(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    share = generator.random(size)
    radius = _RADIUS * np.where(_sides(size) > 0, 0.5 * share, 0.7 + 0.3 * share)
    points = _around(radius, generator.uniform(0, 2 * np.pi, size))
    distance = np.hypot(*_shaken(generator, points, noise * _RADIUS).T)
    return points, np.where(distance < _RADIUS / 2, 1.0, -1.0)


def _xor(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    points = generator.uniform(-_RADIUS, _RADIUS, (size, 2))
    points += 0.3 * np.sign(points)  # A clear lane along each axis.
    return points, np.where(_shaken(generator, points, noise * _RADIUS).prod(axis=1) >= 0, 1.0, -1.0)


def _blobs(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    sides = _sides(size)
    return 2 * sides[:, None] + np.sqrt(0.5 + 7 * noise) * generator.normal(size=(size, 2)), sides


def _spiral(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    along, sides = np.arange(size) // 2 / (size / 2), _sides(size)
    return _shaken(generator, _around(sides * _RADIUS * along, 3.5 * np.pi * along), noise), sides


def _moons(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    arch = _around(3.2, generator.uniform(-np.pi / 2, np.pi / 2, size)) - (1.6, 0.8)
    sides = _sides(size)
    return sides[:, None] * arch + (0.15 + 2 * noise) * generator.normal(size=(size, 2)), sides


def _plane(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    points = generator.uniform(-REACH, REACH, (size, 2))
    return points, _shaken(generator, points, noise * REACH).sum(axis=1) / 10


def _bumps(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    points = generator.uniform(-REACH, REACH, (size, 2))
    x, y = _shaken(generator, points, noise * REACH).T
    heights = np.zeros(size)
    for across, up in np.ndindex(3, 2):  # Hills and hollows take turns, as on a chessboard.
        distance = np.hypot(x - 4 * (across - 1), y - 5 * (up - 0.5))
        heights -= (-1) ** (across + up) * np.maximum(0, 1 - distance / 2)
    return points, heights


def _curve(generator: Generator, size: int, noise: float) -> tuple[Floats, Floats]:
    x = generator.uniform(-REACH, REACH, size)
    return x[:, None], 0.8 * np.sin(0.7 * x) + noise * generator.normal(size=size)


SHAPES = {
    "circle": Shape("Circle", _circle),
    "xor": Shape("XOR", _xor),
    "blobs": Shape("Two blobs", _blobs),
    "spiral": Shape("Spiral", _spiral),
    "moons": Shape("Moons", _moons),
    "plane": Shape("Plane", _plane, has_classes=False, target="Height"),
    "bumps": Shape("Bumps", _bumps, has_classes=False, target="Height"),
    "curve": Shape("Curve", _curve, has_classes=False, inputs=("x",), target="y"),
}
