"""One update on the current row, written out. Every result is the number that training itself uses."""

import math
from functools import cached_property, lru_cache

import numpy as np

from playground.core.arrays import Floats
from playground.core.document import Document
from playground.core.explaining.forward import SCALE, Forward, is_scaled, largest, rest_of, weights_into
from playground.core.explaining.itinerary import backward_kinds
from playground.core.explaining.working import (
    ALONE,
    MINUS,
    TIMES,
    Equation,
    Form,
    Number,
    Slot,
    Term,
    added_up,
)
from playground.core.learning.losses import loss, loss_formula
from playground.core.learning.obstacles import movable
from playground.core.learning.optimizers import Adam
from playground.core.learning.samples import typed_targets
from playground.core.learning.training import one_update
from playground.core.structure import Key, Node, Ref
from playground.core.view import View

# These take the output and then the target.
_HALF_SQUARE = Form("½ × ({0} − {1})²", lambda y, t: (y - t) ** 2 / 2)
_SQUARE = Form("({0} − {1})²", lambda y, t: (y - t) ** 2)
_TWICE = Form("2 × ({0} − {1})", lambda y, t: 2 * (y - t))
_SURPRISES = {
    "softmax": Form("{1} × (−ln({0}))", lambda y, t: -t * np.log(y)),
    "log_softmax": Form("{1} × (−{0})", lambda y, t: -t * y),
    "sigmoid": Form(
        "{1} × (−ln({0})) + (1 − {1}) × (−ln(1 − {0}))", lambda y, t: -t * np.log(y) - (1 - t) * np.log(1 - y)
    ),
    "tanh": Form(
        "½ × (1 + {1}) × (−ln(½ × (1 + {0}))) + ½ × (1 − {1}) × (−ln(½ × (1 − {0})))",
        lambda y, t: -(1 + t) / 2 * np.log((1 + y) / 2) - (1 - t) / 2 * np.log((1 - y) / 2),
    ),
}
_SLOPES = {
    "sigmoid": Form("{0} × (1 − {0})", lambda y: y * (1 - y)),
    "tanh": Form("1 − {0}²", lambda y: 1 - y * y),
}
_SLOPE_NOTES = {
    "relu": "1 where the sum is above 0, otherwise 0",
    "leaky_relu": "1 where the sum is above 0, otherwise the leak",
    "step": "A step is flat, so no gradient gets back through it",
}
_DESCEND = Form("{0} − {1} × {2}", lambda old, rate, gradient: old - rate * gradient)
_ADAM = Form(
    "{0} − {1} × {2} / (|{2}| + {3})",
    lambda old, rate, gradient, tiny: old - rate * gradient / (abs(gradient) + tiny),
)
_FIRST_EPSILON = Adam.EPSILON / math.sqrt(1 - Adam.KEPT_SQUARES)  # As the warm-up leaves it.
_METHOD_NOTES = {
    "descent": "",
    "momentum": "Momentum's first update: there is no velocity yet",
    "adam": "Adam's first update: there are no running means yet",
}


def has_target(document: Document) -> bool:
    return bool(document.targets) and not np.isnan(typed_targets(document)).all()


class Backward:
    """Blame is the error's slope by a neuron's output, and delta is its slope by the neuron's sum."""

    def __init__(self, document: Document, forward: Forward, view: View) -> None:
        self.document, self.forward, self.structure = document, forward, document.structure
        self._targets = typed_targets(document)
        network = document.network
        self.update = one_update(
            network, document.settings, document.row, self._targets, movable(network, view)
        )
        self._direct = self.update.rule == "cross_entropy"
        self._doubled = self.update.rule == "squared" and not document.settings.halved

    @cached_property
    def error_after(self) -> float:
        """On the same row, once the update is made. Not finite where a new weight is not."""
        if not np.isfinite(self.update.values).all():
            return math.inf
        return loss(self.update.network, self.document.settings, self.document.row, self._targets)

    def error(self) -> list[Equation]:
        outputs, settings = self.structure.outputs, self.document.settings
        counted = np.flatnonzero(~np.isnan(self._targets))
        if self._direct and outputs[0].activation.curve.joint and (self._targets[counted] != 0).any():
            counted = counted[self._targets[counted] != 0]  # The other classes add nothing.
        misses = self.update.terms[counted, 0]
        shown = largest(np.ones(len(misses)))
        scalings, terms = [], []
        for place in counted[shown].tolist():
            node = outputs[place]
            squared = _HALF_SQUARE if settings.halved else _SQUARE
            form = _SURPRISES[node.activation.name] if self._direct else squared
            miss = Number("its error", float(self.update.terms[place, 0]), node.id, Slot("miss", node.id))
            terms.append(Term(form, self._output_and_target(node), miss, node.id))
            if node.feature and is_scaled(node):
                typed = Number("target", float(self._targets[place]), node.id)
                numbers = typed, Number("offset", node.feature.offset), Number("scale", node.feature.scale)
                scalings.append(Equation("Target, scaled", (Term(SCALE, numbers),), terms[-1].numbers[1]))
        terms += rest_of(misses, shown, Slot("misses"))
        note = (
            f"Cross-entropy: {loss_formula(self.structure, settings).replace(' / rows', '')}" * self._direct
        )
        error = added_up("Error", terms, Number("error", self.update.loss, None, Slot("error")), note=note)
        pooled = [self._pool()] if outputs[0].activation.curve.joint and not self._direct else []
        return [*scalings, error, *pooled]

    def neuron(self, node: Node, keep: Ref | None = None, brief: bool = False) -> list[Equation]:
        """From its blame to the new value of each weight that has a term in its sum.

        With `brief` only `keep` is worked out, or else the first. Every new value then follows, bare.
        """
        makers = {"blame": self._blame, "slope": self._slope, "delta": self._delta}
        equations = [makers[kind](node) for kind in backward_kinds(self.structure, node, self._direct)]
        biases = self.structure.into(node.id)[len(weights_into(self.structure, node.id)) :]
        indices = [*self.forward.shown_weights(node.id, keep).tolist(), *biases]
        kept = [index for index in indices if self.structure.key(index) == keep]
        for index in (kept or indices[:1]) if brief else indices:
            equations += self._parameter(node, index)
        if brief and len(indices) > 1:
            equations += [self._new_value(index, leads=index == indices[0]) for index in indices]
        return equations

    def shares(self, node: Node) -> dict[Key, float]:
        """What each connection out of a neuron brings back to it, for those that have a term."""
        indices, values = self._shares(node)
        return {self.structure.key(indices[at]): float(values[at]) for at in largest(np.ones(len(indices)))}

    def _shares(self, node: Node) -> tuple[list[int], Floats]:
        indices = self.structure.out_of(node.id)
        deltas = self.update.deltas[self.structure.destination_places[indices], 0]
        with np.errstate(all="ignore"):
            return indices.tolist(), deltas * self.document.network.effective[indices]

    def _number(self, kind: str, node: Node, name: str = "") -> Number:
        values = {"blame": self.update.blame, "slope": self.update.slopes, "delta": self.update.deltas}[kind]
        return Number(
            name or kind, float(values[self.structure.place[node.id], 0]), node.id, Slot(kind, node.id)
        )

    def _output_and_target(self, node: Node) -> tuple[Number, Number]:
        target = float(self.update.targets[self.structure.place[node.id] - len(self.structure.nodes), 0])
        name, slot = ("target, scaled", Slot("target", node.id)) if is_scaled(node) else ("target", None)
        return self.forward.value(node), Number(name, target, node.id, slot)

    def _blame(self, node: Node) -> Equation:
        blame = self._number("blame", node)
        if node.role == "output":
            numbers = self._output_and_target(node)
            if math.isnan(numbers[1].value):
                return Equation("Blame", (), blame, note="It has no target, so it takes no blame")
            return Equation("Blame", (Term(_TWICE if self._doubled else MINUS, numbers),), blame)
        terms, network = [], self.document.network
        for key, value in self.shares(node).items():
            fed, index = self.structure.node(key[1]), self.structure.index(key)
            name = self.structure.name(fed.id)
            if not network.active[index]:
                terms.append(Term.alone(Number(f"{name} (off)", 0.0, key)))
                continue
            kind = "delta" if "delta" in backward_kinds(self.structure, fed, self._direct) else "blame"
            weight = Number("weight", float(network.values[index]), key)
            numbers = self._number(kind, fed, f"{name} {kind}"), weight
            terms.append(Term(TIMES, numbers, Number(f"from {name}", value, key, Slot("share", key)), key))
        values = self._shares(node)[1]
        terms += rest_of(values, np.arange(len(terms)), Slot("shares", node.id))
        return added_up("Blame", terms, blame, note="" if terms else "It feeds nothing, so it takes no blame")

    def _slope(self, node: Node) -> Equation:
        slope, curve = self._number("slope", node), node.activation.curve
        if form := _SLOPES.get(node.activation.name):
            return Equation("Slope", (Term(form, (self.forward.value(node),)),), slope)
        if node.activation.name == "step" and self.update.rule == "perceptron":
            return Equation(
                "Slope", (), slope, note="A step is flat, but the perceptron rule takes its slope as 1"
            )

        def slope_at(total: float) -> float:
            sums, slopes = np.array([total]), np.empty(1)
            curve.slope(sums, node.activation(sums), slopes)
            return float(slopes[0])

        form = Form(f"slope of {curve.title.split(' (')[0]} at {{0}}", slope_at)
        note = _SLOPE_NOTES.get(node.activation.name, "")
        return Equation("Slope", (Term(form, (self.forward.sum(node),)),), slope, note=note)

    def _delta(self, node: Node) -> Equation:
        delta, joint = self._number("delta", node), node.activation.curve.joint
        if not (node.role == "output" and (self._direct or joint)):
            return Equation(
                "Delta", (Term(TIMES, (self._number("blame", node), self._number("slope", node))),), delta
            )
        output, target = self._output_and_target(node)
        chance = "e^[{0}]" if node.activation.name == "log_softmax" else "{0}"
        unlog = np.exp if node.activation.name == "log_softmax" else np.positive
        if not self._direct:
            numbers = output, self._number("blame", node), self._pool().result
            if node.activation.name == "softmax":
                form = Form("{0} × ({1} − {2})", lambda y, blame, pool: y * (blame - pool))
            else:
                form = Form("{1} − e^[{0}] × {2}", lambda y, blame, pool: blame - np.exp(y) * pool)
            return Equation("Delta", (Term(form, numbers),), delta)
        if math.isnan(target.value):
            if not joint:
                return Equation("Delta", (), delta, note="It has no target, so it takes no blame")
            target = Number("no target", 0.0, node.id)
        total = float(np.nansum(self.update.targets)) if joint else 1.0
        term = Term(Form(chance + " − {1}", lambda y, t: unlog(y) - t), (output, target))
        if total != 1:
            form = Form(chance + " × {2} − {1}", lambda y, t, whole: unlog(y) * whole - t)
            term = Term(form, (output, target, Number("all targets", total)))
        return Equation("Delta", (term,), delta, note="With cross-entropy, blame × slope comes to just this")

    def _pool(self) -> Equation:
        """Softmax ties the outputs together, so each one's delta needs the blame of them all."""
        outputs = self.structure.outputs
        weighted = outputs[0].activation.name == "softmax"
        with np.errstate(all="ignore"):
            parts = (self.update.blame * (self.update.outputs if weighted else 1))[-len(outputs) :, 0]
            pool = Number("pooled blame", float(parts.sum()), None, Slot("pool"))
        counted = np.flatnonzero(~np.isnan(self._targets))
        shown = largest(np.ones(len(counted)))
        blame = _TWICE if self._doubled else Form("({0} − {1})", MINUS.work)
        form = Form(blame.pattern + " × {0}", lambda y, t: blame.work(y, t) * y) if weighted else blame
        terms = []
        for place in counted[shown].tolist():
            node = outputs[place]
            part = Number("its part", float(parts[place]), node.id, Slot("pooled", node.id))
            terms.append(Term(form, self._output_and_target(node), part, node.id))
        return added_up("Pooled blame", terms + rest_of(parts[counted], shown, Slot("pools")), pool)

    def _new_value(self, index: int, leads: bool) -> Equation:
        key = self.structure.key(index)
        which = "bias" if key[0] is None else f"from {self.structure.name(key[0])}"
        new = Number(f"new {which}", float(self.update.values[index]), key, Slot("new", key))
        return Equation(f"All new values: {which}" if leads else which, (), new, leads=leads)

    def _parameter(self, node: Node, index: int) -> list[Equation]:
        structure, update, settings = self.structure, self.update, self.document.settings
        key, network = structure.key(index), self.document.network
        source = None if key[0] is None else structure.node(key[0])
        which = f"weight from {structure.name(source.id)}" if source else "bias"
        gradient = Number("gradient", float(update.gradient[index]), key, Slot("gradient", key))
        old = Number("old weight" if source else "old bias", float(network.values[index]), key)
        new = Number(f"new {which}", float(update.values[index]), key, Slot("new", key))

        kinds = backward_kinds(structure, node, self._direct)
        factors = [self._number(kind, node) for kind in (kinds[:2] if "slope" in kinds else kinds[-1:])]
        factors += [self.forward.value(source)] if source else []
        penalised = bool((settings.l1 or settings.l2) and source and update.free[index])
        penalty = [Number("penalty", float(update.penalty[index]))] if penalised else []
        terms = (Term(_product_form(len(factors), penalised), (*factors, *penalty), None, key),)
        note = "The penalty is L2 × weight + L1 × its sign" if penalised else ""
        subject = f"Gradient (from {structure.name(source.id)})" if source else "Gradient (bias)"
        first = Equation(subject, terms, gradient, note=note, leads=True)
        if not network.active[index]:
            first = Equation(subject, (), gradient, note="Switched off", leads=True)

        subject = "New weight" if source else "New bias"
        if not update.free[index]:
            reason = "Locked" if network.active[index] else "Switched off"
            note = f"{'Frozen' if key in network.frozen else reason}, so it stays"
            return [first, Equation(subject, (Term(ALONE, (old,), None, key),), new, note=note)]
        numbers = (old, Number("rate", settings.rate), gradient)
        term = Term(_DESCEND, numbers, None, key)
        if settings.method == "adam":
            term = Term(_ADAM, (*numbers, Number("epsilon", _FIRST_EPSILON)), None, key)
        return [first, Equation(subject, (term,), new, note=_METHOD_NOTES[settings.method])]


@lru_cache
def _product_form(count: int, plus_one_more: bool) -> Form:
    if count == 1 and not plus_one_more:
        return ALONE
    pattern = " × ".join(f"{{{at}}}" for at in range(count)) + f" + {{{count}}}" * plus_one_more
    return Form(pattern, lambda *values: math.prod(values[:count]) + sum(values[count:]))
