"""Rows of inputs and targets. Columns belong to fields, by id."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from playground.core.arrays import Floats, Ints, read_only
from playground.core.data.shapes import Pattern
from playground.core.errors import Refusal
from playground.core.fields import Field
from playground.core.limits import check_table_size
from playground.core.structure import Structure

SMALLEST_SPLIT = 20
LARGEST_TEST_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: Mapping[int, Floats] = field(default_factory=dict)  # Real units. NaN is a gap.
    labels: tuple[str, ...] = ()  # A name for each row, or none.
    left_out: frozenset[int] = frozenset()
    train_only: frozenset[int] = frozenset()  # Never test rows, and not counted in the test share.
    test_share: float = 0.1
    seed: int = 0  # Of the split.
    pattern: Pattern | None = None  # What made the rows, until they are edited.
    notes: tuple[str, ...] = ()  # What was done to a table on its way in.
    sets_scales: bool = False  # The network's scales come from the training rows, and follow the split.

    def __post_init__(self) -> None:
        check_table_size(len(self), len(self.columns))
        object.__setattr__(self, "columns", {key: read_only(column) for key, column in self.columns.items()})
        if any(column.shape != (len(self),) for column in self.columns.values()):
            raise Refusal("The columns of the data differ in length.")
        if any(np.isinf(column).any() for column in self.columns.values()):
            raise Refusal("Every number in the data must be finite.")
        marked = self.left_out | self.train_only
        is_outside = marked and (min(marked) < 0 or max(marked) >= len(self))
        if is_outside or len(self.labels) not in (0, len(self)):
            raise Refusal("The data names or marks rows that it does not have.")
        if not 0 <= self.test_share <= LARGEST_TEST_SHARE or self.seed < 0:
            raise Refusal(f"The test share runs from 0 to {LARGEST_TEST_SHARE:.0%}, and its seed from 0 up.")

    def __len__(self) -> int:
        return next(map(len, self.columns.values()), 0)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self)[1:])
            and self.columns.keys() == other.columns.keys()
            and all(
                column is other.columns[key] or np.array_equal(column, other.columns[key], equal_nan=True)
                for key, column in self.columns.items()
            )
        )

    def column(self, field_id: int) -> Floats:
        return self.columns[field_id] if field_id in self.columns else np.full(len(self), np.nan)

    def filler(self, own: Field) -> float:
        """What stands in for a gap: the training rows' mean or commonest category. NaN if there is none."""
        key = (own.id, bool(own.categories))
        if key not in self._fillers:
            known = self.column(own.id)[self.split()[0]]
            known = known[~np.isnan(known)]
            if not len(known):
                self._fillers[key] = np.nan
            elif own.categories:
                self._fillers[key] = float(np.bincount(known.astype(np.int64)).argmax())
            else:
                self._fillers[key] = float((known / len(known)).sum())
        return self._fillers[key]

    def inputs(
        self, structure: Structure, current: Mapping[int, float], rows: slice | Ints = slice(None)
    ) -> Floats:
        """[row][field], with gaps filled. A field without any values takes its current one."""
        count = len(range(len(self))[rows]) if isinstance(rows, slice) else len(rows)
        by_field = np.empty((len(structure.fields), count))
        for values, own in zip(by_field, structure.fields, strict=True):
            values[:] = self.columns[own.id][rows] if own.id in self.columns else np.nan
        return self.filled(structure, by_field.T, current)

    def filled(
        self, structure: Structure, rows: Floats, otherwise: Mapping[int, float] | None = None
    ) -> Floats:
        """Fills the gaps of any [row][field] values in place, as training does. See `filler`."""
        gaps = np.isnan(rows)
        for place in np.flatnonzero(gaps.any(axis=0)):
            own = structure.fields[place]
            filler = self.filler(own)
            rows[gaps[:, place], place] = otherwise[own.id] if otherwise and np.isnan(filler) else filler
        return rows

    def row(self, index: int, structure: Structure, current: Mapping[int, float]) -> dict[int, float]:
        """One row of `inputs`, by field id."""
        values = self.inputs(structure, current, np.array([index]))[0]
        return dict(zip(structure.column, values.tolist(), strict=True))

    def find(self, structure: Structure, current: Mapping[int, float], likely: object = None) -> int | None:
        """The row whose inputs are the current ones: `likely` if that is such a row, or else the first."""
        if (
            isinstance(likely, int)
            and 0 <= likely < len(self)
            and self.row(likely, structure, current) == current
        ):
            return likely
        rows = np.arange(len(self))
        for own in structure.fields:
            if len(rows) and own.id in self.columns:
                values, filler = self.columns[own.id][rows], self.filler(own)
                fills = np.isnan(filler) or filler == current[own.id]
                rows = rows[(values == current[own.id]) | (np.isnan(values) & fills)]
        return int(rows[0]) if len(rows) else None

    def targets(self, structure: Structure, rows: slice | Ints = slice(None)) -> Floats:
        """[row][output] in real units (0 or 1 for a category). NaN where a row has no target."""
        features = [node.feature for node in structure.outputs if node.feature]
        return np.column_stack([f.value([self.column(f.fields[0])[rows]]) for f in features])

    def split(self) -> tuple[Ints, Ints]:
        """The training rows and the test rows, each in table order, without those left out."""
        return self._split

    def with_row(self, values: Mapping[int, float]) -> Dataset:
        """One more row, by field id. Fields that are not given get a gap."""
        return self.with_cells(len(self), {key: [value] for key, value in values.items()})

    def with_cells(self, first_row: int, cells: Mapping[int, Floats | list[float]]) -> Dataset:
        """Writes values down each field's column from `first_row`, and adds rows as needed."""
        length = max([len(self), *(first_row + len(values) for values in cells.values())])
        check_table_size(length, len(self.columns.keys() | cells.keys()))
        columns = dict(self.columns)
        for key in list(columns | dict(cells) if length > len(self) else cells):
            columns[key] = np.append(self.column(key), np.full(length - len(self), np.nan))
            values = cells.get(key, [])
            columns[key][first_row : first_row + len(values)] = values
        labels = self.labels and self.labels + ("",) * (length - len(self))
        return replace(self, columns=columns, labels=labels, pattern=None)

    def without_rows(self, rows: Collection[int] | Ints) -> Dataset:
        kept = np.delete(np.arange(len(self)), list(rows))
        return replace(
            self,
            columns={key: column[kept] for key, column in self.columns.items()},
            labels=self.labels and tuple(self.labels[row] for row in kept),
            left_out=frozenset(np.flatnonzero(np.isin(kept, list(self.left_out))).tolist()),
            train_only=frozenset(np.flatnonzero(np.isin(kept, list(self.train_only))).tolist()),
            pattern=None,
            notes=self.notes if len(kept) else (),
        )

    def pruned(self, structure: Structure) -> Dataset:
        """Without the columns of fields that the structure lacks."""
        kept = {key: column for key, column in self.columns.items() if structure.has(key)}
        if len(kept) == len(self.columns):
            return self
        return replace(self, columns=kept) if kept else Dataset(test_share=self.test_share, seed=self.seed)

    @cached_property
    def _fillers(self) -> dict[tuple[int, bool], float]:
        return {}

    @cached_property
    def _split(self) -> tuple[Ints, Ints]:
        used, is_test = np.ones(len(self), bool), np.zeros(len(self), bool)
        used[list(self.left_out)] = False
        may_test = used.copy()
        may_test[list(self.train_only)] = False
        if len(rows := np.flatnonzero(may_test)) >= SMALLEST_SPLIT:
            # Each row draws its own lot, so adding a row or leaving one out hardly moves the others.
            lots = np.random.default_rng([self.seed, 1]).random(len(self))
            is_test[rows[np.argsort(lots[rows])[: round(len(rows) * self.test_share)]]] = True
        return read_only(np.flatnonzero(used & ~is_test), np.int64), read_only(
            np.flatnonzero(is_test), np.int64
        )
