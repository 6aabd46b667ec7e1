"""Marking the answer to a page's question."""

import math

from playground.core.document import Document
from playground.core.engine import Result
from playground.core.lessons.lesson import MAX_ANSWERS, Page, Progress, Question
from playground.core.lessons.pages import staged
from playground.core.numbers import as_shown


def is_close(value: float, wanted: float, within: float) -> bool:
    """A number that reads as the wanted one counts, and rounding never decides a case at the margin."""
    return abs(value - wanted) <= within + 1e-9 * abs(wanted) or as_shown(value) == as_shown(wanted)


def answered_number(answer: str) -> float:
    """Numbers are kept as Python writes them. NaN for anything else."""
    try:
        return float(answer)
    except ValueError:
        return math.nan


def revealed_number(document: Document, page: Page) -> float:
    """What a guess is about, by the page's own values. NaN if its node does not exist."""
    assert page.question
    shown = staged(document, page)
    if page.question.output not in shown.structure.place:
        return math.nan
    return Result(shown.network, shown.row).shown(page.question.output)


def settles(question: Question, answer: str) -> bool:
    """Whether an answer finishes the page. Any guess does, because a wrong one teaches as much."""
    if question.kind == "choice":
        return answer == question.choices[int(question.answer)]
    if question.kind == "number":
        return is_close(answered_number(answer), question.answer, question.within)
    return question.kind == "guess" or bool(answer.strip())


def with_answer(progress: Progress, page: Page, answer: str) -> Progress:
    """The first try is kept however many follow. An answer in words is simply rewritten."""
    assert page.question
    work, settled = progress.on(page), settles(page.question, answer)
    if page.question.kind == "words":
        return progress.with_work(page, answers=(answer,) if settled else (), done=settled)
    if work.answers[-1:] == (answer,):
        return progress
    answers = (*work.answers[: MAX_ANSWERS - 1], answer)
    return progress.with_work(page, answers=answers, done=work.done or settled)
