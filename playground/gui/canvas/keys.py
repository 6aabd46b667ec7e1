"""The canvas by keyboard. Arrows follow the connections, so they work at every level of detail."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from playground.core.structure import Ref, Structure
from playground.gui.canvas.readings import quantity_of

if TYPE_CHECKING:
    from playground.gui.canvas.view import Canvas

KEYS = (
    ("Arrows", "Select the next node or weight"),
    ("Enter, or a digit", "Type the selected number; Enter on a neuron renames it"),
    ("Tab, while typing", "Keep the number and type the next"),
    ("Shift+Up, Shift+Down", "Step the selected number"),
    ("Ctrl+Arrows", "Move the selected nodes"),
    ("Menu, or Shift+F10", "Open the menu of what is selected, with Connect to"),
    ("Escape", "Cancel a drag or an edit, or select nothing"),
)

_DIRECTIONS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_NUDGE = 10


def press_key(canvas: Canvas, event: QKeyEvent) -> bool:
    """Gives whether the key meant something."""
    editor, structure = canvas.editor, canvas.editor.structure
    ref = next(reversed(editor.view.selection), None)
    quantity = None if ref is None else quantity_of(structure, ref)
    if direction := _DIRECTIONS.get(Qt.Key(event.key())):
        right, down = direction
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            nodes = [node for node in editor.view.selection if isinstance(node, int)]
            editor.apply(
                editor.document.with_moved(nodes, right * _NUDGE, down * _NUDGE), "Move", ("nudge", *nodes)
            )
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if quantity is not None and down:
                canvas.step(quantity, -down, ("step", quantity))
        else:
            editor.select([canvas.last_place() if ref is None else neighbour(structure, ref, right, down)])
        return True
    if event.key() == Qt.Key.Key_F10 and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        canvas.show_menu()  # Only Windows turns these keys into a request for the menu.
    elif event.key() == Qt.Key.Key_Escape and ref is not None:
        editor.select([])
    elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and ref is not None:
        canvas.activate(ref)
    elif event.text() and event.text() in "0123456789-−.," and ref is not None and quantity is not None:
        canvas.in_place.edit_value(ref)
        if canvas.in_place.box:
            QApplication.sendEvent(canvas.in_place.box, event)
    else:
        return False
    return True


def neighbour(structure: Structure, ref: Ref, right: int, down: int) -> Ref:
    if isinstance(ref, tuple):
        if right:
            return ref[1] if right > 0 or ref[0] is None else ref[0]
        span = structure.layer_spans[structure.node(ref[1]).layer]
        return structure.key(min(max(structure.index(ref) + down, span.start), span.stop - 1))
    node = structure.node(ref)
    layer = structure.layers[node.layer]
    if down:
        return layer[min(max(layer.index(node) + down, 0), len(layer) - 1)].id
    along = structure.out_of(ref) if right > 0 else structure.into(ref)
    if len(along):
        return structure.key(int(along[0]))
    return structure.layers[min(max(node.layer + right, 0), len(structure.layers) - 1)][0].id
