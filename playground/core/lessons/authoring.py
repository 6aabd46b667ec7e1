"""A teacher's edits to a lesson. Each takes a document whose `view` is the screen, and gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons.lesson import Goal, Page, Progress, Setup, current_page
from playground.core.lessons.pages import from_the_top, opened_at, work_on_show
from playground.core.view import View


def add_page(document: Document, lesson_id: str) -> Document:
    """The screen becomes a new page after the present one. `lesson_id` names a lesson that has no id yet."""
    lesson, progress = document.lesson, document.progress
    page_id = max([0, *(page.id for page in lesson.pages), *progress.work]) + 1
    page = Page(page_id, view=_arranged(document.view, View()), setup=Setup.of(document))
    pages = list(lesson.whole_pages)
    if before := current_page(document):
        progress = progress.with_work(before, left=None)  # What was arranged belongs to the new page.
    pages.insert(lesson.place(progress.page) + 1, page)
    lesson = replace(lesson, id=lesson.id or lesson_id).with_pages(pages)
    return opened_at(replace(document, lesson=lesson, progress=progress), page)


def change_page(document: Document, page: Page) -> Document:
    """Swaps in a whole page for the one with its id. Answers to a task that has changed are forgotten."""
    lesson = document.lesson
    old = lesson.whole_pages[lesson.place(page.id)]
    document = _with_pages(document, (page if each is old else each for each in lesson.whole_pages))
    if (old.question, old.goal, old.setup) == (page.question, page.goal, page.setup):
        return document
    work = {key: each for key, each in document.progress.work.items() if key != page.id}
    return replace(document, progress=replace(document.progress, work=work))


def with_screen(document: Document, page: Page) -> Page:
    """The page, setting what is on the screen now. Its words, task, locks and hidden controls stay."""
    view = _arranged(document.view, page.view).within(document.structure)
    return replace(page, view=view, setup=Setup.of(document))


def screen_differs(document: Document, page: Page) -> bool:
    view = _arranged(document.view, page.view)
    changed = work_on_show(document, page).parts
    return view != page.view or (bool(changed) and not page.carries_on)


def move_page(document: Document, by: int) -> Document:
    pages = list(document.lesson.whole_pages)
    place = document.lesson.place(document.progress.page)
    page = pages.pop(place)
    pages.insert(max(place + by, 0), page)
    return replace(_with_pages(document, pages), progress=replace(document.progress, page=page.id))


def delete_page(document: Document) -> Document:
    """Shows the neighbouring page. When the only page goes, the screen stays as it is."""
    pages = list(document.lesson.whole_pages)
    place = document.lesson.place(document.progress.page)
    del pages[place]
    document = _with_pages(document, pages)
    if not pages:
        return replace(document, progress=Progress())
    page = pages[min(place, len(pages) - 1)]
    return opened_at(document, page, document.progress.on(page).left)


def usual_locks(goal: Goal) -> frozenset[str]:
    """What would make a goal trivial. A teacher can lift any of them."""
    return frozenset({"inputs", "structure", "activations"} if goal.about_output else {"data"})


def handout(document: Document) -> Document:
    """The pupils' copy: at page 1, with none of the teacher's own answers."""
    if not document.lesson.pages:
        raise Refusal("There are no pages to hand out yet. Add some with Write a lesson.")
    document = from_the_top(document)
    return replace(document, lesson=replace(document.lesson, handout=True))


def _arranged(screen: View, restrictions: View) -> View:
    return replace(screen, hidden=restrictions.hidden, locked=restrictions.locked)


def _with_pages(document: Document, whole_pages: Iterable[Page]) -> Document:
    return replace(document, lesson=document.lesson.with_pages(whole_pages))
