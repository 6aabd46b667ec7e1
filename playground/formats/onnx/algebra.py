"""What one number inside a model is, in terms of the model's inputs.

Scaling, adding and joining only rewrite a `Sum`, so batch normalisation and skips fold into weights.
An activation closes a sum into a neuron.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.activations import LINEAR, Activation
from playground.core.arrays import Floats, Ints
from playground.core.errors import Refusal
from playground.core.fields import Feature
from playground.core.limits import MAX_NODES, MAX_WEIGHTS

_CLOSE = 3e-7  # Constants such as √2 are stored in 32 bits.
_MOST_WORK = 100 * MAX_WEIGHTS
_GATES = {"gelu": "Erf", "gelu_tanh": "Tanh of a cubic"}
_TANH_SCALE, _TANH_CUBIC = math.sqrt(2 / math.pi), 0.044715


class Unsupported(Exception):
    """An operator is used in a way that no network here can follow. The message ends a sentence about it."""


@dataclass(frozen=True, eq=False)
class Sum:
    units: Ints  # Sorted, and each only once.
    weights: Floats
    bias: float | None = None
    is_layer: bool = False  # Comes from a matrix, so it stays a neuron even without an activation.

    def times(self, factor: float) -> Sum:
        return Sum(self.units, self.weights * factor, self.bias and self.bias * factor, self.is_layer)

    def plus(self, amount: float) -> Sum:
        return Sum(self.units, self.weights, (self.bias or 0.0) + amount, self.is_layer)

    def add(self, other: Sum) -> Sum:
        units, places = np.unique(np.concatenate([self.units, other.units]), return_inverse=True)
        weights = np.bincount(places, np.concatenate([self.weights, other.weights]), len(units))
        total = Sum(units, weights.astype(np.float64), self.bias, self.is_layer or other.is_layer)
        return total if other.bias is None else total.plus(other.bias)

    @property
    def lone(self) -> int | None:
        """The unit that this merely shifts and scales, if it does no more."""
        return int(self.units[0]) if len(self.units) == 1 and not self.is_layer and self.weights[0] else None

    @property
    def bare(self) -> int | None:
        return self.lone if self.lone is not None and self.weights[0] == 1 and not self.bias else None

    def ratio_to(self, other: Sum) -> float | None:
        """The factor that makes `other` into this, if one does."""
        if not np.array_equal(self.units, other.units):
            return None
        mine, theirs = (np.append(own.weights, own.bias or 0.0) for own in (self, other))
        largest = np.abs(theirs).argmax()
        ratio = float(mine[largest] / theirs[largest]) if theirs[largest] else 1.0
        return ratio if np.allclose(mine, ratio * theirs, 1e-12, 0) else None


def unit_sum(unit: int) -> Sum:
    return Sum(np.array([unit]), np.ones(1))


def constant_sum(value: float) -> Sum:
    return Sum(np.zeros(0, np.int64), np.zeros(0), value)


@dataclass(frozen=True, eq=False)
class Neuron:
    total: Sum
    activation: Activation = LINEAR
    group: tuple[int, int] | None = None  # For softmax: its first unit, and how many share it.


@dataclass(frozen=True, eq=False)
class Cubic:
    """A polynomial in one sum, lowest power first. Only GELU's tanh form has a use for it."""

    base: Sum
    coefficients: Floats


@dataclass(frozen=True, eq=False)
class Gate:
    """factor × g(base) + shift, where GELU(base) = base × (1 + g(base)) / 2. Old opsets spell GELU out so."""

    base: Sum
    activation: str
    factor: float = 1.0
    shift: float = 0.0


Term = Sum | Cubic | Gate  # A plain union, for isinstance.


def as_sum(term: Term | float) -> Sum:
    if isinstance(term, Gate | Cubic):
        culprit = _GATES[term.activation] if isinstance(term, Gate) else "Mul or Pow"
        raise Unsupported(f"on the result of {culprit}, in a formula that is not GELU")
    return term if isinstance(term, Sum) else constant_sum(float(term))


class Circuit:
    """The input features and neurons found so far. A unit is a place in `units`."""

    def __init__(self) -> None:
        self.units: list[Feature | Neuron] = []  # A feature's fields are places in the row of inputs.
        self._features: dict[Feature, int] = {}
        self._linear: dict[Sum, Sum] = {}
        self._work = 0

    def spend(self, work: int) -> None:
        """Called before the work is done, so that a small file cannot ask for much time or memory."""
        self._work += work
        if self._work > _MOST_WORK or len(self.units) > 4 * MAX_NODES:
            raise Refusal(
                f"The model is too large. The limits are {MAX_NODES:,} nodes and {MAX_WEIGHTS:,} weights."
            )

    def feature(self, feature: Feature) -> Sum:
        if feature not in self._features:
            self._features[feature] = len(self.units)
            self.units.append(feature)
        return unit_sum(self._features[feature])

    def neuron(
        self, total: Term | float, activation: Activation, group: tuple[int, int] | None = None
    ) -> Sum:
        self.units.append(Neuron(as_sum(total), activation, group))
        return unit_sum(len(self.units) - 1)

    def neuron_of(self, term: Sum) -> Neuron | None:
        """The neuron that `term` shifts and scales."""
        unit = None if term.lone is None else self.units[term.lone]
        return unit if isinstance(unit, Neuron) else None

    def field_of(self, term: Term | float) -> int | None:
        """The input that `term` is, untouched."""
        unit = self.units[term.bare] if isinstance(term, Sum) and term.bare is not None else None
        return unit.fields[0] if isinstance(unit, Feature) and unit == Feature(unit.fields[:1]) else None

    def weigh(self, row: Sequence[Term | float], matrix: Floats) -> list[Sum]:
        """row × matrix, where the matrix is [from][to]."""
        sources = [self._source(as_sum(term)) for term in row]
        origins = np.repeat(np.arange(len(sources)), [len(source.units) for source in sources])
        self.spend(len(origins) * matrix.shape[1])
        units, places = np.unique(np.concatenate([source.units for source in sources]), return_inverse=True)
        factors = np.concatenate([source.weights for source in sources])
        biases = np.array([source.bias or 0.0 for source in sources])
        return [
            Sum(
                units,
                np.bincount(places, column[origins] * factors, len(units)).astype(np.float64),
                float(biases @ column) if biases.any() else None,
                is_layer=True,
            )
            for column in matrix.T
        ]

    def _source(self, term: Sum) -> Sum:
        """A linear layer stays a layer, and the scaling of an input stays a step of its own."""
        if term.is_layer:
            if term not in self._linear:
                self._linear[term] = self.neuron(term, LINEAR)
            return self._linear[term]
        unit = None if term.lone is None else self.units[term.lone]
        if not isinstance(unit, Feature):
            return term
        scale = 1 / float(term.weights[0])
        return self.feature(replace(unit, offset=-(term.bias or 0.0) * scale + 0.0, scale=scale))

    def add(self, left: Term | float, right: Term | float) -> Term:
        if not isinstance(left, Term):
            left, right = right, left
        if isinstance(left, Gate) and not isinstance(right, Term):
            return replace(left, shift=left.shift + right)
        for cubic, other in ((left, right), (right, left)):
            if isinstance(cubic, Cubic):
                return Cubic(cubic.base, cubic.coefficients + _coefficients(other, cubic.base))
        return as_sum(left).add(as_sum(right))

    def multiply(self, left: Term | float, right: Term | float) -> Term:
        if not isinstance(left, Term):
            left, right = right, left
        if not isinstance(right, Term):
            if isinstance(left, Gate):
                return replace(left, factor=left.factor * right, shift=left.shift * right)
            if isinstance(left, Cubic):
                return Cubic(left.base, left.coefficients * right)
            return as_sum(left).times(right)
        for gate, other in ((left, right), (right, left)):
            if isinstance(gate, Gate):
                return self._gelu(gate, as_sum(other))
        first, second = self.field_of(left), self.field_of(right)
        if first is not None and second is not None:
            return self.feature(
                Feature((first,), "square") if first == second else Feature((first, second), "product")
            )
        base = left.base if isinstance(left, Cubic) else as_sum(left)
        product = np.convolve(_coefficients(left, base), _coefficients(right, base))
        if product[4:].any():
            raise Unsupported("to raise a value above the third power")
        return Cubic(base, product[:4])

    def erf(self, term: Term) -> Gate:
        return Gate(as_sum(term).times(math.sqrt(2)), "gelu")

    def tanh(self, term: Term) -> Term:
        if not isinstance(term, Cubic):
            return self.neuron(term, Activation("tanh"))
        constant, linear, square, cube = term.coefficients.tolist()
        scale = linear / _TANH_SCALE
        if (
            constant
            or square
            or not math.isclose(cube, _TANH_SCALE * _TANH_CUBIC * scale**3, rel_tol=4 * _CLOSE)
        ):
            raise Unsupported("on a polynomial that is not GELU's")
        return Gate(term.base.times(scale), "gelu_tanh")

    def _gelu(self, gate: Gate, other: Sum) -> Sum:
        sign = math.copysign(1, gate.factor * gate.shift)  # Both gates are odd: 1 − g(x) is 1 + g(−x).
        base = gate.base.times(sign)
        ratio = other.ratio_to(base)
        if not ratio or abs(gate.factor) != abs(gate.shift):
            raise Unsupported("with Erf or Tanh, in a formula that is not GELU")
        for tidy in (1.0, 0.5):  # Gives back the model's own weights, free of the rounding in its constants.
            if math.isclose(ratio, tidy, rel_tol=_CLOSE):
                base, ratio = other.times(1 / tidy), tidy
        return self.neuron(base, Activation(gate.activation)).times(2 * ratio * gate.shift)

    def two_sided(self, terms: Sequence[Term]) -> Sum | None:
        """The sum s, where the terms are 1 − sigmoid(s) and sigmoid(s): a classifier with two classes."""
        if len(terms) != 2:
            return None
        no, yes = map(as_sum, terms)
        against, towards = self.neuron_of(no), self.neuron_of(yes)
        if not against or not towards or yes.bare is None:
            return None
        if {against.activation.name, towards.activation.name} != {"sigmoid"}:
            return None
        one_minus = against is towards and no.weights[0] == -1 and no.bias == 1
        mirrored = no.bare is not None and against.total.ratio_to(towards.total) == -1
        return towards.total if one_minus or mirrored else None


def _coefficients(term: Term | float, base: Sum) -> Floats:
    if not isinstance(term, Term):
        return np.array([term, 0, 0, 0], np.float64)
    own = term if isinstance(term, Cubic) else Cubic(as_sum(term), np.array([0.0, 1, 0, 0]))
    ratio = own.base.ratio_to(base)
    if ratio is None:
        raise Unsupported("to multiply values that both depend on the inputs")
    return np.asarray(own.coefficients * ratio ** np.arange(4))
