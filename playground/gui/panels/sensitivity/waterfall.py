"""Where the result comes from: the terms of one neuron's sum, laid end to end."""

import numpy as np

from playground.core.explaining.working import bracketed
from playground.core.fields import Feature
from playground.core.sensitivity.ranking import largest_first
from playground.core.sensitivity.wording import with_unit
from playground.core.structure import Node, Ref
from playground.gui.editor import Editor
from playground.gui.panels.sensitivity.bar_chart import Bar
from playground.gui.panels.sensitivity.bars import Bars
from playground.gui.panels.sensitivity.focus import neuron_in_focus
from playground.gui.theme import number_text, px
from playground.gui.typeset.text import face, text_width


class Waterfall(Bars):
    joined = True

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Where the result comes from")
        self._neuron = editor.structure.outputs[0]

    def measure(self) -> object:
        self._neuron = neuron = neuron_in_focus(self.editor)
        terms, shown = self.editor.structure.into(neuron.id), self.editor.result.shown(neuron.id)
        start = f"{self.editor.structure.name(neuron.id)}: where" if neuron.role == "hidden" else "Where"
        self.heading = f"{start} {number_text(shown)} comes from"
        self.footnote = self._after_sum(neuron) if terms else "Nothing leads into it yet. Draw a connection."
        if text_width(self.footnote, face(12)) > self.width() - px(8) and terms:
            self.footnote = self._after_sum(neuron, brief=True)
        return neuron.id

    def compose(self, room: int) -> list[Bar]:
        editor, neuron = self.editor, self._neuron
        terms = editor.structure.into(neuron.id)
        own, crowded = editor.result.products[terms.start : terms.stop], len(terms) >= room
        self.order = terms.start + (largest_first(own) if crowded else np.arange(len(terms)))
        self.aside = "largest terms first" if crowded else ""
        items = self.visible_items(room - 2 if crowded else room)
        bars, reached, total = [], 0.0, editor.result.sum(neuron.id)
        for item in items:
            bars.append(self._term(item, reached))
            reached = bars[-1].end
        if crowded:
            with np.errstate(all="ignore"):
                rest = float(np.delete(own, np.array(items) - terms.start).sum())
            name = f"{len(terms) - len(items):,} more"
            bars.append(
                Bar(None, name, "", reached, reached + rest, number_text(rest), "Click or scroll to see them")
            )
        name = editor.structure.name(neuron.id)
        is_result = neuron.activation.name == "linear" and not (neuron.feature and neuron.feature.scaled)
        tip = f"The sum of {name}"
        return [
            *bars,
            Bar(neuron.id, name if is_result else "Sum", "", 0.0, total, number_text(total), tip, True),
        ]

    def ref_of(self, item: int) -> Ref:
        return self.editor.structure.key(item)

    def item_of(self, ref: Ref) -> int | None:
        structure = self.editor.structure
        key = ref if isinstance(ref, tuple) else (ref, self._neuron.id)
        return structure.index(key) if key[1] == self._neuron.id and structure.has(key) else None

    def _term(self, item: int, start: float) -> Bar:
        editor, structure = self.editor, self.editor.structure
        key, product = structure.key(item), float(editor.result.products[item])
        name, detail, tip = "Bias", "", structure.name(key)
        if key[0] is not None:
            source, value = structure.node(key[0]), editor.result.output(key[0])
            name = structure.name(source.id)
            detail = f"{number_text(value)} × {_factor(float(editor.network.values[item]))}"
            tip += f"\nThis term is {detail}"
            if (feature := source.feature) and feature.scaled:
                tip += f"\n{name} is scaled first: {self._scaling(feature)} gives {number_text(value)}"
                name += ", scaled" if self.width() >= px(330) else ""
        if not editor.network.active[item]:
            return Bar(
                key, name, "switched off", start, start, "0", tip + "\nIt is switched off, so it adds 0"
            )
        return Bar(key, name, detail, start, start + product, number_text(product), tip)

    def _scaling(self, feature: Feature) -> str:
        with np.errstate(all="ignore"):
            typed = feature.value([np.array(self.editor.document.inputs[field]) for field in feature.fields])
        return f"({number_text(float(typed))} − {_factor(feature.offset)}) / {_factor(feature.scale)}"

    def _after_sum(self, neuron: Node, brief: bool = False) -> str:
        """How the sum becomes the number that the neuron shows."""
        result, structure, curve = self.editor.result, self.editor.structure, neuron.activation.curve
        if neuron.id in self.editor.network.off:
            return f"{structure.name(neuron.id)} is switched off" + ", so it passes nothing on" * (not brief)
        steps, output = [], number_text(result.output(neuron.id))
        if neuron.activation.name != "linear":
            does = "gives" if brief else "turns the sums into" if curve.joint else "turns the sum into"
            steps.append(f"{curve.title} {does} {output}")
        if (feature := neuron.feature) and feature.scaled:
            real = with_unit(number_text(result.shown(neuron.id)), structure.unit(neuron.id))
            working = f"{output} × {_factor(feature.scale)} + {_factor(feature.offset)} gives "
            steps.append(f"Scaled back: {'' if brief else working}{real}")
        return ". ".join(steps)


def _factor(value: float) -> str:
    return bracketed(number_text(value))
