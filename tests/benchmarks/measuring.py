"""What the benchmarks share: workloads, clocks and a window to edit in."""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from playground.core.assembly import from_sizes
from playground.core.controls import is_locked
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
def window_on(work, panel=None, warm=True):
    """A 1366 × 768 window, closed afterwards without saving."""
    from unittest.mock import patch

    from PySide6.QtCore import QEvent
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QMessageBox

    import playground
    from playground.gui.panels import PANELS

    document = playground.load(work) if isinstance(work, str) else work
    if panel is not None:
        document = replace(document, view=replace(document.view, panel=panel))
    window = playground.show(document, block=False)
    for kind in PANELS if warm else ():  # As they are a few seconds after the start.
        window.panels.panel(kind)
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
    """From a key press in the inspector to the repainted window, on weights and values drawn at random."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from playground.gui.widgets.quantity_box import QuantityBox

    editor, generator, times = window.editor, np.random.default_rng(repeats), []
    while len(times) < repeats:
        key = editor.structure.key(generator.choice(np.flatnonzero(~editor.structure.is_bias)))
        if is_locked(editor.view, key):
            continue
        editor.select([key])
        editor.set_value(
            key, float(f"{(editor.network.value(key) or 0.1) * generator.uniform(0.6, 1.4):.2g}")
        )
        box = next(box for box in window.inspector.findChildren(QuantityBox) if box.quantity == key)
        window.inspector.ensureWidgetVisible(box)
        box.setFocus()
        settle()

        def edit(box=box):
            QTest.keyClick(box, Qt.Key.Key_Up)
            settle()

        times += [median_ms(edit, 1, warm=False) for _ in range(4)]
    return statistics.median(times)
