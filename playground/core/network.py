"""A network: a structure, and one number for each weight and bias. It never changes; edits make a new one."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from playground.core import engine
from playground.core.arrays import Flags, Floats, read_only
from playground.core.errors import Refusal
from playground.core.slopes import Slopes
from playground.core.structure import Key, Ref, Structure


class Network:
    def __init__(
        self,
        structure: Structure,
        values: ArrayLike,
        frozen: frozenset[Key] = frozenset(),
        off: frozenset[Ref] = frozenset(),
    ) -> None:
        self.structure = structure
        self.values: Floats = read_only(values)
        self.frozen = frozen  # Parameters that training leaves alone.
        self.off = off  # Parameters and hidden neurons that add nothing to any sum.
        if self.values.shape != structure.sources.shape:
            raise Refusal(f"The network has {len(structure.sources)} parameters, not {self.values.size}.")
        if not np.isfinite(self.values).all():
            raise Refusal("Every weight and bias must be a finite number.")

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Network)
            and (self.frozen, self.off, self.structure) == (other.frozen, other.off, other.structure)
            and np.array_equal(self.values, other.values)
        )

    def __repr__(self) -> str:
        sizes = "-".join(str(len(layer)) for layer in self.structure.layers)
        return f"<Network {sizes} with {len(self.values)} parameters>"

    def predict(self, inputs: ArrayLike) -> Floats:
        """One row of inputs gives a 1-D array of outputs; a 2-D array of rows gives a 2-D array."""
        rows = self.as_numbers(inputs)
        predictions = engine.predict(self, np.atleast_2d(rows))
        return np.asarray(predictions[0]) if rows.ndim == 1 else predictions

    def sensitivity(self, inputs: ArrayLike) -> Slopes:
        """The exact slope of every output by every input and parameter, at one row of inputs."""
        row = self.as_numbers(inputs)
        if row.ndim != 1:
            raise Refusal(f"Slopes are taken at 1 row of inputs, but {len(row)} rows were given.")
        return Slopes(self, row)

    @property
    def input_names(self) -> list[str]:
        return [field.name for field in self.structure.fields]

    @property
    def output_names(self) -> list[str]:
        return [self.structure.name(node.id) for node in self.structure.outputs]

    @cached_property
    def parameter_keys(self) -> list[Key]:
        """(from id, to id) for a weight and (None, id) for a bias, in the order of `values`."""
        return list(self.structure.keys)

    @cached_property
    def active(self) -> Flags:
        """For each parameter, whether it counts: neither it nor its source is switched off."""
        active = ~self._flags(ref for ref in self.off if isinstance(ref, tuple))
        neurons = [ref for ref in self.off if isinstance(ref, int)]
        return active & ~np.isin(self.structure.sources, neurons) if neurons else active

    @cached_property
    def effective(self) -> Floats:
        """The values that the sums really use."""
        return np.where(self.active, self.values, 0.0) if self.off else self.values

    @cached_property
    def trainable(self) -> Flags:
        return self.active & ~self._flags(self.frozen)

    def value(self, key: Key) -> float:
        return float(self.values[self.structure.index(key)])

    def with_values(self, values: ArrayLike) -> Network:
        return Network(self.structure, values, self.frozen, self.off)

    def with_parameters(self, changes: Mapping[Key, float]) -> Network:
        values = self.values.copy()
        values[self._indices(changes)] = list(changes.values())
        return self.with_values(values)

    def with_frozen(self, keys: Iterable[Key], frozen: bool = True) -> Network:
        keys = frozenset(keys)
        return Network(
            self.structure, self.values, self.frozen | keys if frozen else self.frozen - keys, self.off
        )

    def with_off(self, refs: Iterable[Ref], off: bool = True) -> Network:
        refs = frozenset(refs)
        if any(isinstance(ref, int) and self.structure.node(ref).role != "hidden" for ref in refs):
            raise Refusal("Only connections, biases and hidden neurons can be switched off.")
        return Network(self.structure, self.values, self.frozen, self.off | refs if off else self.off - refs)

    def carried_to(self, other: Network) -> Network:
        """`other`'s structure, with this network's values and marks wherever both have the parameter."""
        structure = other.structure
        if structure is self.structure:
            return self
        values = other.values.copy()
        _, mine, theirs = np.intersect1d(self.structure.codes, structure.codes, True, return_indices=True)
        values[theirs] = self.values[mine]
        frozen, off = filter(structure.has, self.frozen), filter(structure.has, self.off)
        return Network(structure, values, frozenset(frozen), frozenset(off))

    def _flags(self, keys: Iterable[Key]) -> Flags:
        flags = np.zeros(len(self.values), bool)
        flags[self._indices(keys)] = True
        return flags

    def _indices(self, keys: Iterable[Key]) -> list[int]:
        try:
            return [self.structure.index(key) for key in keys]
        except KeyError:
            raise Refusal("The network has no such weight or bias: see parameter_keys.") from None

    def as_numbers(self, inputs: ArrayLike) -> Floats:
        fields = self.structure.fields
        has_categories = any(field.categories for field in fields)
        if isinstance(inputs, list | tuple):
            widths = {len(row) for row in inputs if isinstance(row, list | tuple)} - {len(fields)}
            if widths:
                raise Refusal(f"The network takes {len(fields)} inputs, but {min(widths)} were given.")
        rows = np.array(
            inputs, object if has_categories else np.float64, ndmin=1, copy=has_categories or None
        )
        if rows.ndim > 2:
            raise Refusal(f"Inputs have 1 or 2 dimensions (a row, or rows), but these have {rows.ndim}.")
        if rows.shape[-1] != len(fields):
            raise Refusal(f"The network takes {len(fields)} inputs, but {rows.shape[-1]} were given.")
        for field, column in zip(fields, np.atleast_2d(rows).T, strict=True) if has_categories else ():
            if field.categories:
                column[:] = [field.category_value(v) if isinstance(v, str) else v for v in column]
                if not all(field.allows(value) or np.isnan(value) for value in set(column)):
                    raise Refusal(f"{field.name} must be one of {', '.join(field.categories)}.")
        return np.asarray(rows, np.float64)
