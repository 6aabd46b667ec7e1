import ast
import gc
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QScrollBar,
    QTableView,
    QWidget,
)

import playground
from playground.core.lessons.lesson import Lesson
from playground.core.view import View
from playground.formats.examples import example_ids
from playground.gui import notice_bar, warm_up
from playground.gui.actions import COMMANDS
from playground.gui.faults import collection_paused, resizes_held
from playground.gui.panels import PANELS, Panel
from playground.gui.theme import THEMES
from playground.gui.widgets.basics import elided
from tests.gui.driving import LEFT, named, notice, on_canvas, press, type_into
from tests.gui.pixels import stale_area


def test_the_first_launch_starts_small(open_window):
    window = open_window()
    assert (window.files.example, window.panels.current) == ("one-weight", None)
    assert window.library.isVisible()
    assert named(window, "Network") is window.canvas


def test_the_first_screen_does_not_wait_for_heavy_libraries():
    heavy = {"pyqtgraph", "onnx", "pygments", "chardet"}
    script = f"import sys, playground; playground.show(block=False); print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_search_and_click_through_rows(open_window):
    window = open_window()
    press(window, "Ctrl+F")
    type_into(QApplication.focusWidget(), "four RUNNERS")
    seen = []
    for _ in range(4):
        seen.append(on_canvas(window, "Marathon fitness"))
        QTest.mouseClick(named(window, "Next row"), LEFT)
    assert seen == ["0.9", "1", "0.85", "0.95"]


def test_every_example_opens_by_key_and_fits_a_small_screen(open_window):
    window = open_window(size=(1024, 768))
    for example in example_ids():
        QApplication.processEvents()
        assert (window.files.example, window.size().toTuple(), notice(window)) == (example, (1024, 768), "")
        press(window, "Ctrl+PgDown")


def test_new_network_from_sizes(open_window):
    window = open_window()
    press(window, "Ctrl+N")
    type_into(named(window, "Layer sizes"), "1000, 1000")
    assert window.files.example == "one-weight"
    type_into(named(window, "Layer sizes"), "3-4-2")
    assert [len(layer) for layer in window.editor.structure.layers] == [3, 4, 2]


def test_the_inspector_sets_bias_activation_name_and_unit(open_window):
    window = open_window(playground.dense([[[2.0]]]))
    QTest.mouseClick(named(window, "Add bias"), LEFT)
    type_into(named(window, "Bias of y"), "-2")
    named(window, "Activation").setFocus()
    QTest.keyClicks(named(window, "Activation"), "Si")
    assert on_canvas(window, "y") == "0.5"
    window.editor.select([window.editor.structure.outputs[0].id])
    type_into(named(window, "Name"), "Chance")
    type_into(named(window, "Unit"), "kg")
    assert window.canvas.accessibleDescription() == "Chance: 0.5 kg"


def test_hiding_one_control_hides_only_that(open_window):
    window = open_window("circle")

    def visible():
        return {widget.accessibleName() for widget in window.findChildren(QWidget) if widget.isVisible()}

    before = visible()
    window.editor.change_view(hidden=frozenset({"panel.code"}))
    assert before - visible() == {"Code panel"}


def test_a_lock_holds_whatever_the_way_in(open_window):
    document = playground.Document.of(playground.dense([[[2.0]]]))
    window = open_window(replace(document, view=replace(document.view, locked=frozenset({"weights"}))))
    assert not named(window, "Weight from x to y").isEnabled()
    for keys in ("Right", "Right", "Shift+Up", "Ctrl+K"):
        press(window, keys)
    assert window.document.network == document.network
    assert "locked" in notice(window)


@pytest.mark.parametrize("example", ["jogging", "circle", "digits"])
def test_controls_have_names_and_nothing_runs_while_idle(open_window, qtbot, example):
    window = open_window(example)
    for kind in PANELS:
        window.editor.change_view(panel=kind.name)
        for control in window.findChildren(QWidget):
            is_control = isinstance(control, QAbstractSpinBox | QAbstractSlider | QComboBox | QAbstractButton)
            if is_control and control.isVisible() and not isinstance(control, QScrollBar):
                from_qt = control.objectName().startswith("qt_") or type(control) is QAbstractButton
                assert control.accessibleName() or from_qt or getattr(control, "text", str)(), control
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in window.findChildren(QTimer)))


def test_no_two_commands_share_keys(open_window):
    keys = Counter(key.toString() for action in open_window().commands.values() for key in action.shortcuts())
    assert keys.most_common(1)[0][1] == 1


def test_every_command_runs(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *a: ("", ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *a: "")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: (str(tmp_path / Path(a[2]).name), ""))
    window = open_window("xor")
    for name in [
        *(name for name in COMMANDS if name not in ("close", "quit", "present")),
        "present",
        "present",
    ]:
        if window.files.unsaved:
            window.files.save()
        window.editor.select([window.editor.structure.neurons[0].id])
        window.commands[name].trigger()
        QApplication.processEvents()
    assert {path.suffix for path in tmp_path.iterdir()} >= {".playground", ".png", ".onnx"}


def contrast(first, second):
    def luminance(name):
        parts = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()[:3]
        ]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    return max(luminance(first), luminance(second)) / min(luminance(first), luminance(second))


@pytest.mark.parametrize("name", THEMES)
def test_text_has_enough_contrast(name):
    theme = THEMES[name]
    for text in (theme.text, theme.muted, theme.accent, theme.positive, theme.negative, theme.danger):
        assert min(contrast(text, theme.surface), contrast(text, theme.canvas)) >= 4.5
    for fill in (theme.accent, theme.positive, theme.negative, theme.danger):
        assert contrast(theme.on_accent, fill) >= 4.5
    for fill in (theme.tint, theme.warning, theme.map_positive, theme.map_negative):
        assert contrast(theme.text, fill) >= 4.5
    assert contrast(theme.accent, theme.tint) >= 4.5


def test_the_theme_and_layout_are_remembered(open_window):
    window = open_window()
    window.appearance.choose("theme", "dark")
    window.commands["library"].trigger()
    window.close()
    window = open_window()
    assert window.canvas.grab().toImage().pixelColor(5, 5).name() == THEMES["dark"].canvas
    assert not window.library.isVisible()


def test_handlers_that_run_inside_python_calls_report_their_faults():
    """See `reporting` for the crash that this prevents."""
    handlers = [
        (path.name, function.name, [ast.unparse(decorator) for decorator in function.decorator_list])
        for path in Path(import_module("playground.gui").__file__).parent.rglob("*.py")
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(function, ast.FunctionDef)
        and function.name in ("showEvent", "hideEvent", "resizeEvent")
    ]
    assert handlers
    assert [handler for handler in handlers if "reporting" not in handler[2]] == []


_REAL_KEYS = """
"$@" & app=$!
window=$(xdotool search --sync --onlyvisible --name 'mine.*Network Playground')
xdotool windowfocus --sync $window sleep 1 key Right Right type '7,5'
xdotool key Return ctrl+s ctrl+q
wait $app
"""


@pytest.mark.skipif(
    not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_the_real_window_with_real_keys(tmp_path):
    path = tmp_path / "mine.playground"
    playground.save(playground.dense([[[2.0]]]), path)
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1366x768x24",
        "timeout",
        "90",
        "bash",
        "-c",
        _REAL_KEYS,
        "-",
    ]
    done = subprocess.run(
        [*command, sys.executable, "-m", "playground", path],
        env={**os.environ, "QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert playground.load(path).network.predict([2]) == [15]


def test_tab_follows_the_screen(open_window):
    window = open_window("three-inputs")
    named(window, "Input Jogging time").setFocus()
    tops = []
    for _ in range(14):
        press(window, "Tab")
        tops.append(QApplication.focusWidget().mapTo(window, QPoint()).y())
        assert window.inspector.isAncestorOf(QApplication.focusWidget())
    assert tops == sorted(tops)


def test_the_largest_text_still_fits_a_small_screen(open_window):
    window = open_window("jogging", (1024, 768))
    window.appearance.choose("text_size", "150")
    QApplication.processEvents()
    assert window.size().toTuple() == (1024, 768)
    assert named(window, "Present").isVisible()
    assert window.canvas.network_scene.scale >= 1


def test_a_range_goes_to_the_input_that_it_was_typed_for(open_window):
    window = open_window("three-inputs")
    window.editor.select([window.editor.structure.inputs[0].id])
    type_into(named(window, "Slider from"), "200", finish=False)
    window.editor.select([window.editor.structure.outputs[0].id])
    structure = window.editor.structure
    assert [(field.low, field.high) for field in (structure.fields[0], *structure.targets)] == [
        (200, None),
        (None, None),
    ]


def test_a_panel_shown_by_a_change_knows_of_that_change(open_window):
    window = open_window("marathon")
    window.editor.change_view(panel="")
    window.editor.restyle()
    other = playground.load("toes")
    window.files.open_document(replace(other, view=replace(other.view, panel="data")))
    (table,) = window.panels.current.findChildren(QTableView)
    assert [heading.title for heading in table.model().headings if heading.kind == "input"] == ["Toes"]


def test_panels_are_made_in_quiet_moments_and_then_nothing_runs(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(warm_up, "_QUIET_MS", 1)
    monkeypatch.setattr(warm_up.gc, "freeze", lambda: None)
    window = open_window("one-weight")
    before = window.document
    with qtbot.waitSignal(warm_up.WarmUp(window.panels).destroyed, timeout=60_000):
        pass
    made = window.findChildren(Panel)
    assert len(made) == len(PANELS) - 1  # Pixels does not suit this network.
    assert not any(panel.isVisible() for panel in made)
    assert not any(timer.isActive() for timer in window.findChildren(QTimer))
    assert window.document == before


def test_a_confirmation_goes_away_but_a_problem_stays(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(notice_bar, "_BRIEF_MS", 20)
    window = open_window("one-weight")
    press(window, "Ctrl+Shift+C")
    assert "clipboard" in notice(window)
    qtbot.waitUntil(lambda: not notice(window))
    window.editor.confirm("Saved.")
    window.editor.notify("Something is wrong.")
    qtbot.wait(80)
    assert notice(window) == "Something is wrong."


def test_a_change_of_look_reaches_every_widget(open_window):
    def looks(window):
        QApplication.processEvents()
        return [
            (w.font().pixelSize(), w.palette().windowText().color()) for w in window.findChildren(QWidget)
        ]

    window = open_window("circle")
    before = looks(window)
    window.appearance.choose("text_size", "150")
    window.appearance.choose("theme", "dark")
    assert all(now[0] > then[0] for now, then in zip(looks(window), before, strict=True))
    window.appearance.choose("text_size", "100")
    window.appearance.choose("theme", "light")
    assert looks(window) == before


def test_shortened_text_never_shows_part_of_a_number(qapp):
    text, metrics = "Train −1.23456e−12, test 1,250.5 of all", QFontMetrics(qapp.font())
    numbers = {"−1.23456e−12", "1,250.5"}
    shown = {elided(metrics, text, width) for width in range(20, 400)}
    assert {text, "Train …"} <= shown
    for each in shown:
        assert {word.rstrip("…,") for word in each.split() if re.search(r"[−\d]", word)} <= numbers


def test_the_first_window_of_a_run_has_the_apps_own_type():
    script = """
import playground
from PySide6.QtWidgets import QWidget
window = playground.show("jogging", block=False)
fonts = [widget.font() for widget in window.findChildren(QWidget) if widget.isVisible()]
print(sorted({(font.families()[0], font.pixelSize() > 0) for font in fonts}), flush=True)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "[('Inter', True)]"


def test_an_example_is_first_painted_where_it_will_stay(open_window):
    class Sizes(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.add(window.canvas.size().toTuple())
            return False

    window, painted, sizes = open_window("digits"), set(), Sizes()
    window.canvas.viewport().installEventFilter(sizes)
    for name in example_ids():
        painted.clear()
        window.files.open_source(name)
        for _ in range(4):
            QApplication.processEvents()
        assert painted == {window.canvas.size().toTuple()}, name


@pytest.mark.parametrize("allocations", [5, 20, 60, 150, 400])
def test_the_theme_can_change_while_abandoned_widgets_await_collection(open_window, allocations):
    window, usual = open_window("one-weight"), gc.get_threshold()
    gc.collect()
    gc.disable()
    for _ in range(50):
        abandoned = QTableView()
        abandoned.cycle = abandoned
    del abandoned
    gc.set_threshold(gc.get_count()[0] + allocations)
    gc.enable()
    try:
        window.appearance.choose("theme", "dark")
    finally:
        gc.set_threshold(*usual)
    assert window.palette().window().color() == QColor(THEMES["dark"].surface)
    assert gc.isenabled()


def test_a_closed_window_leaves_no_widget_for_the_collector(open_window):
    gc.collect()
    with collection_paused():
        before = len(QApplication.allWidgets())
        window = open_window("circle")
        for kind in PANELS:
            window.panels.panel(kind)
        window.close()
        window.deleteLater()
        for _ in range(2):
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert len(QApplication.allWidgets()) <= before


@pytest.mark.parametrize(
    ("panel", "views"),
    [
        ("arithmetic", ["terms", "matrix", "backward"]),
        ("sensitivity", ["sweep", "ranking", "map", "aim"]),
        ("data", ["rows", "histograms", "notes"]),
        ("train", ["loss", "results", "landscape"]),
        ("pixels", ["seen", "weights", "evidence", "mistakes"]),
        ("code", [None]),
    ],
)
def test_a_panel_survives_a_resize_that_arrives_after_its_network_has_gone(open_window, panel, views):
    """Opening a document can resize a panel and then close it, so that it never hears of the change."""
    window, other = open_window("one-weight", (1500, 950)), playground.load("one-weight")
    other = replace(other, lesson=Lesson(), view=View(covered=frozenset({other.structure.outputs[0].id})))
    editor, digits = window.editor, replace(playground.load("digits"), lesson=Lesson())
    for view in views:
        showing = replace(digits, view=View(panel=panel).with_option(f"{panel}.show", view))
        editor.open(showing)
        QApplication.processEvents()
        with resizes_held():
            panel_now = window.panels.current
            panel_now.resize(panel_now.width() - 300, panel_now.minimumSizeHint().height())
            editor.open(other)
        assert window.panels.current is None
        editor.open(showing)
        assert stale_area(window) is None
