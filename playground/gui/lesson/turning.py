"""Turning pages in the window."""

from collections.abc import Callable
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons import pages
from playground.core.lessons.lesson import Progress, current_page
from playground.gui.editor import Editor
from playground.gui.widgets.number_box import finish_typing


def turn_page(editor: Editor, by: int) -> bool:
    """False at either end of the lesson. A pupil with a handout, and a teacher at work, stay within it."""
    lesson = editor.document.lesson
    place = lesson.place(editor.document.progress.page) + by
    if not 0 <= place < len(lesson.pages):
        return lesson.handout or is_trying_out(editor)
    go_to_page(editor, place)
    return True


def go_to_page(editor: Editor, place: int) -> None:
    if needs_name(editor.document) and not editor.presenting:
        editor.notify("Type your name first, so that your work can be saved under it.", problem=False)
    else:
        show(editor, lambda document: pages.turned_to(document, place))


def restart_page(editor: Editor) -> None:
    """Puts the page's own values back, as one undo step. Answers and solutions stay."""
    finish_typing()
    if page := current_page(editor.document):
        try:
            document = pages.opened_at(editor.document, page)
        except Refusal as refusal:
            editor.notify(str(refusal))
        else:
            editor.apply(document, "Restart page", view=document.view, locks=False)


def show(editor: Editor, change: Callable[[Document], Document]) -> None:
    """A page opens as a document does: training stops, and undo cannot carry another page's values in."""
    finish_typing()
    try:
        document = change(editor.document)
    except Refusal as refusal:
        editor.notify(str(refusal))
    else:
        editor.open(document)


def show_with_way_back(editor: Editor, change: Callable[[Document], Document], news: str) -> None:
    """For a change that loses something, since undo does not reach back past the opening of a page."""
    before = editor.snapshot()
    show(editor, change)
    after = editor.document

    def take_back() -> None:
        if editor.document.lesson is after.lesson:  # Otherwise later edits to the pages would be lost.
            editor.open(before)

    if after.progress is not before.progress:
        editor.notify(news, problem=False, way_out=("Take that back", take_back))


def clear_answers(editor: Editor) -> None:
    """Makes the lesson ready for the next class. A pupil's first answers cannot be cleared."""
    lesson = editor.document.lesson
    if lesson.pages and not lesson.handout:
        show_with_way_back(editor, pages.from_the_top, "The answers were cleared.")


def is_writing(editor: Editor) -> bool:
    """Whether the lesson editor is open. Nothing is then locked or hidden, and no answer is recorded."""
    return bool(editor.property("writing"))


def is_previewing(editor: Editor) -> bool:
    lesson_id = editor.document.lesson.id
    return bool(lesson_id) and editor.property("previewing") == lesson_id


def is_trying_out(editor: Editor) -> bool:
    return is_writing(editor) or is_previewing(editor)


def set_writing(editor: Editor, writing: bool) -> None:
    editor.setProperty("writing", writing)
    settle_view(editor)
    editor.restyle()  # The window makes room for the editor.


def settle_view(editor: Editor) -> None:
    """Lifts the page's restrictions for its writer, and puts them back for everyone else."""
    page, view = current_page(editor.document), editor.view
    if page is None:
        return
    if is_writing(editor):
        editor.change_view(hidden=frozenset(), locked=frozenset(), covered=page.view.covered)
        return
    work = editor.document.progress.on(page)
    own = pages.page_view(page, work)
    covered = view.covered | own.covered if pages.awaits_guess(page, work) else view.covered
    editor.change_view(hidden=view.hidden | own.hidden, locked=view.locked | own.locked, covered=covered)


def set_progress(editor: Editor, progress: Progress) -> None:
    editor.apply(replace(editor.document, progress=progress), "", locks=False)


def needs_name(document: Document) -> bool:
    return document.lesson.handout and not document.progress.pupil
