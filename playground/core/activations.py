"""What a neuron does to its sum. Each curve stands beside its slope.

Arrays are [neuron][row]. Results go into `out`, because training cannot afford new arrays.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import Refusal

_ZERO, _ONE = np.zeros((), np.float32), np.ones((), np.float32)  # Quicker than Python numbers.
_erfc = np.vectorize(math.erfc, otypes=[np.float64])


class Curve:
    title: ClassVar[str]
    formula: ClassVar[str]
    common: ClassVar[bool] = True  # The rest sit under More.
    joint: ClassVar[bool] = False  # Works on all the outputs together.
    default: ClassVar[float] = 0.0  # Of the parameter, where there is one.
    bounds: ClassVar[tuple[float, float] | None] = None

    def __init__(self, parameter: float | None) -> None:
        self.parameter = self.default if parameter is None else parameter

    def apply(self, sums: Floats, out: Floats) -> None:
        raise NotImplementedError

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        raise NotImplementedError

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        """For joint curves: slopes by the sums, given `blame`, the slopes by the outputs."""
        raise NotImplementedError


class Linear(Curve):
    title, formula = "None (linear)", "sum"

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = sums

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out.fill(1)


class Step(Curve):
    """The parameter is the output at exactly 0, on which books differ."""

    title, formula, default, bounds = "Step", "1 if the sum is 0 or more, otherwise 0", 1.0, (0, 1)

    def apply(self, sums: Floats, out: Floats) -> None:
        np.heaviside(sums, self.parameter, out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out.fill(0)


class Sigmoid(Curve):
    title, formula, bounds = "Sigmoid", "1 / (1 + e^(−sum))", (0, 1)

    def apply(self, sums: Floats, out: Floats) -> None:
        np.exp(np.negative(sums, out), out)
        np.reciprocal(np.add(out, _ONE, out), out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.multiply(np.subtract(_ONE, outputs, out), outputs, out)


class Tanh(Curve):
    title, formula, bounds = "Tanh", "tanh(sum)", (-1, 1)

    def apply(self, sums: Floats, out: Floats) -> None:
        np.tanh(sums, out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.subtract(_ONE, np.square(outputs, out), out)


class Relu(Curve):
    title, formula = "ReLU", "the sum if it is above 0, otherwise 0"

    def apply(self, sums: Floats, out: Floats) -> None:
        np.maximum(sums, _ZERO, out=out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.sign(outputs, out)


class LeakyRelu(Curve):
    """The parameter is the slope below 0."""

    title, formula = "Leaky ReLU", "the sum if it is above 0, otherwise {parameter} × sum"
    common, default = False, 0.01

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = np.where(sums > 0, sums, self.parameter * sums)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out[...] = np.where(sums > 0, 1, self.parameter)


class Gelu(Curve):
    title, formula, common = "GELU", "sum × Φ(sum), where Φ is the normal distribution", False

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = sums * self._share_below(sums)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out[...] = self._share_below(sums) + sums * np.exp(-(sums**2) / 2) / math.sqrt(2 * math.pi)

    @staticmethod
    def _share_below(sums: Floats) -> Floats:
        return np.asarray(_erfc(-sums / math.sqrt(2)) / 2)


class TanhGelu(Curve):
    title, common = "GELU (tanh form)", False
    formula = "sum × (1 + tanh(√(2/π) × (sum + 0.044715 × sum³))) / 2"
    _SCALE, _CUBIC = math.sqrt(2 / math.pi), 0.044715

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = sums * (1 + self._gate(sums)) / 2

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        gate = self._gate(sums)
        inner_slope = self._SCALE * (1 + 3 * self._CUBIC * sums**2)
        out[...] = (1 + gate + sums * (1 - gate**2) * inner_slope) / 2

    def _gate(self, sums: Floats) -> Floats:
        return np.asarray(np.tanh(self._SCALE * (sums + self._CUBIC * sums**3)))


class Softmax(Curve):
    title, formula, joint, bounds = "Softmax", "e^sum / (the total of e^sum over all outputs)", True, (0, 1)

    def apply(self, sums: Floats, out: Floats) -> None:
        # Taking off the largest sum changes nothing, and keeps e^sum from overflowing.
        np.exp(np.subtract(sums, sums.max(axis=0), out), out)
        out /= out.sum(axis=0)

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        return np.asarray(outputs * (blame - (blame * outputs).sum(axis=0)))


class LogSoftmax(Curve):
    title, formula = "Log-softmax", "sum − ln(the total of e^sum over all outputs)"
    common, joint = False, True

    def apply(self, sums: Floats, out: Floats) -> None:
        np.subtract(sums, sums.max(axis=0), out)
        out -= np.log(np.exp(out).sum(axis=0))

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        return np.asarray(blame - np.exp(outputs) * blame.sum(axis=0))


CURVES: dict[str, type[Curve]] = {
    "linear": Linear,
    "step": Step,
    "sigmoid": Sigmoid,
    "tanh": Tanh,
    "relu": Relu,
    "softmax": Softmax,
    "leaky_relu": LeakyRelu,
    "gelu": Gelu,
    "gelu_tanh": TanhGelu,
    "log_softmax": LogSoftmax,
}


@dataclass(frozen=True)
class Activation:
    name: str = "linear"
    parameter: float | None = None

    def __post_init__(self) -> None:
        words = self.name.lower().replace("-", " ").split()  # So that "Leaky ReLU" will do.
        object.__setattr__(self, "name", "_".join(words))
        if self.name not in CURVES:
            raise Refusal(f"There is no activation called {self.name!r}. Choose from {', '.join(CURVES)}.")
        if self.name == "step" and self.parameter not in (None, 0, 1):
            raise Refusal("A step gives either 0 or 1 when its sum is exactly 0.")

    @cached_property
    def curve(self) -> Curve:
        return CURVES[self.name](self.parameter)

    @property
    def formula(self) -> str:
        if self.name == "step" and self.parameter == 0:
            return "1 if the sum is above 0, otherwise 0"
        return self.curve.formula.format(parameter=f"{self.curve.parameter:g}")

    def __call__(self, sums: Floats) -> Floats:
        outputs = np.empty_like(sums)
        with np.errstate(all="ignore"):
            self.curve.apply(sums, outputs)
        return outputs


LINEAR = Activation()
