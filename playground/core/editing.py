"""Changes to the shape of a network. Each takes a network and gives a new one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from playground.core.activations import LINEAR, Activation
from playground.core.assembly import assemble, short_weights
from playground.core.errors import Refusal
from playground.core.fields import Feature, Field
from playground.core.limits import check_network_size
from playground.core.network import Network
from playground.core.structure import BIAS, Key, Node, Ref, Structure


def rebuild(
    network: Network,
    *,
    fields: Iterable[Field] | None = None,
    targets: Iterable[Field] | None = None,
    nodes: Iterable[Node] | None = None,
    add: Mapping[Key, float] | None = None,
    drop: Iterable[int] = (),
) -> Network:
    """Swaps in the parts given. Parameters go with their nodes; `drop` names more, by index."""
    old, add = network.structure, add or {}
    nodes = old.nodes if nodes is None else tuple(nodes)
    ids = [BIAS, *(node.id for node in nodes)]
    keep = np.isin(old.sources, ids) & np.isin(old.destinations, ids)
    keep[list(drop)] = False
    new = assemble(
        old.fields if fields is None else fields,
        old.targets if targets is None else targets,
        nodes,
        np.append(old.sources[keep], [BIAS if source is None else source for source, _ in add]),
        np.append(old.destinations[keep], [destination for _, destination in add]),
        np.append(network.values[keep], list(add.values())),
        old.next_id,
    )
    has = new.structure.has
    return Network(
        new.structure, new.values, frozenset(filter(has, network.frozen)), frozenset(filter(has, network.off))
    )


def add_input(network: Network, seed: int = 0, wired: bool = True) -> Network:
    structure = network.structure
    field = Field(structure.next_id, next(_fresh_names(structure, "x", len(structure.fields) + 1)))
    node = Node(field.id + 1, "input", 0, feature=Feature((field.id,)))
    add = wiring(network, [node], structure.layers[1], seed) if wired else {}
    return rebuild(network, fields=[*structure.fields, field], nodes=[*structure.nodes, node], add=add)


def add_output(network: Network, seed: int = 0, wired: bool = True) -> Network:
    structure, last = network.structure, network.structure.outputs[-1]
    target = Field(structure.next_id, next(_fresh_names(structure, "y", len(structure.outputs) + 1)))
    node = Node(
        target.id + 1, "output", last.layer, feature=Feature((target.id,)), activation=last.activation
    )
    add = wiring(network, structure.layers[-2], [node], seed) if wired else {}
    add |= _bias_like(structure, last, [node])
    return rebuild(network, targets=[*structure.targets, target], nodes=[*structure.nodes, node], add=add)


def add_neuron(network: Network, layer: int | None = None, seed: int = 0, wired: bool = True) -> Network:
    """To a hidden layer (by default the last), or between the inputs and outputs if there is none."""
    structure = network.structure
    at = max(1, min(len(structure.layers) - 2, layer or len(structure.layers)))
    model = structure.layers[at][-1]
    activation = model.activation if model.role == "hidden" else LINEAR
    node = Node(structure.next_id, "hidden", at, next(_fresh_names(structure, "h")), activation=activation)
    add = _bias_like(structure, model, [node])
    if wired:
        add |= wiring(network, structure.layers[at - 1], [node], seed)
        add |= wiring(network, [node], structure.layers[min(at + 1, len(structure.layers) - 1)], seed)
    return rebuild(network, nodes=[*structure.nodes, node], add=add)


def add_layer(network: Network, after: int, size: int = 2, seed: int = 0) -> Network:
    """The new layer takes the place of the connections between layer `after` and the next."""
    structure = network.structure
    before, following = structure.layers[after], structure.layers[after + 1]
    model = before[-1] if after else following[-1]
    activation = model.activation if model.role == "hidden" else Activation("tanh")
    labels = _fresh_names(structure, "h")
    new = [
        Node(structure.next_id + n, "hidden", after + 1, next(labels), None, activation) for n in range(size)
    ]
    shifted = [
        replace(node, layer=node.layer + 1) if node.layer > after else node for node in structure.nodes
    ]
    span = structure.layer_spans[after + 1]
    replaced = span.start + np.flatnonzero(np.isin(structure.sources[span], [node.id for node in before]))
    add = wiring(network, before, new, seed) | wiring(network, new, following, seed)
    add |= _bias_like(structure, model, new)
    return rebuild(network, nodes=shifted + new, add=add, drop=replaced.tolist())


def remove_layer(network: Network, layer: int, seed: int = 0) -> Network:
    """Its neighbours are joined, so that the network still computes something."""
    structure = network.structure
    if not 0 < layer < len(structure.layers) - 1:
        raise Refusal("Only a hidden layer can be removed.")
    bridge = wiring(network, structure.layers[layer - 1], structure.layers[layer + 1], seed)
    add = {key: value for key, value in bridge.items() if not structure.has(key)}
    return rebuild(network, nodes=[node for node in structure.nodes if node.layer != layer], add=add)


def remove(network: Network, refs: Collection[Ref]) -> Network:
    """Nodes and parameters. A field goes with the last node that uses it."""
    structure, gone = network.structure, set(refs)
    nodes = [node for node in structure.nodes if node.id not in gone]
    orphans = _fields_used(structure.nodes) - _fields_used(nodes)
    return rebuild(
        network,
        fields=[field for field in structure.fields if field.id not in orphans],
        targets=[target for target in structure.targets if target.id not in orphans],
        nodes=nodes,
        drop=[structure.index(ref) for ref in gone if isinstance(ref, tuple)],
    )


def duplicate(network: Network, node_ids: Collection[int]) -> Network:
    """Copies take the same weights in and out. Between two copied nodes, the copies are joined."""
    structure, ids = network.structure, count(network.structure.next_id)
    fields, targets, nodes = list(structure.fields), list(structure.targets), []
    taken, copy_of = _names(structure), dict[int | None, int]()
    for node in structure.nodes:
        nodes.append(node)
        if node.id not in node_ids:
            continue
        name = _unused(f"{structure.name(node.id)} copy", taken)
        taken.add(name)
        copy = replace(node, id=next(ids), label="" if node.feature else name)
        if node.feature and (own := structure.field_of(node.id)):
            field = replace(own, id=next(ids), name=name, categories=(), pixel=None)
            (fields if node.role == "input" else targets).append(field)
            copy = replace(copy, feature=replace(node.feature, fields=(field.id,), kind="value", category=0))
        copy_of[node.id] = copy.id
        nodes.append(copy)
    touched = np.isin(structure.sources, list(node_ids)) | np.isin(structure.destinations, list(node_ids))
    add = {}
    for index in np.flatnonzero(touched).tolist():
        source, destination = structure.key(index)
        add[copy_of.get(source, source), copy_of.get(destination, destination)] = float(network.values[index])
    return rebuild(network, fields=fields, targets=targets, nodes=nodes, add=add)


def why_not_connect(structure: Structure, source: int, destination: int) -> str | None:
    start, end = structure.name(source), structure.name(destination)
    if source == destination:
        return f"That would make a loop: {start} cannot feed itself."
    if structure.has((source, destination)):
        return f"{start} is already connected to {end}."
    if structure.reached_from([destination])[structure.place[source]]:
        return f"That would make a loop: {start} already depends on {end}."
    if structure.node(destination).role == "input":
        return f"{end} is an input, so nothing can lead into it."
    if structure.node(source).role == "output":
        return f"{start} is an output, so it feeds nothing."
    return None


def connect(network: Network, source: int, destination: int, weight: float = 1.0) -> Network:
    if reason := why_not_connect(network.structure, source, destination):
        raise Refusal(reason)
    return rebuild(network, add={(source, destination): weight})


def add_biases(network: Network, node_ids: Iterable[int]) -> Network:
    return rebuild(network, add={(None, n): 0.0 for n in node_ids if not network.structure.has((None, n))})


def set_activation(network: Network, node_ids: Collection[int], activation: Activation) -> Network:
    """Softmax comes and goes for all the outputs at once."""
    structure, chosen = network.structure, set(node_ids)
    outputs = {node.id for node in structure.outputs}
    if chosen & outputs and (activation.curve.joint or structure.outputs[0].activation.curve.joint):
        chosen |= outputs
    nodes = [replace(node, activation=activation) if node.id in chosen else node for node in structure.nodes]
    return rebuild(network, nodes=nodes)


def rename(network: Network, node_id: int, name: str) -> Network:
    structure, name = network.structure, " ".join(name.split())
    node, field = structure.node(node_id), structure.field_of(node_id)
    if name == own_name(structure, node_id):
        return network
    if not name:
        raise Refusal("A name cannot be empty.")
    if name in _names(structure):
        raise Refusal(f"Something is already called {name}.")
    if field is None or node.feature is None:
        return rebuild(network, nodes=[replace(n, label=name) if n is node else n for n in structure.nodes])
    if node.role == "output" and node.feature.kind == "category":
        place = node.feature.category
        return change_field(
            network, field.id, categories=(*field.categories[:place], name, *field.categories[place + 1 :])
        )
    return change_field(network, field.id, name=name)


def own_name(structure: Structure, node_id: int) -> str:
    """The part of a node's name that `rename` changes: x, for the input x²."""
    node, field = structure.node(node_id), structure.field_of(node_id)
    if field is None or node.feature is None:
        return node.label
    is_class = node.role == "output" and node.feature.kind == "category"
    return field.categories[node.feature.category] if is_class else field.name


def change_field(network: Network, field_id: int, **changes: Any) -> Network:
    def changed(fields: Iterable[Field]) -> list[Field]:
        return [replace(field, **changes) if field.id == field_id else field for field in fields]

    return rebuild(
        network, fields=changed(network.structure.fields), targets=changed(network.structure.targets)
    )


def wiring(
    network: Network, sources: Sequence[Node], destinations: Sequence[Node], seed: int
) -> dict[Key, float]:
    """Random weights from each source to each destination."""
    check_network_size(0, len(sources) * len(destinations))
    structure = network.structure
    keys: list[Key] = [(source.id, destination.id) for destination in destinations for source in sources]
    known = destinations[0].id in structure.place
    fan_in = len(sources) + (len(structure.into(destinations[0].id)) if known else 0)
    generator = np.random.default_rng([seed, sources[0].id, destinations[0].id])
    return dict(zip(keys, short_weights(generator, len(keys), fan_in).tolist(), strict=True))


def _bias_like(structure: Structure, model: Node, nodes: Iterable[Node]) -> dict[Key, float]:
    return {(None, node.id): 0.0 for node in nodes} if structure.has((None, model.id)) else {}


def _fields_used(nodes: Iterable[Node]) -> set[int]:
    return {field_id for node in nodes if node.feature for field_id in node.feature.fields}


def _names(structure: Structure) -> set[str]:
    return {structure.name(part.id) for parts in (structure.nodes, structure.fields) for part in parts}


def _unused(name: str, taken: set[str]) -> str:
    return name if name not in taken else next(f"{name} {n}" for n in count(2) if f"{name} {n}" not in taken)


def _fresh_names(structure: Structure, letter: str, first: int = 1) -> Iterator[str]:
    taken = _names(structure)
    return (f"{letter}{number}" for number in count(first) if f"{letter}{number}" not in taken)
