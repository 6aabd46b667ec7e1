"""Rows of inputs and targets. Columns belong to fields, by id."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace

import numpy as np

from playground.core.arrays import Floats, Ints, read_only
from playground.core.errors import Refusal
from playground.core.limits import check_table_size
from playground.core.structure import Structure

SMALLEST_SPLIT = 20


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: Mapping[int, Floats] = field(default_factory=dict)  # Real units. NaN is a gap.
    labels: tuple[str, ...] = ()  # A name for each row, or none.
    left_out: frozenset[int] = frozenset()
    test_share: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", {key: read_only(column) for key, column in self.columns.items()})
        check_table_size(len(self), len(self.columns))
        if any(column.shape != (len(self),) for column in self.columns.values()):
            raise Refusal("The columns of the data differ in length.")

    def __len__(self) -> int:
        return next(map(len, self.columns.values()), 0)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self)[1:])
            and self.columns.keys() == other.columns.keys()
            and all(np.array_equal(c, other.columns[key], equal_nan=True) for key, c in self.columns.items())
        )

    def column(self, field_id: int) -> Floats:
        return self.columns[field_id] if field_id in self.columns else np.full(len(self), np.nan)

    def inputs(self, structure: Structure, current: Mapping[int, float]) -> Floats:
        """[row][field], with no gaps. A field without any values takes its current one."""
        rows = np.empty((len(self), len(structure.fields)))
        for place, own in enumerate(structure.fields):
            column = self.column(own.id)
            rows[:, place] = np.where(np.isnan(column), current[own.id], column)
        return rows

    def row(self, index: int, structure: Structure, current: Mapping[int, float]) -> dict[int, float]:
        """One row of `inputs`, by field id."""
        return dict(zip(structure.column, self.inputs(structure, current)[index].tolist(), strict=True))

    def targets(self, structure: Structure) -> Floats:
        """[row][output] in real units (0 or 1 for a category). NaN where a row has no target."""
        features = [node.feature for node in structure.outputs if node.feature]
        return np.column_stack([feature.value([self.column(feature.fields[0])]) for feature in features])

    def split(self) -> tuple[Ints, Ints]:
        """The training rows and the test rows, each in table order, without those left out."""
        rows = np.setdiff1d(np.arange(len(self)), list(self.left_out)).astype(np.int64)
        tests = round(len(rows) * self.test_share) if len(rows) >= SMALLEST_SPLIT else 0
        shuffled = np.random.default_rng(self.seed).permutation(rows) if tests else rows
        return np.sort(shuffled[tests:]), np.sort(shuffled[:tests])

    def pruned(self, structure: Structure) -> "Dataset":
        """Without the columns of fields that the structure lacks."""
        kept = {key: column for key, column in self.columns.items() if structure.has(key)}
        if len(kept) == len(self.columns):
            return self
        return replace(self, columns=kept) if kept else Dataset(test_share=self.test_share, seed=self.seed)
