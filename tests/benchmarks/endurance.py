"""Memory while the window trains at full speed. TRAINING_MINUTES=10 gives the full run. Linux only."""

import os
import sys
from pathlib import Path

from playground.gui.trainer import trainer_for
from tests.benchmarks.measuring import Figure, window_on
from tests.benchmarks.training import run_for, task
from tests.gui.driving import named


def resident_mb():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def measure():
    if sys.platform != "linux":
        return
    minutes = float(os.environ.get("TRAINING_MINUTES", "0.25"))
    with window_on(task("L"), "train") as window:
        named(window, "Play").click()
        run_for(10)
        early = resident_mb()
        run_for(60 * minutes)
        epochs = trainer_for(window.editor).epochs
        what = f"Memory gained in {minutes:g} minutes of training L ({epochs:,.0f} epochs)"
        yield Figure(what, resident_mb() - early, "MB", at_most=5)
