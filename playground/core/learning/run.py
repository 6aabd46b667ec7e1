"""A training run: epochs of shuffled batches, in short stretches, so that it can stop at any moment."""

import math
import time
from collections.abc import Callable

import numpy as np

from playground.core.arrays import Flags, Floats, Ints
from playground.core.learning.learner import Learner
from playground.core.learning.losses import chunk_rows
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.network import Network

LARGEST = 3e38  # Maps and large runs use float32, so a weight beyond this has overflowed.
_LARGE_NETWORK = 10_000  # Parameters. From here on float32 is much faster.
_STRETCH = 32  # The most updates between looks at the clock and at the weights.


class Run:
    def __init__(
        self, network: Network, settings: Settings, samples: Samples, seed: int = 0, free: Flags | None = None
    ) -> None:
        self.epoch = 0  # How many are finished.
        self.place = 0  # How many rows of this epoch have been learnt from.
        self.updates = 0
        self.diverged = False
        self._met: float | None = None  # While it is a number, each row's loss is added to it.
        self._generator = np.random.default_rng(abs(seed))
        self._order: Ints | None = None
        self._network: Network | None = None
        self._take(network, settings, samples, free)

    def reload(
        self, network: Network, settings: Settings, samples: Samples, free: Flags | None = None
    ) -> None:
        """Carries on after an edit. Momentum is kept unless the edit has made it meaningless."""
        before, was = self.learner, self.network
        if len(samples) != len(self.samples):  # A begun epoch ends here, so that the count never runs back.
            self.epoch, self.place, self._order = math.ceil(self.epochs), 0, None
        self._take(network, settings, samples, free)
        now = self.learner
        if was == network and before.settings.method == settings.method and (before.free == now.free).all():
            now.optimizer.memory[...], now.optimizer.count = before.optimizer.memory, before.optimizer.count
        self.diverged = False

    def go_to(self, epochs: float, updates: int) -> None:
        """Sets the counters, for weights that come from another moment."""
        self.epoch, self.place = divmod(round(epochs * len(self.samples)), len(self.samples))
        self.updates, self._order = updates, None

    @property
    def network(self) -> Network:
        if self._network is None:
            self._network = self.learner.network()
        return self._network

    @property
    def epochs(self) -> float:
        """With the share of this one that is done."""
        return self.epoch + self.place / len(self.samples)

    @property
    def per_epoch(self) -> int:
        return math.ceil(len(self.samples) / self.batch)

    def updates_for(self, epochs: int) -> int:
        """To finish this many epochs, counting one that has begun."""
        return (epochs - 1) * self.per_epoch + math.ceil((len(self.samples) - self.place) / self.batch)

    def advance(self, updates: int, deadline: float = math.inf) -> int:
        """Makes that many updates, or fewer if `time.perf_counter()` passes the deadline. Says how many."""
        first, most_rows = self.updates, self._chunk * (1 if deadline < math.inf else 4)
        with np.errstate(all="ignore"):
            while (left := first + updates - self.updates) > 0 and not self.diverged:
                if self._order is None:
                    rows = len(self.samples)
                    mixed = self.learner.settings.shuffle and self.batch < rows
                    self._order = self._generator.permutation(rows) if mixed else np.arange(rows)
                size = min(self.batch, len(self._order) - self.place)
                if size > self._chunk:
                    self._gather(self._order[self.place : self.place + size])
                else:
                    count = min(left, _STRETCH, most_rows // size, (len(self._order) - self.place) // size)
                    self._stretch(self._order[self.place : self.place + count * size].reshape(count, size))
                if self.place == len(self.samples):
                    self.epoch, self.place, self._order = self.epoch + 1, 0, None
                if time.perf_counter() > deadline:
                    break
        return self.updates - first

    def one_epoch(self) -> float:
        """Gives its loss, with each row's share taken just before that row's update."""
        self._met = 0.0
        self.advance(self.per_epoch)
        met, self._met = self._met, None
        return self.learner.loss.over(met, len(self.samples))

    def _take(self, network: Network, settings: Settings, samples: Samples, free: Flags | None) -> None:
        large = len(network.values) >= _LARGE_NETWORK and len(samples) > 1
        free = network.trainable if free is None else free
        self.learner = Learner(network, settings, samples, free, np.float32 if large else np.float64)
        self.samples = samples
        self.batch = min(settings.batch or len(samples), len(samples))
        self._network = network
        self._chunk = chunk_rows(network.structure)
        self._gathered, self._total = 0, np.zeros_like(self.learner.weights)

    def _batches(self, rows: Ints) -> tuple[Floats, Floats]:
        """[batch][node][row] features and targets, for [batch][row] row numbers."""
        dtype = self.learner.weights.dtype
        features, targets = self.samples.features.take(rows, 0), self.samples.targets.take(rows, 0)
        return features.transpose(0, 2, 1), np.ascontiguousarray(targets.transpose(0, 2, 1), dtype)

    def _stretch(self, rows: Ints) -> None:
        """Several updates, with one check at the end. If that fails they are done again, one at a time."""
        learner, (count, size) = self.learner, rows.shape
        (sent, send), (features, targets) = learner.pass_for(size), self._batches(rows)
        undo, moves = self._undoer(), learner.mover(sent.gradient, learner.factor(size))
        judged = learner.loss.judged(sent)
        seen = np.empty((count, *judged.shape)) if self._met is not None else None
        for number, batch in enumerate(zip(features, targets, strict=True)):
            send(*batch)
            for step in moves:
                step()
            if seen is not None:
                seen[number] = judged
        if self._kept(undo, count, size):
            if seen is not None:
                self._meet(*(each.transpose(1, 0, 2).reshape(-1, rows.size) for each in (seen, targets)))
        elif count > 1:
            self.diverged = False
            for batch in rows:
                if not self.diverged:
                    self._stretch(batch[np.newaxis])

    def _gather(self, batch: Ints) -> None:
        """One chunk of a batch that is too large to send at once. The last chunk makes the update."""
        learner, rows = self.learner, batch[self._gathered : self._gathered + self._chunk]
        (sent, send), (features, targets) = learner.pass_for(len(rows)), self._batches(rows[np.newaxis])
        send(features[0], targets[0])
        self._meet(learner.loss.judged(sent), targets[0])
        self._total += sent.gradient
        self._gathered += len(rows)
        if self._gathered == len(batch):
            undo = self._undoer()
            learner.move(self._total, learner.factor(len(batch)))
            self._kept(undo, 1, len(batch))
            self._gathered, self._total[...] = 0, 0

    def _meet(self, judged: Floats, targets: Floats) -> None:
        if self._met is not None:
            self._met += float(self.learner.loss.terms(judged, targets).sum())

    def _undoer(self) -> Callable[[], None]:
        learner, optimizer = self.learner, self.learner.optimizer
        saved = learner.weights.copy(), optimizer.memory.copy(), optimizer.count

        def undo() -> None:
            learner.weights[...], optimizer.memory[...], optimizer.count = saved

        return undo

    def _kept(self, undo: Callable[[], None], count: int, size: int) -> bool:
        if not np.abs(self.learner.weights).max() < LARGEST:
            undo()
            self.diverged = True
            return False
        self.updates, self.place, self._network = self.updates + count, self.place + count * size, None
        return True
