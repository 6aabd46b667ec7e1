"""What scikit-learn's exporter writes: scalers, linear models, and the tail that names a class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.core.activations import Activation
from playground.formats.onnx.algebra import Term, Unsupported, as_sum
from playground.formats.onnx.arithmetic import activate, add, matrix_product, multiply, share_out
from playground.formats.onnx.step import Label, Step, varies
from playground.formats.onnx.tensors import Array

_KEEP_A_LABEL = ("Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze")


def pass_label_on(step: Step) -> Label:
    """For an operator that is given the winning class, which may be named but not calculated with."""
    operator, first = step.node.op_type, step.inputs[0]
    step.unread.clear()
    if operator in _KEEP_A_LABEL and isinstance(first, Label):
        return first
    if operator not in ("ArrayFeatureExtractor", "Gather") or isinstance(first, Label) or varies(first):
        raise Unsupported("to calculate with the result of ArgMax")
    if (scores := step.inputs[1].scores) is not None and first.ndim == 1:
        step.findings.name_classes(scores, first)
    return Label()


def _winner(step: Step) -> Label:
    step.harmless("axis", "keepdims", "select_last_index")  # The label itself is not imported.
    return Label(step.inputs[0])


def _scaler(step: Step) -> Array:
    offset, scale = np.array(step.attribute("offset", [0.0])), np.array(step.attribute("scale", [1.0]))
    value = step.inputs[0]
    if value.ndim > 2 and max(offset.size, scale.size) > 1:
        raise Unsupported("on values with more than two dimensions")
    if {offset.size, scale.size} - {1, value.shape[-1]}:
        raise ValueError("the offsets and scales do not fit the values")
    return multiply(step, add(step, value, -offset), scale)


def _linear(step: Step, count: int) -> Array:
    value = np.atleast_2d(step.inputs[0])
    weights, biases = np.array(step.attribute("coefficients", [])), step.attribute("intercepts")
    if (
        value.ndim > 2
        or count < 1
        or weights.size != count * value.shape[1]
        or (biases and len(biases) != count)
    ):
        raise ValueError("the coefficients do not fit the inputs and outputs")
    sums = matrix_product(step, value, weights.reshape(count, -1).T)
    return add(step, sums, np.array(biases)) if biases else sums


def _linear_regressor(step: Step) -> Array:
    step.require("post_transform", "NONE")
    return _linear(step, step.attribute("targets"))


def _class_names(step: Step, whole: str) -> Array:
    numbers, names = step.attribute(whole, []), step.attribute("classlabels_strings", [])
    return np.asarray(names if len(names) else numbers)


def _linear_classifier(step: Step) -> list[Any]:
    step.harmless("multi_class")  # It records how the model was fitted. `post_transform` says what it does.
    names = _class_names(step, "classlabels_ints")
    transform = step.require("post_transform", "NONE", "SOFTMAX", "LOGISTIC")
    if len(step.attribute("coefficients")) == step.inputs[0].shape[-1]:
        raise Unsupported("with a single score, on whose meaning ONNX runtimes disagree")
    scores = _linear(step, len(names))
    if transform == "SOFTMAX":
        scores = share_out(step, scores, "softmax")
    elif transform == "LOGISTIC":
        scores = activate(step, scores, Activation("sigmoid"))
    step.findings.name_classes(scores, names)
    return [Label(), scores]


def _normalizer(step: Step) -> Array:
    def unchanged(row: list[Term]) -> list[Term]:
        totals = [as_sum(term) for term in row]
        neurons = [step.circuit.neuron_of(total) if total.bare is not None else None for total in totals]
        groups = {n.group if n and n.activation.name == "softmax" else None for n in neurons}
        group = groups.pop()
        whole = group and not groups and group[1] == len(row) == len({total.bare for total in totals})
        if not whole and not step.circuit.two_sided(row):
            raise Unsupported("on values that do not already add up to 1")
        return row

    step.require("norm", "L1")
    return step.by_row(unchanged, step.inputs[0], step.inputs[0].shape[-1])


def _zip_map(step: Step) -> Array:
    scores, names = np.asarray(step.inputs[0]), _class_names(step, "classlabels_int64s")
    if len(names) != scores.shape[-1]:
        raise ValueError(f"there are {len(names)} names for {scores.shape[-1]} classes")
    step.findings.name_classes(scores, names)
    return scores


OPERATORS: dict[str, Callable[[Step], Any]] = {
    "ArgMax": _winner,
    "ai.onnx.ml.Scaler": _scaler,
    "ai.onnx.ml.LinearRegressor": _linear_regressor,
    "ai.onnx.ml.LinearClassifier": _linear_classifier,
    "ai.onnx.ml.Normalizer": _normalizer,
    "ai.onnx.ml.ZipMap": _zip_map,
}
