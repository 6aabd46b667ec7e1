"""What the benchmarks share: workloads, clocks and a window to edit in."""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from playground.core.assembly import from_sizes
from playground.core.document import Document

SIZES = {"S": (2, 4, 2, 1), "M": (2, 8, 8, 1), "L": (7, *[8] * 6, 1), "XL": (784, 32, 10)}


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self):
        return (self.at_most is not None and self.value > self.at_most) or (
            self.at_least is not None and self.value < self.at_least
        )


def workload(name, seed=1):
    """A tanh network of a named size, or of the sizes given, with random inputs."""
    network = from_sizes(SIZES.get(name, name), "tanh", "tanh", seed)
    inputs = np.random.default_rng(seed).uniform(-1, 1, len(network.structure.fields)).round(2)
    return Document.of(network, dict(zip(network.structure.column, inputs.tolist(), strict=True)))


def median_ms(work, repeats=25, warm=True):
    if warm:
        work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def command_ms(*arguments, repeats=3):
    line = [sys.executable, "-m", "playground", *map(str, arguments)]
    return median_ms(lambda: subprocess.run(line, check=True, capture_output=True), repeats)


def settle():
    """Lets Qt lay out and repaint."""
    from PySide6.QtWidgets import QApplication

    for _ in range(2):
        QApplication.processEvents()


@contextmanager
def window_on(work, panel=None):
    """A 1366 × 768 window, closed afterwards without saving."""
    from unittest.mock import patch

    from PySide6.QtCore import QEvent
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QMessageBox

    import playground

    document = playground.load(work) if isinstance(work, str) else work
    if panel is not None:
        document = replace(document, view=replace(document.view, panel=panel))
    window = playground.show(document, block=False)
    window.resize(1366, 768)
    QTest.qWaitForWindowExposed(window)
    window.activateWindow()
    QTest.qWait(50)
    with patch.object(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard):
        yield window
        window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def edit_ms(window, repeats=60):
    """From a key press in the inspector's first weight box to the repainted window."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QAbstractSpinBox

    boxes = window.inspector.findChildren(QAbstractSpinBox)
    box = next(box for box in boxes if box.accessibleName().startswith("Weight from"))
    box.setFocus()
    keys = cycle([Qt.Key.Key_Up] * 5 + [Qt.Key.Key_Down] * 5)

    def edit():
        QTest.keyClick(box, next(keys))
        settle()

    return median_ms(edit, repeats)
