"""Bringing numbers of any size near 0, using the training rows only, so that the test rows stay unseen."""

import math
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.editing import rebuild
from playground.core.errors import Refusal
from playground.core.network import Network
from playground.core.structure import Node


def scaled_to(network: Network, data: Dataset, only_scaled: bool = False) -> Network:
    """Each number input and output gets its mean as offset and its standard deviation as scale."""
    train = data.split()[0]

    def scaled(node: Node) -> Node:
        feature = node.feature
        if feature is None or feature.kind != "value" or (only_scaled and not feature.scaled):
            return node
        values = data.column(feature.fields[0])[train]
        values = values[~np.isnan(values)]
        if not len(values):
            return node
        offset, scale = _centre_and_spread(values, network.structure.name(node.id))
        return replace(node, feature=replace(feature, offset=offset, scale=scale))

    nodes = tuple(map(scaled, network.structure.nodes))
    return network if nodes == network.structure.nodes else rebuild(network, nodes=nodes)


def with_split(document: Document, data: Dataset) -> Document:
    """For data whose training rows have changed. Scales that came from the old ones are taken afresh."""
    network = scaled_to(document.network, data, only_scaled=True) if data.sets_scales else document.network
    return replace(document.with_network(network), data=data)


def _centre_and_spread(values: Floats, name: str) -> tuple[float, float]:
    """Both are rounded to three digits of the spread, so that the step can be checked by hand."""
    with np.errstate(all="ignore"):
        mean, spread = float(values.mean()), float(values.std())
    if not math.isfinite(spread):
        raise Refusal(f"The numbers in {name} are too large to work with. Use a larger unit.")
    if spread == 0 or values.min() == values.max():
        return float(values[0]), 1.0
    places = 2 - math.floor(math.log10(spread))
    return round(mean, places) + 0.0, round(spread, places)
