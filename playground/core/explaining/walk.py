"""Walking through the arithmetic: what is being worked on at one moment, and what is still covered."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from playground.core.cover import Cover
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.explaining.captions import caption
from playground.core.explaining.forward import ALWAYS_SHOWN, MOST_TERMS, Forward, covers, largest
from playground.core.explaining.itinerary import Itinerary, itinerary_for
from playground.core.explaining.stage import Stage
from playground.core.explaining.working import Equation, Slot
from playground.core.numbers import format_number
from playground.core.structure import Key, Node, Ref
from playground.core.view import View, Walk

if TYPE_CHECKING:
    from playground.core.explaining.backward import Backward

_MOST_MARKS = 64  # Of values on the move, and of labels on the graph.
_REVEALED_WITH = {"share": "blame", "shares": "blame", "product": "sum"}  # Without stops of their own.


class Step:
    """One moment of a walk. `view` has what else is covered or locked."""

    def __init__(self, document: Document, result: Result, walk: Walk, view: View) -> None:
        self.document, self.view, self.structure = document, view, document.structure
        self.checking = walk.checking
        self.chosen = Cover.of(self.structure, view.covered)
        self.route = route_of(document, walk)
        self.position = min(max(walk.position, int(self.checking)), len(self.route) - 1)
        self._leg, self._stop = self.route.locate(self.position)
        self.kind, self.nodes = self.route.legs[self._leg]
        self.forward = Forward(result, self.chosen)
        self._stops: list[Slot] = []
        if self.route.by_product and self.kind in ("forward", "backward"):
            shown = self.forward.shown_weights(self.nodes[0].id).tolist()
            self._stops = self.route.stops(self.route.legs[self._leg], shown)
        self.stop = self._stops[self._stop] if self._stops else None

    @cached_property
    def backward(self) -> Backward:
        # The first screen does not wait for training.
        from playground.core.explaining.backward import Backward

        return Backward(self.document, self.forward, self.view)

    @property
    def is_backward(self) -> bool:
        return self.route.backward and self.kind in ("error", "backward", "finish")

    def hides(self, slot: Slot) -> bool:
        return covers(self.chosen, slot) or not self.has_reached(slot)

    def has_reached(self, slot: Slot) -> bool:
        if slot.kind in ALWAYS_SHOWN:
            return True
        leg = self.route.leg_of(slot)
        if leg != self._leg or self.checking:
            return leg < self._leg
        if not self._stops:
            return True
        stand_in = Slot(_REVEALED_WITH.get(slot.kind, ""), self.nodes[0].id)
        stop = next((each for each in (slot, stand_in) if each in self._stops), self._stops[-1])
        return stop in self._stops[: self._stop + 1]

    @cached_property
    def equations(self) -> list[Equation]:
        """Of this leg, with nothing covered yet. Of a large layer, only the first few neurons'."""
        forward, nodes = self.forward, self.nodes[:MOST_TERMS]
        if self.kind == "inputs":
            return forward.inputs(nodes)
        if self.kind == "softmax":
            return [forward.total(), *(each for node in nodes for each in forward.after_sum(node))]
        if self.kind == "error":
            return self.backward.error()
        if self.kind == "backward":
            return [each for node in nodes for each in self.backward.neuron(node)]
        if nodes and nodes[0].activation.curve.joint:
            return [forward.weighted_sum(node) for node in nodes]
        return [each for node in nodes for each in forward.neuron(node)]

    def cover(self) -> Cover:
        structure = self.structure
        nodes, products = np.zeros(len(structure.nodes), bool), np.zeros(len(structure.sources), bool)
        if self.kind in ("start", "inputs"):
            nodes[len(structure.inputs) :] = products[:] = True
        elif self.kind == "forward":
            done = not self.checking and self._stop >= len(self._stops) - 1
            first, last = self.nodes[0].id, self.nodes[-1].id
            nodes[structure.place[last] + 1 if done else structure.place[first] :] = True
            added = done or self.has_reached(Slot("sum", first))
            products[structure.into(last).stop if added else structure.into(first).start :] = True
            for _, ref in self._stops[: self._stop + 1]:
                if isinstance(ref, tuple):
                    products[structure.index(ref)] = False
        if structure.outputs[0].activation.curve.joint and not self.has_reached(Slot("total")):
            nodes[-len(structure.outputs) :] = True
        return Cover(structure, nodes, products)

    def lit(self) -> tuple[Ref, ...]:
        ids = tuple(node.id for node in self.nodes)
        if self.stop and isinstance(key := self.stop.ref, tuple):
            return (*ids, key) if key[0] is None else (*ids, key[0], key)
        if self.kind == "backward" and self.stop:
            return (*ids, *(self.backward.shares(self.nodes[0]) if self.stop.kind == "blame" else ()))
        if self.kind in ("forward", "backward") and (not self.stop or self.stop.kind in ("sum", "rest")):
            return (*ids, *self._keys_in())
        return ids

    def travelling(self) -> dict[Key, float]:
        if self.kind == "backward" and (not self.stop or self.stop.kind == "blame"):
            hidden = [node for node in self.nodes if node.role == "hidden"][: _MOST_MARKS // MOST_TERMS]
            shares = {key: value for node in hidden for key, value in self.backward.shares(node).items()}
            return {key: value for key, value in shares.items() if not self.hides(Slot("share", key))}
        if self.kind != "forward":
            return {}
        keys = self._keys_in()
        if self.stop and isinstance(self.stop.ref, tuple):
            keys = [self.stop.ref]
        elif self.stop and (self.stop.kind != "sum" or len(keys) > 1):
            return {}
        products, active = self.forward.result.products, self.document.network.active
        indices = {key: self.structure.index(key) for key in keys if key[0] is not None}
        return {
            key: float(products[index])
            for key, index in indices.items()
            if active[index] and not self.hides(Slot("product", key))
        }

    def notes(self, digits: int) -> dict[Ref, str]:
        """The deltas so far, each gradient as it is found, and then the new weight in its place."""
        if not self.is_backward or self.kind == "error" or self.chosen.any:
            return {}
        structure, update, notes = self.structure, self.backward.update, dict[Ref, str]()
        few = len(structure.sources) <= _MOST_MARKS
        for key in self.document.network.parameter_keys if few else self._keys_in():
            index = structure.index(key)
            if self.has_reached(Slot("new", key)) and update.free[index]:
                notes[key] = f"→ {format_number(update.values[index], digits)}"
            elif self.has_reached(Slot("gradient", key)) and (
                update.free[index] or Slot("gradient", key) == self.stop
            ):
                notes[key] = f"gradient {format_number(update.gradient[index], digits)}"
        for node in structure.neurons if few else self.nodes[:_MOST_MARKS]:
            kind = self.route.backward_kinds(node)[0]
            if self.has_reached(Slot(kind, node.id)):
                values = update.blame if kind == "blame" else update.deltas
                notes[node.id] = f"{kind} {format_number(values[structure.place[node.id], 0], digits)}"
        return notes

    def _keys_in(self) -> list[Key]:
        """The parameters that lead into this leg's neurons, or as many as can be told apart."""
        if not self.nodes:
            return []
        span = range(self.structure.into(self.nodes[0].id).start, self.structure.into(self.nodes[-1].id).stop)
        if len(span) > _MOST_MARKS:
            sizes = self.document.network.effective if self.chosen.any else self.forward.result.products
            return [self.structure.key(span[at]) for at in largest(sizes[span.start : span.stop])]
        return [self.structure.key(index) for index in span]


@dataclass(frozen=True, eq=False, kw_only=True)
class WalkStage(Stage):
    step: Step


def route_of(document: Document, walk: Walk) -> Itinerary:
    """The walk goes on backward once there is a target. Checking goes a neuron at a time."""
    backward = direct = False
    if document.targets:
        from playground.core.explaining import backward as backprop
        from playground.core.learning import losses

        backward = backprop.has_target(document)
        direct = losses.uses_cross_entropy(document.structure, document.settings)
    checking = walk.checking
    return itinerary_for(document.structure, "neuron" if checking else walk.grain, backward, direct, checking)


def stage_at(
    document: Document,
    result: Result,
    walk: Walk,
    digits: int,
    covered: frozenset[Ref] = frozenset(),
    locked: frozenset[str | Ref] = frozenset(),
) -> WalkStage:
    """What is `covered` stays so throughout, and what is `locked` does not learn."""
    step = Step(document, result, walk, View(covered=covered, locked=locked))
    return WalkStage(
        position=step.position,
        length=len(step.route),
        cover=step.cover(),
        lit=step.lit(),
        travelling=step.travelling(),
        backward=step.is_backward,
        notes=step.notes(digits),
        caption=caption(step, digits),
        step=step,
    )


def step_of(stage: Stage | None) -> Step | None:
    return stage.step if isinstance(stage, WalkStage) else None


def same_place(step: Step, route: Itinerary, fallback: int | None = None) -> int:
    """Where `step` lies on another route: at another grain, or after an edit of the structure."""
    if step.kind == "start":
        return 0
    found = (route.position(step.kind, node.id) for node in step.nodes)
    start = next((position for position in found if position is not None), None)
    if start is None:
        return len(route) - 1 if step.kind == "finish" or fallback is None else fallback
    return min(start + step.position - step.route.start_of(step.position), route.end_of(start))


def node_of(step: Step, wanted: Node) -> Node:
    """The neuron to show for a step: `wanted` where the step leaves a choice."""
    if step.kind == "start":
        return step.structure.neurons[0]
    return wanted if wanted in step.nodes or step.kind in ("inputs", "finish") else step.nodes[0]
