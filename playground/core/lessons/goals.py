"""Checking a page's goal, in the same way live and in a review."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.controls import broken_lock
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.errors import Refusal
from playground.core.learning.metrics import Marks, score
from playground.core.lessons.lesson import Goal, Page, Progress
from playground.core.lessons.pages import staged, work_on_show
from playground.core.lessons.questions import is_close
from playground.core.numbers import DIGITS, format_number
from playground.core.structure import Structure


@dataclass(frozen=True)
class Verdict:
    met: bool = False
    now: str = ""  # Where the learner stands.
    problem: str = ""  # Why the goal cannot be judged.


def wording(structure: Structure, page: Page) -> str:
    goal = page.goal
    assert goal
    structure = page.setup.network.structure if page.setup.network else structure
    value = format_number(goal.value)
    margin = f", give or take {format_number(goal.within)}" if goal.within else ""
    if goal.about_output and goal.output in structure.place:
        name, value = f"“{structure.name(goal.output)}”", f"{value} {structure.unit(goal.output)}".strip()
    else:
        name = "a deleted neuron"
    return {
        "output": f"get {name} to {value}{margin}",
        "above": f"get {name} to {value} or more",
        "below": f"get {name} to {value} or less",
        "rows": f"get every row right{margin}",
        "accuracy": f"get at least {format_number(100 * goal.value)}% of the test rows right",
        "loss": f"get the training loss down to {value}",
        "test_loss": f"get the test loss down to {value}",
    }[goal.kind]


def judge(document: Document, page: Page, digits: int = DIGITS) -> Verdict:
    """Uses the whole page's own rows, targets and loss, so that changing those gains nothing."""
    goal, own = page.goal, staged(document, page)
    assert goal
    if goal.about_output and goal.output not in own.structure.place:
        return Verdict(problem="This goal is about a neuron that the page does not have.")
    for node_id in [goal.output] if goal.about_output else [node.id for node in own.structure.outputs]:
        if node_id not in document.structure.place:
            return Verdict(problem=f"{own.structure.name(node_id)} is gone. Undo, or restart the page.")
    if page.view.locked and (name := broken_lock(page.view, own, document)):
        return Verdict(problem=f"Something locked was changed: {name}.")
    if goal.about_output:
        return _judge_output(document, goal, digits)
    same_rows = own.data == document.data
    verdict = _judge_rows(
        replace(
            document,
            data=document.data if same_rows else own.data,
            inputs={key: own.inputs.get(key, value) for key, value in document.inputs.items()},
            targets=own.targets,
            settings=own.settings,
        ),
        goal,
    )
    return verdict if same_rows else replace(verdict, now=f"{verdict.now}, on the page’s own rows")


def with_solution(document: Document, page: Page) -> Progress:
    return document.progress.with_work(page, done=True, solution=work_on_show(document, page))


def flaw(document: Document, page: Page) -> str:
    """What a teacher should mend before handing this whole page out, if anything."""
    try:
        own = staged(document, page)
    except Refusal as refusal:
        return str(refusal)
    if page.question and page.question.kind == "guess" and page.question.output not in own.structure.place:
        return "The neuron to guess is no longer on this page. Choose another."
    if page.goal is None:
        return ""
    verdict = judge(own, page)
    return "The goal is met as soon as the page opens." if verdict.met else verdict.problem


def _judge_output(document: Document, goal: Goal, digits: int) -> Verdict:
    value = Result(document.network, document.row).shown(goal.output)
    beyond = value > goal.value if goal.kind == "above" else goal.kind == "below" and value < goal.value
    met = beyond or is_close(value, goal.value, goal.within if goal.kind == "output" else 0)
    shown = f"{format_number(value, digits)} {document.structure.unit(goal.output)}".strip()
    return Verdict(met and bool(np.isfinite(value)), f"Now {shown}")


def _judge_rows(document: Document, goal: Goal) -> Verdict:
    scores = score(document)
    if scores.train is None:
        return Verdict(problem="This goal needs rows with targets, and the page has none.")
    if goal.kind == "rows":
        parts = [part for part in (scores.train, scores.test) if part]
        right, rows = sum(_rows_right(part, goal.within) for part in parts), sum(part.rows for part in parts)
        return Verdict(right == rows, f"{right:,} of {rows:,} right")
    marks = scores.train if goal.kind == "loss" else scores.test
    if marks is None:
        return Verdict(problem="This goal needs test rows, and the page has none.")
    if goal.kind != "accuracy":
        return Verdict(marks.loss <= goal.value, f"Now {format_number(marks.loss, 3)}")
    if marks.accuracy is None:
        return Verdict(problem="Accuracy needs classes as targets, and this page has numbers.")
    now = f"Now {format_number(100 * marks.accuracy, 3)}% ({marks.right:,} of {marks.rows:,})"
    return Verdict(marks.accuracy >= goal.value - 1e-12, now)


def _rows_right(marks: Marks, within: float) -> int:
    """With no margin, a class need only be the likeliest one."""
    if within == 0 and (right := marks.right) is not None:
        return right
    with np.errstate(all="ignore"):
        outputs, targets = marks.task.real(marks.outputs), marks.task.real(marks.targets)
        close = np.isclose(outputs, targets, rtol=1e-6, atol=within + 1e-12)
    return int(np.count_nonzero((close | np.isnan(targets)).all(axis=1)))
