import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import playground
from playground.core.errors import Refusal
from playground.core.lessons import pages
from playground.formats import native
from playground.formats.examples import example_ids
from playground.gui import app
from playground.gui.panels import PANELS
from playground.gui.preferences import recent_files
from playground.gui.storage import autosave, kept_examples
from playground.gui.window import Window
from tests.damage import damaged_file
from tests.formats.awkward import FUZZ
from tests.gui.driving import named, notice, on_canvas, press, type_into

Button = QMessageBox.StandardButton
WEIGHT = "Weight from x to y"


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.playground"
    playground.save(playground.dense([[[2.0]]]), path)
    return path


@pytest.fixture
def answer(monkeypatch):
    """Sets the answer to the question about unsaved work, and gives the questions asked."""
    asked = []

    def choose(button):
        monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or button)
        return asked

    return choose


def saved_weight(path):
    return playground.load(path).network.values[0]


def marks(window, title):
    (item,) = window.library.list.findItems(title, Qt.MatchFlag.MatchExactly)
    return item.data(Qt.ItemDataRole.AccessibleDescriptionRole)


def test_saving_in_mid_edit_saves_what_was_typed(open_window, mine):
    window = open_window(mine)
    type_into(named(window, WEIGHT), "1/3", finish=False)
    assert window.isWindowModified()
    press(window, "Ctrl+S")
    assert saved_weight(mine) == 1 / 3
    assert not window.isWindowModified()
    assert playground.load(mine) == window.document
    assert recent_files() == [mine]


@pytest.mark.parametrize(
    ("button", "left", "on_disk"),
    [(Button.Cancel, False, 2), (Button.Discard, True, 2), (Button.Save, True, 5)],
)
def test_leaving_unsaved_work_asks(open_window, mine, answer, button, left, on_disk):
    window, asked = open_window(mine), answer(button)
    type_into(named(window, WEIGHT), "5")
    window.files.open_source("jogging")
    assert len(asked) == 1
    assert (window.files.example == "jogging", saved_weight(mine)) == (left, on_disk)


def test_undoing_back_to_what_was_saved_does_not_ask(open_window, mine, answer):
    window, asked = open_window(mine), answer(Button.Cancel)
    type_into(named(window, WEIGHT), "5")
    press(window, "Ctrl+Z")
    assert window.close()
    assert not asked


def test_edits_to_an_example_are_kept_marked_and_restorable(open_window, answer):
    window, asked = open_window(), answer(Button.Cancel)
    type_into(named(window, "Weight from Jogging time to Calories burned"), "10")
    press(window, "Ctrl+PgDown")
    assert (window.files.example, marks(window, "One weight")) == ("toes", "edited")
    window.close()
    window = open_window("one-weight")
    assert on_canvas(window, "Calories burned") == "300"
    window.commands["restore"].trigger()
    assert (on_canvas(window, "Calories burned"), marks(window, "One weight")) == ("226.8", "")
    assert playground.load("one-weight").network.values.tolist() == [7.56]
    assert not asked


def test_a_damaged_file_gives_its_cause_and_the_work_stays(open_window, mine, tmp_path):
    window = open_window(mine)
    type_into(named(window, WEIGHT), "5")
    (tmp_path / "cut.playground").write_bytes(mine.read_bytes()[:150])
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "cut.playground"))])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    assert "cut.playground" in notice(window)
    assert "truncated" in notice(window)
    assert (on_canvas(window, "y"), window.files.path) == ("5", mine)


def test_a_failed_save_gives_its_cause_and_keeps_the_window_open(open_window, answer, tmp_path, monkeypatch):
    window = open_window(playground.dense([[[2.0]]]))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: (str(tmp_path / "gone" / "a"), ""))
    answer(Button.Save)
    type_into(named(window, WEIGHT), "5")
    assert not window.close()
    assert "Cannot save a.playground: no such file" in notice(window)


_EDIT_AND_WAIT = """
import sys, playground
from PySide6.QtWidgets import QApplication
for value in sys.argv[1:]:
    window = playground.show(playground.dense([[[2.0]]]), block=False)
    window.editor.set_value(window.document.network.parameter_keys[0], float(value))
QApplication.exec()
"""


def test_work_comes_back_after_a_kill_with_two_windows_open(open_window, home, qtbot):
    with subprocess.Popen(
        [sys.executable, "-c", _EDIT_AND_WAIT, "7", "9"], stderr=subprocess.DEVNULL
    ) as other:
        try:
            qtbot.waitUntil(lambda: len(list(home.glob("autosave/*.playground"))) == 2, timeout=60_000)
            assert autosave.orphans() == []  # Their owner is alive.
        finally:
            other.kill()
    app.open_first_windows(None)
    windows = list(Window.all)
    assert sorted(on_canvas(window, "y") for window in windows) == ["7", "9"]
    assert all(window.files.unsaved for window in windows)
    assert autosave.orphans() == []


_SAVE_FOR_EVER = """
import sys, itertools, playground
from playground.core.assembly import from_sizes
networks = [from_sizes([300, 100, 10], seed=seed) for seed in (0, 1)]
for network in itertools.cycle(networks):
    playground.save(network, sys.argv[1])
    print(flush=True)
"""


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a process to be frozen")
def test_the_file_is_whole_at_any_moment_of_saving(tmp_path):
    path = tmp_path / "big.playground"
    with subprocess.Popen([sys.executable, "-c", _SAVE_FOR_EVER, path], stdout=subprocess.PIPE) as saver:
        try:
            saver.stdout.readline()
            for moment in range(12):
                time.sleep(0.003 * moment)
                os.kill(saver.pid, signal.SIGSTOP)
                assert playground.load(path).structure.weight_count == 31_000
                os.kill(saver.pid, signal.SIGCONT)
        finally:
            saver.kill()
    assert playground.load(path).structure.weight_count == 31_000


def test_an_unexpected_exception_is_shown_and_logged_and_the_app_carries_on(
    open_window, mine, home, monkeypatch
):
    window = open_window(mine)
    monkeypatch.setattr(sys, "excepthook", app.report_exception)
    window.toggle_side("library")
    window.editor.restyle()
    monkeypatch.setattr(window.library, "refresh", lambda change: 1 / 0)
    window.toggle_side("library")
    assert "ZeroDivisionError" in notice(window)
    assert "1 / 0" in (home / "errors.log").read_text()
    type_into(named(window, WEIGHT), "5")
    assert on_canvas(window, "y") == "5"


def test_two_windows_on_one_example_keep_both_edits(open_window, qtbot):
    first, second = open_window("three-inputs"), open_window("three-inputs")
    for window, name, text in ((first, "Speed", "222"), (second, "Jogging time", "333")):
        with qtbot.waitActive(window):
            window.activateWindow()
        type_into(named(window, f"Weight from {name} to Calories burned"), text)
    second.close()
    first.close()
    assert open_window("three-inputs").document.network.values.tolist() == [333, 222, 0.31]


def test_a_file_that_changed_elsewhere_is_not_replaced_unasked(open_window, mine):
    window = open_window(mine)
    playground.save(playground.dense([[[11.5]]]), mine)
    type_into(named(window, WEIGHT), "22")
    assert not window.files.save()
    assert (saved_weight(mine), "changed elsewhere" in notice(window)) == (11.5, True)
    assert window.files.save()
    assert saved_weight(mine) == 22


def test_opening_the_file_after_a_crash_gives_the_unsaved_work(open_window, mine):
    slot = autosave.Slot()
    slot.write(playground.Document.of(playground.dense([[[77.0]]])), mine)
    del slot  # Its lock goes, as in a crash.
    app.open_first_windows(str(mine))
    assert [(on_canvas(window, "y"), window.files.path) for window in Window.all] == [("77", mine)]


def test_a_home_that_cannot_be_written_still_lets_the_app_work(open_window, home, answer):
    home.write_text("a file, where the folder should be")
    window, asked = open_window(), answer(Button.Discard)
    window.appearance.choose("theme", "dark")
    assert window.canvas.backgroundBrush().color().lightness() < 50
    press(window, "PgDown")
    press(window, "Ctrl+PgDown")
    assert (window.files.example, asked) == ("toes", [])
    type_into(named(window, "Weight from Toes to Marathon fitness"), "5")
    press(window, "Ctrl+PgDown")
    assert len(asked) == 1


def test_whatever_damage_still_opens_can_be_shown(open_window, answer):
    answer(Button.Discard)
    window, opened = open_window(), 0
    for seed in range(200 * FUZZ):
        try:
            document = native.decode(damaged_file(seed))
        except Refusal:
            continue
        opened += window.files.open_document(document)
        for step in (
            lambda: None,
            window.commands["next_page"].trigger,
            partial(window.panels.toggle, PANELS[seed % 4].name),
        ):
            step()
            QApplication.processEvents()
    assert opened > 20


_TRAIN_FOR_EVER = """
import sys, playground
from PySide6.QtWidgets import QApplication
window = playground.show(sys.argv[1], block=False)
window.commands["train"].trigger()
QApplication.exec()
"""


def test_a_kill_in_mid_training_leaves_the_file_and_brings_back_the_run(open_window, home, qtbot, tmp_path):
    path, circle = tmp_path / "circle.playground", playground.load("circle")
    playground.save(circle, path)
    with subprocess.Popen([sys.executable, "-c", _TRAIN_FOR_EVER, path], stderr=subprocess.DEVNULL) as other:
        try:
            qtbot.waitUntil(lambda: any(home.glob("autosave/*.playground")), timeout=60_000)
        finally:
            other.kill()
    app.open_first_windows(None)
    (window,) = Window.all
    assert playground.load(path) == circle
    assert (window.files.path, window.document.start) == (path, circle.network)
    assert window.document.network != circle.network


def test_turning_pages_never_counts_as_an_edit():
    for example in example_ids():
        document = original = playground.load(example)
        for place in range(1, len(original.lesson.pages)):
            document = pages.turned_to(document, place)
            assert not kept_examples.is_edited(document, original), (example, place)
