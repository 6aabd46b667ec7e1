"""How well a network does on its rows: loss, and accuracy or R²."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Flags, Floats, Ints
from playground.core.document import Document
from playground.core.learning.losses import Loss, chunk_rows, forward
from playground.core.learning.samples import Samples, Task, task_of
from playground.core.learning.settings import Settings
from playground.core.network import Network


@dataclass(frozen=True, eq=False)
class Marks:
    """The results on some rows."""

    task: Task
    measure: Loss
    total: float  # Of the loss.
    outputs: Floats  # [row][output], scaled.
    targets: Floats
    out_of: int = 0  # For a sample, how many rows it stands for.

    @property
    def rows(self) -> int:
        return len(self.targets)

    @property
    def estimated(self) -> bool:
        """Whether these are only a sample of the training rows, or of the test rows."""
        return self.rows < self.out_of

    @property
    def loss(self) -> float:
        return self.measure.over(self.total, self.rows)

    @property
    def squared_errors(self) -> float:
        """Their sum, in real units. Infinite where a prediction overflowed."""
        with np.errstate(all="ignore"):
            predictions = np.where(np.isnan(self.outputs), np.inf, self.task.real(self.outputs))
            return float(np.nansum(np.square(predictions - self.task.real(self.targets))))

    @property
    def correct(self) -> Flags:
        """For each row, whether it is put in the right class. Meaningless where the targets are numbers."""
        task = self.task
        if task.kind == "classes":
            agree = task.classes(self.outputs) == task.classes(self.targets)
        else:
            same = task.says_yes(self.outputs) == task.says_yes(self.targets)
            agree = (same | np.isnan(self.targets)).all(axis=1)
        return np.asarray(agree & ~np.isnan(self.outputs).any(axis=1))

    @property
    def right(self) -> int | None:
        """How many rows are correct. None where the targets are numbers."""
        return None if self.task.kind == "numbers" else int(np.count_nonzero(self.correct))

    @property
    def accuracy(self) -> float | None:
        right = self.right
        return None if right is None else right / self.rows

    @property
    def r2(self) -> float | None:
        """The mean over the outputs whose targets vary. None for classes, or if none does."""
        if self.task.kind != "numbers":
            return None
        shares = []
        with np.errstate(all="ignore"):
            for outputs, targets in zip(self.outputs.T, self.targets.T, strict=True):
                known = ~np.isnan(targets)
                if known.any() and np.ptp(wanted := targets[known]) > 0:
                    shares.append(1 - np.square(outputs[known] - wanted).mean() / wanted.var())
            return float(np.mean(shares)) if shares else None

    def confusion(self, output: int = 0) -> Ints:
        """[actual][predicted] counts. Where each output is a yes or no, for that output."""
        task = self.task
        size = self.targets.shape[1] if task.kind == "classes" else 2
        known = slice(None) if task.kind == "classes" else ~np.isnan(self.targets[:, output])
        cells = task.classes(self.targets[known], output) * size + task.classes(self.outputs[known], output)
        return np.bincount(cells, minlength=size * size).reshape(size, size)


@dataclass(frozen=True)
class Score:
    train: Marks | None  # None where there are no such rows.
    test: Marks | None

    @property
    def judged(self) -> Marks | None:
        """The test rows, or the training rows where there is no split."""
        return self.test or self.train


def marking(network: Network, settings: Settings, task: Task, samples: Samples) -> Iterator[Marks]:
    """A chunk of rows at a time, so that a long table need not hold up the window. See `joined`."""
    measure = Loss(network.structure, settings)
    for rows, sent in forward(network, samples):
        yield Marks(task, measure, measure.total(sent, rows), sent.results.T.copy(), rows.targets)


def joined(parts: list[Marks]) -> Marks | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    outputs, targets = np.vstack([p.outputs for p in parts]), np.vstack([p.targets for p in parts])
    return Marks(parts[0].task, parts[0].measure, sum(p.total for p in parts), outputs, targets)


def marks(network: Network, settings: Settings, task: Task, samples: Samples) -> Marks | None:
    return joined(list(marking(network, settings, task, samples)))


class Scorer:
    """Scores on as many rows as can be done for every frame, and remembers its last answer."""

    def __init__(self) -> None:
        self._sample: tuple[Task, Samples, Samples] | None = None
        self._scored: tuple[tuple[object, ...], Score] | None = None

    def sample(self, document: Document) -> tuple[Task, Samples, Samples]:
        """The task, and the training and test rows that are scored."""
        task = task_of(document)
        if self._sample is None or self._sample[0] is not task:
            most = max(50, chunk_rows(task.structure))
            self._sample = task, task.train.thinned(most), task.test.thinned(most)
        return self._sample

    def score(self, document: Document, network: Network | None = None) -> Score:
        network, (task, *parts) = network or document.network, self.sample(document)
        key = (network, document.settings, task)
        if self._scored is None or any(a is not b for a, b in zip(key, self._scored[0], strict=True)):
            found = (marks(network, document.settings, task, rows) for rows in parts)
            pairs = zip(found, (task.train, task.test), strict=True)
            self._scored = key, Score(*(part and replace(part, out_of=len(whole)) for part, whole in pairs))
        return self._scored[1]


def score(document: Document) -> Score:
    task = task_of(document)
    return Score(
        *(marks(document.network, document.settings, task, rows) for rows in (task.train, task.test))
    )
