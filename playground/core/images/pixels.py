"""Inputs seen as a picture, and what a network makes of that picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from playground.core.activations import LINEAR
from playground.core.arrays import Floats, Ints
from playground.core.document import Document
from playground.core.editing import rebuild
from playground.core.errors import Refusal
from playground.core.fields import Field
from playground.core.learning.metrics import marks
from playground.core.learning.samples import task_of
from playground.core.network import Network
from playground.core.slopes import Slopes
from playground.core.structure import Key, Node, Structure

FEWEST_PIXELS = 4


class Grid:
    """Where each input field lies in the picture. Blank paper is its low value, and full ink its high."""

    def __init__(self, structure: Structure) -> None:
        assert structure.image_shape
        self.structure, self.shape = structure, structure.image_shape
        fields = structure.fields
        self.rows, self.columns = np.array([own.pixel for own in fields]).T
        self.blank, self.full = np.array([_ink_range(own) for own in fields]).T
        self._whole = np.array([bool(own.categories) or own.step == 1 for own in fields])

    def laid_out(self, values: Floats) -> Floats:
        """[…][field] becomes […][row][column], with 0 where no field lies."""
        picture = np.zeros((*values.shape[:-1], *self.shape))
        picture[..., self.rows, self.columns] = values
        return picture

    def ink(self, rows: Floats) -> Floats:
        """Rows of inputs as pictures of shares of ink."""
        with np.errstate(all="ignore"):
            return self.laid_out(((rows - self.blank) / (self.full - self.blank)).clip(0, 1))

    def row(self, ink: Floats) -> Floats:
        values: Floats = self.blank + ink[self.rows, self.columns] * (self.full - self.blank)
        return np.where(self._whole, values.round(), values)

    def field_at(self, row: int, column: int) -> Field | None:
        found = np.flatnonzero((self.rows == row) & (self.columns == column))
        return self.structure.fields[found[-1]] if len(found) else None

    @cached_property
    def neurons(self) -> tuple[Node, ...]:
        """The first layer, whose weights can be laid out like the pixels."""
        return self.structure.layers[1]

    def weights(self, network: Network, neuron: int) -> Floats:
        """Of the neuron at that place in the layer. Those from squares, products and sines are left out."""
        indices = self._weight_indices[neuron]
        weights = np.zeros(len(indices))
        weights[indices >= 0] = network.effective[indices[indices >= 0]]
        return self.laid_out(weights)

    def weight_at(self, neuron: int, row: int, column: int) -> Key | None:
        own = self.field_at(row, column)
        index = int(self._weight_indices[neuron, self.structure.column[own.id]]) if own else -1
        return self.structure.key(index) if index >= 0 else None

    @cached_property
    def _weight_indices(self) -> Ints:
        """[neuron][field] places in the network's values, or −1."""
        structure, span = self.structure, self.structure.layer_spans[1]
        columns = np.full(len(structure.nodes) + 1, -1)
        for place, node in enumerate(structure.inputs):
            if node.feature and node.feature.kind == "value":
                columns[place] = structure.column[node.feature.fields[0]]
        sources = columns[structure.source_places[span]]
        own = span.start + np.flatnonzero(sources >= 0)
        indices = np.full((len(self.neurons), len(structure.fields)), -1)
        indices[structure.destination_places[own] - len(structure.inputs), sources[sources >= 0]] = own
        return indices


@lru_cache(maxsize=2)
def grid_of(structure: Structure) -> Grid | None:
    return Grid(structure) if structure.image_shape else None


def _ink_range(own: Field) -> tuple[float, float]:
    if own.categories:
        return 0.0, max(len(own.categories) - 1.0, 1e-9)
    if own.low is not None and own.high is not None:
        return own.low, own.high
    return (own.low, own.low + max(1.0, abs(own.low))) if own.low is not None else (0.0, 1.0)


def with_ink(document: Document, ink: Floats) -> Document:
    """Like sending a row through: the picture becomes the start, and the last row's targets go."""
    grid = grid_of(document.structure)
    assert grid
    inputs = dict(zip(document.structure.column, grid.row(ink).tolist(), strict=True))
    return replace(document, inputs=inputs, start_inputs=inputs, targets={})


def ranking(predictions: Floats) -> list[int]:
    """The outputs' places, from the largest value down."""
    return [int(place) for place in np.argsort(-predictions, kind="stable")]


@dataclass(frozen=True, eq=False)
class Evidence:
    """How each pixel bears on one output's lead over another, going by the exact slope at this picture."""

    present: Floats  # [row][column]: what the ink that is there adds.
    absent: Floats  # What filling the pixel with ink would add.


def evidence(network: Network, row: Floats, output: int, rival: int | None) -> Evidence:
    """Outputs go by place. The lead is between their sums, since a sure softmax has no slope left."""
    grid = grid_of(network.structure)
    assert grid
    scores = Network(_without_last_activation(network.structure), network.values, off=network.off)
    slopes = Slopes(scores, row, [output] if rival is None else [output, rival]).inputs
    with np.errstate(all="ignore"):
        lead = slopes[0] if rival is None else slopes[0] - slopes[1]
        return Evidence(
            grid.laid_out(lead * (row - grid.blank)), grid.laid_out(lead * (grid.full - row).clip(0))
        )


@lru_cache(maxsize=1)
def _without_last_activation(structure: Structure) -> Structure:
    outputs = tuple(replace(node, activation=LINEAR) for node in structure.outputs)
    return replace(structure, nodes=structure.nodes[: -len(outputs)] + outputs)


@dataclass(frozen=True, eq=False)
class Mistakes:
    rows: Ints  # Of the data.
    actual: Sequence[str]
    said: Sequence[str]
    judged: int  # How many rows were tried.
    tested: bool  # They are test rows, rather than the training rows of data that has no split.


def mistakes(document: Document) -> Mistakes | None:
    """None unless the data has rows whose targets are classes."""
    task = task_of(document)
    samples = task.test if len(task.test) else task.train
    if task.typed or task.kind == "numbers":
        return None
    results = marks(document.network, document.settings, task, samples)
    if results is None:
        return None
    wrong, tested = np.flatnonzero(~results.correct), bool(len(task.test))
    actual, said = (_class_texts(document, values[wrong]) for values in (results.targets, results.outputs))
    return Mistakes(samples.rows[wrong], actual, said, len(samples), tested)


def _class_texts(document: Document, values: Floats) -> list[str]:
    task = task_of(document)
    if task.kind == "classes" or values.shape[1] == 1:
        names = np.array([*task.class_names(), "?"], object)
        return list(names[np.where(np.isnan(values).all(axis=1), -1, task.classes(values))])
    names = np.array(document.network.output_names, object)
    return [", ".join(names[says]) or "none" for says in task.says_yes(values)]


def grid_shapes(count: int) -> list[tuple[int, int]]:
    """The rows and columns that hold exactly so many pixels, squarest first, and tall before wide."""
    heights = [height for height in range(2, count // 2 + 1) if count % height == 0]
    return sorted(((h, count // h) for h in heights), key=lambda shape: (sum(shape), shape[1]))


def with_grid(document: Document, columns: int | None) -> Document:
    """Lays the inputs out row by row in so many columns (None: as a list). No prediction changes."""
    fields = document.structure.fields
    if columns is None:
        laid = [replace(own, pixel=None) for own in fields]
    else:
        check_can_be_grid(document.structure)
        low, high = _shared_range(document)
        laid = [replace(own, pixel=divmod(at, columns), low=low, high=high) for at, own in enumerate(fields)]
    return document.with_network(rebuild(document.network, fields=laid))


def check_can_be_grid(structure: Structure) -> None:
    if len(structure.fields) < FEWEST_PIXELS:
        raise Refusal(
            f"A picture needs at least {FEWEST_PIXELS} inputs, and this network has {len(structure.fields)}."
        )
    if own := next((own for own in structure.fields if own.categories), None):
        raise Refusal(f"{own.name} is a category, but a pixel must be a number.")


def _shared_range(document: Document) -> tuple[float, float]:
    """One scale of ink for all: that of the data, or else of the inputs' own ranges, or else 0 to 1."""
    fields = document.structure.fields
    columns = [document.data.column(own.id) for own in fields]
    ends = [end.reduce(column) for column in columns if len(column) for end in (np.fmin, np.fmax)]
    stated = [end for own in fields for end in (own.low, own.high) if end is not None]
    for candidates in (ends, stated):
        known = [float(end) for end in candidates if not math.isnan(end)]
        if known and 0 < max(known) - min(known) < math.inf:
            return min(known), max(known)
    return 0.0, 1.0
