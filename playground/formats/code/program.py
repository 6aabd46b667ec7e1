"""What the programs have in common: tables of numbers, then the forward pass a layer at a time."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from playground.core.activations import Activation
from playground.core.fields import Feature
from playground.formats.code.activations import Dialect
from playground.formats.code.listing import Form, Line, Numbers, Subject, plain, quoted
from playground.formats.layers import ABSENT, Layer, features_of, has_derived_inputs, layers_of

WHY_NOISE = "0.7 + 0.1 - 0.8 is not quite 0 in binary, and that rounding noise would flip a step."
NOISE = "9e-16"  # The engine's four machine epsilons, rounded up.
INDENT = "    "
_MOST_NAMED = 16  # Longer lists are wrapped, without a name beside each number.


def indented(lines: Iterable[Line], depth: int = 1) -> Iterator[Line]:
    margin = INDENT * depth
    for line in lines:
        if isinstance(line, str):
            yield margin + line if line else ""
        else:
            yield Numbers(margin + line.before, line.slots, line.after)


class Program:
    """A language fills in the phrases below, in which {} is a value, and arranges the parts in `lines`."""

    dialect: ClassVar[Dialect]
    comment: ClassVar[str]
    assignment: ClassVar[str]
    item: ClassVar[str]
    brackets: ClassVar[tuple[str, str]]  # Around a row of a matrix.
    matrix: ClassVar[tuple[str, str]]  # The first and last lines of a named table.
    vector: ClassVar[tuple[str, str]]
    texts: ClassVar[tuple[str, str]]
    gathered: ClassVar[tuple[str, str]]  # Around values that are worked out one by one.
    each: ClassVar[str] = ""  # Applies {call} to each `total` in `sums`, where a call takes only one.
    joined: ClassVar[str]
    picked: ClassVar[str]
    is_category: ClassVar[str]
    sine: ClassVar[str]
    scale: ClassVar[str]
    unscale: ClassVar[str]

    def __init__(self, subject: Subject) -> None:
        self.subject, self.structure = subject, subject.structure
        self.layers = layers_of(self.structure, subject.active)
        self.careful = self.structure.has_steps  # Rounding noise in a sum could flip one.
        self.has_biases = any(layer.biases is not None for layer in self.layers)
        self.derived = has_derived_inputs(self.structure)
        self.inputs, self.outputs = features_of(self.structure.inputs), features_of(self.structure.outputs)
        self.scales_inputs = any(feature.scaled for feature in self.inputs)
        self.scales_outputs = any(feature.scaled for feature in self.outputs)
        names = dict.fromkeys(node.activation.name for node in self.structure.neurons)
        self.recipes = {name: self.dialect.recipe(name) for name in names}

    @classmethod
    def write(cls, subject: Subject) -> Form:
        return Form(list(cls(subject).lines()))

    def lines(self) -> Iterator[Line]:
        raise NotImplementedError

    def sums(self, layer: Layer, sources: str) -> str:
        raise NotImplementedError

    def constant(self, *words: object) -> str:
        return "_".join(map(str, words)).upper()

    def variable(self, *words: object) -> str:
        return "_".join(map(str, words))

    def declare(self, name: str, value: str) -> str:
        return self.assignment.format(name, value)

    def join(self, parts: list[str]) -> str:
        return self.joined.format(", ".join(parts))

    def parameters(self, layer: Layer) -> str:
        kinds = ["weights"] if layer.biases is None else ["weights", "biases"]
        return ", ".join(self.constant(kind, layer.number) for kind in kinds)

    def definitions(self) -> list[list[str]]:
        texts = dict.fromkeys(text for recipe in self.recipes.values() for text in recipe.definitions)
        return [text.split("\n") for text in texts]

    def tables(self) -> Iterator[Line]:
        for layer in self.layers:
            yield from self._weights(layer)
            if layer.biases is not None:
                names = [self.subject.name(node.id) for node in layer.neurons]
                yield from self._vector(self.constant("biases", layer.number), layer.biases.tolist(), names)
            yield ""
        for side, features, needed in (
            ("input", self.inputs, self.scales_inputs),
            ("output", self.outputs, self.scales_outputs),
        ):
            if needed:
                yield from self._list(
                    self.vector, (side, "offsets"), [repr(float(f.offset)) for f in features]
                )
                yield from self._list(self.vector, (side, "scales"), [repr(float(f.scale)) for f in features])
                yield ""
        fields, first = self.structure.fields, len(self.structure.sources)
        for field in fields:
            if field.categories:
                choices = ", ".join(f"{at} for {plain(name)}" for at, name in enumerate(field.categories))
                yield from self._remark(f"{plain(field.name)} is given as {choices}.")
        names = [self.subject.name(field.id) for field in fields]
        yield from self._vector(self.constant("inputs"), range(first, first + len(fields)), names)
        outputs = [quoted(self.structure.name(node.id)) for node in self.structure.outputs]
        yield from self._list(self.texts, ("output", "names"), outputs)

    def forward(self) -> Iterator[str]:
        """From `inputs` to `outputs`, both in real units."""
        current = "inputs"
        if self.derived:
            yield f"{self.comment}What the network is given, worked out from the inputs."
            values = zip(map(self._feature, self.inputs), self.structure.inputs, strict=True)
            yield from self._gather(current := "features", [(value, node.id) for value, node in values])
        if self.scales_inputs:
            yield f"{self.comment}Scale each one: (value - offset) / scale."
            yield self.declare("scaled", self.scale.format(current))
            current = "scaled"
        names = [current, *(self.variable("hidden", layer.number) for layer in self.layers[:-1]), "outputs"]
        for layer in self.layers:
            if self.derived or self.scales_inputs or layer.number > 1:
                yield ""
            yield from self._layer(layer, names)
        if self.scales_outputs:
            yield ""
            yield f"{self.comment}Back to real units: value * scale + offset."
            yield self.assignment.format("outputs", self.unscale.format("outputs"))

    def _layer(self, layer: Layer, names: list[str]) -> Iterator[str]:
        parts = [
            names[source.layer]
            if source.picks is None
            else self.picked.format(names[source.layer], str(source.picks)[1:-1])
            for source in layer.sources
        ]
        total = self.sums(layer, parts[0] if len(parts) == 1 else self.join(parts))
        name, sums, shared = names[layer.number], self.variable("sums", layer.number), layer.activation
        if shared and shared.name == "linear":
            yield self.declare(name, total)
            return
        yield self.declare(sums, total)
        if shared is None:
            calls = [
                (self._call(node.activation, self.item.format(sums, at)), node.id)
                for at, node in enumerate(layer.neurons)
            ]
            yield from self._gather(name, calls)
        elif self.each and not shared.curve.joint:
            yield self.declare(name, self.each.format(call=self._call(shared, "total"), sums=sums))
        else:
            yield self.declare(name, self._call(shared, sums))

    def _call(self, activation: Activation, total: str) -> str:
        return self.recipes[activation.name].call.format(x=total, p=float(activation.curve.parameter))

    def _feature(self, feature: Feature) -> str:
        values = [self.item.format("inputs", self.structure.column[field]) for field in feature.fields]
        phrases = {"value": "{0}", "category": self.is_category, "sine": self.sine}
        phrase = phrases.get(feature.kind, "{0} * {2}")
        return phrase.format(values[0], feature.category, values[-1])

    def _gather(self, name: str, values: list[tuple[str, int]]) -> Iterator[str]:
        yield self.declare(name, self.gathered[0]).removesuffix(";")
        for value, node_id in values:
            yield f"{INDENT}{value},  {self.comment}{self.subject.name(node_id)}"
        yield self.gathered[1]

    def _weights(self, layer: Layer) -> Iterator[Line]:
        feeders = layer.feeders
        shown = feeders if len(feeders) <= _MOST_NAMED else [*feeders[:2], None, feeders[-1]]
        columns = ", ".join(plain(self.structure.name(node.id)) if node else "…" for node in shown)
        kind = "output" if layer is self.layers[-1] else f"neuron of layer {layer.number}"
        yield from self._remark(
            f"A row for each {kind}, with its weight{'s' * (len(feeders) > 1)} from {columns}."
        )
        if (layer.weights == ABSENT).any() or (layer.biases is not None and (layer.biases == ABSENT).any()):
            yield from self._remark("A connection or bias that is absent or switched off is written as 0.")
        yield self.matrix[0].format(self.constant("weights", layer.number))
        opening, closing = self.brackets
        for node, slots in zip(layer.neurons, layer.weights.tolist(), strict=True):
            name = self.comment + self.subject.name(node.id) + " (off)" * (node.id in self.subject.off)
            parts = self._chunks(slots)
            if len(parts) == 1:
                yield Numbers(INDENT + opening, slots, f"{closing},  {name}")
                continue
            yield INDENT + name
            for at, part in enumerate(parts, 1):
                before = INDENT + (opening if at == 1 else " " * len(opening))
                yield Numbers(before, part, f"{closing}," if at == len(parts) else ",")
        yield self.matrix[1]

    def _vector(self, name: str, slots: Sequence[int], names: list[str]) -> Iterator[Line]:
        yield self.vector[0].format(name)
        if len(slots) <= _MOST_NAMED:
            for slot, own in zip(slots, names, strict=True):
                yield Numbers(INDENT, [slot], f",  {self.comment}{own}")
        else:
            yield from (Numbers(INDENT, part, ",") for part in self._chunks(slots))
        yield self.vector[1]

    def _chunks(self, slots: Sequence[int]) -> list[Sequence[int]]:
        size = self.subject.per_line
        return [slots[start : start + size] for start in range(0, len(slots), size)]

    def _list(self, ends: tuple[str, str], name: tuple[str, str], items: list[str]) -> Iterator[str]:
        opening, size = ends[0].format(self.constant(*name)), max(1, 80 // (max(map(len, items)) + 2))
        if len(items) <= size:
            yield opening + ", ".join(items) + ends[1]
            return
        yield opening
        yield from (f"{INDENT}{', '.join(items[at : at + size])}," for at in range(0, len(items), size))
        yield ends[1]

    def _remark(self, text: str) -> Iterator[str]:
        return (self.comment + line for line in textwrap.wrap(text, 92))
