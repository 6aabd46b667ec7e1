"""Two at once: a map of one output over any two inputs or weights."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from playground.core.arrays import Floats
from playground.core.network import Network
from playground.core.scales import Span
from playground.core.sensitivity.curves import differs_only_in, plot_span
from playground.core.sensitivity.plane import Plane, mapped_pair, plane
from playground.core.sensitivity.varying import output_in_focus
from playground.core.sensitivity.wording import output_name, titled, value_text, with_unit
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.panels.sensitivity.choosers import NameChoice, OutputChoice, quantity_options
from playground.gui.panels.sensitivity.focus import CHOICES, SHOWN
from playground.gui.panels.sensitivity.layout import beside_form
from playground.gui.panels.sensitivity.plane_plot import PlanePlot
from playground.gui.theme import look, number_text
from playground.gui.widgets.basics import label
from playground.gui.widgets.caption import Caption

# A map is first drawn roughly, to keep up with edits, and sharpened once they pause.
_ROUGH, _SHARP = (700, 12_000_000), (16_000, 150_000_000)  # The most points, and the most work.
_PAUSE_MS = 150


@dataclass(frozen=True)
class _Subject:
    pair: tuple[Ref, Ref]
    spans: tuple[Span, Span]
    output: int


class PlaneView(Follower):
    follows = SHOWN

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.plot = PlanePlot(editor)
        self._subject: _Subject | None = None
        self._source: tuple[Network, Floats] = (editor.network, editor.document.row)
        self._pair: tuple[Ref, Ref] | None = None
        self._plane: Plane | None = None
        self._across, self._up, self._output = NameChoice("Across"), NameChoice("Up"), OutputChoice(editor)
        self._output_label, self._caption = label("Output", "muted"), Caption("The map in words", 1, top=True)
        self._sharpen = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._sharpen.timeout.connect(self._draw_sharply)
        self._across.chosen.connect(self._choose_across)
        self._up.chosen.connect(self._choose_up)
        self.plot.released.connect(self._let_go)
        names = (label("Across", "muted"), label("Up", "muted"), self._output_label)
        self.setLayout(beside_form(self.plot, names, (self._across, self._up, self._output), self._caption))

    def refresh(self, change: Change) -> None:
        editor, document, plot = self.editor, self.editor.document, self.plot
        output = output_in_focus(editor.structure, editor.view)
        if change & CHOICES:
            self._offer(output)
        if change & Change.LOOK:
            plot.restyle()
        pair = self._pair
        plot.dragging &= pair == plot.quantities and not change & Change.OPENED
        plot.quantities = pair or ()
        plot.setVisible(pair is not None)
        if pair is None:
            self._subject = None
            self._caption.say("A map needs two numbers to change. Add an input or draw a connection.")
            return
        spans = plot.ranges
        if not plot.dragging:
            across, up = (plot_span(document, editor.start_result, ref) for ref in pair)
            spans = (across, up)
        subject, source = _Subject(pair, spans, output), (document.network, document.row)
        fresh = subject != self._subject
        if fresh or change & Change.LOOK or not differs_only_in(self._source, source, pair):
            self._subject, self._source = subject, source
            plot.set_ranges(*spans)
            plot.label_axis(plot.x_axis, pair[0])
            plot.label_axis(plot.y_axis, pair[1])
            plot.set_heading(f"Map of {titled(editor.structure, editor.structure.outputs[output].id)}")
            self._draw(_ROUGH, fresh)
            self._sharpen.start()
        plot.point = (document.value(pair[0]), document.value(pair[1]))
        plot.start = (document.start_value(pair[0]), document.start_value(pair[1]))
        plot.reading = number_text(float(editor.result.predictions[output]))
        self._describe()
        plot.redraw()

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._sharpen.start()

    @reporting
    def hideEvent(self, event: QHideEvent) -> None:
        self._sharpen.stop()

    def _offer(self, output: int) -> None:
        self._pair = pair = mapped_pair(self.editor.structure, self.editor.view)
        options = quantity_options(self.editor, pair or ())
        for choice, ref in zip((self._across, self._up), pair or (None, None), strict=True):
            choice.set_options(options)
            choice.set_value(ref)
            choice.setEnabled(pair is not None)
        self._output.show_output(output)
        self._output_label.setVisible(len(self.editor.structure.outputs) > 1)

    def _draw(self, budget: tuple[int, int], fresh: bool = False) -> None:
        assert self._subject
        structure, subject = self.editor.structure, self._subject
        work = 100 * len(structure.nodes) + len(structure.sources)
        rows = max(round(math.sqrt(min(budget[0], budget[1] / work) / 1.6)), 6)
        self._plane = plane(
            self.editor.document, subject.pair, subject.spans, subject.output, (rows, round(1.6 * rows))
        )
        self.plot.show_plane(self._plane, structure.outputs[subject.output], fresh)

    def _draw_sharply(self) -> None:
        if self._subject:
            self._draw(_SHARP)
            self._describe()

    def _describe(self) -> None:
        assert self._subject and self._plane
        document, structure = self.editor.document, self.editor.structure
        node = structure.outputs[self._subject.output]
        name = output_name(structure, self._subject.output)
        across, up = (
            value_text(document, ref, document.value(ref), look().digits) for ref in self._subject.pair
        )
        reading = with_unit(self.plot.reading, structure.unit(node.id))
        text = f"At {across} across and {up} up, {name} is {reading}."
        if self._plane.margins is None:
            text += " Along each thin line it stays the same." if self.plot.has_lines else ""
        elif not self.plot.has_lines:
            text += " The decision is the same all over this map."
        elif node.activation.curve.joint:
            text += f" The bold line is where {name} starts or stops winning."
        else:
            text += " The decision flips at the bold line, where the sum is 0."
        self._caption.say(text)
        self.plot.setAccessibleDescription(f"{text} Arrow keys move the point.")

    def _let_go(self) -> None:
        self.refresh(Change.NONE)

    def _choose_across(self, ref: Ref) -> None:
        if self._pair:
            self._choose(ref, self._pair[0] if ref == self._pair[1] else self._pair[1])

    def _choose_up(self, ref: Ref) -> None:
        if self._pair:
            self._choose(self._pair[1] if ref == self._pair[0] else self._pair[0], ref)

    def _choose(self, across: Ref, up: Ref) -> None:
        view = self.editor.view.with_option("sensitivity.x", across).with_option("sensitivity.y", up)
        # Two selected numbers would overrule the choice.
        self.editor.set_view(
            replace(view, selection=view.selection[-1:]) if len(view.selection) == 2 else view
        )
