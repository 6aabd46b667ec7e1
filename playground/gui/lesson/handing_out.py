"""Writing the pupils' copy of a lesson."""

from typing import TYPE_CHECKING

from playground.core.errors import Refusal
from playground.core.lessons import authoring, goals
from playground.formats import files, native
from playground.gui.dialogs import ask_save

if TYPE_CHECKING:
    from playground.gui.window import Window


def hand_out(window: Window) -> None:
    if window.document.lesson.handout:
        raise Refusal("This is already a handout.")
    handout = authoring.handout(window.document)
    path = ask_save(window, "Hand out", f"{handout.title or 'Lesson'} handout", {native.SUFFIX: "Handout"})
    if path is None:
        return
    own = window.files.path
    if own and own.exists() and path.exists() and path.samefile(own):
        raise Refusal("That is your own copy, which you need for editing and reviewing. Choose another name.")
    files.write_bytes(path, native.encode(handout))
    flaws = (
        f"{path.name} is written, but check page {number}. {flaw}"
        for number, page in enumerate(handout.lesson.whole_pages, 1)
        if (flaw := goals.flaw(handout, page))
    )
    if warning := next(flaws, None):
        window.editor.notify(warning)
        return
    news = f"Give {path.name} to your pupils. Keep your own copy for reviewing."
    save = ("Save my copy", lambda: window.editor.requested.emit("save"))
    window.editor.notify(news, problem=False, way_out=save if window.files.unsaved else None)
