"""Which results are hidden, so that a class can guess first."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.arrays import Flags
from playground.core.structure import Ref, Structure

COVERED = "?"


@dataclass(frozen=True, eq=False)
class Cover:
    structure: Structure
    nodes: Flags  # Whose sum and output are hidden.
    products: Flags  # For each parameter.

    @classmethod
    def of(cls, structure: Structure, refs: Collection[Ref]) -> Cover:
        """Hides these, and every number that would give one of them away."""
        products = np.zeros(len(structure.sources), bool)
        if not refs:
            return cls(structure, np.zeros(len(structure.nodes), bool), products)
        keys = [ref for ref in refs if isinstance(ref, tuple)]
        named = [ref for ref in refs if isinstance(ref, int) and ref in structure.place]
        nodes = structure.reached_from([*named, *(key[1] for key in keys)])
        nodes[: len(structure.inputs)] = False
        outputs = nodes[-len(structure.outputs) :]
        if structure.outputs[0].activation.curve.joint and outputs.any():
            outputs[:] = True
        products[[structure.index(key) for key in keys]] = True
        products |= np.isin(structure.destinations, named) | np.append(nodes, False)[structure.source_places]
        return cls(structure, nodes, products)

    @cached_property
    def any(self) -> bool:
        return bool(self.nodes.any() or self.products.any())

    def hides(self, ref: Ref) -> bool:
        if isinstance(ref, tuple):
            return self.any and bool(self.products[self.structure.index(ref)])
        return bool(self.nodes[self.structure.place[ref]])

    def __or__(self, other: Cover) -> Cover:
        return Cover(self.structure, self.nodes | other.nodes, self.products | other.products)
