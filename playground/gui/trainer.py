"""Training in the window: short slices of a run between frames, and the way back to earlier moments."""

import math
import time
import weakref
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from playground.core.learning.losses import loss_title
from playground.core.learning.metrics import Scorer
from playground.core.learning.obstacles import Obstacle, divergence, movable, obstacle
from playground.core.learning.run import Run
from playground.core.learning.samples import task_of
from playground.core.learning.timeline import Moment, Timeline
from playground.core.learning.training import randomised
from playground.core.network import Network
from playground.core.numbers import format_number
from playground.gui.editor import Change, Editor
from playground.gui.pace import FASTEST, SLOWEST, Pace

if TYPE_CHECKING:
    from playground.gui.window import Window

_GROWTH = 16  # The loss is noted each time the run has grown by one part in this many.
_EDITS = Change.WEIGHTS | Change.INPUTS | Change.DATA | Change.SETTINGS | Change.START


@dataclass
class _Stamp:
    """When some weights were the current ones, so that undo can put the epoch back too."""

    weights: object  # A weak reference, which removes the stamp when nothing holds them any more.
    updates: int
    epochs: float
    on_the_curve: bool = True


class Trainer(QObject):
    changed = Signal()  # It started or stopped, or its counters moved without the weights.

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor = editor
        self.timeline = Timeline()
        self.updates, self.epochs = 0, 0.0
        self.playing = False
        self._run: Run | None = None
        self._stale = True  # The run has not seen the last edit.
        self._left = math.inf  # Updates until the next pause.
        self._paced = True
        self._gesture = object()
        self._pace = Pace()
        self._stamps: dict[int, _Stamp] = {}
        self.scorer = Scorer()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        editor.changed.connect(self._follow)
        editor.closed.connect(self.pause)
        self._stamp(editor.network)

    @property
    def speed(self) -> float:
        """In updates a second. By default it is slow for a single row, and 30 epochs a second for many."""
        chosen = self.editor.view.options.get("train.speed")
        if not (isinstance(chosen, int | float) and chosen > 0):
            rows = len(task_of(self.editor.document).train)
            chosen = self.editor.document.settings.speed or (30 * self.per_epoch if rows > 1 else 2)
        return min(max(chosen, SLOWEST), FASTEST)

    @property
    def per_epoch(self) -> int:
        rows = max(len(task_of(self.editor.document).train), 1)
        return math.ceil(rows / (self.editor.document.settings.batch or rows))

    def obstacle(self) -> Obstacle | None:
        document = self.editor.document
        free = movable(document.network, self.editor.view)
        return obstacle(document.network, document.settings, task_of(document).train, free)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        elif run := self._ready():
            epochs = self.editor.document.settings.epochs
            self._start(run.updates_for(epochs) if epochs else math.inf, paced=True)

    def one_update(self) -> None:
        self.pause()
        if self._ready():
            self._start(1, paced=False)

    def one_epoch(self) -> None:
        self.pause()
        if run := self._ready():
            self._start(run.updates_for(1), paced=False)

    def pause(self) -> None:
        self._timer.stop()
        if self.playing:
            self.playing = False
            self.changed.emit()

    def rewind(self) -> None:
        start = self.editor.document.start
        stamp = self._stamps.get(id(start.values))
        if not (stamp and stamp.on_the_curve and stamp.updates == 0):
            self._forget_curve()
        self._jump(start, 0, 0.0, "Rewind")

    def randomise(self) -> None:
        self.pause()
        free = movable(self.editor.network, self.editor.view)
        if not free.any():
            self.editor.notify("Every weight and bias is frozen, locked or switched off.")
            return
        self.editor.edit("Randomise", lambda document: randomised(document, free))

    def go_to(self, moment: Moment, gesture: object = None) -> None:
        """The curve beyond it stays until training goes on from there."""
        if moment.network:
            self._jump(moment.network, moment.updates, moment.epochs, "Go back in training", gesture)

    def _jump(self, to: Network, updates: int, epochs: float, label: str, gesture: object = None) -> None:
        self.pause()
        network, view = self.editor.network, self.editor.view
        held = network.active & ~movable(network.with_frozen(network.frozen, False), view)
        if (to.values != network.values)[held].any():  # Locked weights stay as they are.
            to = to.with_values(np.where(held, network.values, to.values))
        self.updates, self.epochs, self._run = updates, epochs, None
        self._hand_over(network.with_values(to.values), label, gesture)
        self.changed.emit()

    def _ready(self) -> Run | None:
        """The run, brought up to date with the document. None, with a notice, if it cannot learn."""
        if self._run and not self._stale:
            return self._run
        if problem := self.obstacle():
            self.pause()
            self.report(problem)
            return None
        document = self.editor.document
        parts = document.network, document.settings, task_of(document).train
        free = movable(document.network, self.editor.view)
        if self._run:
            self._run.reload(*parts, free)
        else:
            self._run = Run(*parts, document.seed, free)
            self._run.go_to(self.epochs, self.updates)
        self._stale, self.epochs = False, self._run.epochs
        for stamp in list(self._stamps.values()):
            stamp.on_the_curve &= stamp.updates <= self.updates
        self._note(document.network)
        return self._run

    def report(self, problem: Obstacle) -> None:
        way_out = (problem.remedy[0], partial(self.remedy, problem)) if problem.remedy else None
        self.editor.notify(problem.reason, way_out=way_out)

    def remedy(self, problem: Obstacle) -> None:
        if problem.remedy:
            self.editor.edit(*problem.remedy)

    def _start(self, updates: float, paced: bool) -> None:
        self._left, self._paced, self._gesture = updates, paced, object()
        self._pace, self.playing = Pace(), True
        if paced:
            self._timer.start(0)  # The button answers before any work is done.
        else:
            self._tick()
        if self.playing:
            self.changed.emit()

    @Slot()
    def _tick(self) -> None:
        if (run := self._ready()) is None:
            return
        speed = self.speed if self._paced else FASTEST
        due, deadline = self._pace.begin_slice(speed)
        wanted = int(min(self._left, due))
        done = self._advance(run, wanted, deadline)
        self._left -= done
        wait = self._pace.end_slice(speed, done, behind=done < wanted)
        if done:
            self._hand_over(run.network, "Train", self._gesture)
        if run.diverged:
            self._stop_diverging()
        elif self._left <= 0:
            self.pause()
        elif self.playing:
            self._timer.start(wait)

    def _advance(self, run: Run, wanted: int, deadline: float) -> int:
        done = 0
        while done < wanted and not run.diverged and (not done or time.perf_counter() < deadline):
            stride = max(1, run.updates // _GROWTH, run.per_epoch // 8)
            if not (made := run.advance(min(stride, wanted - done), deadline)):
                break
            done += made
            self.updates, self.epochs = run.updates, run.epochs
            self._note(run.network)
        return done

    def _note(self, network: Network) -> None:
        score = self.scorer.score(self.editor.document, network)
        train, test = (part.loss if part else math.nan for part in (score.train, score.test))
        measure = loss_title(network.structure, self.editor.document.settings)
        self.timeline.add(Moment(self.updates, self.epochs, train, test, measure, network))

    def _hand_over(self, network: Network, label: str, gesture: object) -> None:
        self._stamp(network)
        self.editor.apply(
            self.editor.document.with_network(network), label, gesture, locks=False, training=True
        )

    def _stop_diverging(self) -> None:
        self.pause()
        self._stale = True
        settings, rows = self.editor.document.settings, self.scorer.sample(self.editor.document)[1]
        reason, rate = divergence(self.editor.structure, settings, rows, int(self.epochs) + 1)
        way_out = (f"Go back and use rate {format_number(rate)}", lambda: self._slow_down(rate))
        self.editor.notify(reason, way_out=None if "settings" in self.editor.view.locked else way_out)

    def _slow_down(self, rate: float) -> None:
        """From weights this large no rate would recover, so it goes back to where things were best."""
        gesture, reachable = object(), self.timeline.reachable(self.editor.structure)
        calm = [
            m for m in reachable if m.network and abs(m.network.values).max() < 1e3 and m.train < math.inf
        ]
        if calm:
            self.go_to(min(calm, key=lambda moment: moment.train), gesture)
        else:
            self._jump(self.editor.document.start, 0, 0.0, "Rewind", gesture)
        self.editor.edit(
            "Lower the learning rate", lambda d: replace(d, settings=replace(d.settings, rate=rate)), gesture
        )

    def _stamp(self, network: Network) -> None:
        key, stamps = id(network.values), self._stamps
        watch = weakref.ref(network.values, lambda _: stamps.pop(key, None))
        stamps[key] = _Stamp(watch, self.updates, self.epochs)

    def _forget_curve(self) -> None:
        self.timeline = Timeline()
        for stamp in list(self._stamps.values()):
            stamp.on_the_curve = False

    @Slot(object)
    def _follow(self, change: Change) -> None:
        if change & Change.TRAINING:
            return
        if change & Change.OPENED:
            self._stamps.clear()
            self.scorer = Scorer()
            self._begin_again()
        elif change & _EDITS:
            self._stale = True
            if self.editor.history.redo_label:  # Undo, which more training would make impossible to redo.
                self.pause()
            if change & Change.WEIGHTS:
                self._place_weights()
        elif change & Change.VIEW and self._run:
            free = movable(self.editor.network, self.editor.view)
            self._stale = self._stale or not np.array_equal(free, self._run.learner.free)

    def _place_weights(self) -> None:
        """Weights seen before bring their epoch back, and a new start is epoch 0. An edit keeps the count."""
        network, start = self.editor.network, self.editor.document.start
        stamp = self._stamps.get(id(network.values))
        if stamp is None and network.values is start.values:
            self._begin_again()
        elif stamp is None:
            self._stamp(network)
        elif stamp.updates != self.updates or not stamp.on_the_curve:
            self.pause()
            self.updates, self.epochs, self._run = stamp.updates, stamp.epochs, None
            if not stamp.on_the_curve:
                self._forget_curve()
                self._stamp(network)
            self.changed.emit()

    def _begin_again(self) -> None:
        self.pause()
        self._forget_curve()
        self.updates, self.epochs, self._run = 0, 0.0, None
        self._stamp(self.editor.network)
        self.changed.emit()


def trainer_for(editor: Editor) -> Trainer:
    return editor.findChild(Trainer) or Trainer(editor)


def toggle_training(window: Window) -> None:
    trainer_for(window.editor).toggle()
