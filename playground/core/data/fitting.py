"""Building a network for a table: one plain weight per column, or a scaled one with hidden layers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePath

import numpy as np

from playground.core.assembly import assemble, from_sizes
from playground.core.data.dataset import Dataset
from playground.core.data.matching import row_labels
from playground.core.data.roles import (
    MAX_CATEGORIES,
    Role,
    advise,
    as_categories,
    distinct,
    find_column,
)
from playground.core.data.scaling import scaled_to
from playground.core.data.table import Column, Table
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.fields import Feature, Field
from playground.core.learning.obstacles import safe_rate
from playground.core.learning.samples import task_of
from playground.core.learning.settings import Settings
from playground.core.limits import MAX_CELLS
from playground.core.network import Network
from playground.core.view import View
from playground.core.wording import listed

_MOST_CLASSES = 2 * MAX_CATEGORIES
_MOST_NODE_VALUES = 4 * MAX_CELLS


@dataclass(frozen=True)
class _Parts:
    fields: list[Field]
    targets: list[Field]
    data: Dataset

    @property
    def has_classes(self) -> bool:
        return any(target.categories for target in self.targets)


def fitting_document(
    table: Table, target: str | None = None, roles: Sequence[Role] | None = None
) -> Document:
    """Categories become one node each, and numbers are scaled. Give the target's name, or every role."""
    parts = _parts(table, target, roles)
    inputs, outputs = len(_features(parts.fields)), len(_features(parts.targets))
    hidden = [6] if parts.has_classes and len(parts.data) < 1000 else [8, 6]
    if inputs > 32 or outputs > 8:
        hidden = [32]
    data = replace(parts.data, sets_scales=True)
    settings = Settings(
        loss="cross_entropy" if parts.has_classes else "squared",
        method="adam",
        rate=0.01,
        batch=32 if len(data) < 5000 else 256,
        l2=0.003 if parts.has_classes else 0.0003,
    )
    return _document(table, scaled_to(_network(parts, hidden), data), data, settings)


def weights_document(
    table: Table, target: str | None = None, roles: Sequence[Role] | None = None
) -> Document:
    """No scaling and no hidden neurons, so that the table's own numbers stand in the arithmetic."""
    parts = _parts(table, target, roles)
    network = _network(parts, [])
    # Weights of 1 show each number as it is. Classes start level, or the softmax would be stuck at an end.
    network = network.with_values(np.where(network.structure.is_bias | parts.has_classes, 0.0, 1.0))
    document = _document(table, network, parts.data, Settings())
    rate = safe_rate(task_of(document).train)
    return replace(
        document, settings=Settings(loss="cross_entropy" if parts.has_classes else "squared", rate=rate)
    )


def _document(table: Table, network: Network, data: Dataset, settings: Settings) -> Document:
    structure, name = network.structure, PurePath(table.source.name).stem or "Table"
    columns, targets = len(structure.fields), listed([f"“{target.name}”" for target in structure.targets], 3)
    inputs = f"“{structure.fields[0].name}”" if columns == 1 else f"{columns} other columns"
    story = f"This network learns to predict {targets} from {inputs}. Press Play."
    document = Document.of(
        network, data=data, settings=settings, title=name, story=story, view=View(panel="train")
    )
    return document.with_row(int(data.split()[0][0]))


def _features(fields: Sequence[Field]) -> list[Feature]:
    features = []
    for field in fields:
        each = [Feature((field.id,), "category", place) for place in range(len(field.categories))]
        features += each or [Feature((field.id,))]
    return features


def _network(parts: _Parts, hidden: list[int]) -> Network:
    inputs, outputs = _features(parts.fields), _features(parts.targets)
    last = "linear" if not parts.has_classes else "softmax" if len(parts.targets) == 1 else "sigmoid"
    blank = from_sizes([len(inputs), *hidden, len(outputs)], output=last)
    # `from_sizes` numbers its fields first, and has at least as many, so no node shares an id with ours.
    shape, features = blank.structure, iter(inputs + outputs)
    nodes = [replace(node, feature=next(features)) if node.feature else node for node in shape.nodes]
    return assemble(parts.fields, parts.targets, nodes, shape.sources, shape.destinations, blank.values)


def _parts(table: Table, target: str | None, roles: Sequence[Role] | None) -> _Parts:
    advice = advise(table, [] if target is None else [find_column(table, target)])
    roles = roles or [each.role for each in advice]
    ids, notes = count(1), list(table.notes)
    fields: list[Field] = []
    targets: list[Field] = []
    columns, labels = {}, row_labels(None)
    for column, role, hint in zip(table.columns, roles, advice, strict=True):
        if role in ("label", "unused"):
            labels = row_labels(column) if role == "label" and not labels else labels
            notes += [f"“{column.name}” is not an input: {hint.reason}."] if hint.reason else []
            continue
        is_category = role == "class" or column.is_text
        field = _field(next(ids), column, is_category, role == "input")
        (fields if role == "input" else targets).append(field)
        columns[field.id] = as_categories(column)[1] if is_category else column.values
    if not fields or not targets:
        reasons = [f"{name}: {a.reason}" for name, a in zip(table.names, advice, strict=True) if a.reason]
        left = f" Left out: {listed(reasons, 3)}." if reasons else ""
        raise Refusal(f"A network needs at least one input column and one column to predict.{left}")
    if len({bool(target.categories) for target in targets}) > 1:
        raise Refusal("Predict either numbers or categories, not both at once.")
    if table.row_count * (nodes := len(_features(fields + targets))) > _MOST_NODE_VALUES:
        raise Refusal(
            f"With one for each category, the table needs {nodes:,} inputs and outputs. Rows times that "
            f"number can be at most {_MOST_NODE_VALUES:,}, so leave out a column with many categories."
        )
    left_out = _unusable_rows(Dataset(columns), fields, targets, notes)
    return _Parts(fields, targets, Dataset(columns, labels, left_out, notes=tuple(notes)))


def _field(field_id: int, column: Column, is_category: bool, is_input: bool) -> Field:
    values = distinct(column)
    if not len(values):
        raise Refusal(f"Column “{column.name}” is empty.")
    if len(values) == 1 and is_category and not is_input:
        raise Refusal(f"Column “{column.name}” never changes, so there is nothing to predict.")
    if is_category:
        if len(values) > _MOST_CLASSES:
            raise Refusal(
                f"Column “{column.name}” has {len(values):,} different values, and a category can have at "
                f"most {_MOST_CLASSES}."
            )
        return Field(field_id, column.name, categories=as_categories(column)[0])
    low, high = (float(values[0]), float(values[-1])) if len(values) > 1 else (None, None)
    is_count = is_input and bool((values == values.round()).all()) and float(np.abs(values).max()) < 3000
    return Field(field_id, column.name, column.unit, low, high, step=1.0 if is_count else None)


def _unusable_rows(
    data: Dataset, fields: list[Field], targets: list[Field], notes: list[str]
) -> frozenset[int]:
    """Rows with nothing to learn from. They stay in the table, marked, and can be brought back."""
    no_target = np.all([np.isnan(data.column(target.id)) for target in targets], axis=0)
    hollow = (2 * sum(np.isnan(data.column(field.id)) * 1 for field in fields) > len(fields)) & ~no_target
    if hollow.sum() > 0.1 * (~no_target).sum():  # Too many to lose, so their gaps are filled like any others.
        hollow[:] = False
    names = listed([target.name for target in targets])
    for rows, reason in (no_target, f"{names} is missing"), (hollow, "most inputs are missing"):
        if rows.any():
            notes.append(f"Left out {rows.sum():,} of {len(data):,} rows, in which {reason}.")
    return frozenset(np.flatnonzero(no_target | hollow).tolist())
