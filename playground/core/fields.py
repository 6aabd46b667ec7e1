"""Fields are what users type and read. Features join them to the network's first and last nodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playground.core.arrays import Floats
from playground.core.errors import Refusal


@dataclass(frozen=True)
class Field:
    """A number in real units, or a category, whose value is its place in `categories`."""

    id: int
    name: str
    unit: str = ""
    low: float | None = None  # Low and high guide sliders and maps. They forbid no value.
    high: float | None = None
    step: float | None = None  # For counts and switches; otherwise the step suits the value.
    categories: tuple[str, ...] = ()
    pixel: tuple[int, int] | None = None  # Row and column in an image grid.

    def __post_init__(self) -> None:
        if self.low is not None and self.high is not None and not 0 < self.high - self.low < math.inf:
            raise Refusal(f"The range of {self.name} must run from a lower number to a higher one.")
        if self.step is not None and not self.step > 0:
            raise Refusal(f"The step of {self.name} must be above 0.")
        if self.pixel is not None and not all(0 <= place < 5_000 for place in self.pixel):
            raise Refusal(f"{self.name} lies outside any picture that the app can show.")

    def allows(self, value: float) -> bool:
        if not math.isfinite(value):
            return False
        return not self.categories or (value == int(value) and 0 <= value < len(self.categories))

    @property
    def step_range(self) -> tuple[float, float]:
        """Stepping a count or a switch stops at its ends. Typing may still go beyond them."""
        if self.step is None or self.low is None or self.high is None:
            return -math.inf, math.inf
        return self.low, self.high

    def kept_in_steps(self, before: float, value: float) -> float:
        low, high = self.step_range
        return min(max(value, low), high) if low <= before <= high else value

    def category_value(self, text: str) -> float:
        if text in self.categories:
            return float(self.categories.index(text))
        for place, category in enumerate(self.categories):
            if category.strip().casefold() == text.strip().casefold():
                return float(place)
        raise Refusal(f"{self.name} must be one of {', '.join(self.categories)}, not {text!r}.")


type FeatureKind = Literal["value", "category", "square", "product", "sine"]


@dataclass(frozen=True)
class Feature:
    """An input node holds (feature − offset) / scale. An output node's value is scaled back the same way."""

    fields: tuple[int, ...]
    kind: FeatureKind = "value"
    category: int = 0
    offset: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        if len(self.fields) != (2 if self.kind == "product" else 1):
            raise Refusal(f"A {self.kind} feature has the wrong number of fields.")
        if self.scale == 0 or not math.isfinite(self.scale) or not math.isfinite(self.offset):
            raise Refusal("A scale must be a finite number other than 0, and an offset must be finite.")

    @property
    def scaled(self) -> bool:
        return self.offset != 0 or self.scale != 1

    def name(self, fields: Sequence[Field]) -> str:
        first, last = fields[0], fields[-1]
        if self.kind == "category":
            return f"{first.name} = {first.categories[self.category]}"
        patterns = {"value": "{0}", "square": "{0}²", "product": "{0} × {1}", "sine": "sin({0})"}
        return patterns[self.kind].format(first.name, last.name)

    def value(self, values: Sequence[Floats]) -> Floats:
        """Before scaling, from the values of this feature's own fields."""
        first, last = values[0], values[-1]
        if self.kind == "category":
            return np.where(np.isnan(first), np.nan, first == self.category)
        if self.kind == "sine":
            return np.asarray(np.sin(first))
        return first if self.kind == "value" else first * last

    def slopes(self, values: Sequence[float]) -> tuple[float, ...]:
        """Of `value`, by each field. A category cannot move a little, so it has none."""
        first, last = values[0], values[-1]
        return {
            "value": (1.0,),
            "category": (0.0,),
            "square": (2 * first,),
            "product": (last, first),
            "sine": (float(np.cos(first)),),
        }[self.kind]
