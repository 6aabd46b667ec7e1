"""A layer's arithmetic as a matrix times a vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.explaining.forward import Forward, weights_into
from playground.core.explaining.working import Hides, Number
from playground.core.structure import Node, Ref

type Cell = Number | str  # A string stands for what is left out or absent.
ABSENT = "·"
_ACROSS, _DOWN, _BOTH = "⋯", "⋮", "⋱"


@dataclass(frozen=True)
class Grid:
    """A matrix or a vector, after the sign that joins it to the one before."""

    sign: str
    title: str
    cells: Sequence[Sequence[Cell]]
    lit_row: int | None = None  # None lights the whole: the column of the dot product.
    bracketed: bool = True


@dataclass(frozen=True)
class LayerProduct:
    grids: Sequence[Grid]
    row_names: Sequence[str]
    note: str

    def as_text(self, digits: int) -> str:
        parts = []
        for grid in self.grids:
            rows = [", ".join(cell_text(cell, digits) for cell in row) for row in grid.cells]
            body = rows[0] if not grid.bracketed else "[" + ", ".join(f"[{row}]" for row in rows) + "]"
            parts += [grid.sign, body]
        return " ".join(filter(None, parts))


def cell_text(cell: Cell, digits: int) -> str:
    return cell if isinstance(cell, str) else cell.text(digits)


def layer_product(
    forward: Forward, node: Node, focus: Ref | None, hides: Hides, most: tuple[int, int] = (8, 8)
) -> LayerProduct:
    """Of `node`'s layer, with its row lit. Past `most` rows and columns, only the part around the focus."""
    structure, network = forward.structure, forward.network
    layer = structure.layers[node.layer]
    span = structure.layer_spans[node.layer]
    fed = np.zeros(len(structure.nodes) + 1, bool)
    fed[structure.source_places[span]] = True
    feeders = np.flatnonzero(fed[:-1])
    source = focus[0] if isinstance(focus, tuple) else focus
    at = int(np.searchsorted(feeders, structure.place.get(source or 0, 0)))
    rows = [None if n is None else layer[n] for n in _window(len(layer), layer.index(node), most[0])]
    columns = [None if n is None else structure.nodes[feeders[n]] for n in _window(len(feeders), at, most[1])]
    lit = rows.index(node)

    def parameter(name: str, source_id: int | None, row: Node) -> Cell:
        key = (source_id, row.id)
        if not structure.has(key):
            return ABSENT
        return Number(name, float(network.effective[structure.index(key)]), key)

    def vector(sign: str, title: str, numbers: Sequence[Cell | None]) -> Grid:
        cells = [[_DOWN if n is None else n if isinstance(n, str) else n.behind(hides)] for n in numbers]
        return Grid(sign, title, cells, lit_row=lit)

    grids = []
    if columns:
        weights = [
            [
                parameter("weight", column.id, row) if row and column else _gap(row, column)
                for column in columns
            ]
            for row in rows
        ]
        values = [[forward.value(c).behind(hides) if c else _DOWN] for c in columns]
        lone = len(feeders) == 1
        title = "inputs" if not lone or not columns[0] else forward.name(columns[0])
        grids = [
            Grid("", "weights", weights, lit_row=lit),
            Grid("×" if lone else "·", title, values, bracketed=not lone),
        ]
    if fed[-1]:
        grids.append(
            vector("+" if grids else "", "biases", [parameter("bias", None, r) if r else None for r in rows])
        )
    curved = {each.activation.curve.title for each in layer if each.activation.name != "linear"}
    sums = [forward.sum(row) if row else None for row in rows]
    grids.append(vector("=" if grids else "", "sums" if curved else "results", sums))
    if curved:
        alike = len({each.activation.name for each in layer}) == 1
        title = f"after {curved.pop()}" if alike else "after activations"
        grids.append(vector("→", title, [forward.value(row) if row else None for row in rows]))
    return LayerProduct(
        grids,
        [forward.name(row) if row else "" for row in rows],
        _note(forward, node, len(feeders), None in rows or None in columns),
    )


def _note(forward: Forward, node: Node, width: int, cut: bool) -> str:
    structure = forward.structure
    layer = structure.layers[node.layer]
    if not width:
        return "Nothing leads into this layer"
    if width == 1:
        note = "A number times a vector: one input multiplies every weight" if len(layer) > 1 else ""
        return note or "One number times another"
    note = "A dot product: multiply the lit row by the lit column, pair by pair, and add up"
    if cut:
        note += f". In full there are {len(layer):,} × {width:,} weights"
    if sum(len(weights_into(structure, each.id)) for each in layer) < width * len(layer):
        note += f". {ABSENT} is no connection, which counts as 0"
    return note


def _window(count: int, focus: int, most: int) -> list[int | None]:
    """The places to show, with None for each run that is left out."""
    if count <= max(most, 3):
        return list(range(count))
    most = max(most, 3)
    if focus < most - 1:
        return [*range(most - 1), None]
    if focus > count - most:
        return [None, *range(count - most + 1, count)]
    first = focus - (most - 2) // 2
    return [None, *range(first, first + most - 2), None]


def _gap(row: Node | None, column: Node | None) -> str:
    return _ACROSS if row else _DOWN if column else _BOTH
