"""One output over two quantities at once, and the lines on that map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core import engine
from playground.core.arrays import Floats
from playground.core.document import Document
from playground.core.scales import Span
from playground.core.sensitivity.varying import categories_of, is_quantity, quantity_of, varied
from playground.core.structure import Node, Ref, Structure
from playground.core.view import View

_CHUNK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Plane:
    """Arrays are [row][column], with the first row at the lowest value."""

    outputs: Floats
    margins: Floats | None  # 0 or more where the decision is "yes". None if the output decides nothing.


def decides(node: Node) -> bool:
    return node.activation.curve.joint or node.activation.curve.bounds is not None


def plane(
    document: Document, pair: tuple[Ref, Ref], spans: tuple[Span, Span], output: int, shape: tuple[int, int]
) -> Plane:
    """`shape` is rows and columns. The outermost ones lie on the ends of the spans."""
    structure = document.structure
    axes = []
    for quantity, (low, high), count in zip(pair, spans, reversed(shape), strict=True):
        values, categories = np.linspace(low, high, count), len(categories_of(structure, quantity))
        axes.append(values.round().clip(0, categories - 1) if categories else values)
    across, up = np.tile(axes[0], shape[0]), axes[1].repeat(shape[1])
    outputs, margins = np.empty(len(up)), np.empty(len(up))
    node, size = structure.outputs[output], max(256, _CHUNK_CELLS // len(structure.nodes))
    for start in range(0, len(up), size):
        part = slice(start, start + size)
        changes = {pair[0]: across[part], pair[1]: up[part]}
        sent = engine.run(document.network, *varied(document.row, structure, changes))
        sums = sent.sums[sent.plan.outputs]
        with np.errstate(all="ignore"):
            outputs[part] = sent.plan.predictions(sent.results)[:, output]
            rivals = np.delete(sums, output, 0).max(0, initial=-np.inf) if node.activation.curve.joint else 0
            margins[part] = sums[output] - rivals
    if node.activation.name == "step" and node.activation.parameter == 0:
        margins[margins == 0] = -np.finfo(np.float64).tiny
    return Plane(outputs.reshape(shape), margins.reshape(shape) if decides(node) else None)


def contour(grid: Floats, levels: Sequence[float] = (0.0,)) -> Floats:
    """Where the grid passes the levels: the paired ends of short lines, as [end][across, up] from 0 to 1."""
    with np.errstate(all="ignore"):
        heights = grid - np.reshape(levels, (-1, 1, 1))
        above = (heights >= 0).view(np.int8)
        count = above[:, :-1, :-1] + above[:, :-1, 1:] + above[:, 1:, 1:] + above[:, 1:, :-1]
        level, rows, columns = np.nonzero(count & 3)
        # The corners of each crossed cell, going round it. An even number of its sides are crossed.
        up = rows[:, np.newaxis] + np.array([0, 0, 1, 1, 0])
        across = columns[:, np.newaxis] + np.array([0, 1, 1, 0, 0])
        corners = heights[level[:, np.newaxis], up, across]
        first, second = corners[:, :-1], corners[:, 1:]
        crossed = ((first >= 0) != (second >= 0)) & np.isfinite(corners).all(axis=1, keepdims=True)
        share = (first / (first - second))[crossed]
    ends = [
        (places[:, :-1][crossed] + share * np.diff(places)[crossed]) / (size - 1)
        for places, size in ((across, grid.shape[1]), (up, grid.shape[0]))
    ]
    return np.stack(ends, axis=1)


def mapped_pair(structure: Structure, view: View) -> tuple[Ref, Ref] | None:
    """Two selected quantities, or else the chosen ones, or else the first that the network has."""
    selected = list(dict.fromkeys(quantity_of(structure, ref) for ref in view.selection[:3]))
    wishes: list[object] = [*selected] if len(selected) == 2 and None not in selected else []
    spare: list[object] = [view.options.get("map.x"), view.options.get("map.y")]
    if not structure.image_shape:
        spare += [field.id for field in structure.fields if not field.categories][:2]
        spare += [field.id for field in structure.fields[:2]]
    last = structure.into(structure.outputs[0].id)
    spare += [structure.key(index) for index in (*last[:2], *range(len(structure.sources))[:2])]
    spare += [field.id for field in structure.fields[:2]]
    wishes = wishes or [view.options.get("sensitivity.x"), view.options.get("sensitivity.y")]
    pair: list[Ref] = []
    for wish in wishes:
        taken = [*pair, *(other for other in wishes if other is not wish)]
        for ref in (wish, *(other for other in spare if other not in taken)):
            if isinstance(ref, int | tuple) and is_quantity(structure, ref) and ref not in pair:
                pair.append(ref)
                break
    return (pair[0], pair[1]) if len(pair) == 2 else None
