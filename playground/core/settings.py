"""How a network is trained, and how its error is counted."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Settings:
    loss: Literal["squared", "cross_entropy"] = "squared"
    halved: bool = True  # Squared error only.
    over_rows: Literal["mean", "sum"] = "mean"
    method: Literal["descent", "momentum", "adam"] = "descent"
    rate: float = 0.03
    batch: int | None = None  # None takes all the rows at once.
    shuffle: bool = True
    l1: float = 0.0
    l2: float = 0.0
