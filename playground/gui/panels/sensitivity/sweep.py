"""Each output as the number in focus moves: a plot per unit, as many as there is room for."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from playground.core.scales import Span
from playground.core.sensitivity.curves import Curves, plot_span
from playground.core.sensitivity.reasons import Verdict, verdict
from playground.core.sensitivity.varying import (
    axis_groups,
    categories_of,
    output_bounds,
    output_in_focus,
    outputs_reached,
    steady_span,
)
from playground.core.sensitivity.wording import kind_of, titled
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.panels.sensitivity.curve import CurvePlot, Drawing
from playground.gui.panels.sensitivity.focus import CHOICES, SHOWN, quantity_in_focus
from playground.gui.panels.sensitivity.layout import share_room
from playground.gui.theme import look, px
from playground.gui.widgets.basics import row

_MOST_PLOTS = 4
_MOST_LINES = 12  # On one axis. The chooser reaches the others.


class Sweep(Follower):
    follows = SHOWN
    shown = Signal(object)  # Change

    def __init__(self, editor: Editor, single: bool = False) -> None:
        """With `single` it shows only the output in focus, even where the quantity cannot move it."""
        super().__init__(editor)
        self.quantity: Ref = editor.structure.fields[0].id
        self.output = 0
        self.groups: list[list[int]] = []  # Outputs that share an axis.
        self.verdict = Verdict("", "")
        self.wanted: float | None = None
        self.plots: list[CurvePlot] = []
        self._single, self._room, self._structure = single, 1, editor.structure
        self._curves: Curves | None = None
        self._start_curves: Curves | None = None
        self._row = row(spacing=6)
        self.setLayout(self._row)
        share_room(self)
        self._add_plot()

    def refresh(self, change: Change) -> None:
        editor, document, before = self.editor, self.editor.document, self.quantity
        if document.structure is not self._structure:  # A resize can come before the news of a change.
            self._structure, change = document.structure, change | Change.STRUCTURE
        if change & (CHOICES | Change.START):
            self._find_focus()
        if change & Change.OPENED or self.quantity != before:
            for plot in self.plots:
                plot.dragging, plot.identity, plot.source = False, None, None
        held = next((plot.ranges[0] for plot in self.plots if plot.dragging), None)
        span = held or plot_span(document, editor.start_result, self.quantity)
        self._curves = Curves.of(document.network, document.row, self.quantity, span, self._curves)
        if self._curves.holds_for(document.start, document.start_row):
            self._start_curves = self._curves
        else:
            self._start_curves = Curves.of(
                document.start, document.start_row, self.quantity, span, self._start_curves
            )
        curves = self._curves.through(document.value(self.quantity), editor.result.predictions)

        self._room = self._plots_that_fit()
        at = next(place for place, group in enumerate(self.groups) if self.output in group)
        first = max(min(at - at % self._room, len(self.groups) - self._room), 0)
        groups = self.groups[first : first + self._room]
        while len(self.plots) < len(groups):
            self._add_plot()
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(groups))
            if change & Change.LOOK:
                plot.restyle()
            if place < len(groups):
                self._fill(plot, groups[place], curves, self._start_curves, alone=len(groups) == 1)
        self.shown.emit(change)

    def redraw(self) -> None:
        if self.isVisible():
            self.refresh(Change.NONE)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.groups and self._room != self._plots_that_fit():
            self.redraw()

    def _add_plot(self) -> None:
        plot = CurvePlot(f"Sweep {len(self.plots) + 1}" if self.plots else "Sweep", self.editor)
        plot.released.connect(self.redraw)
        self.plots.append(plot)
        self._row.addWidget(plot, 1)

    def _plots_that_fit(self) -> int:
        return max(min(self.width() // px(130), _MOST_PLOTS, len(self.groups)), 1)

    def _find_focus(self) -> None:
        structure, view = self.editor.structure, self.editor.view
        self.quantity = quantity_in_focus(self.editor)
        reached = [] if self._single else outputs_reached(structure, self.quantity)
        self.output = output_in_focus(structure, view)
        # One that was asked for is shown even if nothing reaches it, with the reason.
        if reached and self.output not in reached and "output" not in view.options:
            self.output = reached[0]
        self.groups = axis_groups(structure, sorted({*reached, self.output}))

    def _fill(self, plot: CurvePlot, group: list[int], curves: Curves, start: Curves, alone: bool) -> None:
        editor, document, structure = self.editor, self.editor.document, self.editor.structure
        main = self.output if self.output in group else group[0]
        node, quantity = structure.outputs[main], self.quantity
        found = verdict(document, editor.result, quantity, main, look().digits)
        if main == self.output:
            self.verdict = found
        origin = (document.start_value(quantity), float(editor.start_result.predictions[main]))
        source = (curves, start, group, main, origin, self.wanted, plot.dragging)
        if source != plot.source:  # Moving the quantity itself only slides the point along.
            plot.source, plot.quantities = source, (quantity,)
            plot.drawing = drawing = self._drawing(group, main, curves, start, origin)
            if not plot.dragging:
                plot.set_ranges(curves.span, self._height(plot, drawing, main))
            plot.label_axis(plot.x_axis, quantity)
        plot.verdict = found
        plot.point = (document.value(quantity), float(editor.result.predictions[main]))
        if alone:
            plot.set_heading(titled(structure, node.id), ending=f" as this {kind_of(quantity)} moves")
        else:
            plot.set_heading(titled(structure, node.id), found.short.replace(" here", "", 1))
        plot.setAccessibleDescription(f"{plot.heading}{plot.ending}. {found.full} Arrow keys move the point.")
        plot.redraw()

    def _drawing(self, group: list[int], main: int, curves: Curves, start: Curves, origin: Span) -> Drawing:
        assert self._curves
        structure, outputs = self.editor.structure, curves.outputs
        rest = [place for place in group if place != main]
        if len(rest) > 1:
            peaks = np.nan_to_num(outputs[:, rest], nan=-np.inf).max(axis=0)
            rest = [rest[at] for at in np.argsort(-peaks, kind="stable")[: _MOST_LINES - 1]]
        moved = not np.array_equal(start.outputs[:, main], self._curves.outputs[:, main], equal_nan=True)
        return Drawing(
            curves.values,
            outputs[:, main],
            [(structure.name(structure.outputs[place].id), outputs[:, place]) for place in rest],
            structure.name(structure.outputs[main].id),
            origin,
            (start.values, start.outputs[:, main]) if moved else None,
            bool(categories_of(structure, self.quantity)),
            self.wanted,
        )

    def _height(self, plot: CurvePlot, drawing: Drawing, main: int) -> Span:
        identity, known = (self.quantity, main), plot.identity
        plot.identity = identity
        bounds = output_bounds(self.editor.structure.outputs[main]) or ()
        wanted = [] if self.wanted is None else [self.wanted]
        lines = [drawing.outputs, *(outputs for _, outputs in drawing.others)]
        everything = np.concatenate([*lines, [drawing.start[1]], bounds, wanted])
        return steady_span(everything, plot.ranges[1] if identity == known else None)
