"""Giving a document a pattern to learn, and the inputs and output that the pattern needs."""

from dataclasses import replace
from itertools import count

import numpy as np

from playground.core.activations import LINEAR, Activation
from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.data.shapes import REACH, SHAPES, Pattern, Shape
from playground.core.document import Document
from playground.core.editing import rebuild, set_activation, wiring
from playground.core.fields import Feature, Field
from playground.core.network import Network
from playground.core.structure import Node, Structure

__all__ = ["SHAPES", "Pattern", "with_pattern"]

_TANH = Activation("tanh")


def with_pattern(document: Document, pattern: Pattern) -> Document:
    """Hidden neurons always stay. Inputs and outputs stay too, with their weights, where they suit."""
    shape, before = pattern.shape, document.data.pattern
    network, settings = document.network, document.settings
    if not _inputs_suit(network.structure, shape):
        network = _with_new_inputs(network, shape, document.seed)
    if not _output_suits(network.structure, shape):
        network = _with_new_output(network, shape, document.seed)
        settings = replace(settings, loss="squared")
    elif before and before.shape.target != shape.target:
        network = _output_turned(network, before.shape, shape)
    network = _with_ranges(network)
    points, targets = pattern.points()
    structure = network.structure
    columns = dict(zip(structure.column, points.T, strict=True))
    columns[structure.targets[0].id] = _as_output_sees(targets, structure)
    data = Dataset(columns, test_share=document.data.test_share, seed=document.data.seed, pattern=pattern)
    return replace(document.with_network(network), data=data, settings=settings).pruned()


def _is_plain(field: Field) -> bool:
    return not (field.unit or field.categories or field.pixel)


def _inputs_suit(structure: Structure, shape: Shape) -> bool:
    scaled_for_other_data = any(node.feature and node.feature.offset for node in structure.inputs)
    plain = all(map(_is_plain, structure.fields))
    return len(structure.fields) == len(shape.inputs) and plain and not scaled_for_other_data


def _output_suits(structure: Structure, shape: Shape) -> bool:
    target, output = structure.targets[0], structure.outputs[0]
    if len(structure.targets) > 1 or target.name in (field.name for field in structure.fields):
        return False
    if target.categories:
        return shape.has_classes and len(target.categories) == 2
    return _is_plain(target) and not (output.feature and output.feature.scaled)


def _with_new_inputs(network: Network, shape: Shape, seed: int) -> Network:
    structure, ids = network.structure, count(network.structure.next_id)
    fields = [Field(next(ids), name) for name in shape.inputs]
    nodes = [Node(next(ids), "input", 0, feature=Feature((field.id,))) for field in fields]
    add = wiring(network, nodes, structure.layers[1], seed)
    return rebuild(network, fields=fields, nodes=[*nodes, *structure.neurons], add=add)


def _with_new_output(network: Network, shape: Shape, seed: int) -> Network:
    structure = network.structure
    target = Field(structure.next_id, _target_name(structure, shape))
    activation = _TANH if shape.has_classes else LINEAR
    node = Node(target.id + 1, "output", len(structure.layers) - 1, "", Feature((target.id,)), activation)
    add = wiring(network, structure.layers[-2], [node], seed) | {(None, node.id): 0.0}
    kept = [other for other in structure.nodes if other.role != "output"]
    return rebuild(network, targets=[target], nodes=[*kept, node], add=add)


def _target_name(structure: Structure, shape: Shape) -> str:
    return "Output" if any(field.name == shape.target for field in structure.fields) else shape.target


def _output_turned(network: Network, before: Shape, shape: Shape) -> Network:
    """From classes to heights or back: the usual activation of the one becomes that of the other."""
    structure, output = network.structure, network.structure.outputs[0]
    network = rebuild(network, targets=[replace(structure.targets[0], name=_target_name(structure, shape))])
    if output.activation != (_TANH if before.has_classes else LINEAR):
        return network
    return set_activation(network, [output.id], _TANH if shape.has_classes else LINEAR)


def _with_ranges(network: Network) -> Network:
    fields = tuple(replace(field, low=-REACH, high=REACH, step=None) for field in network.structure.fields)
    return network if fields == network.structure.fields else rebuild(network, fields=fields)


def _as_output_sees(targets: Floats, structure: Structure) -> Floats:
    """A sigmoid, a step or a category cannot reach −1, so their targets run from 0 to 1."""
    if structure.targets[0].categories or structure.outputs[0].activation.curve.bounds == (0, 1):
        return np.asarray(((targets + 1) / 2).round(4).clip(0, 1))
    return targets
