"""Everything that is saved. A document never changes; an edit makes a new one that shares the rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.core.arrays import Floats, read_only
from playground.core.data.dataset import Dataset
from playground.core.errors import Refusal
from playground.core.learning.settings import Settings
from playground.core.lessons.lesson import Lesson, Progress
from playground.core.network import Network
from playground.core.numbers import round_up
from playground.core.structure import Ref, Structure
from playground.core.view import View

FURTHEST = 1e5  # That a node can be moved.


@dataclass(frozen=True)
class Document:
    network: Network
    start: Network  # Has the same structure. Badges, Reset and Rewind refer to it.
    inputs: Mapping[int, float]  # By field id, for every input field.
    start_inputs: Mapping[int, float]
    targets: Mapping[int, float] = field(default_factory=dict)  # By target field id, where one is set.
    offsets: Mapping[int, tuple[float, float]] = field(default_factory=dict)  # From a node's tidy position.
    data: Dataset = field(default_factory=Dataset)
    settings: Settings = field(default_factory=Settings)
    lesson: Lesson = field(default_factory=Lesson)
    progress: Progress = field(default_factory=Progress)
    view: View = field(default_factory=View)  # What the document opens on.
    title: str = ""
    story: str = ""
    credit: str = ""
    seed: int = 0

    def __repr__(self) -> str:
        return f"<Document {self.title!r} with {self.network!r} and {len(self.data)} rows>"

    @classmethod
    def of(cls, network: Network, inputs: Mapping[int, float] | None = None, **rest: Any) -> Document:
        values = _with_defaults(inputs or {}, network.structure)
        return cls(network, network, values, values, **rest)

    @property
    def structure(self) -> Structure:
        return self.network.structure

    @cached_property
    def row(self) -> Floats:
        """The current inputs, in field order."""
        return read_only([self.inputs[field_id] for field_id in self.structure.column])

    @cached_property
    def start_row(self) -> Floats:
        return read_only([self.start_inputs[field_id] for field_id in self.structure.column])

    def value(self, quantity: Ref) -> float:
        """A quantity is a number that users change: a parameter, or an input field."""
        return self.network.value(quantity) if isinstance(quantity, tuple) else self.inputs[quantity]

    def start_value(self, quantity: Ref) -> float:
        return self.start.value(quantity) if isinstance(quantity, tuple) else self.start_inputs[quantity]

    def span(self, quantity: Ref) -> tuple[float, float]:
        """A range for a slider or a plot. It holds the start and the value, and stays put within it."""
        start, value = self.start_value(quantity), self.value(quantity)
        own = None if isinstance(quantity, tuple) else self.structure.field(quantity)
        if own and own.categories:
            return 0.0, max(len(own.categories) - 1.0, 1.0)
        reach = round_up(1.5 * abs(start) if start else 1.0)
        low = own.low if own and own.low is not None else -reach
        high = own.high if own and own.high is not None else reach
        least, most = min(start, value), max(start, value)
        # A number that reaches an end gets more room, unless that end was chosen by the user.
        if least < low or (least == low and not (own and own.low is not None)):
            low = -round_up(-1.01 * least) if least < 0 else 0.0
        if most > high or (most == high and not (own and own.high is not None)):
            high = round_up(1.01 * most) if most > 0 else 0.0
        return (low, high) if low < high else (low, low + round_up(abs(low) or 1.0))

    def with_values(self, changes: Mapping[Ref, float]) -> Document:
        parameters = {ref: value for ref, value in changes.items() if isinstance(ref, tuple)}
        inputs = {ref: float(value) for ref, value in changes.items() if isinstance(ref, int)}
        self._check(inputs)
        return replace(
            self,
            network=self.network.with_parameters(parameters) if parameters else self.network,
            inputs={**self.inputs, **inputs} if inputs else self.inputs,
        )

    def with_target(self, field_id: int, value: float | None) -> Document:
        others = {key: target for key, target in self.targets.items() if key != field_id}
        if value is not None:
            self._check({field_id: value})
        return replace(self, targets=others if value is None else {**others, field_id: float(value)})

    def with_row(self, index: int) -> Document:
        """Sends a row of the data through. Its inputs become the start, so badges show the weights' doing."""
        inputs = self.data.row(index, self.structure, self.inputs)
        cells = {target.id: float(self.data.column(target.id)[index]) for target in self.structure.targets}
        targets = {key: cell for key, cell in cells.items() if not np.isnan(cell)}
        return replace(self, inputs=inputs, start_inputs=inputs, targets=targets)

    def with_network(self, network: Network) -> Document:
        """Whatever refers to a node or field stays with it. The data is left whole: see `pruned`."""
        structure = network.structure
        if structure is self.structure:
            return replace(self, network=network)
        inputs = _with_defaults(self.inputs, structure)
        targets = {
            t.id: self.targets[t.id] for t in structure.targets if t.allows(self.targets.get(t.id, np.nan))
        }
        return replace(
            self,
            network=network,
            start=self.start.carried_to(network),
            inputs=inputs,
            start_inputs=_with_defaults({**inputs, **self.start_inputs}, structure),
            targets=targets,
            offsets={key: offset for key, offset in self.offsets.items() if key in structure.place},
            view=self.view.within(structure),
        )

    def with_moved(self, node_ids: Iterable[int], right: float, down: float) -> Document:
        offsets = dict(self.offsets)
        for node_id in node_ids:
            x, y = np.clip(
                np.add(offsets.get(node_id, (0.0, 0.0)), (right, down)), -FURTHEST, FURTHEST
            ).tolist()
            offsets[node_id] = (x, y)
        return replace(self, offsets=offsets)

    def pruned(self) -> Document:
        """After a deletion: without the columns that it left dangling. Pages hold networks of their own."""
        return replace(self, data=self.data.pruned(self.structure))

    def reset(self) -> Document:
        network = Network(self.structure, self.start.values, self.network.frozen, self.start.off)
        return replace(self, network=network, inputs=self.start_inputs)

    def pinned(self) -> Document:
        return replace(self, start=self.network, start_inputs=self.inputs)

    def _check(self, values: Mapping[int, float]) -> None:
        for field_id, value in values.items():
            if not self.structure.field(field_id).allows(value):
                raise Refusal(f"{self.structure.name(field_id)} cannot be {value}.")


def _with_defaults(inputs: Mapping[int, float], structure: Structure) -> dict[int, float]:
    values = {}
    for own in structure.fields:
        if own.allows(inputs.get(own.id, np.nan)):
            values[own.id] = float(inputs[own.id])
        elif own.categories or own.pixel:
            values[own.id] = 0.0
        else:  # 1 rather than 0, so that a new input's weights visibly matter.
            fits = own.low is None or own.high is None or own.low <= 1 <= own.high
            values[own.id] = 1.0 if fits else float(own.low or 0)
    return values
