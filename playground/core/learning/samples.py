"""Rows as training sees them: scaled for the input and output nodes, and split into training and test."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.document import Document
from playground.core.plan import plan_for
from playground.core.structure import Structure

_CHUNK_CELLS = 15_000  # Scaling a whole table at once would make several copies of it.


@dataclass(frozen=True, eq=False)
class Samples:
    features: Floats  # [row][input node]
    targets: Floats  # [row][output node]. NaN where there is none, but every row has at least one.
    rows: Ints  # Where each came from.

    @classmethod
    def of(cls, structure: Structure, inputs: Floats, targets: Floats, rows: Ints | None = None) -> Samples:
        """From [row][field] and [row][output] in real units: those rows, or `rows`, with a target."""
        plan = plan_for(structure)
        rows = np.arange(len(inputs)) if rows is None else rows
        rows = rows[~np.isnan(targets[rows]).all(axis=1)]
        features = np.empty((len(rows), len(structure.inputs)))
        size = 1 + _CHUNK_CELLS // max(features.shape[1], inputs.shape[1])
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), size):
                features[start : start + size] = plan.features(inputs[rows[start : start + size]]).T
            return cls(features, (targets[rows] - plan.output_offsets.T) / plan.output_scales.T, rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | Ints) -> Samples:
        return Samples(self.features[chosen], self.targets[chosen], self.rows[chosen])

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.targets).any())

    @cached_property
    def inputs_are_finite(self) -> bool:
        return bool(np.isfinite(self.features).all())

    @cached_property
    def target_range(self) -> tuple[Floats, Floats]:
        """Each output's least and greatest target, or 0 where it has none."""
        if not len(self):
            return np.zeros(self.targets.shape[1]), np.zeros(self.targets.shape[1])
        columns = np.ascontiguousarray(self.targets.T)
        return np.nan_to_num(np.fmin.reduce(columns, 1)), np.nan_to_num(np.fmax.reduce(columns, 1))

    def chunks(self, size: int) -> Iterator[Samples]:
        if len(self) <= size:
            return iter([self] if len(self) else [])
        return (self[start : start + size] for start in range(0, len(self), size))

    def thinned(self, most: int) -> Samples:
        """At most this many rows, and the same ones each time."""
        if len(self) <= most:
            return self
        return self[np.sort(np.random.default_rng(0).choice(len(self), most, replace=False))]


@dataclass(frozen=True, eq=False)
class Task:
    """What the outputs are asked for: one of several classes, a yes or no each, or numbers."""

    structure: Structure
    kind: Literal["classes", "yes_no", "numbers"]
    train: Samples
    test: Samples
    low: Floats  # For each output, scaled: the target that means no, or the least target.
    high: Floats
    typed: bool  # The one row is the current inputs, with the targets typed on the outputs.

    def class_names(self, output: int = 0) -> list[str]:
        structure = self.structure
        if self.kind == "classes":
            return [structure.name(node.id) for node in structure.outputs]
        node = structure.outputs[output]
        field = structure.field_of(node.id)
        assert field and node.feature
        if node.feature.kind == "category":
            own = field.categories[node.feature.category]
            others = [name for name in field.categories if name != own]
            return [others[0] if len(others) == 1 else f"not {own}", own]
        if len(field.categories) == 2:
            return list(field.categories)
        return ["−1" if self.real(self.low)[output] < -0.5 else "0", "1"]

    def classes(self, values: Floats, output: int = 0) -> Ints:
        """The class that each of [row][output] scaled targets or results stands for."""
        if self.kind == "classes":
            return np.asarray(np.where(np.isnan(values), -np.inf, values).argmax(axis=1))
        return self.says_yes(values)[:, output].astype(np.int64)

    def says_yes(self, values: Floats) -> np.ndarray:
        return np.asarray((values - (self.low + self.high) / 2) * np.sign(self.high - self.low) >= 0)

    def real(self, scaled: Floats) -> Floats:
        plan = plan_for(self.structure)
        return np.asarray(scaled * plan.output_scales[:, 0] + plan.output_offsets[:, 0])

    @cached_property
    def shade_range(self) -> tuple[Floats, Floats]:
        """For each output, the scaled value that maps draw white, and how far from it the colour is full."""
        if self.kind == "classes":
            return self.low, self.high - self.low
        low, high = self.real(self.low), self.real(self.high)
        middle, reach = (self.low + self.high) / 2, (self.high - self.low) / 2
        if self.kind == "numbers":  # Where targets have both signs, colour keeps its usual meaning.
            scales = self.real(np.ones_like(low)) - (offsets := self.real(np.zeros_like(low)))
            signed = (low * high < 0) | (reach == 0)
            middle = np.where(signed, -offsets / scales, middle)
            reach = np.where(signed, np.maximum(abs(low), abs(high)), abs(high - low) / 2) / scales
        return middle, np.where(reach == 0, 1.0, reach)


def typed_targets(document: Document) -> Floats:
    """[output] in real units, from the targets typed on the outputs. NaN where there is none."""
    features = [node.feature for node in document.structure.outputs if node.feature]
    return np.array([f.value([np.array(document.targets.get(f.fields[0], np.nan))]) for f in features])


class _Remembered:
    """The last task, which stays good while only weights and settings change."""

    def __init__(self, document: Document) -> None:
        self.document, self.task = document, _task(document)
        columns = document.data.columns
        self.loose = [f for f in document.inputs if f not in columns or np.isnan(columns[f]).all()]

    def suits(self, document: Document) -> bool:
        old = self.document
        if document.data is not old.data or document.structure is not old.structure:
            return False
        if self.task.typed:
            return document.inputs == old.inputs and document.targets == old.targets
        return all(document.inputs[f] == old.inputs[f] for f in self.loose)


_last: _Remembered | None = None


def task_of(document: Document) -> Task:
    """The same object for as long as the rows and the structure stay the same."""
    global _last
    if _last is None or not _last.suits(document):
        _last = _Remembered(document)
    return _last.task


def _task(document: Document) -> Task:
    structure, data = document.structure, document.data
    targets = data.targets(structure)
    typed = bool(np.isnan(targets).all())
    if typed:
        targets = typed_targets(document)[np.newaxis]
        train = Samples.of(structure, document.row[np.newaxis], targets)
        test = train[:0]
    else:
        inputs = data.inputs(structure, document.inputs)
        train, test = (Samples.of(structure, inputs, targets, rows) for rows in data.split())
    plan = plan_for(structure)
    noes = [_no(structure, place, column) for place, column in enumerate(targets.T)]
    if None in noes:
        return Task(structure, "numbers", train, test, *train.target_range, typed)
    low, high = ((np.array(v) - plan.output_offsets[:, 0]) / plan.output_scales[:, 0] for v in (noes, 1.0))
    outputs = structure.outputs
    one_of = outputs[0].activation.curve.joint or len(structure.targets) == 1
    one_of = one_of or (not typed and set(noes) == {0} and bool((targets.sum(axis=1) == 1).all()))
    kind: Literal["classes", "yes_no"] = "classes" if len(outputs) > 1 and one_of else "yes_no"
    return Task(structure, kind, train, test, low, high, typed)


def _no(structure: Structure, place: int, targets: Floats) -> float | None:
    """The target that means no, if this output answers yes (1) or no (0 or −1)."""
    node = structure.outputs[place]
    if node.feature and node.feature.kind == "category":
        return 0.0
    known, curve = targets[~np.isnan(targets)], node.activation.curve
    noes = known[known != 1]
    usual = -1.0 if node.activation.name == "tanh" else 0.0
    no = float(noes[0]) if len(noes) else usual
    if no not in (0, -1) or (noes != no).any():
        return None
    return no if 0 < len(noes) < len(known) or curve.bounds or curve.joint else None
