"""The data's rows beside what the network makes of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from playground.core import engine
from playground.core.arrays import Floats, Ints
from playground.core.document import Document
from playground.core.fields import Field
from playground.core.structure import Structure

type Kind = Literal["label", "set", "input", "target", "prediction", "error", "square"]

_CELLS_AT_ONCE = 500_000
_MOST_INPUTS_FIRST = 4


@dataclass(frozen=True)
class Heading:
    kind: Kind
    title: str
    field: Field | None = None
    outputs: tuple[int, ...] = ()  # The places of the outputs that a result depends on.

    @property
    def is_typed(self) -> bool:
        return self.kind in ("input", "target")

    @property
    def is_result(self) -> bool:
        return self.kind in ("prediction", "error", "square")


def headings(document: Document, for_screen: bool = True) -> list[Heading]:
    """On screen the answers come first where many inputs would hide them, and empty targets last."""
    structure, data = document.structure, document.data
    names = [Heading("label", "Row name")] if data.labels else []
    sets = [Heading("set", "Set")] if len(data.split()[0]) < len(data) else []
    inputs = [Heading("input", field.name, field) for field in structure.fields]
    places: dict[int, list[int]] = {}
    for place, node in enumerate(structure.outputs):
        places.setdefault(node.feature.fields[0] if node.feature else 0, []).append(place)
    answers: list[Heading] = []
    unanswered: list[Heading] = []
    is_alone = for_screen and len(structure.targets) == 1
    for target in structure.targets:
        outputs = tuple(places.get(target.id, ()))
        has_values = not np.isnan(data.column(target.id)).all()
        if for_screen or has_values:
            title = f"Target {target.name}" if for_screen else target.name
            (answers if has_values else unanswered).append(Heading("target", title, target))
        if outputs:
            title = "Prediction" if is_alone else f"Predicted {target.name}"
            answers.append(Heading("prediction", title, target, outputs))
        if outputs and has_values:
            title = ("Result" if target.categories else "Error") + ("" if is_alone else f" for {target.name}")
            answers.append(Heading("error", title, target, outputs))
    if any(heading.kind == "error" for heading in answers):
        answers.append(Heading("square", "Squared error", None, tuple(range(len(structure.outputs)))))
    answers_first = for_screen and len(inputs) > _MOST_INPUTS_FIRST
    return [*names, *sets, *(answers + inputs if answers_first else inputs + answers), *unanswered]


class Outcome:
    """The predictions and errors of some rows, in real units. A row without a target has an error of NaN."""

    def __init__(self, document: Document, rows: Ints) -> None:
        self.structure: Structure = document.structure
        self._data, self.rows = document.data, rows
        size = max(1, _CELLS_AT_ONCE // len(self.structure.fields))
        self.predictions = np.empty((len(rows), len(self.structure.outputs)))
        for start in range(0, len(rows), size):
            inputs = self._data.inputs(self.structure, document.inputs, rows[start : start + size])
            self.predictions[start : start + size] = engine.predict(document.network, inputs)

    @cached_property
    def targets(self) -> Floats:
        return self._data.targets(self.structure, self.rows)

    @cached_property
    def errors(self) -> Floats:
        """Prediction − target. Infinite where the prediction overflowed."""
        with np.errstate(all="ignore"):
            return np.where(np.isnan(self.predictions), np.inf, self.predictions) - self.targets

    @cached_property
    def squares(self) -> Floats:
        """For each row, its errors squared and added up."""
        with np.errstate(over="ignore"):
            return np.where(np.isnan(self.errors).all(axis=1), np.nan, np.nansum(self.errors**2, axis=1))

    def chances(self, heading: Heading) -> Floats:
        """[row][category]: how strongly the network picks each."""
        assert heading.field
        chances = np.zeros((len(self.rows), len(heading.field.categories)))
        for place in heading.outputs:
            node = self.structure.outputs[place]
            assert node.feature
            values, category = self.predictions[:, place], node.feature.category
            if node.feature.kind == "value":  # The output is the category's number itself.
                return np.asarray(-np.abs(values[:, None] - np.arange(chances.shape[1])))
            if len(heading.outputs) == 1:
                chances[:] = (1 - values[:, None]) / max(chances.shape[1] - 1, 1)
            chances[:, category] = np.exp(values) if node.activation.name == "log_softmax" else values
        return chances

    def values(self, heading: Heading) -> Floats:
        """A result's column. For a category, the prediction is its place, and the error is 0 for right."""
        if heading.field is None:
            return self.squares
        if not heading.field.categories:
            return (self.errors if heading.kind == "error" else self.predictions)[:, heading.outputs[0]]
        chances = self.chances(heading)
        picked = np.where(np.isfinite(chances).all(axis=1), chances.argmax(axis=1), np.nan)
        actual = self._data.column(heading.field.id)[self.rows]
        return (
            picked if heading.kind == "prediction" else np.where(np.isnan(actual), np.nan, picked != actual)
        )


def set_names(document: Document) -> list[str]:
    names = np.full(len(document.data), "left out", object)
    train, test = document.data.split()
    names[train], names[test] = "train", "test"
    return list(names)


def exported_rows(document: Document) -> Iterator[Sequence[float | str]]:
    """A header, then every row with its predictions and errors. Gaps stay gaps."""
    data, structure = document.data, document.structure
    outcome = Outcome(document, np.arange(len(data)))
    titles: list[str] = []
    columns: list[Sequence[float | str]] = []
    for heading in headings(document, for_screen=False):
        titles.append(heading.title)
        own = heading.field
        if heading.kind in ("label", "set"):
            columns.append(data.labels if heading.kind == "label" else set_names(document))
            continue
        values = (data.column(own.id) if own and heading.is_typed else outcome.values(heading)).tolist()
        if own and own.categories:
            words = ("right", "wrong") if heading.kind == "error" else own.categories
            values = ["" if math.isnan(value) else words[int(value)] for value in values]
        columns.append(values)
        if own and own.categories and heading.kind == "prediction":
            titles += [f"Output {structure.name(structure.outputs[place].id)}" for place in heading.outputs]
            columns += [outcome.predictions[:, place].tolist() for place in heading.outputs]
    yield titles
    yield from zip(*columns, strict=True)
