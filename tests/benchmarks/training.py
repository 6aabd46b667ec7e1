"""Training: the engine beside scikit-learn, the window at full speed, clicks under load, and memory."""

import statistics
import time
import warnings
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from sklearn.neural_network import MLPRegressor

import playground
from playground.core.data.dataset import Dataset
from playground.core.learning.settings import Settings
from playground.gui.pace import FASTEST
from playground.gui.trainer import trainer_for
from tests.benchmarks.measuring import SIZES, Figure, edit_ms, window_on, workload
from tests.gui.driving import named

TRAINING_SIZES = SIZES | {"XL": (784, 64, 10)}


def rows_for(sizes, count):
    generator = np.random.default_rng(0)
    x = generator.uniform(-1, 1, (count, sizes[0]))
    return x, np.sign(np.sin(3 * x @ generator.normal(size=(sizes[0], sizes[-1]))))


def task(name, count=278, batch=10):
    """278 rows leave 250 to train on."""
    document = workload(TRAINING_SIZES[name])
    structure, (x, y) = document.structure, rows_for(TRAINING_SIZES[name], count)
    columns = dict(
        zip((f.id for f in structure.fields + structure.targets), np.hstack([x, y]).T, strict=True)
    )
    view = document.view.with_option("train.speed", FASTEST)
    return replace(document, data=Dataset(columns), settings=Settings(batch=batch), view=view)


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def against_scikit_learn(name, count, batch, epochs):
    sizes = TRAINING_SIZES[name]
    network, (x, y) = workload(sizes).network, rows_for(sizes, count)
    theirs = MLPRegressor(
        hidden_layer_sizes=sizes[1:-1], activation="tanh", solver="sgd", momentum=0, alpha=0,
        batch_size=batch, learning_rate_init=0.01, max_iter=epochs, n_iter_no_change=epochs,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore"):
        pairs = [
            (
                seconds(lambda: playground.train(network, x, y, rate=0.01, batch=batch, epochs=epochs)),
                seconds(lambda: theirs.fit(x, y.squeeze())),
            )
            for _ in range(3)
        ]
    ours, peer = (epochs / statistics.median(times) for times in zip(*pairs, strict=True))
    what = f"playground.train on {name}: {ours:,.0f} epochs/s against scikit-learn's {peer:,.0f}"
    return Figure(what, ours / peer, "×", at_least=2 if name == "XL" else 8)


class Frames(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def run_for(duration):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * duration), loop.quit)
    loop.exec()


def in_the_window(name, least):
    with window_on(task(name), "train") as window:
        trainer, frames = trainer_for(window.editor), Frames()
        yield Figure(f"Edit with Train open, {name}", edit_ms(window), "ms", at_most=5 if name == "S" else 16)
        named(window, "Map").viewport().installEventFilter(frames)
        named(window, "Play").click()
        run_for(0.5)
        epochs, frames.count, started = trainer.epochs, 0, time.perf_counter()
        run_for(2.5)
        took = time.perf_counter() - started
        yield Figure(
            f"Window at full speed, {name}", (trainer.epochs - epochs) / took, "epochs/s", at_least=least
        )
        yield Figure(f"Frames meanwhile, {name}", frames.count / took, "a second", at_least=50)


def click_ms(document):
    """From when a click on Play or Pause is due until the window has shown its effect: the worst but one."""
    with window_on(document, "train") as window:
        play, waits = named(window, "Play"), []
        for number in range(12):
            pause = 0.1 + number / 500
            due = time.perf_counter() + pause
            run_for(pause)
            play.click()
            play.repaint()
            waits.append(1000 * (time.perf_counter() - due))
        return sorted(waits)[-2]


def measure():
    for name in "SML":
        yield against_scikit_learn(name, 250, 10, 60)
    yield against_scikit_learn("XL", 2000, 32, 10)
    for name, least in (("S", 1500), ("M", None), ("L", 300)):
        yield from in_the_window(name, least)
    for what, document in (
        ("L", task("L")),
        ("L with 200,000 rows in one batch", task("L", 200_000, None)),
        ("XL with 5,000 rows", task("XL", 5000, 32)),
    ):
        yield Figure(f"Click on Play or Pause, {what}", click_ms(document), "ms", at_most=50)
