"""Any network as an ONNX model: a table of inputs in real units goes in, and one of outputs comes out."""

import json
import math
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper

from playground.core.activations import Activation
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.expressions import as_function
from playground.core.fields import Feature
from playground.core.network import Network
from playground.formats import native
from playground.formats.layers import Layer, features_of, has_derived_inputs, layers_of

OPSET, IR_VERSION = 17, 8  # What every runtime in use can load.
NETWORK_KEY = "network_playground"  # Metadata: the network with all that a graph cannot say.
_ROUNDING = 4 * float(np.finfo(np.float32).eps)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | float, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self.numbers(given) for given in inputs]
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def numbers(self, values: ArrayLike, name: str = "") -> str:
        return self._constant(_single(values), name)

    def pick(self, source: str, places: list[int]) -> str:
        return self.add("Gather", source, self._constant(np.array(places, np.int64), ""), axis=1)

    def join(self, parts: list[str]) -> str:
        return parts[0] if len(parts) == 1 else self.add("Concat", *parts, axis=1)

    def as_number(self, truth: str) -> str:
        return self.add("Cast", truth, to=TensorProto.FLOAT)

    def activate(self, activation: Activation, sums: str) -> str:
        curve = activation.curve
        if activation.name in _READY_MADE:
            return _READY_MADE[activation.name](self, sums, curve.parameter)
        operations = {name: partial(self.add, operator) for name, operator in _OPERATORS.items()}
        return str(as_function(curve.output, curve.parameter, {**operations, "normal": self._normal})(sums))

    def _normal(self, value: str) -> str:
        return self.add(
            "Mul", self.add("Add", self.add("Erf", self.add("Div", value, math.sqrt(2))), 1.0), 0.5
        )

    def _constant(self, array: np.ndarray[Any, Any], name: str) -> str:
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def _single(values: ArrayLike) -> np.ndarray[Any, Any]:
    with np.errstate(all="ignore"):
        array = np.asarray(values, np.float64).astype(np.float32)
    if not np.isfinite(array).all():
        raise Refusal("ONNX files hold numbers up to about 3e38, and this network has a larger one.")
    return array


# Activations for which ONNX has an operator. Any other is built from its expression.
_READY_MADE: dict[str, Callable[[_Graph, str, float], str]] = {
    "step": lambda graph, sums, at_zero: graph.as_number(
        graph.add("GreaterOrEqual" if at_zero else "Greater", sums, 0.0)
    ),
    "sigmoid": lambda graph, sums, _: graph.add("Sigmoid", sums),
    "relu": lambda graph, sums, _: graph.add("Relu", sums),
    "leaky_relu": lambda graph, sums, slope: graph.add("LeakyRelu", sums, alpha=float(_single(slope))),
    "softmax": lambda graph, sums, _: graph.add("Softmax", sums, axis=1),
    "log_softmax": lambda graph, sums, _: graph.add("LogSoftmax", sums, axis=1),
}
_OPERATORS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    ">": "Greater",
    "<": "Less",
    "==": "Equal",
    "negative": "Neg",
    "larger": "Max",
    **{name: name.title() for name in ("abs", "exp", "log", "sqrt", "tanh", "where")},
}


def model_of(document: Document) -> ModelProto:
    """Holds the network and its inputs. Data and lessons stay behind."""
    network = document.network
    model = helper.make_model(
        graph_of(network),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="Network Playground",
    )
    kept = Document.of(network, document.inputs, title=document.title, credit=document.credit)
    categories = {field.name: field.categories for field in network.structure.fields if field.categories}
    facts = {
        "input_names": network.input_names,
        "output_names": network.output_names,
        "categories": categories,
    }
    properties = {key: json.dumps(fact) for key, fact in facts.items()}
    helper.set_model_props(model, {**properties, NETWORK_KEY: native.encode(kept).decode()})
    return model


def graph_of(network: Network) -> GraphProto:
    graph, structure = _Graph(), network.structure
    values = [_inputs(graph, network)]
    for layer in layers_of(structure, network.active):
        parts = [
            values[s.layer] if s.picks is None else graph.pick(values[s.layer], s.picks)
            for s in layer.sources
        ]
        values.append(_activated(graph, layer, _sums(graph, network, layer, graph.join(parts))))
    result, outputs = values[-1], features_of(structure.outputs)
    if any(feature.scaled for feature in outputs):
        result = graph.add("Mul", result, graph.numbers([f.scale for f in outputs], "output_scales"))
        graph.add("Add", result, graph.numbers([f.offset for f in outputs], "output_offsets"))
    graph.nodes[-1].output[0] = "output"
    return helper.make_graph(
        graph.nodes,
        "network",
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, ["rows", len(structure.fields)])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["rows", len(outputs)])],
        graph.constants,
    )


def _inputs(graph: _Graph, network: Network) -> str:
    structure, current = network.structure, "input"
    features = features_of(structure.inputs)
    if has_derived_inputs(structure):
        runs = groupby(features, lambda feature: feature.kind)
        current = graph.join([_derived(graph, structure.column, list(run)) for _, run in runs])
    if any(feature.scaled for feature in features):
        scales = _single([feature.scale for feature in features])
        if not scales.all():
            raise Refusal("An input's scale is too close to 0 for the 32-bit numbers of an ONNX file.")
        current = graph.add("Sub", current, graph.numbers([f.offset for f in features], "input_offsets"))
        current = graph.add("Div", current, graph.numbers(scales, "input_scales"))
    return current


def _derived(graph: _Graph, column: dict[int, int], features: list[Feature]) -> str:
    """Features of one kind."""
    kind, first = features[0].kind, graph.pick("input", [column[f.fields[0]] for f in features])
    if kind == "category":
        return graph.as_number(graph.add("Equal", first, graph.numbers([f.category for f in features])))
    if kind in ("square", "product"):
        return graph.add("Mul", first, graph.pick("input", [column[f.fields[-1]] for f in features]))
    return graph.add("Sin", first) if kind == "sine" else first


def _sums(graph: _Graph, network: Network, layer: Layer, sources: str) -> str:
    values = np.append(network.values, 0.0)  # ABSENT picks the last.
    tables = {"weights": layer.weights} | ({} if layer.biases is None else {"biases": layer.biases})
    names = [graph.numbers(values[slots], f"{kind}_{layer.number}") for kind, slots in tables.items()]
    sums = graph.add("Gemm", sources, *names, transB=1)
    if not network.structure.has_steps:
        return sums
    # As in the engine, a sum within rounding noise of 0 is 0, so that 0.7 + 0.1 − 0.8 cannot flip a step.
    sizes = graph.add("Gemm", *(graph.add("Abs", name) for name in (sources, *names)), transB=1)
    is_noise = graph.add("Less", graph.add("Abs", sums), graph.add("Mul", sizes, _ROUNDING))
    return graph.add("Where", is_noise, 0.0, sums)


def _activated(graph: _Graph, layer: Layer, sums: str) -> str:
    parts = []
    for activation, run in groupby(enumerate(layer.neurons), lambda placed: placed[1].activation):
        own = sums if layer.activation else graph.pick(sums, [place for place, _ in run])
        parts.append(graph.activate(activation, own))
    return graph.join(parts)
