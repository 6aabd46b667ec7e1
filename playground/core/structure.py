"""The shape of a network: its fields, its nodes, and which weights and biases exist."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np

from playground.core.activations import LINEAR, Activation
from playground.core.arrays import Flags, Ints
from playground.core.fields import Feature, Field

type Role = Literal["input", "hidden", "output"]
type Key = tuple[int | None, int]  # A weight is (from, to), and a bias is (None, to).
type Ref = int | Key  # A node, a field or a parameter. Nodes and fields never share an id.

BIAS = -1  # Stands for None in the array of sources.


@dataclass(frozen=True)
class Node:
    """Inputs and outputs have a feature and take their name from its field. Hidden neurons have a label."""

    id: int
    role: Role
    layer: int
    label: str = ""
    feature: Feature | None = None
    activation: Activation = LINEAR


@dataclass(frozen=True, eq=False)
class Structure:
    """Made by `assemble`, which checks it and puts it in order.

    Nodes run layer by layer: inputs are layer 0, outputs are the last, and connections lead to later layers.
    Parameters run neuron by neuron, with each neuron's weights in node order and its bias last.
    """

    fields: tuple[Field, ...]
    targets: tuple[Field, ...]  # What the outputs predict.
    nodes: tuple[Node, ...]
    sources: Ints  # For each parameter, the id that it comes from, or BIAS.
    destinations: Ints
    next_id: int

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Structure)
            and (self.fields, self.targets, self.nodes) == (other.fields, other.targets, other.nodes)
            and self.next_id == other.next_id
            and np.array_equal(self.codes, other.codes)
        )

    def __hash__(self) -> int:
        return hash((len(self.nodes), len(self.sources), self.next_id))

    @cached_property
    def layers(self) -> tuple[tuple[Node, ...], ...]:
        return tuple(tuple(nodes) for _, nodes in groupby(self.nodes, lambda node: node.layer))

    @property
    def inputs(self) -> tuple[Node, ...]:
        return self.layers[0]

    @property
    def outputs(self) -> tuple[Node, ...]:
        return self.layers[-1]

    @property
    def neurons(self) -> tuple[Node, ...]:
        """Hidden neurons and outputs, in an order in which they can be worked out."""
        return self.nodes[len(self.inputs) :]

    @cached_property
    def place(self) -> dict[int, int]:
        """A node's place in `nodes`, by id."""
        return {node.id: place for place, node in enumerate(self.nodes)}

    @cached_property
    def column(self) -> dict[int, int]:
        """An input field's place in a row of inputs, by id."""
        return {field.id: place for place, field in enumerate(self.fields)}

    @cached_property
    def source_places(self) -> Ints:
        """For each parameter, its source's place in `nodes`. A bias has the place after the last."""
        return places_of(self.nodes, self.sources)

    @cached_property
    def destination_places(self) -> Ints:
        return places_of(self.nodes, self.destinations)

    @cached_property
    def is_bias(self) -> Flags:
        return np.asarray(self.sources == BIAS)

    @cached_property
    def weight_count(self) -> int:
        return int(np.count_nonzero(~self.is_bias))

    @cached_property
    def has_steps(self) -> bool:
        return any(node.activation.name == "step" for node in self.neurons)

    @cached_property
    def codes(self) -> Ints:
        """One number per parameter that is the same in every structure that has it."""
        return self.destinations * 2**32 + self.sources

    @cached_property
    def image_shape(self) -> tuple[int, int] | None:
        """Rows and columns, if the inputs are the pixels of a picture."""
        pixels = [field.pixel for field in self.fields if field.pixel is not None]
        if len(pixels) < len(self.fields):
            return None
        rows, columns = (max(places) + 1 for places in zip(*pixels, strict=True))
        return (rows, columns) if rows * columns <= 2 * len(pixels) else None

    def node(self, node_id: int) -> Node:
        return self.nodes[self.place[node_id]]

    def field(self, field_id: int) -> Field:
        return self._fields_by_id[field_id]

    def field_of(self, node_id: int) -> Field | None:
        """The field behind an input or output node (the first, for a product)."""
        feature = self.node(node_id).feature
        return self.field(feature.fields[0]) if feature else None

    def has(self, ref: object) -> bool:
        if isinstance(ref, tuple):
            return ref[1] in self.place and self._find(ref) is not None
        return ref in self.place or ref in self._fields_by_id

    def index(self, key: Key) -> int:
        """A parameter's place in the network's arrays."""
        index = self._find(key)
        if index is None:
            raise KeyError(key)
        return index

    def key(self, index: int) -> Key:
        source = int(self.sources[index])
        return (None if source == BIAS else source, int(self.destinations[index]))

    @cached_property
    def keys(self) -> tuple[Key, ...]:
        sources = (None if source == BIAS else source for source in self.sources.tolist())
        return tuple(zip(sources, self.destinations.tolist(), strict=True))

    def into(self, node_id: int) -> range:
        """The indices of a neuron's weights and bias."""
        place = self.place[node_id]
        return range(self._first_parameters[place], self._first_parameters[place + 1])

    def out_of(self, node_id: int) -> Ints:
        return np.flatnonzero(self.sources == node_id)

    def reached_from(self, node_ids: Iterable[int]) -> Flags:
        """For each node, whether it is one of these or depends on one."""
        reached = np.zeros(len(self.nodes) + 1, bool)
        reached[[self.place[node_id] for node_id in node_ids]] = True
        for span in self.layer_spans:
            reached[self.destination_places[span][reached[self.source_places[span]]]] = True
        return reached[:-1]

    def leading_to(self, node_ids: Iterable[int]) -> Flags:
        """For each node, whether it is one of these or feeds one, however indirectly."""
        leads = np.zeros(len(self.nodes) + 1, bool)
        leads[[self.place[node_id] for node_id in node_ids]] = True
        for span in reversed(self.layer_spans):
            leads[self.source_places[span][leads[self.destination_places[span]]]] = True
        return leads[:-1]

    @cached_property
    def layer_spans(self) -> tuple[slice, ...]:
        """For each layer, the parameters that lead into it."""
        return tuple(
            slice(self.into(layer[0].id).start, self.into(layer[-1].id).stop) for layer in self.layers
        )

    def name(self, ref: Ref) -> str:
        """What users call a node, field or parameter."""
        if isinstance(ref, tuple):
            source, destination = ref
            if source is None:
                return f"Bias of {self.name(destination)}"
            return f"Weight from {self.name(source)} to {self.name(destination)}"
        if ref not in self.place:
            return self.field(ref).name
        node = self.node(ref)
        if node.feature is None:
            return node.label
        fields = [self.field(field_id) for field_id in node.feature.fields]
        if node.role == "output" and node.feature.kind == "category" and len(self.targets) == 1:
            category = fields[0].categories[node.feature.category]
            is_word = any(map(str.isalpha, category))  # A bare 0 or 1 says nothing.
            if is_word or len(fields[0].categories) > 2:
                return category
        return node.feature.name(fields)

    def unit(self, ref: Ref) -> str:
        if isinstance(ref, tuple):
            return ""
        if ref not in self.place:
            return self.field(ref).unit
        feature = self.node(ref).feature
        return self.field(feature.fields[0]).unit if feature and feature.kind == "value" else ""

    @cached_property
    def _fields_by_id(self) -> dict[int, Field]:
        return {field.id: field for field in self.fields + self.targets}

    @cached_property
    def _first_parameters(self) -> list[int]:
        return list(map(int, np.searchsorted(self.destination_places, np.arange(len(self.nodes) + 1))))

    @cached_property
    def _indices(self) -> dict[int, dict[int | None, int]]:
        return {}  # By neuron and then by source. Filled a neuron at a time, as each is asked about.

    def _find(self, key: Key) -> int | None:
        source, neuron = key
        if neuron not in self._indices:
            span = self.into(neuron)
            sources = (None if own == BIAS else own for own in self.sources[span.start : span.stop].tolist())
            self._indices[neuron] = dict(zip(sources, span, strict=True))
        return self._indices[neuron].get(source)


def places_of(nodes: tuple[Node, ...], ids: Ints) -> Ints:
    """Where each id stands in `nodes`; `len(nodes)` for BIAS, and −1 for an unknown id."""
    known = np.array([*(node.id for node in nodes), BIAS], np.int64)
    order = np.argsort(known)
    places = order[np.searchsorted(known[order], ids).clip(max=len(nodes))]
    return np.where(known[places] == ids, places, -1)
