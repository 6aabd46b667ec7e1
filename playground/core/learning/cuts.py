"""Which one or two inputs a map runs over, and what the other inputs do meanwhile."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.arrays import Flags, Floats
from playground.core.data.dataset import SMALLEST_SPLIT
from playground.core.document import Document
from playground.core.fields import Field
from playground.core.learning.samples import Task, task_of
from playground.core.view import View

_TREND_ROWS = 2_000
_LARGEST_COUNT = 10


@dataclass(frozen=True)
class MapAxis:
    field: Field
    low: float
    high: float

    def spread(self, size: int) -> Floats:
        """The middles of that many equal cells."""
        return self.allowed(self.at((np.arange(size) + 0.5) / size))

    def at(self, shares: Floats) -> Floats:
        return self.low + shares * (self.high - self.low)

    def share(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low)

    def allowed(self, values: Floats) -> Floats:
        categories = self.field.categories
        return values.round().clip(0, len(categories) - 1) if categories else values


def axes(document: Document, view: View) -> tuple[MapAxis, ...]:
    """Across, then up if there is a second input. None for a picture, where two pixels would say nothing."""
    structure = document.structure
    if structure.image_shape is not None:
        return ()
    by_id = {field.id: field for field in sorted(structure.fields, key=lambda field: bool(field.categories))}
    wanted = [view.options.get("map.x"), view.options.get("map.y")]
    across, up = (choice if type(choice) is int and choice in by_id else None for choice in wanted)
    spare = (field_id for field_id in by_id if field_id not in (across, up))
    across = across or next(spare, up)
    up = next(spare, None) if up in (None, across) else up
    return tuple(_axis(document, by_id[field_id]) for field_id in (across, up) if field_id)


def _axis(document: Document, field: Field) -> MapAxis:
    if field.categories:
        return MapAxis(field, -0.5, len(field.categories) - 0.5)
    column = document.data.columns.get(field.id)
    least, most = (np.nan, np.nan) if column is None or not len(column) else _ends(column)
    if np.isnan(least):
        return MapAxis(field, *document.span(field.id))
    low, high = least if field.low is None else field.low, most if field.high is None else field.high
    if not low < least <= most < high:  # No point should sit on the frame.
        low, high = min(low, least), max(high, most)
        margin = (high / 2 - low / 2) * (0.5 if field.step == 1 and high - low == 1 else 0.12)
        low, high = low - (margin or abs(low) or 1), high + (margin or abs(low) or 1)
    return (
        MapAxis(field, max(low, -1e300), min(high, 1e300))
        if low < 1e300 and high > -1e300
        else MapAxis(field, -1, 1)
    )


def _ends(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


@dataclass(frozen=True, eq=False)
class Cut:
    """A flat cut through all the inputs: where the mapped ones are 0, and how all move with each of them."""

    axes: tuple[MapAxis, ...]
    origin: Floats  # [field]
    slopes: Floats  # [axis][field]
    follows_data: bool

    def rows(self, places: Floats) -> Floats:
        """[row][field] from [axis][row]."""
        return np.asarray((self.slopes.T @ places + self.origin[:, np.newaxis]).T)

    def grid(self, size: int) -> Floats:
        """[row][field]: `size` rows for one axis, and size × size for two."""
        if size not in self._grids:
            places = np.empty((len(self.axes), *[size] * len(self.axes)))
            places[0] = self.axes[0].spread(size)
            for up in self.axes[1:]:
                places[1] = up.spread(size)[::-1, np.newaxis]
            self._grids[size] = self.rows(places.reshape(len(self.axes), -1))
        return self._grids[size]

    @cached_property
    def _grids(self) -> dict[int, Floats]:
        return {}


def can_follow_data(document: Document) -> bool:
    return len(document.structure.fields) > 2 and len(task_of(document).train) >= SMALLEST_SPLIT


def cut_for(document: Document, view: View) -> Cut | None:
    """Other inputs stay as they are; but in a table they take the values that are typical at each place.

    Otherwise most points would lie far from the cut, on colours that say nothing about them.
    """
    if not (mapped := axes(document, view)):
        return None
    columns = tuple(document.structure.column[axis.field.id] for axis in mapped)
    origin, slopes = document.row.copy(), np.zeros((len(mapped), len(document.row)))
    if follows := can_follow_data(document) and view.options.get("map.hold") is not True:
        numbers, lines = _trends(document, columns)
        origin[numbers], slopes[:, numbers] = lines[-1], lines[:-1]
    origin[list(columns)], slopes[:, columns] = 0, np.eye(len(mapped))
    return Cut(mapped, origin, slopes, follows)


_last_trends: WeakKeyDictionary[Task, dict[tuple[int, ...], tuple[Flags, Floats]]] = WeakKeyDictionary()


def _trends(document: Document, columns: tuple[int, ...]) -> tuple[Flags, Floats]:
    """Which inputs are measurements, and each one's least-squares plane over the mapped columns."""
    task, structure = task_of(document), document.structure
    known = _last_trends.setdefault(task, {})
    if columns not in known:
        rows = document.data.inputs(structure, document.inputs, task.train.thinned(_TREND_ROWS).rows)
        numbers = np.array([_is_measured(field) for field in structure.fields])
        rows = rows.clip(-1e100, 1e100)
        means = rows.mean(axis=0)
        slopes = np.linalg.lstsq((rows - means)[:, columns], (rows - means)[:, numbers])[0]
        known.clear()
        known[columns] = numbers, np.vstack([slopes, means[numbers] - means[list(columns)] @ slopes])
    return known[columns]


def _is_measured(field: Field) -> bool:
    """Marks out of 50 are a measurement, though they are whole. A number of children is not."""
    is_count = field.step == 1 and (field.high or 0) - (field.low or 0) <= _LARGEST_COUNT
    return not (field.categories or is_count)
