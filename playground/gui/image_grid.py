"""The command that lays the inputs out as a picture, or makes them a list again."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from playground.core.images.pixels import check_can_be_grid, grid_shapes, with_grid
from playground.gui.editor import Editor

if TYPE_CHECKING:
    from playground.gui.window import Window

_MOST_SHAPES = 10


def toggle_image_grid(window: Window) -> None:
    """A square number of inputs makes a square. Otherwise a menu offers the shapes that fit."""
    editor = window.editor
    if editor.structure.image_shape:
        _lay_out(editor, None)
        return
    check_can_be_grid(editor.structure)
    count = len(editor.structure.fields)
    shapes = grid_shapes(count)
    if not shapes or shapes[0][0] == shapes[0][1]:
        _lay_out(editor, math.isqrt(count - 1) + 1)
        return
    menu = QMenu(window)
    menu.setAccessibleName("Shape of the picture")
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for rows, columns in shapes[:_MOST_SHAPES]:
        menu.addAction(f"{rows} rows of {columns}", partial(_lay_out, editor, columns))
    menu.setActiveAction(menu.actions()[0])
    menu.popup(window.canvas.mapToGlobal(window.canvas.rect().center()))


def _lay_out(editor: Editor, columns: int | None) -> None:
    label = "Inputs as a picture" if columns else "Inputs as a list"
    panel = "pixels" if columns else "" if editor.view.panel == "pixels" else editor.view.panel
    editor.apply(with_grid(editor.document, columns), label, view=replace(editor.view, panel=panel))
