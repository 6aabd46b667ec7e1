"""Starting, editing, switching and memory; and predicting, saving and opening without a window."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest
from shiboken6 import isValid

import playground
from playground.core.assembly import from_sizes
from playground.core.document import Document
from playground.formats.examples import example_ids
from playground.gui import building
from playground.gui.panels import PANELS
from playground.gui.warm_up import WarmUp
from tests.benchmarks.measuring import Figure, command_ms, edit_ms, median_ms, settle, window_on, workload

_REPORT = """
import json, os, time
while not any(window.isExposed() for window in app.topLevelWindows()):
    app.processEvents()
app.processEvents()
status = open("/proc/self/status").read() if os.path.exists("/proc/self/status") else "VmRSS: 0"
print(json.dumps([time.time(), int(status.split("VmRSS:")[1].split()[0]) / 1024]), flush=True)
os._exit(0)
"""
_BARE = """
import numpy
from PySide6.QtWidgets import QApplication, QLabel
app = QApplication([])
window = QLabel("Hello")
window.resize(1366, 768)
window.show()"""
_OURS = """
import playground.cli
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda app: 0  # Comes back once the window is up, instead of waiting for the user.
playground.cli.main([{!r}])
app = QApplication.instance()"""
_WARMED_UP = """
from PySide6.QtCore import QEventLoop
from playground.gui.warm_up import WarmUp
from playground.gui.window import Window
loop = QEventLoop()
Window.all[0].findChild(WarmUp).destroyed.connect(loop.quit)
loop.exec()"""


def measure():
    yield from _starting()
    yield from _switching()
    yield from _edits()
    yield from _reshaping()
    yield from _without_a_window()


def _start(script):
    began = time.time()
    ended, megabytes = json.loads(
        subprocess.run([sys.executable, "-c", script + _REPORT], capture_output=True, check=True).stdout
    )
    return ended - began, megabytes


def _starting():
    runs = [(_start(_BARE), _start(_OURS.format("one-weight"))) for _ in range(7)]
    bare, ours = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    yield Figure("Start to the first example", ours, "s")
    yield Figure("The same, against a bare PySide6 and numpy window", ours / bare, "×", at_most=2.5)
    yield Figure("Memory, first example", runs[0][1][1], "MB", at_most=150)
    warm = _start(_OURS.format("jogging") + _WARMED_UP)[1]
    yield Figure("Memory, once its panels are made", warm, "MB", at_most=150)


def _switching():
    """Through the whole course, as a user would go after reading the first page."""
    with window_on("one-weight", warm=False) as window:
        warming = WarmUp(window.panels)
        while isValid(warming):
            QTest.qWait(100)

        def switch_ms(name):
            return median_ms(lambda: (window.files.open_source(name), settle()), 1, warm=False)

        rounds = [{name: switch_ms(name) for name in example_ids()} for _ in range(6)]
        usual = {name: statistics.median(times[name] for times in rounds[1:]) for name in rounds[0]}
        for when, times in (("first visit", rounds[0]), ("later visits", usual)):
            yield Figure(f"Switch to digits, {when}", times.pop("digits"), "ms", at_most=300)
            yield Figure(f"Switch example, {when}", statistics.median(times.values()), "ms", at_most=50)
            slowest = max(times, key=times.get)
            yield Figure(f"The slowest of those, {slowest}", times[slowest], "ms", at_most=50)
        window.files.open_source("jogging")
        themes = cycle(["dark", "light"])
        yield Figure(
            "Change theme",
            median_ms(lambda: (window.appearance.choose("theme", next(themes)), settle()), 5),
            "ms",
        )
        yield Figure(
            "Start or stop presenting", median_ms(lambda: (window.menus.run("present"), settle()), 5), "ms"
        )


def _edits():
    cases = (
        ("jogging", "jogging", 5),
        ("50 weights (4-5-5-1)", workload((4, 5, 5, 1)), 5),
        ("L", workload("L"), 16),
        ("XL", workload("XL"), 33),
    )
    for name, work, target in cases:
        with window_on(work, "") as window:
            for kind in (None, *(kind for kind in PANELS if kind.suits(window.editor.structure))):
                window.editor.change_view(panel=kind.name if kind else "")
                settle()
                yield Figure(
                    f"Edit, {name}, {kind.title if kind else 'no'} panel",
                    edit_ms(window),
                    "ms",
                    at_most=target,
                )


def _reshaping():
    limit = Document.of(from_sizes([990, 500, 10]))
    for name, document, target in (
        ("S", workload("S"), 50),
        ("L", workload("L"), 50),
        ("XL", workload("XL"), 300),
        ("500,000 weights", limit, None),
    ):
        with window_on(document, "arithmetic") as window:
            editor, repeats = window.editor, 10 if target else 2
            for what, work in (
                ("Remove a neuron", lambda e=editor: building.resize_layer(e, 1, -1)),
                ("Undo", editor.undo),
                ("Add a neuron", lambda e=editor: building.resize_layer(e, 1, 1)),
            ):
                times = []
                for _ in range(repeats):
                    if what != "Remove a neuron":
                        building.resize_layer(editor, 1, -1)
                        settle()
                    times.append(median_ms(lambda work=work: (work(), settle()), 1, warm=False))
                    if what == "Remove a neuron":
                        editor.undo()
                        settle()
                yield Figure(f"{what}, {name}", statistics.median(times), "ms", at_most=target)
            if target is None:
                yield Figure(f"Edit, {name}, Arithmetic panel", edit_ms(window, 5), "ms")


def _without_a_window():
    for name in ("L", "XL"):
        network = workload(name).network
        for count in (1, 1_000, 10_000):
            rows = np.random.default_rng(0).normal(size=(count, len(network.structure.fields)))
            yield Figure(
                f"predict, {name}, {count:,} rows", median_ms(lambda n=network, r=rows: n.predict(r), 5), "ms"
            )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.playground"
        for sizes in ((784, 32, 10), (784, 320, 10)):
            network = from_sizes(sizes)
            name = f"{network.structure.weight_count:,} weights"
            yield Figure(f"save, {name}", median_ms(lambda n=network: playground.save(n, path), 3), "ms")
            yield Figure(f"load, {name}", median_ms(lambda: playground.load(path), 3), "ms")
            yield Figure(f"predict command, {name}", command_ms("predict", os.fspath(path)), "ms")
    yield Figure("predict command, jogging", command_ms("predict", "jogging"), "ms")
