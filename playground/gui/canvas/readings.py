"""What the canvas says about nodes and connections, at any level of detail."""

import math
from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Flags, Floats
from playground.core.cover import COVERED
from playground.core.numbers import DIGITS, OVERFLOW, as_shown, format_number
from playground.core.sensitivity.varying import output_in_focus
from playground.core.slopes import Slopes
from playground.core.structure import Node, Ref, Structure
from playground.gui.editor import Editor
from playground.gui.theme import look, number_text

_TINY = 0.0001


def typed_field(structure: Structure, node: Node) -> int | None:
    """The field that typing on this node changes, if it is a plain input."""
    if node.role != "input" or node.feature is None or node.feature.kind != "value":
        return None
    field = structure.field(node.feature.fields[0])
    return None if field.categories else field.id


def quantity_of(structure: Structure, ref: Ref) -> Ref | None:
    return ref if isinstance(ref, tuple) else typed_field(structure, structure.node(ref))


def value_text(editor: Editor, node: Node, digits: int | None = None) -> str:
    if (field_id := typed_field(editor.structure, node)) is not None:
        return format_number(editor.document.inputs[field_id], digits or look().digits)
    if editor.cover.hides(node.id):
        return COVERED
    if node.id in editor.network.off:
        return "off"
    if not math.isfinite(editor.result.sum(node.id)):
        return OVERFLOW
    value, digits = editor.result.shown(node.id), digits or look().digits
    if (
        node.activation.curve.bounds == (0, 1)
        and 0 < value < 1
        and digits <= DIGITS
        and not has_scaling(node)
    ):
        if value < _TINY:
            return f"<{format_number(_TINY)}"  # Easier on a beginner than a chance of 1.69472e−8.
        if as_shown(value, digits) == 1:
            return ">0." + "9" * digits  # Nearly sure is not sure.
    return format_number(value, digits)


def has_scaling(node: Node) -> bool:
    return bool(node.feature and node.feature.scaled)


def has_working(node: Node) -> bool:
    return node.activation.name != "linear" or has_scaling(node)


def working_text(editor: Editor, node: Node) -> str:
    """The step between the number on a node and the numbers on its connections."""
    if node.role == "input":
        return f"scaled {number_text(editor.result.output(node.id))}"
    total = COVERED if editor.cover.hides(node.id) else number_text(editor.result.sum(node.id))
    return f"{short_activation(node) or 'scaled'}({total})"


def short_activation(node: Node) -> str:
    name = node.activation.name
    return {"linear": "", "relu": "ReLU", "leaky_relu": "leaky", "gelu": "GELU", "gelu_tanh": "GELU"}.get(
        name, name.replace("_", " ")
    )


def layer_text(layer: Sequence[Node]) -> str:
    names = {short_activation(node) or "linear" for node in layer}
    return f"{len(layer)} {names.pop() if len(names) == 1 else 'mixed'}"


def change_since_start(editor: Editor, node: Node) -> float:
    """0 where there is none to show."""
    document = editor.document
    unchanged = document.network is document.start and document.inputs is document.start_inputs
    if node.role != "output" or unchanged or "changes" in editor.view.hidden or editor.cover.hides(node.id):
        return 0.0
    now, then = editor.result.shown(node.id), editor.start_result.shown(node.id)
    return now - then if math.isfinite(now - then) and not math.isclose(now, then, rel_tol=1e-12) else 0.0


def badge_text(change: float) -> str:
    return f"{'▲' if change > 0 else '▼'} {format_number(abs(change), look().digits)}" if change else ""


def target_text(editor: Editor, node: Node) -> str:
    assert node.feature
    target = editor.document.targets.get(node.feature.fields[0])
    if target is None:
        return "–"
    return number_text(float(target == node.feature.category) if node.feature.kind == "category" else target)


def description(editor: Editor, ref: Ref) -> str:
    """For tooltips and screen readers."""
    structure = editor.structure
    if isinstance(ref, tuple):
        marks = [
            word
            for word, refs in (("frozen", editor.network.frozen), ("off", editor.network.off))
            if ref in refs
        ]
        return ", ".join([f"{structure.name(ref)}: {number_text(editor.network.value(ref))}", *marks])
    return f"{structure.name(ref)}: {value_text(editor, structure.node(ref))} {structure.unit(ref)}".rstrip()


def lit(editor: Editor) -> tuple[Flags, Flags]:
    """For each parameter: whether it is on the path in focus, and whether it is itself picked out."""
    structure, stage = editor.structure, editor.stage
    picked = np.zeros(len(structure.sources), bool)
    chosen = stage.lit if stage else editor.view.selection
    picked[[structure.index(ref) for ref in chosen if isinstance(ref, tuple)]] = True
    focus = editor.focus
    if stage and stage.lit:
        return picked | np.isin(
            structure.destinations, [ref for ref in chosen if isinstance(ref, int)]
        ), picked
    if focus is None:
        return np.ones_like(picked), picked
    node_id = focus[1] if isinstance(focus, tuple) else focus
    after = np.append(structure.reached_from([node_id]), False)[structure.source_places]
    if isinstance(focus, tuple):
        return after | picked | (structure.destinations == node_id), picked
    return after | picked | structure.leading_to([node_id])[structure.destination_places], picked


LINE_MEANINGS = {
    "share": "share of the sum",
    "weight": "weight’s size",
    "sensitivity": "how strongly the weight moves {}",
}


def line_strengths(editor: Editor) -> tuple[Floats, str]:
    """For each parameter a number from 0 to 1, and what that stands for."""
    structure, view = editor.structure, editor.view
    meaning = view.options.get("lines", "weight" if view.panel == "train" else "share")
    if editor.cover.any or meaning not in LINE_MEANINGS:  # A width could give a covered number away.
        meaning = "weight"
    with np.errstate(all="ignore"):
        if meaning == "share":
            sizes = np.abs(editor.result.products)
            totals = np.bincount(structure.destination_places, sizes, len(structure.nodes))
            shares = np.where(sizes > 0, np.fmin(sizes / totals[structure.destination_places], 1), 0)
            return shares, LINE_MEANINGS["share"]
        if meaning == "weight":
            sizes = np.abs(editor.network.effective)
            return sizes / sizes[~structure.is_bias].max(initial=2.0), LINE_MEANINGS["weight"]
        output = output_in_focus(structure, view)
        sizes = np.abs(Slopes(editor.network, editor.document.row, [output]).parameters[0])
        strengths = np.nan_to_num(sizes / sizes[~structure.is_bias].max(initial=0), posinf=0)
        return strengths, LINE_MEANINGS["sensitivity"].format(structure.name(structure.outputs[output].id))
