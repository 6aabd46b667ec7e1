"""Documents that use every part of the file format, and files with one random fault."""

import json
import random
from dataclasses import replace

import numpy as np

from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.view import View, Walk
from playground.formats import native
from playground.formats.examples import example_path
from tests import oracle


def busy_document(seed):
    network = oracle.random_network(seed)
    structure = network.structure
    field, node = structure.fields[0].id, structure.nodes[-1].id
    view = View(
        (node,),
        "data",
        frozenset({"library"}),
        frozenset({"inputs", field}),
        frozenset({node}),
        Walk(),
        {"a": (None, 3)},
    )
    data = Dataset({field: np.array([0.1, np.nan, -3.0])}, ("a", "<b>", "ü"))
    document = Document.of(network, title='"\n😀', view=view, data=data).with_moved([node], 3.5, -2)
    document = document.with_values({field: 1 / 3}).with_target(structure.targets[0].id, 1e-300)
    return replace(document, network=network.with_values(network.values / 7))


def mutated(value, rng):
    """One random place in a JSON value is changed."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.1:
            del value[place]
        else:
            value[place] = mutated(value[place], rng)
        return value
    return rng.choice(
        [None, -1, 0, 1, 2, 5, 2**31, 2**70, 1e308, -0.5, "", "softmax", "output", [], [1, 1], {}, True]
    )


def damaged_file(seed):
    rng = random.Random(seed)
    source = rng.choice(["half-adder", "backprop", "circle", "players", None, None])
    data = example_path(source).read_bytes() if source else native.encode(busy_document(seed))
    return json.dumps(mutated(json.loads(data), rng)).encode()
