"""What the network gives over a range of one or two inputs.

Every map here is [row][column] with the first row at the top: x grows rightward and y upward.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from playground.core import engine
from playground.core.arrays import Floats
from playground.core.document import Document
from playground.core.learning.cuts import Cut, cut_for
from playground.core.learning.samples import Task, task_of
from playground.core.network import Network
from playground.core.structure import Node, Structure
from playground.core.view import View

FEWEST_ROWS = 4  # With fewer, the numbers in the neurons say more than maps would.
_MOST_CELLS = 400_000  # Of all the thumbnails together.


def node_values(network: Network, cut: Cut, size: int, nodes: slice = slice(None)) -> Floats:
    """[node][row][column], or [node][column] for one axis. Scaled, and in float32."""
    return engine.sketch(network, cut.grid(size), nodes).reshape(-1, *[size] * len(cut.axes))


def as_chances(structure: Structure, outputs: Floats) -> Floats:
    """Log-softmax outputs are drawn as the chances that they stand for. Others stay as they are."""
    return np.exp(outputs) if structure.outputs[0].activation.name == "log_softmax" else outputs


def node_shades(nodes: Sequence[Node], values: Floats) -> Floats:
    """From −1 to 1, for inputs and hidden neurons. One without bounds is shaded up to its largest value."""
    largest = np.abs(values).reshape(len(values), -1).max(axis=1)
    largest[[node.activation.curve.bounds is not None for node in nodes]] = 1
    return np.asarray((values.T / largest).T)


def output_shades(task: Task, outputs: Floats) -> Floats:
    """From −1 to 1, for scaled [output][…] values."""
    middle, reach = (each.astype(outputs.dtype) for each in task.shade_range)
    return np.asarray(np.minimum(np.maximum((outputs.T - middle) / reach, -1), 1).T)


def thumbnail_cut(document: Document, view: View, size: int) -> Cut | None:
    """None where the nodes should show numbers instead of maps."""
    if len(document.data) < FEWEST_ROWS or len(document.structure.nodes) * size * size > _MOST_CELLS:
        return None
    return cut_for(document, view)


def thumbnails(document: Document, cut: Cut, size: int) -> Floats:
    """[node][row][column] from −1 to 1. With one input, each is a small graph of the node's value."""
    structure = document.structure
    with np.errstate(all="ignore"):
        values = node_values(document.network, cut, size)
        last = -len(structure.outputs)
        values[:last] = node_shades(structure.nodes[:last], values[:last])
        values[last:] = output_shades(task_of(document), as_chances(structure, values[last:]))
        np.copyto(values, 0, where=np.isnan(values))
        return values if len(cut.axes) == 2 else _graphs(values, size)


def _graphs(values: Floats, size: int) -> Floats:
    """The area between each curve and the axis, with soft edges."""
    heights, curves = _heights(size), values[:, np.newaxis, :]
    inside = ((np.abs(curves) - np.abs(heights)) * size / 2.2 + 0.5).clip(0, 1)
    return np.asarray(np.where(curves * heights > 0, np.sign(curves) * inside, 0))


@lru_cache(maxsize=4)
def _heights(size: int) -> Floats:
    return (1.1 - 2.2 * (np.arange(size, dtype=np.float32) + 0.5) / size)[:, np.newaxis]
