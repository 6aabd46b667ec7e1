"""The moments that training has passed through, thinned so that memory stays flat however long it runs."""

from dataclasses import dataclass, replace

import numpy as np

from playground.core.network import Network
from playground.core.structure import Structure

MOST_MOMENTS = 320
MOST_BYTES = 16_000_000
_KEPT = 160  # How many evenly spaced moments a thinning leaves, beside those at the very start.


@dataclass(frozen=True, eq=False)
class Moment:
    updates: int
    epochs: float
    train: float
    test: float  # NaN where there are no test rows.
    measure: str  # Which loss these are.
    network: Network | None  # A large network is not kept for every moment.


class Timeline:
    def __init__(self) -> None:
        self.moments: list[Moment] = []

    def add(self, moment: Moment) -> None:
        """It takes the place of any moments that are as late or later."""
        moments = self.moments
        while moments and moments[-1].updates >= moment.updates:
            moments.pop()
        if len(moments) > 1 and self._crowded(moments[-2], moments[-1], moment, 2 * _KEPT):
            moments.pop()
        moments.append(moment)
        if len(moments) > MOST_MOMENTS:
            self._thin()
        if moment.network and moment.network.values.nbytes * len(moments) > MOST_BYTES:
            self._forget_weights(max(3, MOST_BYTES // moment.network.values.nbytes))

    def reachable(self, structure: Structure) -> list[Moment]:
        """Those whose weights are kept and belong to a network of this shape."""
        shapes = {id(m.network.structure): m.network.structure for m in self.moments if m.network}
        alike = {key for key, shape in shapes.items() if _alike(shape, structure)}
        return [m for m in self.moments if m.network and id(m.network.structure) in alike]

    def _crowded(self, earlier: Moment, moment: Moment, last: Moment, parts: int) -> bool:
        """Most happens early on, so the start keeps its detail."""
        first = self.moments[0].updates
        gap = min((last.updates - first) / parts, (moment.updates - first) / 4)
        return moment.updates - earlier.updates < gap

    def _thin(self) -> None:
        first, *middle, last = self.moments
        kept, scarce = [first], sum(moment.network is not None for moment in middle) <= _KEPT / 2
        for moment in middle:
            if (scarce and moment.network) or not self._crowded(kept[-1], moment, last, _KEPT):
                kept.append(moment)
        self.moments = [*kept, last]

    def _forget_weights(self, most: int) -> None:
        holders = [place for place, moment in enumerate(self.moments) if moment.network]
        while len(holders) > most:
            updates = np.array([self.moments[place].updates for place in holders])
            place = holders.pop(1 + int((updates[2:] - updates[:-2]).argmin()))
            self.moments[place] = replace(self.moments[place], network=None)


def _alike(one: Structure, other: Structure) -> bool:
    """Names and ranges may differ."""
    return one is other or (
        np.array_equal(one.codes, other.codes)
        and [node.activation for node in one.nodes] == [node.activation for node in other.nodes]
    )
