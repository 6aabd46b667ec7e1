"""Networks that every export must survive."""

import os
from dataclasses import replace

from playground.core.activations import Activation
from playground.core.assembly import assemble, dense, from_sizes
from playground.core.document import Document
from playground.core.structure import BIAS
from tests.oracle import random_network, random_row

FUZZ = int(os.environ.get("FUZZ", "1"))  # Makes the parsers' fuzz tests this many times as long.

NAMES = [
    'say "hi"',
    "line\nraise SystemExit(3)",
    "return\rraise SystemExit(3)",
    "separator\u2028boom\x85boom\u2029boom",
    "ends in \\",
    '"""',
    "class",
    "{x} {0} %s",
    "*/ /* #if",
    "\\N \\u000a \\n",
    "<b>&amp;</b>",
    "速度 سرعة 🙂",
    "nul\0 \x1b[2J \u202e",
    '"]; evil [label="',
    "long " * 5000,
]


def document_of(network, row, **rest):
    return Document.of(network, dict(zip(network.structure.column, map(float, row), strict=True)), **rest)


def random_document(seed, **choices):
    network = random_network(seed, **choices)
    return document_of(network, random_row(network, seed))


def rebuilt(network, fields=None, targets=None, nodes=None, keep=slice(None)):
    old = network.structure
    parts = old.sources[keep], old.destinations[keep], network.values[keep]
    return assemble(fields or old.fields, targets or old.targets, nodes or old.nodes, *parts)


def hostile():
    """Every awkward name as an input, a unit, a category, a neuron and an output."""
    network = from_sizes([len(NAMES), len(NAMES), len(NAMES)])
    old = network.structure
    fields, targets = (
        [replace(own, name=name, unit=name[:30]) for own, name in zip(side, NAMES, strict=True)]
        for side in (old.fields, old.targets)
    )
    fields[0] = replace(fields[0], categories=tuple(NAMES))
    nodes = [replace(n, label=NAMES[n.id % len(NAMES)]) if n.role == "hidden" else n for n in old.nodes]
    keep = (old.sources == BIAS) | ((old.sources + old.destinations) % 7 == 0)
    return Document.of(rebuilt(network, fields, targets, nodes, keep), title='coding: rot13 """\nboom \\')


def on_the_edge():
    """Steps whose sums are 0 by hand but not in binary, and one whose sum is only small. With the answers."""
    edges = [[0.7, 0.1, -0.8], [0.1, 0.2, -0.3], [-0.1, -0.2, 0.3], [0.1, 0.6, -0.7], [-0.1, -0.6, 0.7]]
    for at_zero in (0.0, 1.0):
        step = Activation("step", at_zero)
        yield Document.of(dense([edges], None, [step])), [at_zero] * 5
        yield Document.of(dense([[e[:2] for e in edges]], [[e[2] for e in edges]], [step])), [at_zero] * 5
        yield Document.of(dense([edges[:2], [[1, 0], [0, 1]]], None, ["linear", step])), [at_zero] * 2
        yield Document.of(dense([[[1e-20], [-1e-20]]], None, [step])), [1.0, 0.0]


def sparse():
    """Wide layers of which little is used, and a layer that nothing feeds."""
    network = from_sizes([30, 20, 2, 2], seed=3)
    old = network.structure
    unfed = [node.id for node in old.layers[2]]
    thin = rebuilt(network, keep=(old.sources == BIAS) | (old.sources % 4 == 0) | (old.sources >= unfed[0]))
    cut = rebuilt(network, keep=~((old.destinations >= unfed[0]) & (old.destinations <= unfed[1])))
    return [document_of(each, random_row(each, 1)) for each in (thin, cut)]
