"""What the views are about: the neuron and the number in focus, and the changes that alter them."""

from dataclasses import replace

import numpy as np

from playground.core.sensitivity.varying import output_in_focus, quantity_of
from playground.core.structure import Node, Ref
from playground.gui.editor import Change, Editor

SHOWN = Change.ALL & ~(Change.HOVER | Change.LAYOUT | Change.DATA | Change.SETTINGS | Change.LESSON)
CHOICES = Change.STRUCTURE | Change.SELECTION | Change.VIEW  # What can alter a chooser.

_FEW_TERMS = 8


def neuron_in_focus(editor: Editor) -> Node:
    """As `View.neuron`, but with nothing to go by, or only an input, it is the output in focus."""
    structure, view = editor.structure, editor.view
    output = structure.outputs[output_in_focus(structure, view)]
    last = view.selection[-1] if view.selection else None
    if last is None or (isinstance(last, int) and structure.node(last).role == "input"):
        reaches = last is None or structure.has((last, output.id))
        return output if reaches else view.neuron(structure)
    return view.neuron(structure)


def quantity_in_focus(editor: Editor) -> Ref:
    """The selected number, or else the first weight of the neuron in focus: its largest, if it has many."""
    structure, view = editor.structure, editor.view
    if view.selection and (selected := quantity_of(structure, view.selection[-1])) is not None:
        return selected
    neuron = neuron_in_focus(editor)
    terms = structure.into(neuron.id)
    if len(terms) <= _FEW_TERMS:
        return replace(view, selection=(neuron.id,)).quantity(structure)
    # Judged at the start, so that the choice does not hop about while numbers change.
    return structure.key(
        terms[int(np.argmax(np.abs(editor.start_result.products[terms.start : terms.stop])))]
    )
