"""Arithmetic as plain data: equations made of terms, and terms made of named numbers."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from playground.core.cover import COVERED
from playground.core.numbers import OVERFLOW, as_shown, format_number
from playground.core.structure import Ref

_PARTS = re.compile(r"(\{\d+\}|\^\[|\])")
_OPERATORS = ("×", "−", "+", "/")
# An edit leaves most numbers as they were, and the rest each stand in several places.
_number_text, _as_shown = lru_cache(maxsize=512)(format_number), lru_cache(maxsize=512)(as_shown)


class Slot(NamedTuple):
    """Names a number that is worked out, wherever it appears, so that it can be covered or asked for."""

    kind: str
    ref: Ref = 0  # 0 where it belongs to all the outputs together.


type Hides = Callable[[Slot], bool]


class Number(NamedTuple):
    name: str
    value: float
    ref: Ref | None = None  # What a click on it selects.
    slot: Slot | None = None  # None for a number that is given.
    covered: bool = False

    def text(self, digits: int) -> str:
        return COVERED if self.covered else _number_text(self.value, digits)

    def behind(self, hides: Hides) -> Number:
        """A covered number loses its value, so that nothing that is handed it can give it away."""
        return self._replace(value=math.nan, covered=True) if self.slot and hides(self.slot) else self


class Piece(NamedTuple):
    """A run of text: a number, or the signs and words between numbers."""

    text: str
    number: Number | None = None
    raised: bool = False


@dataclass(frozen=True, eq=False)
class Form:
    """How a term is written, beside how it is worked out. {0} is its first number, and ^[…] is a power."""

    pattern: str
    work: Callable[..., float]

    @cached_property
    def parts(self) -> list[tuple[Piece, int | None, bool]]:
        """Each run of signs, or else which number goes there and whether a negative one needs brackets."""
        parts, raised = [], False
        texts = ["", *filter(None, _PARTS.split(self.pattern)), ""]
        for before, text, after in zip(texts, texts[1:], texts[2:], strict=False):
            if text in ("^[", "]"):
                raised = text == "^["
            else:
                after_sign = before.rstrip().endswith(_OPERATORS) or after.startswith("²")
                which = int(text[1:-1]) if text[0] == "{" else None
                parts.append((Piece(text, None, raised), which, after_sign))
        return parts

    def __call__(self, values: Sequence[float]) -> float:
        with np.errstate(all="ignore"):  # numpy's numbers overflow where Python's would raise.
            return float(self.work(*map(np.float64, values)))


ALONE = Form("{0}", lambda a: a)
TIMES = Form("{0} × {1}", lambda a, b: a * b)
MINUS = Form("{0} − {1}", lambda a, b: a - b)


class Term(NamedTuple):
    form: Form
    numbers: tuple[Number, ...]
    product: Number | None = None  # What it comes to, where it is one of several that are added up.
    ref: Ref | None = None

    @classmethod
    def alone(cls, number: Number) -> Term:
        return cls(ALONE, (number,), number, number.ref)

    def pieces(self, digits: int, added: bool = False, names: bool = False) -> list[Piece]:
        """A negative number goes in brackets after a sign (with `added`, the + before it) or squared."""
        pieces: list[Piece] = []
        for piece, which, after_sign in self.form.parts:
            if which is not None:
                number = self.numbers[which]
                text = number.name if names else number.text(digits)
                if not names and (after_sign or (added and not pieces)):
                    text = bracketed(text)
                piece = Piece(text, number, piece.raised)
            pieces.append(piece)
        return pieces

    @property
    def slots(self) -> tuple[Slot, ...]:
        """The stops of a walk that are about this term. One that is switched off has nothing to work out."""
        if self.product and self.product.slot:
            return (self.product.slot,)
        return (Slot("product", self.ref),) if self.product and self.ref else ()

    def worked(self) -> Term:
        """The term's product, as a term of the next line."""
        return Term(ALONE, (self.product,), self.product, self.ref) if self.product else self


class Sum(NamedTuple):
    """One thing to work out: `answer` is `work` of `numbers`."""

    answer: Number
    numbers: tuple[Number, ...]
    work: Callable[[Sequence[float]], float]

    def relation(self, digits: int) -> str:
        """≈ where someone who redid it with the numbers on show would get other digits."""
        return _relation(self, digits) if self.numbers else "="


@lru_cache(maxsize=256)
def _relation(own: Sum, digits: int) -> str:
    values = [number.value for number in (own.answer, *own.numbers)]
    if not all(map(math.isfinite, values)):
        return "="
    redone = own.work([_as_shown(value, digits) for value in values[1:]])
    return "=" if format_number(redone, digits) == own.answer.text(digits) else "≈"


@dataclass(frozen=True)
class Equation:
    """subject = the terms, added up = result."""

    subject: str
    terms: tuple[Term, ...]
    result: Number
    unit: str = ""
    note: str = ""
    leads: bool = False  # It begins a group, such as a gradient with its new weight.

    @cached_property
    def products(self) -> list[Sum | None]:
        """For each term, its own working, unless it is a lone number or the only term."""
        return [
            Sum(term.product, term.numbers, term.form) if term.product and term.form is not ALONE else None
            for term in self.terms
        ]

    @cached_property
    def total(self) -> Sum:
        if len(self.terms) == 1:
            return Sum(self.result, self.terms[0].numbers, self.terms[0].form)
        return Sum(self.result, tuple(term.product for term in self.terms if term.product), _add_up)

    @property
    def sums(self) -> list[Sum]:
        """Everything to work out, in order."""
        return [*filter(None, self.products), self.total]

    @property
    def is_bare(self) -> bool:
        """Whether there is nothing to show but the result."""
        return not self.terms or (len(self.terms) == 1 and self.terms[0].form is ALONE)

    def lines(self, digits: int) -> Iterator[tuple[str, Sequence[Term]]]:
        """Each relation with the terms that follow it: the numbers, their products, the result."""
        if not self.is_bare:
            yield "=", self.terms
        if any(self.products):
            rounded = any(each and each.relation(digits) == "≈" for each in self.products)
            yield "≈" if rounded else "=", [term.worked() for term in self.terms]
        yield self.total.relation(digits), [Term.alone(self.result)]

    def with_numbers(self, change: Callable[[Number], Number]) -> Equation:
        terms = tuple(
            Term(form, tuple(map(change, numbers)), product and change(product), ref)
            for form, numbers, product, ref in self.terms
        )
        return Equation(self.subject, terms, change(self.result), self.unit, self.note, self.leads)

    def behind(self, hides: Hides) -> Equation:
        return self.with_numbers(lambda number: number.behind(hides))

    def unit_text(self, digits: int) -> str:
        return f" {self.unit}" if self.unit and self.result.text(digits) != OVERFLOW else ""

    def in_numbers(self, digits: int) -> str:
        """30 × 6.2 + 3 × 8.1 = 186 + 24.3 = 210.3 kcal"""
        if self.is_bare:
            return self.result.text(digits) + self.unit_text(digits)
        text = " ".join(f"{relation} {written(terms, digits)}" for relation, terms in self.lines(digits))
        return text[2:] + self.unit_text(digits)

    def as_text(self, digits: int) -> str:
        names = f" = {written(self.terms, digits, names=True)}" if self.terms else ""
        note = f"\n  ({self.note})" if self.note else ""
        return f"{self.subject}{names}\n  = {self.in_numbers(digits)}{note}"


def added_up(subject: str, terms: Sequence[Term], result: Number, unit: str = "", note: str = "") -> Equation:
    """A lone term has no product of its own: that would only repeat the result."""
    own = (terms[0]._replace(product=None),) if len(terms) == 1 else tuple(terms)
    return Equation(subject, own, result, unit, note)


def bracketed(number: str) -> str:
    """As it is written after a sign."""
    return f"({number})" if number[0] == "−" else number


def written(terms: Sequence[Term], digits: int, names: bool = False) -> str:
    return " + ".join([_written(term, digits, at > 0, names) for at, term in enumerate(terms)])


@lru_cache(maxsize=256)
def _written(term: Term, digits: int, added: bool, names: bool) -> str:
    text, raised = "", False
    for piece in term.pieces(digits, added, names):
        text += ("" if piece.raised == raised else "^(" if piece.raised else ")") + piece.text
        raised = piece.raised
    return text + ")" * raised


def _add_up(values: Sequence[float]) -> float:
    """As by hand: 0.7 + 0.1 − 0.8 is 0."""
    total = sum(values, 0.0)
    return 0.0 if abs(total) < 1e-15 * sum(map(abs, values)) else total
