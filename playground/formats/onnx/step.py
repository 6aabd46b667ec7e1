"""One operator's turn: its inputs, and its attributes as the specification for the model's opset gives them.

A value is an ordinary array where it is constant. Where it depends on the inputs it is an array of objects:
a `Term` for the row that is followed, and None for the batch's other rows, which must never mix in.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from onnx import AttributeProto, NodeProto, defs, helper

from playground.formats.onnx.algebra import Circuit, Sum, Term, Unsupported
from playground.formats.onnx.tensors import Array, stored, texts

_TERM_COST = 120  # Making a term takes about as long as this many multiplications are charged.
_PLACE_COST = 4


class MixesRows(Unsupported):
    def __init__(self) -> None:
        super().__init__("across the rows of a batch, so that one row's result depends on the others")


@dataclass(frozen=True)
class Label:
    """The winning class, which a classifier gives beside its scores."""

    scores: Array | None = None  # While it is still the winner's place among these.


@dataclass
class Findings:
    """What the operators learn about the model as a whole."""

    folder: Path
    circuit: Circuit = field(default_factory=Circuit)
    classes: list[tuple[list[Term], list[str]]] = field(default_factory=list)  # Scores, and their names.

    def name_classes(self, scores: Array, names: Array) -> None:
        self.classes.append((followed(scores), [str(name) for name in names.ravel().tolist()]))


def varies(array: Array) -> bool:
    return bool(array.dtype == object)


def other_rows(array: Array) -> Array:
    return np.asarray(np.equal(array, np.array(None)) if varies(array) else np.zeros(array.shape, bool))


def followed(array: Array) -> list[Any]:
    return list(array[~other_rows(array)].tolist())


def objects(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))


class Step:
    def __init__(self, node: NodeProto, schema: defs.OpSchema, inputs: list[Any], findings: Findings) -> None:
        self.node, self.inputs, self.findings, self.circuit = node, inputs, findings, findings.circuit
        self.version: int = schema.since_version
        self._schema = schema
        self._given = {attribute.name: attribute for attribute in node.attribute}
        self.unread = set(self._given) - {"consumed_inputs"}  # That one was a hint about memory.

    def attribute(self, name: str, otherwise: Any = None) -> Any:
        """As given, or else the specification's default, or else `otherwise`."""
        self.unread.discard(name)
        known = self._schema.attributes.get(name)
        found = self._given.get(name) or (known.default_value if known else None)
        if found is None or found.type == AttributeProto.UNDEFINED:
            return otherwise
        value = helper.get_attribute_value(found)
        if found.type == AttributeProto.TENSOR:
            return stored(value, self.findings.folder)
        if found.type == AttributeProto.STRINGS:
            return texts(value)
        return value.decode() if found.type == AttributeProto.STRING else value

    def harmless(self, *names: str) -> None:
        """Attributes that cannot change a prediction. Any other that goes unread gets the model refused."""
        self.unread -= set(names)

    def require(self, name: str, *allowed: Any) -> Any:
        value = self.attribute(name, allowed[0])
        if value not in allowed:
            raise Unsupported(f"with {name} = {value}")
        return value

    def constant(self, place: int) -> Array | None:
        value = self.inputs[place] if place < len(self.inputs) else None
        if value is not None and (isinstance(value, Label) or varies(value)):
            name = self._schema.inputs[min(place, len(self._schema.inputs) - 1)].name
            raise Unsupported(f"with a “{name}” that depends on the inputs")
        return value

    def needed(self, place: int) -> Array:
        value = self.constant(place)
        if value is None:
            raise ValueError("an input is missing")
        return value

    def whole_numbers(self, name: str, place: int) -> list[int] | None:
        """A list that old opsets give as an attribute, and newer ones as an input."""
        given = self.constant(place)
        numbers = self.attribute(name) if given is None else given.ravel().tolist()
        return None if numbers is None else [int(number) for number in numbers]

    def reserve(self, shape: Sequence[int]) -> None:
        self.circuit.spend(_PLACE_COST * math.prod(shape))

    def each(self, rule: Callable[..., Term], *operands: Array) -> Array:
        """Applies `rule` place by place, with broadcasting."""
        shape = np.broadcast_shapes(*(operand.shape for operand in operands))
        self.reserve(shape)
        spread = [np.broadcast_to(operand, shape) for operand in operands]
        masks = [np.broadcast_to(other_rows(operand), shape) for operand in operands if varies(operand)]
        others = masks[0] if masks else np.zeros(shape, bool)
        if any((mask != others).any() for mask in masks[1:]):
            raise MixesRows
        for axis in (axis for axis in range(len(shape)) if _changes_along(others, axis)):
            if any(not varies(own) and _changes_along(own, axis) for own in spread):
                raise MixesRows
        self.circuit.spend(_TERM_COST * int(np.count_nonzero(~others)))
        columns = [own[~others].tolist() for own in spread]
        parts = (
            term if isinstance(term, Sum) else term.base
            for c in columns
            for term in c
            if isinstance(term, Term)
        )
        self.circuit.spend(sum(len(part.units) for part in parts))
        result = np.full(shape, None, object)
        result[~others] = objects([rule(*terms) for terms in zip(*columns, strict=True)])
        return result

    def by_row(self, rule: Callable[[list[Any]], Sequence[Term]], array: Array, width: int) -> Array:
        """Applies `rule` along the last axis, which it replaces with one of `width`."""
        self.reserve((*array.shape[:-1], width))
        rows = array.reshape(-1, array.shape[-1])
        others = other_rows(rows)
        if (others.any(axis=1) != others.all(axis=1)).any():
            raise MixesRows
        result = np.full((len(rows), width), None, object)
        for at in np.flatnonzero(~others[:, 0]):
            self.circuit.spend(_TERM_COST * (width + rows.shape[1]))
            result[at] = objects(rule(rows[at].tolist()))
        return result.reshape(*array.shape[:-1], width)


def _changes_along(array: Array, axis: int) -> bool:
    return array.size > 0 and bool((array != array.take([0], axis)).any())
