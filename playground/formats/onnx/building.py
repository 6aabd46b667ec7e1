"""From a traced model to an ordinary network, with the best names that the file offers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from playground.core.activations import Activation
from playground.core.assembly import assemble
from playground.core.errors import Refusal
from playground.core.fields import Feature, Field
from playground.core.limits import check_network_size
from playground.core.network import Network
from playground.core.structure import BIAS, Node, Structure
from playground.formats.onnx.algebra import Neuron, Sum
from playground.formats.onnx.tracing import Entry, Trace

_FLAT_PICTURES: dict[tuple[int, ...], tuple[int, ...]] = {(784,): (28, 28)}
_SOFTMAX_RULE = (
    "The model uses Softmax other than as its last step, over all its outputs. The app cannot show that."
)


class Builder:
    """`known` is what the file says its network was when this app wrote it. Only its names are trusted."""

    def __init__(self, trace: Trace, known: Structure | None = None) -> None:
        self.trace, self.known, self.circuit = trace, known, trace.findings.circuit
        self.terms = [term for terms in trace.outputs.values() for term in terms]
        named = (names for scores, names in trace.findings.classes if scores == self.terms)
        self.classes = next((names for names in named if _usable(names, len(self.terms))), None)
        self.two_sided = self.circuit.two_sided(self.terms) if self.classes else None
        self._ids = count(1)

    def network(self) -> Network:
        endings, units = self._endings(), self.circuit.units
        used = self._used([neuron for neuron, _, _ in endings])
        features = self._features(used)
        hidden = {at: unit for at in used if isinstance(unit := units[at], Neuron)}
        neurons = [*hidden.values(), *(neuron for neuron, _, _ in endings)]
        check_network_size(len(features) + len(neurons), sum(len(n.total.units) for n in neurons))
        if any(neuron.group for neuron in hidden.values()):
            raise Refusal(_SOFTMAX_RULE)

        fields, (targets, meanings) = self._fields(list(features.values())), self._targets(endings[0][0])
        ids, depths = np.zeros(len(units), np.int64), np.zeros(len(units), np.int64)
        nodes = []
        for at, feature in features.items():
            ids[at] = next(self._ids)
            own = replace(feature, fields=tuple(fields[place].id for place in feature.fields))
            nodes.append(Node(int(ids[at]), "input", 0, feature=own))
        for number, (at, neuron) in enumerate(hidden.items(), 1):
            ids[at], depths[at] = next(self._ids), depths[neuron.total.units].max(initial=0) + 1
            nodes.append(Node(int(ids[at]), "hidden", int(depths[at]), f"h{number}", None, neuron.activation))
        for (neuron, offset, scale), meaning in zip(endings, meanings, strict=True):
            feature = replace(meaning, offset=offset, scale=scale)
            nodes.append(Node(next(self._ids), "output", 1, "", feature, neuron.activation))

        totals = [neuron.total for neuron in neurons]
        sources = [ids[t.units] if t.bias is None else np.append(ids[t.units], BIAS) for t in totals]
        values = [t.weights if t.bias is None else np.append(t.weights, t.bias) for t in totals]
        ends = np.repeat([node.id for node in nodes[len(features) :]], [len(own) for own in sources])
        return assemble(fields, targets, nodes, np.concatenate(sources), ends, np.concatenate(values))

    def _endings(self) -> list[tuple[Neuron, float, float]]:
        """Each output's neuron, offset and scale."""
        if self.two_sided:  # As a softmax, the two still add up to 1 after any edit.
            nothing = Sum(np.zeros(0, np.int64), np.zeros(0))
            return [(Neuron(total, Activation("softmax")), 0.0, 1.0) for total in (nothing, self.two_sided)]
        endings = [
            (neuron, term.bias or 0.0, float(term.weights[0]))
            if (neuron := self.circuit.neuron_of(term))
            else (Neuron(term), 0.0, 1.0)
            for term in self.terms
        ]
        groups = {(neuron.group, neuron.activation) for neuron, _, _ in endings}
        if group := next((group for group, _ in groups if group), None):
            distinct = {id(neuron.total) for neuron, _, _ in endings}
            if len(groups) > 1 or not group[1] == len(endings) == len(distinct):
                raise Refusal(_SOFTMAX_RULE)
        return endings

    def _used(self, outputs: list[Neuron]) -> list[int]:
        used = np.zeros(len(self.circuit.units), bool)
        for neuron in outputs:
            used[neuron.total.units] = True
        for at, unit in reversed(list(enumerate(self.circuit.units))):
            if used[at] and isinstance(unit, Neuron):
                used[unit.total.units] = True
        return list(map(int, np.flatnonzero(used)))

    def _features(self, used: list[int]) -> dict[int, Feature]:
        """By unit. An input that the model ignores still gets a node, so that it can be seen."""
        features = {at: unit for at in used if isinstance(unit := self.circuit.units[at], Feature)}
        total = sum(math.prod(entry.shape) for entry in self.trace.entries)
        ignored = set(range(total)).difference(*(feature.fields for feature in features.values()))
        features |= {place: Feature((place,)) for place in ignored}  # The first units are the inputs.
        return dict(sorted(features.items(), key=lambda item: (item[1].kind != "value", item[1].fields)))

    def _fields(self, features: list[Feature]) -> list[Field]:
        fields = list(_fields_for(self.trace.entries))
        if self.known and len(self.known.fields) == len(fields):
            fields = list(self.known.fields)
        for feature in features:
            place, field = feature.fields[0], fields[feature.fields[0]]
            if feature.kind == "category" and feature.category >= len(field.categories):
                raise Refusal("The model uses Equal on an input whose categories it does not name.")
            if field.pixel and feature.kind == "value" and not self.known:
                fields[place] = replace(field, low=0.0, high=_brightest(feature, field))
        return [replace(field, id=next(self._ids)) for field in fields]

    def _targets(self, first: Neuron) -> tuple[list[Field], list[Feature]]:
        total = len(self.terms)
        if self.known and len(self.known.outputs) == total:
            targets = {target.id: replace(target, id=next(self._ids)) for target in self.known.targets}
            old = [node.feature for node in self.known.outputs if node.feature]
            return list(targets.values()), [replace(own, fields=(targets[own.fields[0]].id,)) for own in old]
        if self.classes or (first.activation.curve.joint and total > 1):
            names = self.classes or [str(at) for at in range(total)]
            target = Field(next(self._ids), "Class", categories=tuple(names))
            return [target], [Feature((target.id,), "category", at) for at in range(total)]
        names = _names({name: len(terms) for name, terms in self.trace.outputs.items()}, "Output")
        plain = [Field(next(self._ids), name) for name in names]
        return plain, [Feature((target.id,)) for target in plain]


def _usable(names: Sequence[str], total: int) -> bool:
    return len(set(names)) == len(names) == total and all(name.strip() for name in names)


def _names(sizes: dict[str, int], word: str) -> list[str]:
    """A lone tensor's name is the exporter's invention. Several usually have names that people chose."""
    total = sum(sizes.values())
    own = [str(name) if size == 1 else f"{name} {at}" for name, size in sizes.items() for at in range(size)]
    if len(sizes) > 1 and _usable(own, total):
        return own
    return [word] if total == 1 else [f"{word} {at}" for at in range(total)]


def _fields_for(entries: list[Entry]) -> Iterator[Field]:
    sides = tuple(size for size in entries[0].shape if size > 1)
    sides = _FLAT_PICTURES.get(sides, sides)
    steps = [1.0 if entry.whole else None for entry in entries for _ in range(math.prod(entry.shape))]
    if len(entries) == 1 and len(sides) == 2:
        for (row, column), step in zip(np.ndindex(sides), steps, strict=True):
            yield Field(0, f"Pixel {row}, {column}", step=step, pixel=(row, column))
    else:
        names = _names({entry.name: math.prod(entry.shape) for entry in entries}, "Input")
        yield from (Field(0, name, step=step) for name, step in zip(names, steps, strict=True))


def _brightest(feature: Feature, field: Field) -> float:
    """A model that divides its pixels by 16 or 255 expects them to reach that."""
    if feature.scale > 1 and feature.offset >= 0:
        return float(f"{feature.offset + feature.scale:.6g}")
    return 255.0 if field.step else 1.0
