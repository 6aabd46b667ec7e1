"""What each part of the drawing means to the pointer: its cursor, its tooltip and what a press begins."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt

from playground.core.structure import Ref
from playground.gui import building
from playground.gui.canvas import gestures, readings
from playground.gui.canvas.parts import Hit
from playground.gui.editor import Editor
from playground.gui.widgets.basics import tip_text

if TYPE_CHECKING:
    from playground.gui.canvas.view import Canvas

_CURSORS = {
    "value": Qt.CursorShape.SizeHorCursor,
    "target": Qt.CursorShape.IBeamCursor,
    "in": Qt.CursorShape.CrossCursor,
    "out": Qt.CursorShape.CrossCursor,
    "body": Qt.CursorShape.OpenHandCursor,
}
_TIPS = {
    "value": "Click to type, or drag sideways.",
    "in": "Drag to another node to connect them.",
    "out": "Drag to another node to connect them.",
    "target": "The target is the output that training aims for.",
}
_HEADING_TIPS = {
    "more": "Add a neuron to this layer",
    "fewer": "Remove a neuron from this layer",
    "layer": "Select this layer",
}


def cursor_for(hit: Hit | None) -> Qt.CursorShape:
    return _CURSORS.get(hit.part, Qt.CursorShape.PointingHandCursor) if hit else Qt.CursorShape.ArrowCursor


def tip_for(editor: Editor, hit: Hit | None) -> str:
    if hit is None or hit.on_heading:
        return _HEADING_TIPS[hit.part] if hit else ""
    return tip_text(f"{readings.description(editor, hit.ref)}\n{_TIPS.get(hit.part, '')}".strip())


def begin(canvas: Canvas, hit: Hit | None, point: QPoint, adding: bool) -> gestures.Gesture | None:
    editor, selection = canvas.editor, canvas.editor.view.selection
    if hit is None:
        return (
            gestures.Pan(canvas, point)
            if canvas.zoom > 1 and not adding
            else gestures.Band(canvas, point, adding)
        )
    ref, part = hit.ref, hit.part
    if part == "layer":
        select_layer(editor, ref)
    elif part in ("more", "fewer") and isinstance(ref, int):
        building.resize_layer(editor, editor.structure.node(ref).layer, 1 if part == "more" else -1)
    elif adding:
        editor.select(
            [other for other in selection if other != ref] if ref in selection else [*selection, ref]
        )
    elif part in ("in", "out") and "building" not in editor.view.hidden:
        return gestures.Connect(canvas, point, hit)
    elif part == "target" and isinstance(ref, int):
        canvas.in_place.edit_target(ref)
    elif part == "body" and isinstance(ref, int):
        editor.select(selection if ref in selection else [ref])
        return gestures.Move(canvas, point, ref)
    else:
        editor.select([ref])
        quantity = readings.quantity_of(editor.structure, ref)
        if part == "value" and quantity is not None:
            return gestures.Scrub(canvas, point, ref, quantity)
        if part in ("up", "down") and quantity is not None:
            return gestures.Step(canvas, point, quantity, 1 if part == "up" else -1)
        return gestures.Pan(canvas, point)
    return None


def select_layer(editor: Editor, ref: Ref) -> None:
    structure = editor.structure
    if isinstance(ref, int):
        editor.select(node.id for node in structure.layers[structure.node(ref).layer])
