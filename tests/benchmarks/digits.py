"""Drawing on the pad, opening the digits example, and how well that example reads."""

import math
import statistics
import time
from itertools import count

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import playground
from playground.core.images.pixels import with_grid
from playground.core.learning.metrics import score
from playground.core.learning.training import fit, randomised
from tests.benchmarks.measuring import Figure, edit_ms, median_ms, settle, window_on, workload
from tests.digits.held_out import HELD_OUT
from tests.digits.mouse import drawings, recognised
from tests.gui.driving import named

VIEWS = ("seen", "weights", "evidence", "mistakes")


def measure():
    digits = playground.load("digits")
    for name, document, views, target in (
        ("digits", digits, VIEWS, 33),
        ("XL", with_grid(workload("XL"), 28), VIEWS[:3], 33),
        ("784-320-10", with_grid(workload((784, 320, 10)), 28), VIEWS[:3], None),
    ):
        with window_on(document, "pixels") as window:
            for view in views:
                window.editor.set_option("pixels.show", view)
                settle()
                yield Figure(f"Pen move, {name}, {view}", _move_ms(window), "ms", at_most=target)
                yield Figure(f"Weight edit, {name}, {view}", edit_ms(window, 20), "ms", at_most=target)
            yield Figure(f"Pen move after 1,000 points, {name}", _move_ms(window, 1000), "ms", at_most=target)
    yield Figure("Switch to digits", _switch_ms(), "ms", at_most=300)
    yield Figure("Digits: test scans right", 100 * score(digits).test.accuracy, "%", at_least=95)
    drawn = drawings(HELD_OUT, each=25, seed=1)
    yield Figure("Digits: held-out drawings right", _percent(recognised(digits, drawn)), "%", at_least=90)
    retrained = fit(randomised(digits, digits.network.trainable))
    yield Figure("The same, retrained", _percent(recognised(retrained, drawn)), "%", at_least=90)


def _move_ms(window, earlier=0):
    """From a move of the mouse to the repainted window."""
    pad, turns = named(window, "Drawing pad"), count()
    pad.clear()
    paper = pad.paper()

    def spot():
        angle = 0.1 * next(turns)
        return (
            paper.center() + QPointF(math.sin(2.1 * angle), math.cos(angle)) * paper.width() / 3
        ).toPoint()

    def move():
        QTest.mouseMove(pad, spot())
        settle()

    QTest.mousePress(pad, Qt.MouseButton.LeftButton, pos=spot())
    pad.editor.blockSignals(True)  # The points before the timed ones need not be shown.
    for _ in range(earlier):
        QTest.mouseMove(pad, spot())
    pad.editor.blockSignals(False)
    result = median_ms(move, 40)
    QTest.mouseRelease(pad, Qt.MouseButton.LeftButton, pos=spot())
    return result


def _switch_ms():
    times = []
    with window_on("one-weight") as window:
        for source in ("digits", "one-weight") * 5:
            started = time.perf_counter()
            window.files.open_source(source)
            settle()
            times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[::2])


def _percent(flags):
    return 100 * float(flags.mean())
