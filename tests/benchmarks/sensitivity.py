"""One edit with each view of the Sensitivity panel showing, a drag on the sweep, and aiming."""

from dataclasses import replace
from functools import partial
from itertools import cycle

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playground.core.sensitivity.aiming import aim
from tests.benchmarks.measuring import Figure, edit_ms, median_ms, settle, window_on, workload
from tests.gui.driving import named

TARGETS = {"S": 5, "L": 16, "XL": 33}


def drag_ms(window):
    plot = named(window, "Sweep")
    start, shifts = plot.pixel(*plot.point).toPoint(), cycle([*range(0, 40, 4), *range(40, 0, -4)])
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)

    def move():
        QTest.mouseMove(plot.viewport(), start + QPoint(next(shifts), 0))
        settle()

    taken = median_ms(move, 40)
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
    return taken


def measure():
    for name, target in TARGETS.items():
        document = workload(name)
        with window_on(document, "") as window:
            yield Figure(f"Edit on {name}, no panel", edit_ms(window), "ms")
        for show in ("sweep", "ranking", "map", "aim"):
            showing = replace(document, view=document.view.with_option("sensitivity.show", show))
            with window_on(showing, "sensitivity") as window:
                yield Figure(f"Edit on {name}, Sensitivity: {show}", edit_ms(window), "ms", at_most=target)
                if show == "sweep":
                    yield Figure(f"Drag on the sweep of {name}", drag_ms(window), "ms", at_most=target)
        key = document.structure.key(len(document.network.values) - 1)
        yield Figure(f"Aim on {name}", median_ms(partial(aim, document, key, -1, 0.25), 5), "ms")
        slopes = partial(document.network.sensitivity, document.row)
        yield Figure(f"network.sensitivity on {name}", median_ms(lambda s=slopes: s().parameters), "ms")
