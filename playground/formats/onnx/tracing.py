"""Following one row of inputs through a model's graph, an operator at a time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, checker, defs

from playground.core.errors import Refusal
from playground.core.fields import Feature
from playground.core.limits import check_network_size
from playground.core.wording import listed
from playground.formats.onnx import arithmetic, classifiers, shaping
from playground.formats.onnx.algebra import Sum, Unsupported, as_sum
from playground.formats.onnx.step import Findings, Label, MixesRows, Step, followed, objects, varies
from playground.formats.onnx.tensors import stored, type_name

OPERATORS = shaping.OPERATORS | arithmetic.OPERATORS | classifiers.OPERATORS
_TAKE_WHOLE_NUMBERS = ("Cast", "Scaler", "LinearClassifier", "LinearRegressor")
_WHOLE = (TensorProto.UINT8, TensorProto.INT8, TensorProto.INT16, TensorProto.INT32, TensorProto.INT64)
_NUMBERS = shaping.FRACTIONS + _WHOLE  # Such an input keeps its columns even if the model ignores it.
_NODE_COST = 500
MISTAKES = (
    ValueError,
    TypeError,
    IndexError,
    KeyError,
    AttributeError,
    ArithmeticError,
    checker.ValidationError,
)
"""What numpy and onnx raise when a model's parts do not fit together."""


@dataclass(frozen=True)
class Entry:
    """One of the model's inputs."""

    name: str
    shape: tuple[int, ...]  # Of one row.
    whole: bool


@dataclass(frozen=True)
class Trace:
    entries: list[Entry]
    outputs: dict[str, list[Sum]]
    labels: list[str]  # Outputs that only name the winning class.
    findings: Findings
    operators: set[str]


class _Mixed(Refusal):
    """No other size of batch can put this right."""


class Tracer:
    def __init__(self, model: ModelProto, folder: Path) -> None:
        self.graph, self.folder = model.graph, folder
        self.opsets = {_domain(own.domain): own.version for own in model.opset_import}
        self.stored = {tensor.name: tensor for tensor in self.graph.initializer}
        self.nodes, needed = self._needed_nodes()
        self.inputs = [
            own
            for own in self.graph.input
            if own.name not in self.stored
            and (own.name in needed or own.type.tensor_type.elem_type in _NUMBERS)
        ]
        self._check_operators()
        weights = {
            name for node in self.nodes if node.op_type in ("Gemm", "MatMul") for name in node.input[:2]
        }
        check_network_size(0, sum(math.prod(self.stored[name].dims) for name in weights & self.stored.keys()))

    def trace(self) -> Trace:
        """A model does not say which axis holds the batch, so the likely readings are tried in turn."""
        if not self.inputs:
            raise Refusal("The model has no input that reaches its outputs.")
        shapes = [_shape(own) for own in self.inputs]
        open_ended = any(None in shape for shape in shapes)
        fixed = [own.name for own, shape in zip(self.inputs, shapes, strict=True) if None not in shape]
        if open_ended and fixed:
            raise Refusal(
                f"The model has no values for its extra input {_listed(fixed)}. "
                "The exporter left out numbers that it needs, such as the mean of a normalisation layer."
            )
        batches: list[int | None] = [2, 1] if open_ended else [None]
        if not open_ended and min(map(len, shapes)) > 1 and len({shape[0] for shape in shapes}) == 1:
            batches = [shapes[0][0], None] if shapes[0][0] != 1 else [1]
        refusals = []
        for batch in batches:
            try:
                return self._run(shapes, batch)
            except Refusal as refusal:
                refusals.append(refusal)
                if open_ended and isinstance(refusal, _Mixed):
                    break
        raise refusals[0]

    def _run(self, shapes: list[list[int | None]], batch: int | None) -> Trace:
        findings, values = Findings(self.folder), dict[str, Any]()
        entries = self._enter(shapes, batch, findings, values)

        def value(name: str) -> Any:
            if name and name not in values:
                if name not in self.stored:
                    raise ValueError(f"nothing gives the value “{name}”")
                values[name] = stored(self.stored[name], self.folder)
                findings.circuit.spend(values[name].size)
            return values.get(name) if name else None

        for node in self.nodes:
            try:
                findings.circuit.spend(_NODE_COST)
                results = self._apply(node, [value(name) for name in node.input], findings)
            except Unsupported as problem:
                kind = _Mixed if isinstance(problem, MixesRows) else Refusal
                raise kind(f"The model uses {node.op_type} {problem}. The app cannot show that.") from None
            except Refusal:
                raise
            except MISTAKES as error:
                raise Refusal(
                    f"The model is damaged at its {node.op_type} operator: {first_line(error)}."
                ) from error
            values.update(zip(node.output, results, strict=False))
        results_by_name = {own.name: value(own.name) for own in self.graph.output}
        labels = [name for name, result in results_by_name.items() if isinstance(result, Label)]
        outputs = {
            name: _row(name, own, batch) for name, own in results_by_name.items() if name not in labels
        }
        if not outputs:
            raise Refusal(
                "The model gives only the winning class, through ArgMax. Export it with its scores too."
            )
        return Trace(entries, outputs, labels, findings, {node.op_type for node in self.nodes})

    def _enter(
        self, shapes: list[list[int | None]], batch: int | None, findings: Findings, values: dict[str, Any]
    ) -> list[Entry]:
        axes = [shape.index(None) if None in shape else 0 for shape in shapes]
        rows = [
            tuple(size or 1 for at, size in enumerate(shape) if not batch or at != axis)
            for shape, axis in zip(shapes, axes, strict=True)
        ]
        check_network_size(sum(map(math.prod, rows)), 0)
        entries, first = [], 0
        for own, row, axis in zip(self.inputs, rows, axes, strict=True):
            size = math.prod(row)
            findings.circuit.spend(8 * size * (batch or 1))
            array = np.full((batch or 1, size), None, object)
            array[0] = objects([findings.circuit.feature(Feature((first + at,))) for at in range(size)])
            values[own.name] = (
                np.moveaxis(array.reshape(batch, *row), 0, axis) if batch else array.reshape(row)
            )
            entries.append(Entry(own.name, row, self._is_whole(own)))
            first += size
        return entries

    def _apply(self, node: NodeProto, inputs: list[Any], findings: Findings) -> list[Any]:
        domain = _domain(node.domain)
        version = self.opsets.get(domain, 0)
        if not defs.has(node.op_type, version, domain):
            raise ValueError(f"opset {version} has no such operator")
        schema = defs.get_schema(node.op_type, version, domain)
        _check_against(schema, node)
        step = Step(node, schema, inputs, findings)
        has_label = any(isinstance(own, Label) for own in inputs)
        results = (classifiers.pass_label_on if has_label else OPERATORS[_title(node)])(step)
        if step.unread:
            raise Unsupported(f"with the attribute {_listed(step.unread)}")
        return results if isinstance(results, list) else [results]

    def _needed_nodes(self) -> tuple[list[NodeProto], set[str]]:
        made = [name for node in self.graph.node for name in node.output if name]
        if len(set(made)) < len(made) or not set(made).isdisjoint(
            [*self.stored, *(i.name for i in self.graph.input)]
        ):
            raise ValueError("two of its values have the same name")
        needed, nodes = {own.name for own in self.graph.output}, []
        if len(needed) < len(self.graph.output):
            raise ValueError("two of its outputs have the same name")
        for node in reversed(self.graph.node):
            if needed.intersection(filter(None, node.output)):
                needed.update(node.input)
                nodes.append(node)
        return nodes[::-1], needed

    def _check_operators(self) -> None:
        if unknown := {_title(node) for node in self.nodes} - OPERATORS.keys():
            raise Refusal(
                f"The model uses {_listed(unknown)}, which the app cannot show. It opens dense networks only."
            )
        if self.opsets.get("", 0) > defs.onnx_opset_version():
            raise Refusal(f"The model uses opset {self.opsets['']}, which is newer than this app.")

    def _is_whole(self, given: ValueInfoProto) -> bool:
        """Whole numbers will do if they turn into fractions at once. Their own arithmetic rounds."""
        kind = given.type.tensor_type.elem_type
        if kind in shaping.FRACTIONS:
            return False
        if kind not in _WHOLE or any(
            given.name in n.input and n.op_type not in _TAKE_WHOLE_NUMBERS for n in self.nodes
        ):
            raise Refusal(
                f"The model calculates with {type_name(kind)} inputs. The app needs float or double."
            )
        return True


def _check_against(schema: defs.OpSchema, node: NodeProto) -> None:
    if not schema.min_input <= len(node.input) <= schema.max_input or len(node.output) > schema.max_output:
        raise ValueError("it has the wrong number of inputs or outputs")
    known, given = schema.attributes, {attribute.name: attribute for attribute in node.attribute}
    for name, own in known.items():
        wanted = int(own.type)  # type: ignore[call-overload]
        if (given[name].type != wanted) if name in given else own.required:
            raise ValueError(f"its attribute {name} is missing or of the wrong type")
    if strange := given.keys() - known.keys():
        raise Unsupported(f"with the attribute {_listed(strange)}, which is not in its specification")


def _shape(given: ValueInfoProto) -> list[int | None]:
    """None stands for the size of the batch."""
    if not given.type.tensor_type.HasField("shape"):
        raise Refusal(f"The model does not say what shape its input “{given.name}” has.")
    shape = [own.dim_value if own.dim_value > 0 else None for own in given.type.tensor_type.shape.dim]
    if shape.count(None) > 1:
        raise Refusal(f"The model does not say how many numbers its input “{given.name}” holds in a row.")
    return shape


def _row(name: str, result: Any, batch: int | None) -> list[Sum]:
    terms = followed(result) if varies(result) else []
    if not terms:
        raise Refusal(f"The model's output “{name}” does not depend on its inputs.")
    if len(terms) * (batch or 1) != result.size:
        raise _Mixed(f"The model's output “{name}” does not give one result for each row of inputs.")
    try:
        return [as_sum(term) for term in terms]
    except Unsupported as problem:
        raise Refusal(f"The model ends {problem}. The app cannot show that.") from None


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200].rstrip(". ")


def _domain(name: str) -> str:
    return "" if name == "ai.onnx" else name


def _title(node: NodeProto) -> str:
    return f"{node.domain}.{node.op_type}" if _domain(node.domain) else str(node.op_type)


def _listed(names: Iterable[str]) -> str:
    return listed([str(name)[:80] for name in sorted(names, key=str)])
