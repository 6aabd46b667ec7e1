"""Memory over edits and training, on Linux. EDITS=100000 TRAINING_MINUTES=10 gives the full run."""

import os
import random
import sys
from pathlib import Path

from playground.gui.trainer import trainer_for
from tests.benchmarks.measuring import Figure, settle, window_on
from tests.benchmarks.training import run_for, task
from tests.gui.driving import named


def resident_mb():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def edit_many(editor, count):
    keys = editor.network.parameter_keys
    for number in range(count):
        editor.set_value(keys[number % len(keys)], random.uniform(-9, 9))
        if number % 20 == 0:
            settle()


def measure():
    if sys.platform != "linux":
        return
    edits = int(os.environ.get("EDITS", "5000"))
    with window_on("jogging", "") as window:
        edit_many(window.editor, 2000)  # Fills the undo history.
        early = resident_mb()
        edit_many(window.editor, edits)
        yield Figure(f"Memory gained in {edits:,} edits", resident_mb() - early, "MB", at_most=5)
    minutes = float(os.environ.get("TRAINING_MINUTES", "0.25"))
    with window_on(task("L"), "train") as window:
        named(window, "Play").click()
        run_for(10)
        early = resident_mb()
        run_for(60 * minutes)
        epochs = trainer_for(window.editor).epochs
        what = f"Memory gained in {minutes:g} minutes of training L ({epochs:,.0f} epochs)"
        yield Figure(what, resident_mb() - early, "MB", at_most=5)
