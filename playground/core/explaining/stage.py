"""One moment of a walk through the arithmetic, as the canvas needs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from playground.core.cover import Cover
from playground.core.structure import Key, Ref


@dataclass(frozen=True, eq=False)
class Stage:
    position: int  # Held within the walk, which an edit may have shortened.
    length: int
    cover: Cover
    lit: tuple[Ref, ...] = ()  # The nodes and parameters being worked on.
    travelling: Mapping[Key, float] = field(default_factory=dict)  # Values that move along connections.
    backward: bool = False
    notes: Mapping[Ref, str] = field(default_factory=dict)  # Short labels: a gradient, a new weight.
    caption: str = ""
