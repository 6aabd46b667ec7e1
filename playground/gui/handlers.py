"""What commands do, and when they can, where that takes more than a line of their table."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from playground.core.errors import Refusal
from playground.core.view import Walk
from playground.formats.links import is_link
from playground.gui import building
from playground.gui.canvas.readings import quantity_of
from playground.gui.lesson.turning import turn_page
from playground.gui.panels import PANELS
from playground.gui.widgets.number_box import read_number

if TYPE_CHECKING:
    from playground.gui.window import Window


def can_build(window: Window) -> bool:
    return window.editor.view.can_build


def has_selection(window: Window) -> bool:
    return can_build(window) and bool(window.editor.view.selection)


def has_nodes(window: Window) -> bool:
    return can_build(window) and bool(building.selected_nodes(window.editor))


def can_freeze(window: Window) -> bool:
    editor = window.editor
    return any(isinstance(ref, tuple) or editor.structure.into(ref) for ref in editor.view.selection)


def is_teacher(window: Window) -> bool:
    return not window.editor.document.lesson.handout


def has_rows(window: Window) -> bool:
    return len(window.editor.document.data) > 0 and "rows" not in window.editor.view.hidden


def turn(window: Window, by: int) -> None:
    if not turn_page(window.editor, by):
        window.library.step(by)


def paste(window: Window) -> None:
    text = QGuiApplication.clipboard().text().strip()
    editor = window.editor
    quantities = [quantity_of(editor.structure, ref) for ref in editor.view.selection]
    if is_link(text):
        window.files.open_source(text)
    elif quantities and None not in quantities:
        values = {quantity: read_number(text) for quantity in quantities if quantity is not None}
        editor.edit("Paste", lambda document: document.with_values(values))
    else:
        raise Refusal(
            "You can paste a TensorFlow Playground link, or a number on to a selected weight or input."
        )


def toggle_cover(window: Window) -> None:
    editor = window.editor
    editor.change_view(
        covered=frozenset(() if editor.view.covered else (node.id for node in editor.structure.outputs))
    )


def toggle_walk(window: Window) -> None:
    """A panel that would have to wait gives way to the arithmetic."""
    editor, view = window.editor, window.editor.view
    waits = any(kind.name == view.panel and kind.gives_away for kind in PANELS)
    if view.walk or "panel.arithmetic" in view.hidden or not (waits or not (view.panel or editor.presenting)):
        editor.change_view(walk=None if view.walk else Walk())
    else:
        editor.change_view(walk=Walk(), panel="arithmetic")


def rename(window: Window) -> None:
    window.canvas.in_place.edit_name(building.selected_nodes(window.editor)[-1].id)


def turn_row(window: Window, by: int) -> None:
    editor, current = window.editor, window.editor.current_row
    if current is None:
        last = editor.view.options.get("row")
        current = last if isinstance(last, int) else -1 if by > 0 else 0
    editor.send_row((current + by) % len(editor.document.data))
