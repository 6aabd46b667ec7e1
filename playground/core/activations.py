"""What a neuron does to its sum. Each curve stands beside its slope.

A new activation is one class here: the engine, the menus, generated code and ONNX files all follow it.
Arrays are [neuron][row]. The common curves work straight into `out`, because new arrays slow training.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import Refusal
from playground.core.expressions import (
    PARAMETER,
    PI,
    SUM,
    Expression,
    as_function,
    exp,
    larger,
    normal,
    sqrt,
    tanh,
    where,
)

_ZERO, _ONE = np.zeros((), np.float32), np.ones((), np.float32)  # Quicker than Python numbers.
_function = lru_cache(as_function)

CURVES: dict[str, type[Curve]] = {}


class Curve:
    title: ClassVar[str]
    formula: ClassVar[str]  # For people to read.
    output: ClassVar[Expression]
    derivative: ClassVar[Expression]
    common: ClassVar[bool] = True  # The rest sit under More.
    joint: ClassVar[bool] = False  # Works on all the outputs together, so it has no expressions.
    parameter_name: ClassVar[str] = ""
    default: ClassVar[float] = 0.0  # Of the parameter, where there is one.
    bounds: ClassVar[tuple[float, float] | None] = None

    def __init_subclass__(cls, name: str) -> None:
        CURVES[name] = cls

    def __init__(self, parameter: float | None) -> None:
        self.parameter = self.default if parameter is None else parameter

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = _function(self.output, self.parameter)(sums)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out[...] = _function(self.derivative, self.parameter)(sums)

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        """For joint curves: slopes by the sums, given `blame`, the slopes by the outputs."""
        raise NotImplementedError


class Linear(Curve, name="linear"):
    title, formula = "None (linear)", "sum"
    output = SUM

    def apply(self, sums: Floats, out: Floats) -> None:
        out[...] = sums

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out.fill(1)


class Step(Curve, name="step"):
    title, formula, bounds = "Step", "1 if the sum is 0 or more, otherwise 0", (0, 1)
    parameter_name, default = "at_zero", 1.0  # Books differ on the output at exactly 0.
    output = where(SUM.equals(0), PARAMETER, where(SUM > 0, 1, 0))

    def apply(self, sums: Floats, out: Floats) -> None:
        np.heaviside(sums, self.parameter, out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        out.fill(0)


class Sigmoid(Curve, name="sigmoid"):
    title, formula, bounds = "Sigmoid", "1 / (1 + e^(−sum))", (0, 1)
    output = 1 / (1 + exp(-SUM))

    def apply(self, sums: Floats, out: Floats) -> None:
        np.exp(np.negative(sums, out), out)
        np.reciprocal(np.add(out, _ONE, out), out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.multiply(np.subtract(_ONE, outputs, out), outputs, out)


class Tanh(Curve, name="tanh"):
    title, formula, bounds = "Tanh", "tanh(sum)", (-1, 1)
    output = tanh(SUM)

    apply = np.tanh  # type: ignore[assignment]  # Called as it is, which is quicker.

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.subtract(_ONE, np.square(outputs, out), out)


class Relu(Curve, name="relu"):
    title, formula = "ReLU", "the sum if it is above 0, otherwise 0"
    output = larger(SUM, 0)

    def apply(self, sums: Floats, out: Floats) -> None:
        np.maximum(sums, _ZERO, out=out)

    def slope(self, sums: Floats, outputs: Floats, out: Floats) -> None:
        np.sign(outputs, out)


class Softmax(Curve, name="softmax"):
    title, formula, joint, bounds = "Softmax", "e^sum / (the total of e^sum over all outputs)", True, (0, 1)

    def apply(self, sums: Floats, out: Floats) -> None:
        # Taking off the largest sum changes nothing, and keeps e^sum from overflowing.
        np.exp(np.subtract(sums, sums.max(axis=0), out), out)
        out /= out.sum(axis=0)

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        return np.asarray(outputs * (blame - (blame * outputs).sum(axis=0)))


class LeakyRelu(Curve, name="leaky_relu"):
    title, formula = "Leaky ReLU", "the sum if it is above 0, otherwise {parameter} × sum"
    common, parameter_name, default = False, "slope", 0.01
    output = where(SUM > 0, SUM, PARAMETER * SUM)
    derivative = where(SUM > 0, 1, PARAMETER)


class Gelu(Curve, name="gelu"):
    title, formula, common = "GELU", "sum × Φ(sum), where Φ is the normal distribution", False
    output = SUM * normal(SUM)
    derivative = normal(SUM) + SUM * exp(-SUM * SUM / 2) / sqrt(2 * PI)


class TanhGelu(Curve, name="gelu_tanh"):
    title, common = "GELU (tanh form)", False
    formula = "sum × (1 + tanh(√(2/π) × (sum + 0.044715 × sum³))) / 2"
    _gate = tanh((sqrt(2 / PI) * (SUM + 0.044715 * SUM * SUM * SUM)).named("inner"))
    _inner_slope = sqrt(2 / PI) * (1 + 3 * 0.044715 * SUM * SUM)
    output = SUM * (1 + _gate) / 2
    derivative = (1 + _gate + SUM * (1 - _gate * _gate) * _inner_slope) / 2


class LogSoftmax(Curve, name="log_softmax"):
    title, formula = "Log-softmax", "sum − ln(the total of e^sum over all outputs)"
    common, joint = False, True

    def apply(self, sums: Floats, out: Floats) -> None:
        np.subtract(sums, sums.max(axis=0), out)
        out -= np.log(np.exp(out).sum(axis=0))

    def back(self, outputs: Floats, blame: Floats) -> Floats:
        return np.asarray(blame - np.exp(outputs) * blame.sum(axis=0))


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
