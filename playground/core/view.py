"""What is on show: the selection, the panel, and what is hidden, locked or covered."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from playground.core.structure import Key, Node, Ref, Structure

type Option = str | bool | int | float | Key | None


@dataclass(frozen=True)
class Walk:
    """How far a walk through the arithmetic has come."""

    grain: Literal["product", "neuron", "layer"] = "product"
    position: int = 0
    checking: bool = False  # The result in hand stays covered while the learner works it out.


@dataclass(frozen=True)
class View:
    selection: tuple[Ref, ...] = ()  # Nodes and parameters.
    panel: str = ""
    hidden: frozenset[str] = frozenset()  # Names from `controls.HIDEABLE`, or "panel." and a name.
    locked: frozenset[str | Ref] = frozenset()  # Names from `controls.LOCKABLE`, input fields, parameters.
    covered: frozenset[Ref] = frozenset()  # A node's sum and output, or a parameter's product.
    walk: Walk | None = None
    options: Mapping[str, Option] = field(default_factory=dict)  # The choices made in panels and menus.

    @property
    def can_build(self) -> bool:
        return "building" not in self.hidden and "structure" not in self.locked

    def with_option(self, name: str, value: Option) -> View:
        others = {key: option for key, option in self.options.items() if key != name}
        return replace(self, options=others if value is None else {**others, name: value})

    def within(self, structure: Structure) -> View:
        """Without references to anything that the structure lacks."""
        selection = tuple(
            ref
            for ref in self.selection
            if ref in structure.place or (isinstance(ref, tuple) and structure.has(ref))
        )
        locked = frozenset(ref for ref in self.locked if isinstance(ref, str) or structure.has(ref))
        covered = frozenset(filter(structure.has, self.covered))
        return replace(self, selection=selection, locked=locked, covered=covered)

    def neuron(self, structure: Structure) -> Node:
        """The neuron in focus: the one that is selected or that the selection feeds, or the first output."""
        for ref in self.selection[-1:]:
            node = structure.node(ref[1] if isinstance(ref, tuple) else ref)
            if node.role != "input":
                return node
            if len(fed := structure.out_of(node.id)):
                return structure.node(int(structure.destinations[fed[0]]))
        return structure.outputs[0]

    def quantity(self, structure: Structure) -> Ref:
        """The number in focus, which users can change: a parameter, or an input field."""
        for ref in self.selection[-1:]:
            if isinstance(ref, tuple):
                return ref
            if structure.node(ref).role == "input" and (own := structure.field_of(ref)):
                return own.id
        parameters = structure.into(self.neuron(structure).id)
        return structure.key(parameters[0]) if parameters else structure.fields[0].id
