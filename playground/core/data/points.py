"""Drawing and erasing rows of data as points on the map."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from string import ascii_uppercase

import numpy as np

from playground.core.activations import Activation
from playground.core.document import Document
from playground.core.editing import change_field, rebuild, wiring
from playground.core.errors import Refusal
from playground.core.fields import Feature
from playground.core.learning.samples import task_of
from playground.core.numbers import as_shown, format_number
from playground.core.scales import Span
from playground.core.structure import Key, Node

MOST_CLASSES = 10


@dataclass(frozen=True)
class Brush:
    name: str
    targets: Mapping[int, float]  # What a point is given, by target field id.


def brushes(document: Document, output: int = 0) -> list[Brush]:
    """One for each class, in the order of their colours. Numbers get a low one and a high one."""
    structure, task = document.structure, task_of(document)
    features = [node.feature for node in structure.outputs if node.feature]
    own, names = features[output], task.class_names(output)
    if task.kind == "classes":
        none = {feature.fields[0]: 0.0 for feature in features}
        ones = [{f.fields[0]: float(f.category if f.kind == "category" else 1)} for f in features]
        return [Brush(name, none | one) for name, one in zip(names, ones, strict=True)]
    low, high = (round(float(task.real(end)[output]), 9) for end in (task.low, task.high))
    if own.kind == "category":
        low, high = float(own.category == 0), float(own.category)
    elif task.kind == "numbers":
        low, high = (low, high) if low < high else (-1.0, 1.0)
        names = [format_number(value, 3) for value in (low, high)]
    return [Brush(name, {own.fields[0]: value}) for name, value in zip(names, (low, high), strict=True)]


def with_point(document: Document, values: Mapping[int, float]) -> Document:
    """Inputs that are not given take their current values, as they do on the map."""
    return replace(document, data=document.data.with_row({**document.inputs, **values}))


def with_ranges(document: Document, spans: Mapping[int, Span]) -> Document:
    """Gives fields that have no range one, so that the map keeps still as points are added."""
    network = document.network
    for field_id, (low, high) in spans.items():
        field = network.structure.field(field_id)
        if not field.categories and None in (field.low, field.high):
            network = change_field(network, field_id, low=as_shown(low, 12), high=as_shown(high, 12))
    return document.with_network(network)


def can_add_class(document: Document) -> bool:
    structure, task = document.structure, task_of(document)
    fresh = not len(document.data) and len(structure.outputs) == 1
    classified = fresh or task.kind != "numbers"
    return classified and len(structure.targets) == 1 and len(structure.outputs) < MOST_CLASSES


def with_another_class(document: Document) -> Document:
    """One softmax output per class. A single output becomes two with the same boundary, plus the new one."""
    if not can_add_class(document):
        raise Refusal(f"A class can be added where there is one target, of up to {MOST_CLASSES - 1} classes.")
    network, structure, data = document.network, document.structure, document.data
    target, outputs, softmax = structure.targets[0], list(structure.outputs), Activation("softmax")
    ids, layer = count(structure.next_id), outputs[0].layer
    names = list(target.categories) or ["A", "B"]
    add: dict[Key, float] = {}

    def output(node_id: int, category: int) -> Node:
        return Node(node_id, "output", layer, "", Feature((target.id,), "category", category), softmax)

    if len(outputs) == 1:
        yes, feature = outputs[0], outputs[0].feature
        assert feature
        category = feature.category if feature.kind == "category" else 1
        no = output(next(ids), int(category == 0))
        add = {(structure.key(i)[0], no.id): -float(network.values[i]) for i in structure.into(yes.id)}
        outputs = [no, output(yes.id, category)]
        if feature.kind == "value" and target.id in data.columns:
            column = data.columns[target.id]
            classes = np.where(np.isnan(column), np.nan, column == 1)
            data = replace(data, columns={**data.columns, target.id: classes})
    new = output(next(ids), len(names))
    names.append(next(letter for letter in ascii_uppercase[len(names) % 16 :] if letter not in names))
    add |= wiring(network, structure.layers[-2], [new], document.seed) | {(None, new.id): 0.0}
    network = rebuild(
        network,
        targets=[replace(target, categories=tuple(names), low=None, high=None, step=None)],
        nodes=[
            *(node for node in structure.nodes if node.role != "output"),
            *(replace(node, activation=softmax) for node in outputs),
            new,
        ],
        add=add,
    )
    return replace(
        document.with_network(network),
        data=replace(data, pattern=None),
        settings=replace(document.settings, loss="cross_entropy"),
    )
