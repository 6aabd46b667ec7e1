"""Published examples, and random documents, for the tests of the arithmetic."""

import random

from playground.core.assembly import dense
from playground.core.document import Document
from playground.core.learning.settings import Settings
from tests.oracle import random_network, random_row


def document_of(network, row, targets=(), **rest):
    structure = network.structure
    typed = {field.id: value for field, value in zip(structure.targets, targets, strict=False)}
    return Document.of(network, dict(zip(structure.column, row, strict=True)), targets=typed, **rest)


def calories():
    network = dense([[[6.2, 8.1, 0.31]]], inputs=["Time", "Speed", "Mass"], outputs=["Calories"])
    return document_of(network, [30, 3, 80])


def mazur():
    weights = [[[0.15, 0.2], [0.25, 0.3]], [[0.4, 0.45], [0.5, 0.55]]]
    network = dense(weights, [[0.35, 0.35], [0.6, 0.6]], ["sigmoid"] * 2, ["i1", "i2"], ["o1", "o2"])
    network = network.with_frozen(key for key in network.parameter_keys if key[0] is None)
    return document_of(network, [0.05, 0.1], [0.01, 0.99], settings=Settings(rate=0.5))


def random_document(seed, **choices):
    """With targets on some of the outputs, and any training settings."""
    rng, network = random.Random(seed), random_network(seed, **choices)
    settings = Settings(
        loss=rng.choice(["squared", "cross_entropy"]),
        halved=rng.random() < 0.5,
        method=rng.choice(["descent", "momentum", "adam"]),
        rate=0.1,
        l1=rng.choice([0, 0.01]),
        l2=rng.choice([0, 0.1]),
    )
    targets = [rng.random() for _ in range(rng.randint(1, len(network.structure.targets)))]
    return document_of(network, random_row(network, seed), targets, settings=settings)
