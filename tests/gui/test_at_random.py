"""Set MONKEY_ACTIONS and MONKEY_SEEDS for a long run, and pass -s to see its memory."""

import ctypes
import gc
import os
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from playground.gui.canvas.items import Item
from playground.gui.panels import PANELS
from playground.gui.widgets.basics import LiveLabel
from tests.gui.monkey import Monkey
from tests.gui.pixels import stale_area

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 300))
SEEDS = [int(seed) for seed in os.environ.get("MONKEY_SEEDS", "1 2 3").split()]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_stays_true_whatever_is_done(open_window, monkeypatch, tmp_path, seed):
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *a: ("", ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *a: "")
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *a: (str(tmp_path / f"out{Path(a[2]).suffix}"), "")
    )
    monkey = Monkey(open_window(["jogging", "circle", "half-adder"][seed % 3]), seed, tmp_path)
    for kind in PANELS if seed % 2 else ():  # As the warm-up leaves them: made, but never shown.
        monkey.window.panels.panel(kind)
    for done in range(1, ACTIONS + 1):
        monkey.act()
        if done % 2500 == 0 and sys.platform == "linux":
            monkey.window.files.open_source("one-weight")  # So that the same is held each time.
            print(f"{done:,} actions: {_megabytes()} MB, {len(gc.get_objects()):,} objects", flush=True)
    monkey.undo_everything()
    monkey.save_and_reopen()


def _megabytes():
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Freed memory would otherwise go on counting.
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) // 1024


@pytest.mark.parametrize("size", [(1024, 768), (1500, 950)])
@pytest.mark.parametrize("forgetful", [Item, LiveLabel])
def test_a_missed_repaint_would_be_noticed(open_window, monkeypatch, forgetful, size):
    window = open_window("one-weight", size)
    assert stale_area(window) is None
    with monkeypatch.context() as patch:
        patch.setattr(forgetful, "update", lambda self: None)
        window.editor.set_value(window.editor.structure.key(0), 0.7)
        QApplication.processEvents()
        window.editor.set_value(window.editor.structure.key(0), 0.8)
    assert stale_area(window) is not None
