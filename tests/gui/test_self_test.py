import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from playground import cli
from playground.formats.examples import example_ids
from playground.gui import self_test
from playground.gui.editor import Editor
from playground.gui.panel_host import PanelHost
from playground.gui.pictures import Picture
from playground.gui.window import Window


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="Needs Xvfb")
def test_it_passes_in_a_real_window_and_leaves_nothing_behind(tmp_path, home):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    settings = ["env", "QT_QPA_PLATFORM=xcb", f"TMPDIR={temporary}"]
    result = subprocess.run(
        ["xvfb-run", "--auto-servernum", *settings, sys.executable, "-m", "playground", "--self-test"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    assert all(f"ok  example {example}\n" in result.stdout for example in example_ids())
    assert not home.exists()
    assert list(temporary.iterdir()) == []


def break_a_slot(patch):
    def refresh(host, change):
        raise ZeroDivisionError("in a slot")

    patch.setattr(PanelHost, "refresh", refresh)


def ignore_edits(patch):
    patch.setattr(Editor, "set_value", lambda *arguments: False)


def show_a_problem(patch):
    patch.setattr(Editor, "select", lambda editor, refs: editor.notify("The disk is full."))


def paint_nothing(patch):
    patch.setattr(Picture, "_paint_on", lambda *arguments: None)


def lose_a_library(patch):
    patch.setitem(sys.modules, "python_calamine", None)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (break_a_slot, "at example one-weight. ZeroDivisionError: in a slot"),
        (ignore_edits, "at example one-weight. Typing did not change Weight from"),
        (show_a_problem, "at example one-weight. The disk is full."),
        (paint_nothing, "at pictures. The .png picture is blank."),
        (lose_a_library, "at tables. ModuleNotFoundError"),
    ],
)
def test_it_fails_with_one_line_that_names_the_cause(open_window, monkeypatch, capsys, home, fault, message):
    monkeypatch.setattr(self_test, "example_ids", lambda: ["one-weight"])
    hook = sys.excepthook
    fault(monkeypatch)
    assert cli.main(["--self-test"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert (Window.all, sys.excepthook, os.environ["NETWORK_PLAYGROUND_HOME"]) == ([], hook, str(home))
