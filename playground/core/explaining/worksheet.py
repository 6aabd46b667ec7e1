"""What goes on a worksheet: the working of a network, with some of its numbers left blank."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playground.core.cover import Cover
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.errors import Refusal
from playground.core.explaining.backward import Backward, has_target
from playground.core.explaining.forward import Forward, covers, is_plain
from playground.core.explaining.working import Equation, Slot
from playground.core.structure import Node, Ref

MOST_NEURONS = 60  # With blanks.
_FEW = 24  # Up to this many neurons or prepared inputs, all are written out, blank or not.
_GIVEN = ("rest", "powers", "top", "misses", "shares", "pools")  # Their parts are not on the sheet.


class Section(NamedTuple):
    title: str
    equations: list[Equation]


@dataclass(frozen=True)
class Worksheet:
    document: Document
    blanks: frozenset[Ref]  # Neurons and weights' products. Whatever would give one away is blank too.
    products_given: bool = False
    backward: bool = False

    def __post_init__(self) -> None:
        if (count := int(self.cover.nodes.sum())) > MOST_NEURONS:
            raise Refusal(
                f"A worksheet can leave at most {MOST_NEURONS} neurons blank, and this one would leave "
                f"{count:,}. Select fewer, or ones nearer the outputs."
            )
        if self.backward and not has_target(self.document):
            raise Refusal("The backward pass needs a target. Type one on an output.")

    @classmethod
    def usual(cls, document: Document) -> Worksheet:
        """What is covered, or else everything; of a large network, its outputs."""
        structure = document.structure
        nodes = structure.neurons if len(structure.neurons) <= _FEW else structure.outputs[:_FEW]
        blanks = document.view.covered or ids_of(nodes)
        return cls(document, blanks, backward=has_target(document) and not document.view.covered)

    @cached_property
    def cover(self) -> Cover:
        structure = self.document.structure
        cover = Cover.of(structure, self.blanks)
        if self.products_given:
            return Cover(structure, cover.nodes, np.append(cover.nodes, False)[structure.source_places])
        return cover

    def is_blank(self, slot: Slot) -> bool:
        return slot.kind not in _GIVEN and covers(self.cover, slot)

    def sections(self) -> list[Section]:
        """With every number in place, as on the answer key."""
        document, structure = self.document, self.document.structure
        forward = Forward(Result(document.network, document.row), self.cover)
        few = len(structure.neurons) <= _FEW
        neurons = [node for node in structure.neurons if few or self.cover.hides(node.id)]
        sections = []
        prepared = [node for node in structure.inputs if not is_plain(node)]
        if 0 < len(prepared) <= _FEW:
            sections.append(Section("See how the inputs are prepared", forward.inputs(prepared)))
        joint = [node for node in neurons if node.activation.curve.joint]
        for node in neurons:
            own = [forward.weighted_sum(node)] if node in joint else forward.neuron(node)
            sections.append(Section(f"Work out {structure.name(node.id)}", own))
        if joint:
            shares = [equation for node in joint for equation in forward.after_sum(node)]
            sections.append(Section("Share out with softmax", [forward.total(), *shares]))
        if self.backward:
            backward = Backward(document, forward, document.view)
            sections.append(Section("Find the error", backward.error()))
            for node in sorted(neurons, key=lambda node: -node.layer):
                sections.append(
                    Section(f"Go backward through {structure.name(node.id)}", backward.neuron(node))
                )
        return sections


def ids_of(nodes: Iterable[Node]) -> frozenset[Ref]:
    return frozenset(node.id for node in nodes)
