"""Moving between a lesson's pages without losing the learner's work."""

from dataclasses import replace

import numpy as np

from playground.core.controls import LOCKABLE
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons.lesson import Page, Progress, Setup, Work, current_page
from playground.core.view import View


def staged(document: Document, page: Page, work: Setup | None = None) -> Document:
    """The document as a whole page sets it, with a learner's work on top. The page's values are the start."""
    start = _set_up(document, page.setup)
    if work is None or not work.parts:
        return start
    worked = _set_up(start, work)
    begun = start.with_network(worked.network)
    return replace(worked, start=begun.start, start_inputs=begun.start_inputs)


def awaits_guess(page: Page, work: Work) -> bool:
    return page.question is not None and page.question.kind == "guess" and not work.answers


def page_view(page: Page, work: Work) -> View:
    """A question's answer lifts the covers. While a guess is awaited, nothing that decides it can change."""
    question, view = page.question, page.view
    if question and awaits_guess(page, work):
        return replace(view, covered=view.covered | {question.output}, locked=view.locked.union(LOCKABLE))
    return replace(view, covered=frozenset()) if question and work.done else view


def work_on_show(document: Document, page: Page) -> Setup:
    """A part that no page sets, such as a large table, is shared by all of them and belongs to none."""
    return Setup(**{name: getattr(document, name) for name in page.setup.parts}).beyond(page.setup)


def put_away(document: Document) -> Progress:
    """The progress, with the screen kept as the work on the present page."""
    page = current_page(document)
    return document.progress.with_work(page, left=work_on_show(document, page)) if page else document.progress


def only_turned(before: Document, after: Document) -> bool:
    """Whether pages were at most turned, with nothing answered or changed that would be worth saving."""
    page = current_page(after)
    if page is None or before.lesson != after.lesson:
        return False
    shared = Setup.of(after).parts.keys() - page.setup.parts.keys()

    def substance(document: Document) -> list[object]:
        kept = {
            key: (work.answers, work.solution, work.left or Setup())
            for key, work in put_away(document).work.items()
            if work.answers or work.solution or (work.left and work.left.parts)
        }
        names = ("title", "story", "credit", *shared)
        return [kept, document.progress.pupil, *(getattr(document, name) for name in names)]

    return substance(before) == substance(after)


def turned_to(document: Document, place: int) -> Document:
    lesson, progress = document.lesson, put_away(document)
    page, here = lesson.whole_pages[place], lesson.place(progress.page)
    left, leaving = progress.on(page).left, lesson.pages[here]
    # A mere look back, with nothing changed, must not replace what was done on a page that carries on.
    fresh_work = left is None or progress.on(leaving).left != document.progress.on(leaving).left
    if page.carries_on and place == here + 1 and fresh_work:
        return _showing(document, page, progress)
    return _showing(staged(document, page, left), page, progress)


def opened_at(document: Document, page: Page, work: Setup | None = None) -> Document:
    """Shows a whole page afresh, or with the work given. What was on the screen is not kept."""
    return _showing(staged(document, page, work), page, document.progress)


def from_the_top(document: Document) -> Document:
    """At page 1, as for someone who has not begun."""
    return opened_at(replace(document, progress=Progress()), document.lesson.whole_pages[0])


def _showing(document: Document, page: Page, progress: Progress) -> Document:
    view = page_view(page, progress.on(page)).within(document.structure)
    return replace(document, view=view, progress=replace(progress, page=page.id))


def _set_up(document: Document, setup: Setup) -> Document:
    whole = setup.over(Setup.of(document))
    assert whole.network and whole.data is not None and whole.settings
    network, structure = whole.network, whole.network.structure
    for own in structure.fields + structure.targets:
        if own.categories:
            column = whole.data.column(own.id)
            if not all(map(own.allows, np.unique(column[~np.isnan(column)]).tolist())):
                raise Refusal(f"This page is damaged: a value of {own.name} is not one of its categories.")
    inputs = Document.of(network, whole.inputs).inputs
    targets = whole.targets or {}
    return replace(
        document,
        network=network,
        start=network,
        inputs=inputs,
        start_inputs=inputs,
        targets={t.id: targets[t.id] for t in structure.targets if t.allows(targets.get(t.id, np.nan))},
        offsets={key: offset for key, offset in (whole.offsets or {}).items() if key in structure.place},
        data=whole.data,
        settings=whole.settings,
    )
