"""The views that the panel's selector chooses between."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy

from playground.core.images.pixels import Grid, Mistakes, evidence, grid_of, mistakes, ranking
from playground.core.learning.samples import Task, task_of
from playground.core.structure import Node
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.panels.pixels.gallery import Gallery, Tile
from playground.gui.panels.pixels.pad import FIT, Pad, fits_drawings
from playground.gui.panels.pixels.picture import Cell, PixelPicture, ink_image, shares_of
from playground.gui.theme import number_text, px
from playground.gui.widgets.basics import column, label, row, tip_text
from playground.gui.widgets.heat import heat_image

_EVIDENCE_NOTE = "An output is set against its strongest rival. Click the bar of another to see why it lost."
_NO_ROWS = "There are no pictures with known classes to try. Add some in the Data panel."


class PixelView(Follower):
    title: ClassVar[str]
    summarised = Signal()

    summary = ""  # One line, which the panel shows beside its selector.
    grid: Grid

    def refresh(self, change: Change) -> None:
        if grid := grid_of(self.editor.structure):
            self.grid = grid
            self.summary = self.redraw(change)
            self.summarised.emit()

    def redraw(self, change: Change) -> str:
        """Gives the summary."""
        raise NotImplementedError

    def pixel_name(self, cell: Cell) -> str:
        own = self.grid.field_at(*cell)
        return own.name if own else "No input"

    def select_pixel(self, row: int, column: int) -> None:
        if own := self.grid.field_at(row, column):
            self.editor.select([own.id])

    def selected_pixel(self) -> Cell | None:
        """That of the selected input, or of the input that the selected weight comes from."""
        for ref in self.editor.view.selection[-1:]:
            node = ref[0] if isinstance(ref, tuple) else ref
            if node is not None and (own := self.editor.structure.field_of(node)):
                return own.pixel
        return None


def _note() -> QLabel:
    """Takes the room that is left, and never asks for more."""
    note = label(role="muted", wrap=True)
    note.setAlignment(Qt.AlignmentFlag.AlignTop)
    note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return note


class SeenView(PixelView):
    title = "What it sees"
    follows = Change.INPUTS | Change.SELECTION | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor, pad: Pad) -> None:
        super().__init__(editor)
        self._pad = pad
        self._picture = PixelPicture("Input pixels", self._describe)
        self._picture.picked.connect(self.select_pixel)
        self._fit = QCheckBox("Tidy drawings")
        self._fit.setAccessibleName("Tidy drawings")
        self._fit.setToolTip(tip_text("Straighten, centre and scale a drawing before it becomes pixels"))
        self._fit.clicked.connect(self._set_fit)
        self._note = _note()
        side = column(self._fit, self._note)
        side.setStretchFactor(self._note, 1)
        layout = row(self._picture, side, spacing=14)
        layout.setStretchFactor(side, 1)
        self.setLayout(layout)

    def redraw(self, change: Change) -> str:
        grid, inputs = self.grid, self.editor.document.row
        self._picture.marked = self.selected_pixel()
        self._picture.show_ink(grid.ink(inputs), grid.laid_out(inputs))
        fits = fits_drawings(self.editor, grid)
        self._fit.setChecked(fits)
        self._note.setText(
            "A drawing is straightened, centred and scaled first. The network gets only these pixels."
            if fits
            else "Ink goes to the pixels just where you draw it."
        )
        rows, columns = grid.shape
        ends = f"{number_text(grid.blank.min())} to {number_text(grid.full.max())}"
        return f"{rows} × {columns} numbers, {ends}"

    def _describe(self, cell: Cell) -> str:
        return f"{self.pixel_name(cell)} = {number_text(self._picture.values[cell])}"

    def _set_fit(self, fits: bool) -> None:
        self.editor.set_option(FIT, fits)
        self._pad.draw_again()


class WeightsView(PixelView):
    title = "Weights as pictures"
    follows = Change.VALUES | Change.SELECTION | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._gallery = Gallery("Weights of each neuron", self._tile, width=46)
        self._gallery.picked.connect(self._select_neuron)
        self._picture = PixelPicture("Weights of the selected neuron", self._describe)
        self._picture.picked.connect(self._select_weight)
        layout = row(self._gallery, self._picture, spacing=10)
        layout.setStretchFactor(self._gallery, 1)
        self.setLayout(layout)

    def redraw(self, change: Change) -> str:
        editor, grid, place = self.editor, self.grid, self._selected_place()
        if change & (Change.WEIGHTS | Change.LOOK):
            self._gallery.renew(len(grid.neurons))
        first = len(editor.structure.inputs)
        layer = slice(first, first + len(grid.neurons))
        self._gallery.show_levels(shares_of(editor.result.outputs[layer]).tolist())
        self._picture.setVisible(place is not None)
        self._gallery.mark(place)
        if place is not None and change & (Change.WEIGHTS | Change.SELECTION | Change.LOOK):
            self._picture.caption = f"Weights of {self._name(grid.neurons[place])}"
            self._picture.marked = self.selected_pixel()
            self._picture.show_signed(grid.weights(editor.network, place))
        return "Blue +, orange −. Bar: output."

    def _name(self, neuron: Node) -> str:
        return self.editor.structure.name(neuron.id)

    def _tile(self, place: int) -> Tile:
        name, weights = self._name(self.grid.neurons[place]), self.grid.weights(self.editor.network, place)
        extent = f"from {number_text(float(weights.min()))} to {number_text(float(weights.max()))}"
        return Tile(heat_image(shares_of(weights), strong=True), name, f"{name}: weights {extent}")

    def _selected_place(self) -> int | None:
        structure = self.editor.structure
        for ref in self.editor.view.selection[-1:]:
            node = structure.node(ref[1] if isinstance(ref, tuple) else ref)
            if node.layer == 1:
                return structure.place[node.id] - len(structure.inputs)
        return None

    def _select_neuron(self, place: int) -> None:
        self.editor.select([self.grid.neurons[place].id])

    def _select_weight(self, row: int, column: int) -> None:
        place = self._selected_place()
        if place is not None and (key := self.grid.weight_at(place, row, column)):
            self.editor.select([key])

    def _describe(self, cell: Cell) -> str:
        return f"Weight from {self.pixel_name(cell)} = {number_text(self._picture.values[cell])}"


class EvidenceView(PixelView):
    title = "For and against"
    follows = Change.VALUES | Change.SELECTION | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._present = PixelPicture("The ink that is there", self._describe_present)
        self._absent = PixelPicture("What more ink would do", self._describe_absent)
        self._present.caption, self._absent.caption = "The ink that is there", "If ink were added"
        for picture in (self._present, self._absent):
            picture.picked.connect(self.select_pixel)
        self._note = _note()
        layout = row(self._present, self._absent, self._note, spacing=10)
        layout.setStretchFactor(self._note, 1)
        self.setLayout(layout)
        self._lead = ""

    def redraw(self, change: Change) -> str:
        editor, structure = self.editor, self.editor.structure
        usable = bool(np.isfinite(editor.result.predictions).all())
        self._present.setVisible(usable)
        self._absent.setVisible(usable)
        if not usable:
            self._note.setText("")
            return "The outputs overflow."
        order = ranking(editor.result.predictions)
        chosen = [at for at, node in enumerate(structure.outputs) if node.id in editor.view.selection]
        output = (chosen or order)[0]
        rival = next((place for place in order if place != output), None)
        found = evidence(editor.network, editor.document.row, output, rival)
        for picture, values in ((self._present, found.present), (self._absent, found.absent)):
            picture.marked = self.selected_pixel()
            picture.show_signed(values)
        name = structure.name(structure.outputs[output].id)
        if rival is None:
            self._lead = f"the sum of {name}"
            return f"Blue raises {name}. Orange lowers it."
        other = structure.name(structure.outputs[rival].id)
        self._lead = f"the lead of {name}'s sum over {other}'s"
        self._show_note()
        return f"Blue: for {name}. Orange: for {other}."

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_note()
        super().resizeEvent(event)

    def _show_note(self) -> None:
        has_room = self.width() > px(500) and len(self.editor.structure.outputs) > 1
        self._note.setText(_EVIDENCE_NOTE if has_room else "")

    def _describe_present(self, cell: Cell) -> str:
        amount = number_text(self._present.values[cell])
        return f"{self.pixel_name(cell)}: its ink adds about {amount} to {self._lead}"

    def _describe_absent(self, cell: Cell) -> str:
        amount = number_text(self._absent.values[cell])
        return f"{self.pixel_name(cell)}: filling it would add about {amount} to {self._lead}"


class MistakesView(PixelView):
    title = "Mistakes"
    follows = Change.VALUES | Change.DATA | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._gallery = Gallery("Pictures that it gets wrong", self._tile, width=62)
        self._gallery.picked.connect(self._send)
        self._note = _note()
        self.setLayout(row(self._gallery, self._note))
        self._found: Mistakes | None = None
        self._task: Task | None = None

    def redraw(self, change: Change) -> str:
        editor = self.editor
        task = task_of(editor.document)
        if task is not self._task or change & (Change.WEIGHTS | Change.LOOK):
            self._task, self._found = task, mistakes(editor.document)
            self._gallery.renew(len(self._found.rows) if self._found else 0)
        found = self._found
        some = found is not None and len(found.rows) > 0
        self._gallery.setVisible(some)
        self._note.setVisible(not some)
        if found is None:
            self._note.setText(_NO_ROWS)
            return ""
        self._note.setText("It gets every one right.")
        self._gallery.mark(next(iter(np.flatnonzero(found.rows == editor.current_row).tolist()), None))
        kind = "test" if found.tested else "training"
        return f"{len(found.rows):,} of {found.judged:,} {kind} pictures"

    def _tile(self, place: int) -> Tile:
        document, found = self.editor.document, self._found
        assert found
        inputs = document.data.inputs(document.structure, document.inputs, found.rows[place : place + 1])
        actual, said = found.actual[place], found.said[place]
        description = f"Row {found.rows[place] + 1:,} is {actual}, but the network says {said}"
        return Tile(ink_image(self.grid.ink(inputs[0])), f"{actual}, says {said}", description)

    def _send(self, place: int) -> None:
        assert self._found
        self.editor.send_row(int(self._found.rows[place]))
