"""One moment of a walk in a line of words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playground.core.explaining.forward import MOST_TERMS
from playground.core.explaining.working import Equation, Number, Slot, written

if TYPE_CHECKING:
    from playground.core.explaining.walk import Step

_LONGEST = 110  # Characters. More would not fit the walk's bar on a small screen, and the result comes last.


def caption(step: Step, digits: int) -> str:
    if step.kind == "start":
        return "Every result is covered. Guess the first, then walk on."
    if step.kind == "finish":
        return _ending(step, digits)
    title = _title(step)
    if step.checking and step.kind != "inputs":
        return f"{title}: type your own working in the Arithmetic panel."
    if len(step.nodes) > 1 and step.kind == "backward":
        return f"{title}: the blame comes back, and every weight gets its gradient."
    equations = [equation.behind(step.hides) for equation in step.equations]
    for equation in equations:
        for term, own in zip(equation.terms, equation.products, strict=True):
            if term.product and step.stop and step.stop in term.slots:
                working = f"{written([term], digits)} {own.relation(digits)} " if own else ""
                return f"{title}: {term.product.name} = {working}{term.product.text(digits)}"
        if equation.result.slot == step.stop or (step.kind == "error" and equation.subject == "Error"):
            return _worked("" if equation.subject == title else f"{title}: ", equation, digits)
    return _listed(f"{title}: ", step, equations, digits)


def _title(step: Step) -> str:
    if step.kind not in ("forward", "backward"):
        return step.kind.capitalize()
    first = step.nodes[0]
    if len(step.nodes) == 1:
        return step.structure.name(first.id)
    return "Outputs" if first.role == "output" else f"Hidden layer {first.layer}"


def _worked(start: str, equation: Equation, digits: int) -> str:
    *working, result = (f"{relation} {written(terms, digits)}" for relation, terms in equation.lines(digits))
    start, result = start + equation.subject, result + equation.unit_text(digits)
    whole = " ".join([start, *working[-1:], result])
    if len(whole) <= _LONGEST:
        return whole
    return f"{start} = all its terms, added up {result}" if len(equation.terms) > 1 else f"{start} {result}"


def _listed(start: str, step: Step, equations: Sequence[Equation], digits: int) -> str:
    """The results alone, as many as fit."""
    several = len(step.nodes) > 1
    if step.kind == "backward":
        equations = [each for each in equations if each.result.slot and each.result.slot.kind != "new"]
    elif several:  # Each node's last.
        equations = list({each.result.ref: each for each in equations if each.result.ref}.values())
    results = []
    for each in equations:
        ref = each.result.ref
        name = (
            f"{step.structure.name(ref)} sum" if several and each.subject == "Sum" and ref else each.subject
        )
        results.append(f"{name} = {each.result.text(digits)}{each.unit_text(digits)}")
    count = len(results)
    while count > 1 and len(start + ", ".join(results[:count])) > _LONGEST:
        count -= 1
    return start + ", ".join(results[:count]) + ", …" * (count < len(results) or len(step.nodes) > MOST_TERMS)


def _ending(step: Step, digits: int) -> str:
    if not step.route.backward:
        return "That is every neuron. Type a target on an output to carry on backward."
    before, after = (
        Number("", value, None, Slot("error")).behind(step.hides).text(digits)
        for value in (step.backward.update.loss, step.backward.error_after)
    )
    return f"One update on this row takes its error from {before} to {after}."
