"""How a network is trained, and how its error is counted."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from playground.core.errors import Refusal

type LossName = Literal["squared", "cross_entropy"]
type Method = Literal["descent", "momentum", "adam"]

MOST_EPOCHS = 1_000_000_000


@dataclass(frozen=True)
class Settings:
    loss: LossName = "squared"
    halved: bool = True  # Squared error only.
    over_rows: Literal["mean", "sum"] = "mean"
    method: Method = "descent"
    rate: float = 0.03
    batch: int | None = None  # None takes all the rows at once.
    shuffle: bool = True
    l1: float = 0.0  # Adds l1 × sign(weight) to each weight's gradient.
    l2: float = 0.0  # Adds l2 × weight.
    epochs: int | None = None  # Play pauses after this many. None goes on.
    speed: float | None = None  # Updates a second, until the user picks a speed. None suits the data.

    def __post_init__(self) -> None:
        for name, value, allowed in (
            ("loss", self.loss, get_args(LossName.__value__)),
            ("method", self.method, get_args(Method.__value__)),
            ("way of adding up rows", self.over_rows, ("mean", "sum")),
        ):
            if value not in allowed:
                raise Refusal(f"There is no {name} called {value!r}. Choose from {', '.join(allowed)}.")
        for name, amount in (("learning rate", self.rate), ("L1 penalty", self.l1), ("L2 penalty", self.l2)):
            if not 0 <= amount < math.inf:
                raise Refusal(f"The {name} must be a finite number, 0 or more.")
        for name, count in (("rows in a batch", self.batch), ("epochs", self.epochs)):
            if count is not None and not (1 <= count <= MOST_EPOCHS and count == int(count)):
                raise Refusal(f"The number of {name} must be a whole number from 1 to {MOST_EPOCHS:,}.")
        if self.speed is not None and not 0 < self.speed < math.inf:
            raise Refusal("The training speed must be above 0.")
