"""What matters most: inputs and weights, each ranked by their effect on one output."""

import math

from PySide6.QtGui import QResizeEvent

from playground.core.numbers import format_signed
from playground.core.sensitivity.ranking import Measure, Ranking, rank
from playground.core.sensitivity.reasons import verdict
from playground.core.sensitivity.varying import categories_of, output_in_focus, quantity_of
from playground.core.sensitivity.wording import output_name, titled, value_text
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.panels.sensitivity.bar_chart import Bar
from playground.gui.panels.sensitivity.bars import Bars
from playground.gui.panels.sensitivity.choosers import OutputChoice
from playground.gui.panels.sensitivity.focus import CHOICES, SHOWN
from playground.gui.theme import look, px
from playground.gui.widgets.basics import STRETCH, Choice, column, row, tip_text
from playground.gui.widgets.caption import Caption

MEASURE = "sensitivity.by"

_MEASURES = (("By a 10% change", "change"), ("By slope", "slope"))
_LINES = (
    ("Lines: contribution", "share"),
    ("Lines: weight", "weight"),
    ("Lines: sensitivity", "sensitivity"),
)
_DIGITS = 4  # Bars are for comparing, and more digits would crowd them.


class RankedBars(Bars):
    """Fed by the view, which works out both rankings from one backward pass."""

    follows = Change.HOVER

    def __init__(self, editor: Editor, inputs: bool) -> None:
        super().__init__(editor, "Inputs that matter most" if inputs else "Weights that matter most")
        self._inputs = inputs
        self._ranking: Ranking | None = None
        self._output, self._output_name, self._measure = 0, "", "change"

    def show_ranking(self, ranking: Ranking, output: int, measure: Measure, change: Change) -> None:
        self._ranking, self._output, self._measure = ranking, output, measure
        super().refresh(change)

    def refresh(self, change: Change) -> None:
        if change == Change.HOVER:
            super().refresh(change)

    def measure(self) -> object:
        assert self._ranking
        self.order, self._output_name = self._ranking.order, output_name(self.editor.structure, self._output)
        structure = self.editor.structure
        kind = "Inputs" if self._inputs else "Weights and biases" if structure.is_bias.any() else "Weights"
        self.heading = f"{kind}: effect on {titled(structure, structure.outputs[self._output].id)}"
        self.footnote = "" if len(self.order) else "None leads to it yet. Draw a connection."
        return self._output, self._measure

    def compose(self, room: int) -> list[Bar]:
        count = len(self.order)
        room = room if count <= room else max(room - 2, 3)  # A list that is cut anyway need not be cramped.
        self.aside = f"{room} of {count:,}" if count > room else ""
        return [self._bar(item) for item in self.visible_items(room)]

    def ref_of(self, item: int) -> Ref:
        structure = self.editor.structure
        return structure.fields[item].id if self._inputs else structure.key(item)

    def item_of(self, ref: Ref) -> int | None:
        structure = self.editor.structure
        quantity = quantity_of(structure, ref)
        if isinstance(quantity, tuple):
            return None if self._inputs else structure.index(quantity)
        return structure.column[quantity] if self._inputs and quantity is not None else None

    def select(self, ref: Ref) -> None:
        editor, structure = self.editor, self.editor.structure
        editor.set_option("output", structure.outputs[self._output].id)  # So that the ranking stays.
        editor.select([ref])

    def _bar(self, item: int) -> Bar:
        assert self._ranking
        document, structure, ref = self.editor.document, self.editor.structure, self.ref_of(item)
        effect, digits = float(self._ranking.effects[item]), min(look().digits, _DIGITS)
        name = structure.name(ref)
        if isinstance(ref, tuple) and ref[0] is not None:
            end = structure.outputs[self._output]
            direct = ref[1] == end.id and len(structure.layers) == 2 and not end.activation.curve.joint
            name = structure.name(ref[0])
            name = f"from {name}" if direct else f"{name} → {structure.name(ref[1])}"
        now, changed = document.value(ref), float(self._ranking.changed_to[item])
        text, output = format_signed(effect, digits), self._output_name
        if self._measure == "slope":
            is_category = bool(categories_of(structure, ref))
            detail = f"per {structure.unit(ref)}" if structure.unit(ref) else ""
            text = "no slope" if is_category else text
            tip = f"{structure.name(ref)}\nThe slope of {output}: {text}"
        else:
            before, after = (value_text(document, ref, value, digits) for value in (now, changed))
            before = before.removesuffix(f" {structure.unit(ref)}")
            detail = f"{before} to {after}" if now != changed else "10% of 0 is 0"
            text = text if self._ranking.exact[item] else f"≈ {text}"
            tip = f"{structure.name(ref)}\nGoing from {before} to {after} changes {output} by {text}"
        if isinstance(ref, tuple) and not document.network.active[item]:
            detail = "switched off"
        return Bar(ref, name, detail, 0.0, effect if math.isfinite(effect) else 0.0, text, tip)


class RankingView(Follower):
    follows = SHOWN & ~Change.START

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._lists = RankedBars(editor, inputs=True), RankedBars(editor, inputs=False)
        self._rankings: tuple[Ranking, Ranking] | None = None
        self._ranked: object = None
        self._caption, self._output = Caption("What the ranking means"), OutputChoice(editor)
        self._measure, self._lines = Choice("Rank by", _MEASURES), Choice("Line width shows", _LINES)
        self._measure.setToolTip(
            tip_text("A 10% change compares fairly. Slopes in different units can mislead.")
        )
        self._lines.setToolTip(tip_text("What the width of each connection shows in the network above"))
        self._measure.chosen.connect(self._choose_measure)
        self._lines.chosen.connect(self._choose_lines)
        lists = row(*self._lists, spacing=14)
        lists.setStretch(0, 9)
        lists.setStretch(1, 11)
        below = row(self._caption, STRETCH, self._output, self._measure, self._lines, spacing=6)
        below.setStretch(0, 1000)
        layout = column(lists, below, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self, change: Change) -> None:
        editor, options = self.editor, self.editor.view.options
        output = output_in_focus(editor.structure, editor.view)
        measure: Measure = "slope" if options.get(MEASURE) == "slope" else "change"
        if self._rankings is None or change & Change.VALUES or self._ranked != (output, measure):
            self._rankings, self._ranked = rank(editor.result, output, measure), (output, measure)
        for bars, ranking in zip(self._lists, self._rankings, strict=True):
            bars.show_ranking(ranking, output, measure, change)
        if change & CHOICES:
            self._output.show_output(output)
            self._measure.set_value(measure)
            self._lines.set_value(next((v for _, v in _LINES if v == options.get("lines")), "share"))
        self._caption.say(self._meaning(self._rankings, output, measure))
        if change & Change.LOOK:
            self._caption.updateGeometry()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._caption.setVisible(self.width() >= px(480 if len(self.editor.structure.outputs) == 1 else 620))

    def _meaning(self, rankings: tuple[Ranking, Ranking], output: int, measure: Measure) -> str:
        """What the bars mean, or why the selected one is empty."""
        editor, structure = self.editor, self.editor.structure
        ref = quantity_of(structure, next(reversed(editor.view.selection), None))
        if ref is not None:
            effect = (
                rankings[1].effects[structure.index(ref)]
                if isinstance(ref, tuple)
                else rankings[0].effects[structure.column[ref]]
            )
            if measure == "slope" or (not abs(effect) > 0 and editor.document.value(ref) != 0):
                return verdict(editor.document, editor.result, ref, output, look().digits).full
        if measure == "slope":
            return "Change per +1, for tiny changes. Other units give other slopes."
        return "What happens if one number alone grows by a tenth."

    def _choose_measure(self, measure: str) -> None:
        self.editor.set_option(MEASURE, measure)

    def _choose_lines(self, lines: str) -> None:
        self.editor.set_option("lines", lines)
