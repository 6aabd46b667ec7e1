"""Random networks, and an evaluation that shares no code with the engine."""

import math
import random

from hypothesis import strategies

from playground.core.activations import Activation
from playground.core.assembly import assemble
from playground.core.fields import Feature, Field
from playground.core.structure import BIAS, Node

SMOOTH = ("linear", "sigmoid", "tanh", "gelu", "gelu_tanh")
ALL = (*SMOOTH, "relu", "leaky_relu", "step")


def random_network(seed, activations=ALL, features=True, marks=True, most_hidden=7):
    """Any acyclic graph: skips, dead ends, absent biases, mixed activations, derived and scaled nodes."""
    rng = random.Random(seed)
    ids = iter(range(1, 10_000))

    def scaling():
        return (
            {"offset": rng.uniform(-1, 1), "scale": rng.uniform(0.5, 2)}
            if features and rng.random() < 0.3
            else {}
        )

    def activation():
        name = rng.choice(activations)
        return Activation(
            name, {"leaky_relu": rng.choice([None, 0.2]), "step": rng.choice([None, 0.0])}.get(name)
        )

    fields = [Field(next(ids), f"x{n}") for n in range(rng.randint(1, 4))]
    kinds = [Feature((field.id,), **scaling()) for field in fields]
    if features:
        for kind in rng.sample(["square", "sine", "product"], rng.randint(0, 2)):
            chosen = tuple(rng.choice(fields).id for _ in range(2 if kind == "product" else 1))
            kinds.append(Feature(chosen, kind, **scaling()))
        if rng.random() < 0.3:
            fields.append(Field(next(ids), "colour", categories=("red", "green")))
            kinds += [Feature((fields[-1].id,), "category", place) for place in range(2)]
    nodes = [Node(next(ids), "input", 0, feature=feature) for feature in kinds]
    nodes += [
        Node(next(ids), "hidden", 1, f"h{n}", None, activation()) for n in range(rng.randint(0, most_hidden))
    ]
    feeders = list(nodes)
    targets = [Field(next(ids), f"y{n}") for n in range(rng.randint(1, 3))]
    joint = Activation(rng.choice(["softmax", "log_softmax"])) if rng.random() < 0.25 else None
    nodes += [
        Node(next(ids), "output", 1, "", Feature((t.id,), **scaling()), joint or activation())
        for t in targets
    ]
    keys = []
    for place, node in enumerate(nodes):
        if node.role != "input":
            keys += [(source.id, node.id) for source in feeders[:place] if rng.random() < 0.6]
            keys += [(BIAS, node.id)] if rng.random() < 0.7 else []
    values = [rng.uniform(-1.5, 1.5) for _ in keys]
    network = assemble(fields, targets, nodes, [k[0] for k in keys], [k[1] for k in keys], values)
    if marks:
        switchable = network.parameter_keys + [node.id for node in nodes if node.role == "hidden"]
        network = network.with_off(ref for ref in switchable if rng.random() < 0.05)
        network = network.with_frozen(key for key in network.parameter_keys if rng.random() < 0.1)
    return network


def random_row(network, seed):
    rng = random.Random(seed)
    return [
        float(rng.randrange(len(f.categories))) if f.categories else rng.uniform(-2, 2)
        for f in network.structure.fields
    ]


seeds = strategies.integers(0, 2**32)


def _activate(activation, total):
    parameter = activation.parameter
    return {
        "linear": lambda: total,
        "step": lambda: (1.0 if parameter is None else parameter) if total == 0 else float(total > 0),
        "sigmoid": lambda: math.exp(min(total, 0)) / (1 + math.exp(-abs(total))),
        "tanh": lambda: math.tanh(total),
        "relu": lambda: max(total, 0.0),
        "leaky_relu": lambda: total if total > 0 else total * (0.01 if parameter is None else parameter),
        "gelu": lambda: total * math.erfc(-total / 2**0.5) / 2,
        "gelu_tanh": lambda: (
            total * (1 + math.tanh((2 / math.pi) ** 0.5 * (total + 0.044715 * total**3))) / 2
        ),
    }.get(activation.name, lambda: total)()


def evaluate(network, row):
    """Each node's value by id, one multiplication at a time. Outputs are in real units."""
    structure = network.structure
    given = {field.id: value for field, value in zip(structure.fields, row, strict=True)}
    terms = {node.id: [] for node in structure.nodes}
    for key, weight in zip(network.parameter_keys, network.values.tolist(), strict=True):
        if key not in network.off and key[0] not in network.off:
            terms[key[1]].append((key[0], weight))
    values = {None: 1.0}
    for node in structure.nodes:
        if node.role == "input":
            feature, first = node.feature, given[node.feature.fields[0]]
            raw = {
                "value": first,
                "category": float(first == feature.category),
                "square": first * first,
                "product": first * given[feature.fields[-1]],
                "sine": math.sin(first),
            }[feature.kind]
            values[node.id] = (raw - feature.offset) / feature.scale
        else:
            products = [values[source] * weight for source, weight in terms[node.id]]
            total = math.fsum(products)
            by_hand = 0.0 if abs(total) < 1e-15 * sum(map(abs, products)) else total
            values[node.id] = _activate(node.activation, by_hand)
    outputs = structure.outputs
    if outputs[0].activation.name.endswith("softmax"):
        top = max(values[node.id] for node in outputs)
        log_total = top + math.log(sum(math.exp(values[node.id] - top) for node in outputs))
        for node in outputs:
            logarithm = values[node.id] - log_total
            values[node.id] = logarithm if node.activation.name == "log_softmax" else math.exp(logarithm)
    for node in outputs:
        values[node.id] = values[node.id] * node.feature.scale + node.feature.offset
    return values


def predictions(network, row):
    values = evaluate(network, row)
    return [values[node.id] for node in network.structure.outputs]
