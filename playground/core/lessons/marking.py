"""Marking a pupil's copy against the teacher's own lesson. Nothing in the copy is taken on trust."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons import goals
from playground.core.lessons.lesson import Page, Question, Setup, Work
from playground.core.lessons.pages import opened_at, put_away, staged
from playground.core.lessons.questions import answered_number, is_close, revealed_number, settles
from playground.core.numbers import format_number

type Outcome = Literal["right", "wrong", "answered", "seen", "not seen", "not answered"]


@dataclass(frozen=True)
class Mark:
    outcome: Outcome
    first: str | float = ""  # The first answer or guess.
    latest: str | float = ""  # The latest answer, or where a goal stands.
    tries: int = 0
    done: bool = False
    screen: Setup | None = None  # The work that was judged.

    @property
    def summary(self) -> str:
        first, latest = (a if isinstance(a, str) else format_number(a) for a in (self.first, self.latest))
        return f"{latest} (first: {first})" if first and first != latest else latest


def marks(lesson: Document, copy: Document) -> list[Mark]:
    """One for each page of the teacher's lesson."""
    work = put_away(copy).work
    return [_mark(lesson, page, work.get(page.id)) for page in lesson.lesson.whole_pages]


def answer_document(lesson: Document, copy: Document, place: int) -> Document:
    """The teacher's lesson at one page, showing the pupil's answers and the work that was marked."""
    page, progress = lesson.lesson.whole_pages[place], put_away(copy)
    marked = marks(lesson, copy)
    for each, mark in zip(lesson.lesson.pages, marked, strict=True):
        if each.goal and each.id in progress.work:
            progress = progress.with_work(each, done=mark.done)
    screen = marked[place].screen
    return opened_at(
        replace(lesson, lesson=replace(lesson.lesson, handout=True), progress=progress), page, screen
    )


def _mark(lesson: Document, page: Page, work: Work | None) -> Mark:
    if work is None:
        return Mark("not seen")
    if page.goal:
        return _mark_goal(lesson, page, work)
    if page.question is None:
        return Mark("seen", done=True, screen=work.left)
    if not work.answers:
        return Mark("not answered", screen=work.left)
    question, answers = page.question, work.answers
    first, latest = _readable(question, answers[0]), _readable(question, answers[-1])
    if question.kind == "guess":
        if isinstance(first, str):
            return Mark("not answered", latest="Revealed without a guess", screen=work.left)
        close = is_close(first, revealed_number(lesson, page), question.within)
        return Mark("right" if close else "answered", first, first, 1, True, work.left)
    right = settles(question, answers[-1])
    outcome: Outcome = "answered" if question.kind == "words" else "right" if right else "wrong"
    return Mark(outcome, first, latest, len(answers), right, work.left)


def _mark_goal(lesson: Document, page: Page, work: Work) -> Mark:
    mark = Mark("wrong", latest="No work was saved")
    for screen in (work.solution, work.left):
        if screen is None:
            continue
        try:
            verdict = goals.judge(staged(lesson, page, screen), page)
        except Refusal as refusal:
            mark = Mark("wrong", latest=str(refusal))
            continue
        outcome: Outcome = "right" if verdict.met else "wrong"
        mark = Mark(
            outcome,
            latest=verdict.problem or verdict.now.removeprefix("Now "),
            done=verdict.met,
            screen=screen,
        )
        if verdict.met:
            break
    return mark


def _readable(question: Question, answer: str) -> str | float:
    number = answered_number(answer) if question.kind in ("guess", "number") else math.nan
    return number if math.isfinite(number) else answer
