"""The forward pass, written out. Every result is the engine's own: nothing is worked out a second time."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from playground.core.activations import Activation
from playground.core.arrays import Floats, Ints
from playground.core.cover import Cover
from playground.core.engine import Result
from playground.core.explaining.working import ALONE, TIMES, Equation, Form, Number, Slot, Term, added_up
from playground.core.structure import Node, Ref, Structure

MOST_TERMS, _LARGEST = 12, 8  # Of more than the first, only the largest are shown, and the rest as one.
ALWAYS_SHOWN = ("feature", "input", "target")  # Preparing what was typed. The graph never covers these.
_LARGEST_POWER = 700  # e to a larger power overflows.

_DERIVED = {
    "value": ALONE,
    "square": Form("{0}²", lambda a: a * a),
    "product": TIMES,
    "sine": Form("sin({0})", np.sin),
}
SCALE = Form("({0} − {1}) / {2}", lambda value, offset, scale: (value - offset) / scale)
_SCALE_BACK = Form("{0} × {1} + {2}", lambda value, scale, offset: value * scale + offset)
_CURVES = {"sigmoid": "1 / (1 + e^[−{0}])", "relu": "max(0, {0})", "tanh": "tanh({0})", "step": "step({0})"}
# The second of each pair takes the largest sum off every sum first.
_POWER = Form("e^[{0}]", np.exp), Form("e^[{0} − {1}]", lambda a, top: np.exp(a - top))
_SHARE = Form("{0} / {1}", lambda a, b: a / b)
_LOG_SHARE = Form("ln({0} / {1})", lambda a, b: np.log(a / b))


def largest(sizes: Floats, keep: int | None = None) -> Ints:
    """The places to show: all in order if they are few, or else the largest first, and `keep` among them."""
    if len(sizes) <= MOST_TERMS:
        return np.arange(len(sizes))
    chosen = np.argsort(-np.nan_to_num(np.abs(sizes), nan=np.inf), kind="stable")[:_LARGEST]
    if keep is not None and keep not in chosen:
        chosen[-1] = keep
    return chosen


def rest_of(values: Floats, shown: Ints, slot: Slot) -> list[Term]:
    """One term for all that `largest` left out, if it left any out."""
    if len(shown) == len(values):
        return []
    with np.errstate(all="ignore"):
        total = float(np.delete(values, shown).sum())
    return [Term.alone(Number(f"{len(values) - len(shown):,} more terms", total, None, slot))]


def weights_into(structure: Structure, node_id: int) -> range:
    span = structure.into(node_id)
    return span[:-1] if span and structure.is_bias[span[-1]] else span


def is_plain(node: Node) -> bool:
    """Whether an input is its field just as it was typed."""
    return node.feature is not None and node.feature.kind == "value" and not node.feature.scaled


def is_scaled(node: Node) -> bool:
    return node.feature is not None and node.feature.scaled


def value_slot(node: Node) -> Slot | None:
    """Of the number that a node passes on."""
    if node.role == "input":
        return None if is_plain(node) else Slot("input", node.id)
    return Slot("sum" if node.activation.name == "linear" else "output", node.id)


def covers(cover: Cover, slot: Slot) -> bool:
    """Whether showing this number would give away something that is covered."""
    if not cover.any or slot.kind in ALWAYS_SHOWN:
        return False
    if slot.kind in ("product", "rest", "sum", "output", "prediction", "power"):
        return cover.hides(slot.ref)
    return True  # Totals over the outputs, and the backward pass, draw on everything.


class Forward:
    """`cover` only affects which terms are shown: an order by size would give away covered sources."""

    def __init__(self, result: Result, cover: Cover | None = None) -> None:
        self.result, self.network, self.structure = result, result.network, result.network.structure
        self._cover = cover if cover and cover.any else None

    def name(self, node: Node) -> str:
        """Of the number that a node passes on."""
        name = self.structure.name(node.id)
        return f"{name}, scaled" if is_scaled(node) else name

    def value(self, node: Node) -> Number:
        return Number(self.name(node), self.result.output(node.id), node.id, value_slot(node))

    def sum(self, node: Node, name: str = "sum") -> Number:
        return Number(name, self.result.sum(node.id), node.id, Slot("sum", node.id))

    def shown_weights(self, node_id: int, keep: Ref | None = None) -> Ints:
        """The indices of the weights that get a term of their own. `keep` is a weight, or its source."""
        span = weights_into(self.structure, node_id)
        own, kept = slice(span.start, span.stop), None
        sizes = self.result.products[own]
        if len(span) > MOST_TERMS:
            if self._cover and self._cover.nodes[self.structure.source_places[own]].any():
                sizes = self.network.effective[own]
            source = keep[0] if isinstance(keep, tuple) and keep[1] == node_id else keep
            if isinstance(source, int):
                kept = next(iter(np.flatnonzero(self.structure.sources[own] == source).tolist()), None)
        return span.start + largest(sizes, kept)

    def neuron(self, node: Node, keep: Ref | None = None) -> list[Equation]:
        """From its sum to the number that users read."""
        total = [self.total()] if node.activation.curve.joint else []
        return [self.weighted_sum(node, keep), *total, *self.after_sum(node)]

    def weighted_sum(self, node: Node, keep: Ref | None = None) -> Equation:
        span, weights = self.structure.into(node.id), weights_into(self.structure, node.id)
        shown = self.shown_weights(node.id, keep)
        terms = [self._term(index) for index in shown.tolist()]
        products = self.result.products[weights.start : weights.stop]
        terms += rest_of(products, shown - weights.start, Slot("rest", node.id))
        terms += [self._term(index) for index in span[len(weights) :]]
        notes = [
            "Nothing leads into it, so its sum is 0" if not span else "",
            "Switched off: it adds nothing to later sums" if node.id in self.network.off else "",
        ]
        is_last = node.activation.name == "linear"
        unit = self.structure.unit(node.id) if is_last and not is_scaled(node) else ""
        name = self.name(node)
        subject = name if is_last else "Weighted sum" if name.casefold() == "sum" else "Sum"
        return added_up(subject, terms, self.sum(node), unit, ". ".join(filter(None, notes)))

    def after_sum(self, node: Node) -> list[Equation]:
        """The activation and the way back to real units, where a neuron has them."""
        equations, activation, unit = [], node.activation, self.structure.unit(node.id)
        if activation.name != "linear":
            if activation.curve.joint:
                form = _SHARE if activation.name == "softmax" else _LOG_SHARE
                term = Term(form, (self._power(node), self._total()))
            else:
                term = Term(_curve_form(activation), (self.sum(node),))
            told = activation.name in ("sigmoid", "tanh", "relu", "softmax", "log_softmax")
            note = activation.curve.title + ("" if told else f": {activation.formula}".replace("-", "−"))
            equations.append(
                Equation(self.name(node), (term,), self.value(node), "" if is_scaled(node) else unit, note)
            )
        if node.feature and node.feature.scaled:
            name = self.structure.name(node.id)
            numbers = Number("scale", node.feature.scale), Number("offset", node.feature.offset)
            real = Number(name, self.result.shown(node.id), node.id, Slot("prediction", node.id))
            equations.append(Equation(name, (Term(_SCALE_BACK, (self.value(node), *numbers)),), real, unit))
        return equations

    def total(self) -> Equation:
        """What softmax divides by."""
        outputs, top, powers = self.structure.outputs, self._top(), self._powers()
        shown = largest(np.ones(len(outputs)) if self._cover else powers)
        terms = [
            Term(
                _POWER[bool(top)],
                (self.sum(node, f"{self.structure.name(node.id)} sum"), *top),
                self._power(node),
                node.id,
            )
            for node in (outputs[place] for place in shown)
        ]
        terms += rest_of(powers, shown, Slot("powers"))
        return added_up("Total", terms, self._total())

    def input(self, node: Node) -> list[Equation]:
        """From what was typed to the number that the network takes in. Empty where those are the same."""
        feature, structure = node.feature, self.structure
        assert feature
        typed = tuple(
            Number(structure.name(field_id), float(self.result.row[structure.column[field_id]]), node.id)
            for field_id in feature.fields
        )
        name, equations, unscaled = structure.name(node.id), [], typed[0]
        if feature.kind != "value":
            with np.errstate(all="ignore"):
                value = float(feature.value([np.array(number.value) for number in typed]))
            unscaled = Number(name, value, node.id, Slot("feature" if feature.scaled else "input", node.id))
            if feature.kind == "category":
                categories = structure.field(feature.fields[0]).categories
                own, actual = categories[feature.category], categories[int(typed[0].value)]
                note = f"1 for {own}, otherwise 0. Here it is {actual}"
                equations.append(Equation(name, (Term(ALONE, (unscaled,)),), unscaled, note=note))
            else:
                equations.append(Equation(name, (Term(_DERIVED[feature.kind], typed),), unscaled))
        if feature.scaled:
            numbers = unscaled, Number("offset", feature.offset), Number("scale", feature.scale)
            equations.append(Equation(self.name(node), (Term(SCALE, numbers),), self.value(node)))
        return equations

    def inputs(self, nodes: Sequence[Node]) -> list[Equation]:
        return [equation for node in nodes for equation in self.input(node)]

    def _term(self, index: int) -> Term:
        key = self.structure.key(index)
        source = None if key[0] is None else self.structure.node(key[0])
        if not self.network.active[index]:
            name = self.structure.name(source.id) if source else "bias"
            return Term.alone(Number(f"{name} (off)", 0.0, key))
        weight = Number("weight" if source else "bias", float(self.network.values[index]), key)
        if source is None:
            return Term.alone(weight)
        value = self.value(source)
        product = Number(
            f"{value.name} × weight", float(self.result.products[index]), key, Slot("product", key)
        )
        return Term(TIMES, (value, weight), product, key)

    def _top(self) -> tuple[Number, ...]:
        """The largest sum, where e to its power would overflow or vanish. Taking it off changes no share."""
        top = float(self.result.sums[-len(self.structure.outputs) :].max())
        return (Number("largest sum", top, None, Slot("top")),) if abs(top) > _LARGEST_POWER else ()

    def _powers(self) -> Floats:
        sums = self.result.sums[-len(self.structure.outputs) :]
        with np.errstate(all="ignore"):
            return np.asarray(np.exp(sums - math.fsum(number.value for number in self._top())))

    def _power(self, node: Node) -> Number:
        place = self.structure.place[node.id] - len(self.structure.nodes)
        lone = len(self.structure.outputs) == 1
        slot = Slot("total") if lone else Slot("power", node.id)
        return Number(f"{self.structure.name(node.id)} power", float(self._powers()[place]), node.id, slot)

    def _total(self) -> Number:
        return Number("total", float(self._powers().sum()), None, Slot("total"))


@lru_cache(maxsize=32)
def _curve_form(activation: Activation) -> Form:
    pattern = _CURVES.get(activation.name, activation.curve.title.split(" (")[0] + "({0})")
    return Form(pattern, lambda total: activation(np.array([total]))[0])
