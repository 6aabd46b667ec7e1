"""What the outputs would be if one or two numbers were different, and which outputs those numbers reach."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from playground.core import engine
from playground.core.arrays import Flags, Floats
from playground.core.network import Network
from playground.core.scales import Span, drawable, span_around
from playground.core.structure import Key, Node, Ref, Structure
from playground.core.view import View


def varied(
    row: Floats, structure: Structure, changes: Mapping[Ref, Floats]
) -> tuple[Floats, dict[Key, Floats]]:
    """The engine's rows and swept parameters, for quantities that take a value per row."""
    rows = np.empty((len(next(iter(changes.values()))), len(row)))
    rows[:] = row
    for ref, values in changes.items():
        if isinstance(ref, int):
            rows[:, structure.column[ref]] = values
    return rows, {ref: values for ref, values in changes.items() if isinstance(ref, tuple)}


def sweep(network: Network, row: Floats, quantity: Ref, values: ArrayLike) -> Floats:
    """[value][output] in real units, with everything else held still."""
    changes = {quantity: np.asarray(values, np.float64)}
    return engine.predict(network, *varied(row, network.structure, changes))


def categories_of(structure: Structure, quantity: Ref) -> tuple[str, ...]:
    return () if isinstance(quantity, tuple) else structure.field(quantity).categories


def step_of(structure: Structure, quantity: Ref) -> float | None:
    """The step that a count, a switch or a category moves in."""
    if isinstance(quantity, tuple):
        return None
    field = structure.field(quantity)
    return 1.0 if field.categories else field.step


def is_quantity(structure: Structure, ref: object) -> bool:
    """For stored choices, which may be stale or of any type."""
    if isinstance(ref, tuple):
        return structure.has(ref)
    return type(ref) is int and ref in structure.column


def quantity_of(structure: Structure, ref: Ref | None) -> Ref | None:
    """The number that users change, for a selected parameter or input node."""
    if ref is None or isinstance(ref, tuple):
        return ref
    feature = structure.node(ref).feature
    return feature.fields[0] if feature and structure.node(ref).role == "input" else None


def entries(structure: Structure, quantity: Ref) -> list[int]:
    """The places of the nodes where a quantity first makes itself felt."""
    if isinstance(quantity, tuple):
        return [structure.place[quantity[1]]]
    return [
        at for at, node in enumerate(structure.inputs) if node.feature and quantity in node.feature.fields
    ]


def tied_to(structure: Structure, output: Node) -> Sequence[Node]:
    """The outputs whose sums make this one: all of them, under softmax."""
    return structure.outputs if output.activation.curve.joint else [output]


def spread(structure: Structure, places: list[int], links: Flags, passable: Flags | None = None) -> Flags:
    """For each node, whether a change at these places gets through it, along the parameters in `links`."""
    reached = np.zeros(len(structure.nodes) + 1, bool)
    reached[places] = True
    open_nodes = np.append(np.ones(len(structure.nodes), bool) if passable is None else passable, False)
    reached &= open_nodes
    for span in structure.layer_spans[1:]:
        carrying = reached[structure.source_places[span]] & links[span]
        reached[structure.destination_places[span][carrying]] = True
        reached &= open_nodes
    outputs = slice(-1 - len(structure.outputs), -1)
    if structure.outputs[0].activation.curve.joint and reached[outputs].any():
        reached[outputs] = True
    return reached[:-1]


def outputs_reached(structure: Structure, quantity: Ref) -> list[int]:
    """Places among the outputs, of those that are wired to this quantity."""
    reached = spread(structure, entries(structure, quantity), ~structure.is_bias)
    return list(map(int, np.flatnonzero(reached[-len(structure.outputs) :])))


def output_in_focus(structure: Structure, view: View) -> int:
    """A place among the outputs: the selected one, the one that a selected weight feeds, or the choice."""
    ids = [node.id for node in structure.outputs]
    chosen = view.options.get("output")
    for ref in view.selection[-1:]:
        node_id = ref[1] if isinstance(ref, tuple) else ref
        # Under softmax a weight into one output moves them all, so the choice still stands.
        shared = isinstance(ref, tuple) and structure.outputs[0].activation.curve.joint and chosen in ids
        if node_id in ids and not shared:
            return ids.index(node_id)
    return ids.index(chosen) if isinstance(chosen, int) and chosen in ids else 0


def with_output(structure: Structure, view: View, place: int) -> View:
    """The view after choosing an output. A selection that would overrule the choice moves to that output."""
    node_id = structure.outputs[place].id
    view = view.with_option("output", node_id)
    if output_in_focus(structure, view) == place:
        return view
    ref = view.selection[-1]
    twin = (ref[0], node_id) if isinstance(ref, tuple) else node_id
    return replace(view, selection=(twin if structure.has(twin) else node_id,))


def axis_groups(structure: Structure, places: list[int]) -> list[list[int]]:
    """Outputs share an axis only where they are known to be in the same unit."""
    groups: dict[object, list[int]] = {}
    for place in places:
        node = structure.outputs[place]
        assert node.feature
        curve = node.activation.curve
        is_share = not node.feature.scaled and (curve.joint or curve.bounds is not None)
        key = structure.unit(node.id) or ((curve.bounds,) if is_share else node.feature.fields[0])
        groups.setdefault(key, []).append(place)
    return list(groups.values())


def output_bounds(node: Node) -> Span | None:
    """In real units, for an output whose activation cannot leave a range."""
    bounds, feature = node.activation.curve.bounds, node.feature
    if bounds is None or feature is None:
        return None
    ends = [bound * feature.scale + feature.offset for bound in bounds]
    return min(ends), max(ends)


def steady_span(values: Floats, before: Span | None) -> Span:
    """A range for these values. The one before is kept while it fits them well, so that changes show."""
    finite = values[np.isfinite(values)]
    if before and finite.size:
        low, high = float(finite.min()), float(finite.max())
        if (
            before[0] <= low
            and high <= before[1]
            and (high == low or high - low > (before[1] - before[0]) / 4)
        ):
            return before
    return drawable(span_around(finite, 10))
