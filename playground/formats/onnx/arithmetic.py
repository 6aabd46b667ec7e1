"""Operators that calculate: sums, matrices and activations."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from playground.core.activations import Activation
from playground.core.fields import Feature
from playground.formats.onnx.algebra import Term, Unsupported, as_sum
from playground.formats.onnx.step import Step, varies
from playground.formats.onnx.tensors import Array

_NO_BOUND = float(np.finfo(np.float32).max)


def add(step: Step, left: Array, right: Array) -> Array:
    return _combined(step, step.circuit.add, np.add, left, right)


def multiply(step: Step, left: Array, right: Array) -> Array:
    return _combined(step, step.circuit.multiply, np.multiply, left, right)


def _combined(step: Step, rule: Callable[..., Term], fold: np.ufunc, left: Array, right: Array) -> Array:
    if varies(left) or varies(right):
        return step.each(rule, left, right)
    step.reserve(np.broadcast_shapes(left.shape, right.shape))
    return np.asarray(fold(left, right))


def _pair(step: Step) -> tuple[Array, Array]:
    """Before opset 7, an attribute said which axis the second operand lines up with."""
    left, right = step.inputs
    axis, broadcast = step.attribute("axis"), step.attribute("broadcast")
    if broadcast and axis is not None and right.size > 1:
        right = right.reshape(
            right.shape + (1,) * (left.ndim - normalize_axis_index(axis, left.ndim) - right.ndim)
        )
    return left, right


def _negated(step: Step, value: Array) -> Array:
    return multiply(step, value, np.array(-1))


def _subtract(step: Step) -> Array:
    left, right = _pair(step)
    return add(step, left, _negated(step, right))


def _divide(step: Step) -> Array:
    left, right = _pair(step)
    if step.needed(1).dtype.kind == "f":
        return multiply(step, left, np.asarray(1 / right))
    if varies(left) or not right.all():
        raise ValueError("it divides by 0, or mixes whole numbers with fractions")
    quotient = _combined(step, step.circuit.multiply, np.divide, left, right)
    return np.asarray(np.trunc(quotient)).astype(np.int64)


def _power(step: Step) -> Array:
    step.needed(1)
    base, exponent = _pair(step)
    if not varies(base):
        return _combined(step, step.circuit.multiply, np.power, base, exponent)
    if not np.isin(exponent, (1, 2, 3)).all():
        raise Unsupported("with a power other than 1, 2 or 3")
    return step.each(lambda term, times: reduce(step.circuit.multiply, [term] * int(times)), base, exponent)


def _sum(step: Step) -> Array:
    return reduce(partial(add, step), step.inputs[1:], np.asarray(step.inputs[0]))


def matrix_product(step: Step, left: Array, right: Array) -> Array:
    if varies(left) and varies(right):
        raise Unsupported("to multiply values that both depend on the inputs")
    if varies(right):
        turned = matrix_product(
            step, right.swapaxes(-1, -2) if right.ndim > 1 else right, left.T if left.ndim < 3 else left
        )
        return turned.swapaxes(-1, -2) if left.ndim > 1 and right.ndim > 1 else turned
    if right.ndim > 2:
        raise Unsupported("with a stack of weight matrices")
    if left.shape[-1] != len(right):
        raise ValueError(f"{left.shape[-1]} values meet a matrix made for {len(right)}")
    matrix = right.reshape(len(right), -1)
    if varies(left):
        result = step.by_row(lambda row: step.circuit.weigh(row, matrix), left, matrix.shape[1])
    else:
        step.reserve((*left.shape[:-1], matrix.shape[1]))
        result = left @ matrix
    return result if right.ndim == 2 else result[..., 0]


def _gemm(step: Step) -> Array:
    (left, right), bias = step.inputs[:2], next(iter(step.inputs[2:]), None)
    step.harmless("broadcast")  # It only permitted what is now always allowed.
    if left.ndim != 2 or right.ndim != 2:
        raise ValueError("it needs two matrices")
    alpha, beta = step.attribute("alpha"), step.attribute("beta")
    result = matrix_product(
        step, left.T if step.attribute("transA") else left, right.T if step.attribute("transB") else right
    )
    result = result if alpha == 1 else multiply(step, result, np.array(alpha))
    if bias is None or beta == 0:
        return result
    if np.broadcast_shapes(bias.shape, result.shape) != result.shape:
        raise ValueError("the biases do not fit the matrix")
    return add(step, result, multiply(step, bias, np.array(beta)))


def _batch_normalization(step: Step) -> Array:
    step.harmless("momentum", "spatial")  # The shape of the statistics already tells what `spatial` does.
    if step.attribute("training_mode") or not step.attribute("is_test", 1) or any(step.node.output[1:]):
        raise Unsupported("in training mode, where it takes its statistics from the batch")
    value = step.inputs[0]
    scale, bias, mean, variance = (
        own.reshape(own.shape + (1,) * (value.ndim - 1 - own.ndim)) for own in map(step.needed, range(1, 5))
    )
    channels = value.shape[1] if value.ndim > 1 else 1
    if len(scale) != channels or any(own.shape != scale.shape for own in (bias, mean, variance)):
        raise ValueError("the statistics do not fit the values")
    factor = scale / np.sqrt(variance + step.attribute("epsilon"))
    return add(step, multiply(step, value, factor), bias - mean * factor)


def activate(step: Step, value: Array, activation: Activation) -> Array:
    return step.each(lambda term: step.circuit.neuron(term, activation), value)


def _plain(name: str) -> Callable[[Step], Array]:
    return lambda step: activate(step, step.inputs[0], Activation(name))


def _leaky(slope: float) -> Activation:
    if not np.isfinite(slope):
        raise ValueError("its slope is not a number")
    return Activation("leaky_relu", float(str(np.float32(slope))))  # 0.2, rather than 0.20000000298.


def _gelu(step: Step) -> Array:
    exact = step.require("approximate", "none", "tanh") == "none"
    return activate(step, step.inputs[0], Activation("gelu" if exact else "gelu_tanh"))


def _parametric_relu(step: Step) -> Array:
    value, slopes = step.inputs[0], step.needed(1)
    if step.version < 7 and value.ndim > 2 and slopes.size > 1:
        raise Unsupported("with a slope for each channel, in an opset before 7")
    return step.each(lambda term, slope: step.circuit.neuron(term, _leaky(slope)), value, slopes)


def _clip(step: Step) -> Array:
    low, high = step.constant(1), step.constant(2)
    low = step.attribute("min", -np.inf) if low is None else low.item()
    high = step.attribute("max", np.inf) if high is None else high.item()
    if low != 0 or not high >= _NO_BOUND:
        raise Unsupported("with bounds other than those of a ReLU")
    return activate(step, step.inputs[0], Activation("relu"))


def _maximum(step: Step) -> Array:
    bounds = [own for own in step.inputs if not varies(own)]
    if len(step.inputs) != 2 or len(bounds) != 1 or bounds[0].any():
        raise Unsupported("for something other than a ReLU")
    value = add(step, *step.inputs) if bounds[0].ndim else next(filter(varies, step.inputs))
    return activate(step, value, Activation("relu"))


def _comparison(sign: int, at_zero: float) -> Callable[[Step], Array]:
    def compare(step: Step) -> Array:
        left, right = _pair(step)[::sign]
        if varies(left) and not varies(right) and not right.ndim and not right:
            return activate(step, left, Activation("step", at_zero))  # Without a needless bias of 0.
        return activate(step, add(step, left, _negated(step, right)), Activation("step", at_zero))

    return compare


def share_out(step: Step, value: Array, name: str) -> Array:
    """Softmax or log-softmax along the last axis."""

    def together(row: list[Term]) -> list[Term]:
        group = len(step.circuit.units), len(row)
        return [step.circuit.neuron(term, Activation(name), group) for term in row]

    return step.by_row(together, value, value.shape[-1])


def _softmax(name: str, step: Step) -> Array:
    value = step.inputs[0]
    axis = normalize_axis_index(step.attribute("axis"), value.ndim)
    if axis == 0 and value.ndim > 1 and len(value) == 1 and step.version >= 13:
        raise Unsupported("with axis = 0, across the rows of a batch")
    if step.version < 13:  # Then it worked on every axis from `axis` on, together.
        return share_out(step, value.reshape(*value.shape[:axis], -1), name).reshape(value.shape)
    return share_out(step, value.swapaxes(axis, -1), name).swapaxes(axis, -1)


def _other_softmax(before: str, after: str, step: Step) -> Array:
    """Log turns softmax into log-softmax, and Exp turns it back."""

    def turn(term: Term) -> Term:
        total = as_sum(term)
        neuron = step.circuit.neuron_of(total)
        if not neuron or total.bare is None or neuron.activation.name != before:
            raise Unsupported(f"on something other than the result of {before.replace('_', '-')}")
        return step.circuit.neuron(neuron.total, Activation(after), neuron.group)

    return step.each(turn, step.inputs[0])


def _input_field(step: Step, term: Term) -> tuple[int]:
    place = step.circuit.field_of(term)
    if place is None:
        raise Unsupported("on something other than an input")
    return (place,)


def _sine(step: Step) -> Array:
    return step.each(
        lambda term: step.circuit.feature(Feature(_input_field(step, term), "sine")), step.inputs[0]
    )


def _equal(step: Step) -> Array:
    def is_category(term: Term, number: float) -> Term:
        if not (number >= 0 and float(number).is_integer()):
            raise Unsupported("with something other than the number of a category")
        return step.circuit.feature(Feature(_input_field(step, term), "category", int(number)))

    step.needed(1)
    return step.each(is_category, *_pair(step))


OPERATORS: dict[str, Callable[[Step], Any]] = {
    "Add": lambda step: add(step, *_pair(step)),
    "Sub": _subtract,
    "Mul": lambda step: multiply(step, *_pair(step)),
    "Div": _divide,
    "Neg": lambda step: _negated(step, step.inputs[0]),
    "Pow": _power,
    "Sum": _sum,
    "Mean": lambda step: multiply(step, _sum(step), np.array(1 / len(step.inputs))),
    "Sqrt": lambda step: np.asarray(np.sqrt(step.needed(0))),
    "Reciprocal": lambda step: np.asarray(1 / step.needed(0)),
    "MatMul": lambda step: matrix_product(step, *step.inputs),
    "Gemm": _gemm,
    "BatchNormalization": _batch_normalization,
    "Relu": _plain("relu"),
    "Sigmoid": _plain("sigmoid"),
    "Tanh": lambda step: step.each(step.circuit.tanh, step.inputs[0]),
    "Erf": lambda step: step.each(step.circuit.erf, step.inputs[0]),
    "LeakyRelu": lambda step: activate(step, step.inputs[0], _leaky(step.attribute("alpha"))),
    "PRelu": _parametric_relu,
    "Gelu": _gelu,
    "Clip": _clip,
    "Max": _maximum,
    "Greater": _comparison(1, 0.0),
    "GreaterOrEqual": _comparison(1, 1.0),
    "Less": _comparison(-1, 0.0),
    "LessOrEqual": _comparison(-1, 1.0),
    "Softmax": partial(_softmax, "softmax"),
    "LogSoftmax": partial(_softmax, "log_softmax"),
    "Log": partial(_other_softmax, "softmax", "log_softmax"),
    "Exp": partial(_other_softmax, "log_softmax", "softmax"),
    "Sin": _sine,
    "Equal": _equal,
}
