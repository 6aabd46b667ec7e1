"""A user's edits to the examples, kept without asking. The originals are never written."""

from contextlib import suppress
from pathlib import Path

from playground.core.document import Document
from playground.core.lessons.lesson import Setup, current_page, is_complete
from playground.core.lessons.pages import work_on_show
from playground.formats import native, sources
from playground.gui.preferences import home, remember, remembered_list
from playground.gui.storage.autosave import make_folder


def kept_path(example: str) -> Path:
    return home() / "examples" / f"{example}{native.SUFFIX}"


def write(example: str, document: Document) -> None:
    make_folder(kept_path(example).parent)
    sources.save(document, kept_path(example))


def forget(example: str) -> None:
    with suppress(OSError):
        kept_path(example).unlink()


def is_edited(document: Document, original: Document) -> bool:
    """Turning pages, working at a goal and choosing rows are not edits."""
    shown, pages = current_page(document), document.lesson.pages
    setups = [Setup.of(document).beyond(Setup.of(original))] if shown is None else []
    for page in (page for page in pages if not (page.goal or page.carries_on)):
        is_shown = shown is not None and page.id == shown.id
        setups.append(
            work_on_show(document, shown)
            if shown and is_shown
            else document.progress.on(page).left or Setup()
        )
    changed = any(part is not None for s in setups for part in (s.network, s.offsets, s.data, s.settings))
    typed = document.inputs != document.start_inputs and not (shown and shown.goal)
    return changed or typed or document.lesson != original.lesson


def marked(mark: str) -> list[str]:
    """The examples and files that are "edited", or "complete"."""
    return remembered_list(mark)


def update_marks(name: str, document: Document, original: Document | None) -> bool:
    """Gives whether any changed. Only examples have an original."""
    changed = False
    for mark, on in (
        ("edited", original is not None and is_edited(document, original)),
        ("complete", is_complete(document)),
    ):
        names = marked(mark)
        if on != (name in names):
            remember(mark, [*names, name] if on else [other for other in names if other != name])
            changed = True
    return changed
