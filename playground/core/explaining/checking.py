"""Marking a learner's own working, with allowance for their rounding."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Literal

from playground.core.explaining.working import Equation, Slot, Sum
from playground.core.numbers import as_shown

type Verdict = Literal["right", "rough", "sign", "point", "wrong"]
ADVICE: dict[Verdict, str] = {
    "rough": "that is rounded too far to tell. Give another digit.",
    "sign": "the digits are right. Check the sign.",
    "point": "the digits are right. Check the decimal point.",
    "wrong": "this is the first one that is not right. Try it again.",
}
_SHORT = 4  # A number of up to this many digits is used as it is. A longer one may be rounded first.


@dataclass(frozen=True)
class Answer:
    value: float
    last_place: float  # What its last digit counts: 0.01 for 0.59, and for 0.60.

    @classmethod
    def typed(cls, value: float, text: str = "") -> Answer:
        """`text` adds what a float cannot hold: zeros at the end."""
        exponent = min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
        if abs(value) >= 1e12:  # Written as 1.2e15, with no pretence to the units.
            exponent = int(Decimal(repr(value)).normalize().as_tuple().exponent)
        try:
            written = Decimal(text.strip().replace("−", "-").replace(",", "."))
            if written.is_finite() and float(written) == value:
                exponent = min(int(written.as_tuple().exponent), 300)
        except InvalidOperation:
            pass  # A fraction, or digits in groups.
        return cls(value, 10.0 ** max(exponent, -300))


def questions(equations: Sequence[Equation]) -> list[Sum]:
    """What a learner can work out from what is on show, in order, and each number once."""
    asked: dict[Slot, Sum] = {}
    for equation in equations:
        for each in () if equation.is_bare else equation.sums:
            values = [number.value for number in (each.answer, *each.numbers)]
            if each.answer.slot and all(map(math.isfinite, values)):
                asked.setdefault(each.answer.slot, each)
    return list(asked.values())


def mark(asked: Sequence[Sum], answers: Mapping[Slot, Answer], digits: int) -> dict[Slot, Verdict]:
    """Verdicts in order, up to the first that is not right: what follows a slip says nothing new.

    `answers` may include those to earlier neurons, which the learner is free to carry forward.
    """
    verdicts: dict[Slot, Verdict] = {}
    own = {slot: answer.value for slot, answer in answers.items()}
    for question in asked:
        if (slot := question.answer.slot) and slot in answers:
            verdicts[slot] = _judge(answers[slot], list(_fair_results(question, own, digits)))
            if verdicts[slot] != "right":
                break
    return verdicts


def _fair_results(question: Sum, own: Mapping[Slot, float], digits: int) -> Iterator[float]:
    """What comes out of each fair way to do it: exactly, from the screen, or from rounded numbers."""
    yield question.answer.value
    exact = [number.value for number in question.numbers]
    roundings = [[as_shown(value, digits) for value in exact]]
    for count in range(2, 7):
        for spelling in (f".{count}f", f".{count - 1}e"):
            roundings.append([_rounded(value, spelling) for value in exact])
    for values in roundings:
        yield question.work(values)
        pairs = zip(question.numbers, values, strict=True)
        yield question.work([own.get(n.slot, value) if n.slot else value for n, value in pairs])


def _rounded(value: float, spelling: str) -> float:
    rounded = float(format(value, spelling))
    is_short = math.isclose(float(f"{value:.{_SHORT}g}"), value, rel_tol=1e-12)
    return value if is_short or abs(rounded - value) > 0.05 * abs(value) else rounded


def _judge(answer: Answer, results: Sequence[float]) -> Verdict:
    def fits(result: float) -> bool:
        """Rounded, or cut off, at the learner's last digit."""
        over, slack = abs(result) - abs(answer.value), 1e-12 * abs(result)
        cut_off = result * answer.value > 0 and 0 <= over < answer.last_place - slack
        return cut_off or abs(result - answer.value) <= answer.last_place / 2 + slack

    if fitting := [result for result in results if fits(result)]:
        has_two_digits = abs(answer.value) >= 9.5 * answer.last_place
        close = any(abs(result - answer.value) <= 0.05 * abs(result) for result in fitting)
        return "right" if has_two_digits or close else "rough"
    if answer.value and fits(-results[0]):
        return "sign"
    if abs(answer.value) >= 9.5 * answer.last_place and any(fits(results[0] * 10.0**n) for n in range(-6, 7)):
        return "point"
    return "wrong"
