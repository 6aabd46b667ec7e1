"""Making a checked network, from loose parts or from matrices."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise

import numpy as np
from numpy.typing import ArrayLike

from playground.core.activations import Activation
from playground.core.arrays import Floats, Ints, read_only
from playground.core.errors import Refusal
from playground.core.fields import Feature, Field
from playground.core.limits import MAX_NODES, check_network_size
from playground.core.network import Network
from playground.core.structure import BIAS, Node, Structure, places_of

_MAX_ID = 2**31 - 1


def assemble(
    fields: Iterable[Field],
    targets: Iterable[Field],
    nodes: Iterable[Node],
    sources: ArrayLike,
    destinations: ArrayLike,
    values: ArrayLike,
    next_id: int = 1,
) -> Network:
    """Parts may come in any order. A neuron moves to a later layer where its connections need that."""
    fields, targets, nodes = tuple(fields), tuple(targets), tuple(nodes)
    starts, ends = np.asarray(sources, np.int64), np.asarray(destinations, np.int64)
    check_network_size(len(nodes), int(np.count_nonzero(starts != BIAS)))
    ids = [part.id for parts in (fields, targets, nodes) for part in parts]
    if len(set(ids)) < len(ids) or not all(0 < part_id < _MAX_ID for part_id in [*ids, next_id]):
        raise Refusal("Every node and field needs an id of its own, from 1 up.")
    _check_nodes(fields, targets, nodes)
    nodes = _in_layers(nodes, starts, ends)
    order = np.lexsort((places_of(nodes, starts), places_of(nodes, ends)))
    starts, ends = read_only(starts[order], np.int64), read_only(ends[order], np.int64)
    structure = Structure(fields, targets, nodes, starts, ends, max(next_id, max(ids) + 1))
    repeats = np.flatnonzero(np.diff(structure.codes) == 0)
    if len(repeats):
        raise Refusal(f"{structure.name(structure.key(int(repeats[0])))} is given twice.")
    return Network(structure, np.asarray(values, np.float64)[order])


def _check_nodes(fields: tuple[Field, ...], targets: tuple[Field, ...], nodes: tuple[Node, ...]) -> None:
    if not {"input", "output"} <= {node.role for node in nodes}:
        raise Refusal("A network needs at least one input and one output.")
    if max(len(fields), len(targets)) > MAX_NODES:
        raise Refusal(f"A network can have at most {MAX_NODES:,} fields.")
    known = {"input": {f.id: f for f in fields}, "output": {f.id: f for f in targets}}
    for node in nodes:
        feature = node.feature
        if (feature is None) != (node.role == "hidden"):
            raise Refusal(f"Node {node.id}: inputs and outputs have a feature, and hidden neurons have none.")
        if node.role == "input" and node.activation.name != "linear":
            raise Refusal("An input has no activation.")
        if feature is None:
            continue
        if not all(field_id in known[node.role] for field_id in feature.fields):
            raise Refusal(f"Node {node.id} refers to a field that does not exist.")
        field = known[node.role][feature.fields[0]]
        if feature.kind == "category" and not 0 <= feature.category < len(field.categories):
            raise Refusal(f"Node {node.id} refers to a category that {field.name} does not have.")
        if node.role == "output" and feature.kind not in ("value", "category"):
            raise Refusal("An output is a value or a category.")
    joint = {node.activation for node in nodes if node.activation.curve.joint}
    if len(joint) > 1 or any(
        (node.activation in joint) != (node.role == "output") for node in nodes if joint
    ):
        raise Refusal("Softmax works on all the outputs together, and on no other neuron.")


def _in_layers(nodes: tuple[Node, ...], starts: Ints, ends: Ints) -> tuple[Node, ...]:
    source, destination = places_of(nodes, starts), places_of(nodes, ends)
    if (source < 0).any() or (destination < 0).any() or (ends == BIAS).any():
        raise Refusal("A connection refers to a node that does not exist.")
    roles = np.array([node.role for node in nodes])
    is_input, is_output = roles == "input", roles == "output"
    if is_input[destination].any():
        raise Refusal("Nothing can lead into an input: that would make a loop or overwrite what was typed.")
    source, destination = source[starts != BIAS], destination[starts != BIAS]
    if is_output[source].any():
        raise Refusal("An output feeds nothing: a connection from it would make a loop or hide the output.")
    layers = np.array([min(max(node.layer, 1), MAX_NODES) for node in nodes])
    layers[is_input], layers[is_output] = 0, 3 * MAX_NODES
    if (layers[source] >= layers[destination]).any():
        _push_later(nodes, layers, source, destination)
    layers = np.unique(layers, return_inverse=True)[1]  # Closes up empty layers.
    placed = (
        n if n.layer == at else replace(n, layer=at) for n, at in zip(nodes, layers.tolist(), strict=True)
    )
    return tuple(sorted(placed, key=lambda node: node.layer))


def _push_later(nodes: tuple[Node, ...], layers: Ints, source: Ints, destination: Ints) -> None:
    feeders: dict[int, list[int]] = {}
    for start, end in zip(source.tolist(), destination.tolist(), strict=True):
        feeders.setdefault(end, []).append(start)
    try:
        for place in TopologicalSorter(feeders).static_order():
            if place in feeders:
                layers[place] = max(layers[place], layers[feeders[place]].max() + 1)
    except CycleError as error:
        names = " → ".join(nodes[place].label for place in error.args[1][:8])
        raise Refusal(f"The connections make a loop ({names}), so no neuron in it can go first.") from None


def dense(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike | None] | None = None,
    activations: Sequence[str | Activation] | None = None,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
) -> Network:
    """A layered network from one matrix per layer, each [to][from]."""
    matrices = _matrices(weights)
    biases = _one_each(biases, [None] * len(matrices), "bias lists", "layers")
    activations = _one_each(activations, ["linear"] * len(matrices), "activations", "layers")
    inputs = _one_each(inputs, _numbered("x", matrices[0].shape[1]), "input names", "inputs")
    outputs = _one_each(outputs, _numbered("y", len(matrices[-1])), "output names", "outputs")
    for names in (inputs, outputs):
        if len(set(names)) < len(names) or not all(isinstance(name, str) and name for name in names):
            raise Refusal("Each input, and each output, needs a name of its own.")

    ids, labels = count(1), count(1)
    fields = [Field(next(ids), name) for name in inputs]
    targets = [Field(next(ids), name) for name in outputs]
    layers = [[Node(next(ids), "input", 0, feature=Feature((field.id,))) for field in fields]]
    for at, (matrix, choice) in enumerate(zip(matrices, activations, strict=True), 1):
        curve = choice if isinstance(choice, Activation) else Activation(str(choice or "linear"))
        if at < len(matrices):
            layers.append([Node(next(ids), "hidden", at, f"h{next(labels)}", None, curve) for _ in matrix])
        else:
            layers.append([Node(next(ids), "output", at, "", Feature((t.id,)), curve) for t in targets])

    sources, destinations, values = [], [], []
    for (before, layer), matrix, bias in zip(pairwise(layers), matrices, biases, strict=True):
        starts = [node.id for node in before]
        if bias is not None:
            column = _numbers(bias).reshape(-1, 1)
            if len(column) != len(layer):
                raise Refusal(f"Layer {layer[0].layer} has {len(layer)} neurons but {len(column)} biases.")
            matrix, starts = np.hstack([matrix, column]), [*starts, BIAS]
        sources.append(np.tile(starts, len(layer)))
        destinations.append(np.repeat([node.id for node in layer], len(starts)))
        values.append(matrix.ravel())
    nodes = [node for layer in layers for node in layer]
    return assemble(
        fields, targets, nodes, np.concatenate(sources), np.concatenate(destinations), np.concatenate(values)
    )


def from_sizes(sizes: Sequence[int], hidden: str = "tanh", output: str = "linear", seed: int = 0) -> Network:
    """A layered network with biases of 0 and random weights that are short enough to work with by hand."""
    if len(sizes) < 2 or min(sizes) < 1:
        raise Refusal("Give at least two layer sizes, each 1 or more: the inputs first and the outputs last.")
    check_network_size(sum(sizes), sum(before * after for before, after in pairwise(sizes)))
    generator = np.random.default_rng(seed)
    weights = [short_weights(generator, (after, before), before) for before, after in pairwise(sizes)]
    return dense(weights, [np.zeros(size) for size in sizes[1:]], [hidden] * (len(sizes) - 2) + [output])


def short_weights(generator: np.random.Generator, shape: int | tuple[int, int], fan_in: int) -> Floats:
    """Random weights of one or two digits, never 0, and smaller where many are added up."""
    limit = min(1.0, (3 / max(fan_in, 1)) ** 0.5)
    sizes = generator.uniform(0.1 * limit, limit, shape).round(2 if limit > 0.1 else 3)
    return np.asarray(sizes * generator.choice([-1, 1], shape))


def _matrices(weights: Sequence[ArrayLike]) -> list[Floats]:
    matrices = [_numbers(matrix) for matrix in weights]
    if not matrices or any(matrix.ndim != 2 or matrix.size == 0 for matrix in matrices):
        raise Refusal("Weights are a list with one matrix per layer, and each matrix has a row per neuron.")
    check_network_size(matrices[0].shape[1] + sum(map(len, matrices)), sum(m.size for m in matrices))
    for at, (before, after) in enumerate(pairwise(matrices), 2):
        if after.shape[1] != len(before):
            raise Refusal(
                f"Layer {at} has {after.shape[1]} weights per neuron, "
                f"but the layer before it has {len(before)} neurons."
            )
    return matrices


def _numbers(values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, np.float64)
    except ValueError, TypeError:
        rows = values if isinstance(values, list | tuple) else []
        lengths = sorted({len(row) for row in rows if hasattr(row, "__len__")})
        if len(lengths) > 1:
            raise Refusal(f"A matrix has rows of {lengths[0]} and of {lengths[-1]} numbers.") from None
        raise Refusal("Weights and biases must be numbers.") from None


def _numbered(letter: str, total: int) -> list[str]:
    return [letter] if total == 1 else [f"{letter}{number}" for number in range(1, total + 1)]


def _one_each[T](given: Sequence[T] | None, default: Sequence[T], what: str, per: str) -> Sequence[T]:
    if given is not None and (isinstance(given, str) or not isinstance(given, Sized)):
        raise Refusal(f"The {what} go in a list, with one for each of the {per}.")
    if given is not None and len(given) != len(default):
        raise Refusal(f"The network has {len(default)} {per}, but {len(given)} {what} were given.")
    return default if given is None else given
