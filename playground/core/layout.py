"""The tidy arrangement: a column per layer, with a free lane wherever a connection skips one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playground.core.structure import Structure


class Slot(NamedTuple):
    node_id: int
    is_lane: bool  # The node's output passes through here on its way to a later layer.


def columns(structure: Structure) -> list[list[Slot]]:
    """Top to bottom. A lane keeps the height of its node, so that few connections cross."""
    layers = np.array([node.layer for node in structure.nodes] + [0])
    furthest = np.zeros(len(layers), np.int64)
    np.maximum.at(furthest, structure.source_places, layers[structure.destination_places])
    heights: list[list[tuple[float, Slot]]] = [[] for _ in structure.layers]
    for layer in structure.layers:
        for number, node in enumerate(layer):
            height = (number + 0.5) / len(layer)
            for at in range(node.layer, max(node.layer + 1, furthest.item(structure.place[node.id]))):
                heights[at].append((height, Slot(node.id, at != node.layer)))
    return [[slot for _, slot in sorted(column, key=lambda pair: pair[0])] for column in heights]


def spread(sizes: Sequence[float], room: float) -> list[float]:
    """The centres of things of these sizes, with the spare room shared evenly around them."""
    margin = max(room - sum(sizes), 0) / len(sizes)
    ends = np.cumsum(np.add(sizes, margin))
    return [float(end - (size + margin) / 2) for end, size in zip(ends, sizes, strict=True)]
