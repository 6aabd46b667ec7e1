"""What the panel shows for the editor's present state: already covered, so nothing later can give it away."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from playground.core.explaining.captions import caption
from playground.core.explaining.forward import Forward, covers, is_plain
from playground.core.explaining.matrices import LayerProduct, layer_product
from playground.core.explaining.walk import node_of, step_of
from playground.core.explaining.working import Equation, Slot
from playground.core.structure import Node
from playground.gui.editor import Editor
from playground.gui.theme import look

type Mode = Literal["terms", "matrix", "backward"]
SHOW = "arithmetic.show"
type Part = Equation | LayerProduct | str  # A string is a remark.

_MOST_INPUTS = 2
_MOST_IN_LINE = 5
_NO_TARGET = (
    "Going backward starts from an error, and an error needs a target. "
    "Click an output and type its Target on the right, or click a row in the Data panel."
)

_MEANINGS = {
    "blame": "Blame is how fast the error grows when this neuron's output grows.",
    "slope": "The slope is how fast the neuron's output grows when its sum grows.",
    "delta": "Delta is how fast the error grows when the sum grows. It goes back along each connection.",
    "gradient": "The gradient is how fast the error grows when this one number grows.",
    "new": "Moving against the gradient makes the error smaller, if the rate is small enough.",
}


def _group_of(equations: Sequence[Equation], slot: Slot) -> Sequence[Equation]:
    """The equation that works out `slot`, with those that belong beside it."""
    groups: list[list[Equation]] = []
    for equation in equations:
        groups += [[]] if equation.leads or not groups else []
        groups[-1].append(equation)
    return next(group for group in groups if any(each.result.slot == slot for each in group))


class Content:
    """With `following`, a walk decides what is shown. Without, the selection and the chosen mode do.

    Going backward, one weight is worked out at a time, unless the `whole` is wanted for copying.
    """

    def __init__(self, editor: Editor, following: bool, whole: bool = False) -> None:
        self._brief = not whole
        self.editor, self.structure = editor, editor.structure
        self.step = step = step_of(editor.stage)
        self.following = step is not None and (following or step.checking)
        self.checking = step is not None and step.checking
        self._cover = editor.cover  # A resize may ask for more parts after the editor has moved on.
        self.forward = Forward(editor.result, self._cover)
        self._products: dict[int, Sequence[Part]] = {}
        self.node = editor.view.neuron(self.structure)
        self.selected = next(reversed(editor.view.selection), None)
        chosen = editor.view.options.get(SHOW)
        self.mode: Mode = "matrix" if chosen == "matrix" else "backward" if chosen == "backward" else "terms"
        if step and self.following:
            self.node = node_of(step, self.node)
            by_layer = self.mode == "matrix" and not self.checking and step.kind in ("start", "forward")
            self.mode = "backward" if step.is_backward else "matrix" if by_layer else "terms"

    def hides(self, slot: Slot) -> bool:
        return self.step.hides(slot) if self.step else covers(self._cover, slot)

    def parts(self, most: int = 8) -> Sequence[Part]:
        """`most` is how many rows and columns of a matrix there is room for."""
        if self.mode != "matrix":
            return self._equations
        if most not in self._products:
            product = layer_product(self.forward, self.node, self.selected, self.hides, (most, most))
            is_short = len(self.structure.into(self.node.id)) <= _MOST_IN_LINE
            line = [self.forward.weighted_sum(self.node).behind(self.hides)] if is_short else []
            self._products[most] = [product, *line]
        return self._products[most]

    def as_text(self) -> str:
        digits = look().digits
        return "\n".join(part if isinstance(part, str) else part.as_text(digits) for part in self.parts())

    @property
    def has_curve(self) -> bool:
        apart = self.checking or (self.following and self.step is not None and self.step.kind == "inputs")
        return self.mode == "terms" and self.node.activation.name != "linear" and not apart

    @cached_property
    def _equations(self) -> Sequence[Part]:
        if not self.step and not self._cover.any:
            return self._uncovered()
        return [part if isinstance(part, str) else part.behind(self.hides) for part in self._uncovered()]

    def _uncovered(self) -> Sequence[Equation | str]:
        step, node = self.step if self.following else None, self.node
        if step and step.kind == "finish":
            if step.is_backward:
                return step.backward.neuron(node, self.selected, self._brief)
            return [caption(step, look().digits)]
        if step and (self.checking or step.kind in ("inputs", "error")):
            return step.equations
        if step and step.stop and step.is_backward:
            group = _group_of(step.equations, step.stop)
            return [*group, _MEANINGS[step.stop.kind]]
        if self.mode == "terms":
            if step:
                return self.forward.neuron(node)
            return [*self._inputs(), *self.forward.neuron(node, self.selected)]
        from playground.core.explaining import backward as going_back  # Not needed for the first screen.

        if not going_back.has_target(self.editor.document):
            return [_NO_TARGET]
        backward = self.step and self.step.backward
        backward = backward or going_back.Backward(self.editor.document, self.forward, self.editor.view)
        error = backward.error() if node.role == "output" and not step else []
        return [*error, *backward.neuron(node, self.selected, self._brief)]

    def _inputs(self) -> list[Equation]:
        """How the inputs that feed this neuron are scaled or derived: all of a few, or the one in focus."""
        structure, selected = self.structure, self.selected
        places = structure.source_places[self.forward.shown_weights(self.node.id, selected)]
        prepared: list[Node] = [
            node
            for place in places.tolist()
            if (node := structure.nodes[place]).role == "input" and not is_plain(node)
        ]
        if len(prepared) <= _MOST_INPUTS:
            return self.forward.inputs(prepared)
        wanted = selected[0] if isinstance(selected, tuple) else selected
        one = next((node for node in prepared if node.id == wanted), prepared[0])
        *first, last = self.forward.input(one)
        return [*first, replace(last, note=last.note or "Click a term for its input")]
