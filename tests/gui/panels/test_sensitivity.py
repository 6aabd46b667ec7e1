import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

import playground
from playground.core import editing
from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.view import View
from playground.gui.editor import Change
from playground.gui.pictures import Picture
from playground.gui.typeset.text import face, measured, shortened
from playground.gui.widgets.layers import KeptLayers
from playground.gui.widgets.plot import Plot
from tests.gui.driving import LEFT, drag, named, notice, press, type_into
from tests.gui.pixels import stale_area
from tests.oracle import random_network

VIEWS = ("sweep", "ranking", "map", "aim")
WATERFALL = "Where the result comes from"


def with_panel(work, show="sweep", **view):
    document = playground.load(work) if isinstance(work, str) else Document.of(work)
    view = View(panel="sensitivity", options={"sensitivity.show": show}, **view)
    return replace(Document.of(document.network, document.inputs), view=view)


@pytest.fixture
def jogging(open_window):
    return lambda show="sweep", **view: open_window(with_panel("jogging", show, **view))


def weight(window, index=0):
    return float(window.editor.network.values[index])


def texts(bars):
    QApplication.processEvents()
    return [(bar.name, bar.text) for bar in bars.chart.bars]


def row_centre(bars, place):
    QApplication.processEvents()
    return bars.chart.frame.rows[place].center().toPoint()


def choose(choice, text):
    choice.setCurrentText(text)
    assert choice.currentText() == text
    choice.activated.emit(choice.currentIndex())


def test_the_sweep_and_the_waterfall_follow_an_edit(jogging):
    window = jogging()
    type_into(named(window, "Weight from Jogging time to Calories burned"), "7")
    plot = named(window, "Sweep")
    assert plot.point == pytest.approx((7, 259.1))
    assert plot.drawing.start == pytest.approx((6.2, 235.1))
    assert plot.verdict.short == "+1 here adds 30 kcal"
    assert [text for _, text in texts(named(window, WATERFALL))] == ["210", "24.3", "24.8", "259.1"]


def test_outputs_in_different_units_get_a_plot_each(jogging):
    window = jogging()
    window.editor.select([window.editor.structure.inputs[0].id])
    QTest.qWait(20)
    plots = [named(window, name) for name in ("Sweep", "Sweep 2", "Sweep 3")]
    assert [plot.point[1] for plot in plots] == pytest.approx([235.1, 0.38304, 8.79])
    assert plots[1].ranges[1][1] < 2
    assert plots[1].subheading == "+1 min adds 0.00407 days"


def test_a_drag_is_one_undo_step_and_the_axes_keep_still(jogging):
    window = jogging()
    plot = named(window, "Sweep")
    start, ranges, area = plot.pixel(*plot.point).toPoint(), plot.ranges, plot.area()
    QTest.mouseClick(plot.viewport(), LEFT, pos=start + QPoint(3, 0))
    assert weight(window) == 6.2  # Taking hold changes nothing.
    drag(plot.viewport(), start, plot.pixel(10, 0).toPoint(), release=False)
    assert weight(window) == pytest.approx(10, abs=0.11)
    QTest.mouseMove(plot.viewport(), QPoint(5000, 0))
    QTest.mouseRelease(plot.viewport(), LEFT)
    assert (weight(window), plot.ranges, plot.area()) == (ranges[0][1], ranges, area)
    press(window, "Ctrl+Z")
    assert (weight(window), window.editor.history.undo_label) == (6.2, None)


def test_escape_takes_a_drag_back(jogging):
    window = jogging()
    plot = named(window, "Sweep")
    drag(plot.viewport(), plot.pixel(*plot.point).toPoint(), plot.pixel(1, 0).toPoint(), release=False)
    press(window, "Esc")
    QTest.mouseMove(plot.viewport(), plot.pixel(2, 0).toPoint())
    QTest.mouseRelease(plot.viewport(), LEFT)
    assert (weight(window), window.editor.history.undo_label) == (6.2, None)


def test_keys_move_the_point_and_walk_the_bars(jogging):
    window = jogging()
    named(window, "Sweep").setFocus()
    for keys in ("Right", "Right", "Shift+Left"):
        press(window, keys)
    assert weight(window) == 5.4
    press(window, "Home")
    assert weight(window) == 6.2
    named(window, WATERFALL).setFocus()
    press(window, "Down")
    assert window.editor.view.selection == (window.editor.structure.key(1),)
    assert named(window, "Sweep").point[0] == 8.1


def test_a_locked_weight_stays(jogging):
    window = jogging(locked=frozenset({"weights"}))
    plot = named(window, "Sweep")
    drag(plot.viewport(), plot.pixel(*plot.point).toPoint(), plot.pixel(1, 0).toPoint())
    assert weight(window) == 6.2
    assert "locked" in notice(window)
    QTest.mouseClick(named(window, "Aim at a value"), LEFT)
    assert not named(window, "Wanted output").isEnabled()


def test_bars_share_hover_and_selection_with_the_canvas(jogging):
    window = jogging()
    bars, key = named(window, WATERFALL), window.editor.structure.key(2)
    QTest.mouseMove(bars, row_centre(bars, 2))
    assert window.editor.hover == key
    QTest.mouseClick(bars, LEFT, pos=row_centre(bars, 2))
    assert window.editor.view.selection == (key,)


def test_the_ranking_and_its_choices(jogging):
    window = jogging("ranking")
    inputs, weights = named(window, "Inputs that matter most"), named(window, "Weights that matter most")
    assert texts(inputs) == [("Jogging time", "+18.6"), ("Runner’s mass", "+2.48"), ("Speed", "+2.43")]
    choose(named(window, "Rank by"), "By slope")
    assert [text for _, text in texts(weights)] == ["+80", "+30", "+3"]
    QTest.mouseClick(weights, LEFT, pos=row_centre(weights, 0))
    assert window.editor.view.selection == (window.editor.structure.key(2),)
    choose(named(window, "Output"), "Extra life")
    assert texts(inputs)[0] == ("Speed", "+0.00618")
    choose(named(window, "Line width shows"), "Lines: sensitivity")
    assert window.editor.view.options["lines"] == "sensitivity"
    assert window.editor.history.undo_label is None


def test_the_map_moves_an_input_and_a_weight_in_one_step(jogging):
    window = jogging("map")
    choose(named(window, "Up"), "Weight from Speed to Calories burned")
    plot = named(window, "Map of two at once")
    drag(plot.viewport(), plot.pixel(*plot.point).toPoint(), plot.pixel(60, 2).toPoint())
    assert (window.document.row[0], weight(window, 1)) == pytest.approx((60, 2), rel=0.15)
    press(window, "Ctrl+Z")
    assert (window.document.row[0], weight(window, 1)) == (30, 8.1)


def test_aiming_moves_the_weight_in_one_step_and_escape_restores_it(jogging):
    window = jogging("aim")
    box = named(window, "Wanted output")
    type_into(box, "259.1")
    assert weight(window) == 7
    assert "from 6.2 to 7" in named(window, "Result of aiming").text()
    type_into(box, "1000", finish=False)
    press(window, "Esc")
    assert weight(window) == 7
    press(window, "Ctrl+Z")
    assert (weight(window), box.text(), window.editor.history.undo_label) == (6.2, "235.1", None)


def test_a_missed_aim_leaves_nothing_of_earlier_keystrokes(open_window):
    window = open_window(with_panel(dense([[[1]]], None, ["tanh"]), "aim"))
    type_into(named(window, "Wanted output"), "0.5e1")
    assert weight(window) == 1
    assert named(window, "Result of aiming").text().startswith("It cannot reach 5")
    assert named(window, "Wanted output").value() == pytest.approx(np.tanh(1), abs=1e-6)


def test_a_large_network_shows_its_largest_terms_and_they_add_up(open_window):
    window = open_window(with_panel(from_sizes([784, 32, 10], "relu", "softmax")))
    editor = window.editor
    editor.select([editor.structure.key(500)])
    bars = named(window, WATERFALL)
    QApplication.processEvents()
    *terms, chosen, rest, total = bars.chart.bars
    largest = np.sort(np.abs(editor.network.values[:784]))[::-1]
    assert [abs(bar.end - bar.start) for bar in terms] == pytest.approx(largest[: len(terms)])
    assert chosen.ref == editor.structure.key(500)
    assert rest.end == pytest.approx(total.end) == pytest.approx(editor.network.values[:785].sum())
    assert len(window.panels.current.findChildren(QWidget)) < 60


def test_scaling_is_shown_and_the_sweep_is_in_real_units(open_window):
    window = open_window(with_panel("penguins"))
    node = window.editor.structure.inputs[0]
    window.editor.select([node.id])
    assert named(window, "Sweep").point[0] == window.document.row[0]
    first = named(window, WATERFALL).chart.bars[0]
    assert first.name.endswith(", scaled")
    assert f"({window.document.row[0]:g} − " in first.tip


@pytest.mark.parametrize("show", VIEWS)
def test_every_view_survives_awkward_networks_and_edits(open_window, show):
    plain = dense([[[1.0]]])
    names = [f"<b>An output with a name of forty letters {n}" for n in range(30)]
    networks = [
        editing.remove(plain, plain.parameter_keys),
        dense([[[1e308, 1e308]], [[-1e308]]], None, ["linear", "sigmoid"]),
        dense([[[1e308, 1e308]], [[1e308]]]),
        dense([[[1e-320, 0]]]),
        dense([np.ones((30, 2))], outputs=names),
        *map(random_network, range(4)),
    ]
    window = open_window(with_panel(plain, show), size=(1024, 768))
    editor = window.editor
    for network in networks:
        editor.open(with_panel(network, show))
        structure = editor.structure
        for ref in (structure.inputs[-1].id, structure.neurons[0].id, *network.parameter_keys[-1:]):
            editor.select([ref])
            window.panels.current.grab()
        editor.edit_network("Add", editing.add_neuron)
        window.panels.current.grab()
        editor.undo()
        QApplication.processEvents()
        assert window.width() == 1024


@pytest.mark.parametrize("show", VIEWS)
def test_every_plot_makes_a_picture_with_its_words(jogging, show):
    panel = jogging(show).panels.current
    plots = [w for w in panel.findChildren(QWidget) if w.property("picture") and w.isVisible()]
    assert plots
    for plot in plots:
        picture = Picture.of_widget(plot)
        svg = picture.encode(".svg").decode()
        assert "Calories burned" in svg and ',sans-serif"' in svg
        assert svg.count("<image") == (2 if show == "map" else 0)  # Only a map and its key are pixels.
        assert picture.encode(".pdf").startswith(b"%PDF")
        image = QImage.fromData(picture.encode(".png")).convertToFormat(QImage.Format.Format_RGB888)
        assert image.width() == 3 * picture.size.width() > 3 * plot.width()
        assert (np.frombuffer(image.constBits(), np.uint8) < 128).mean() > 0.005


def test_the_views_can_be_reached_by_keyboard(jogging):
    window = jogging()
    named(window, "Two at once").setFocus()
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    named(window, "Map of two at once").setFocus()
    press(window, "Up")
    assert window.document.row[1] > 3


def test_the_picture_button_copies_each_plot(jogging):
    window = jogging()
    QTest.mouseClick(named(window, "Copy or save a plot"), LEFT)
    menu = window.panels.current.findChild(QMenu)
    copies = [action for action in menu.actions() if action.text() == "Copy picture"]
    for action, name in zip(copies, ("Sweep", WATERFALL), strict=True):
        action.trigger()
        assert QApplication.clipboard().image() == Picture.of_widget(named(window, name)).image()
    menu.close()


@pytest.mark.parametrize("show", VIEWS)
def test_no_kept_pixel_is_stale_after_edits(open_window, show):
    window = open_window(with_panel(from_sizes([2, 3, 2], "relu", "sigmoid"), show))
    editor, panel, structure = window.editor, window.panels.current, window.editor.structure
    editor.select([structure.key(9)])
    edits = [
        (structure.key(9), 0.3),
        (structure.key(9), -9),
        (structure.key(0), 2),
        (structure.fields[0].id, -1),
    ]
    for quantity, value in edits:
        editor.set_value(quantity, value)
        QApplication.processEvents()
        screen = window.screen().grabWindow(window.winId())
        shown = screen.copy(QRect(panel.mapTo(window, QPoint()), panel.size())).toImage()
        for plot in panel.findChildren(Plot):
            plot._kept = KeptLayers()
        assert shown == panel.grab().toImage().convertToFormat(shown.format())


def test_moving_the_swept_weight_keeps_its_curve_and_any_other_redraws_it(jogging):
    window = jogging()
    plot, editor = named(window, "Sweep"), window.editor
    drawing = plot.drawing
    editor.set_value(editor.structure.key(0), 7.01)
    assert plot.drawing is drawing and plot.point == pytest.approx((7.01, 259.4))
    editor.set_value(editor.structure.key(1), 9.1)
    assert plot.drawing.outputs == pytest.approx(drawing.outputs + 3)


def test_the_line_goes_through_a_point_beside_a_step(open_window):
    window = open_window(with_panel(dense([[[1]]], [[-0.503]], ["step"])))
    plot = named(window, "Sweep")
    for value, output in ((0.502, 0), (0.504, 1)):
        window.editor.set_value(window.editor.structure.key(0), value)
        assert np.interp(value, plot.drawing.values, plot.drawing.outputs) == output == plot.point[1]


def test_a_start_that_overflows_is_left_off_the_sweep(open_window):
    window = open_window(with_panel(dense([[[1e200], [1e200]], [[1, -1]]])))
    editor = window.editor
    field = editor.structure.fields[0].id
    editor.select([field])
    editor.edit("", lambda document: document.with_values({field: 1e200}).pinned().with_values({field: 0}))
    window.grab()  # Qt warned here, which fails a test.
    assert np.isnan(editor.start_result.predictions[0])


def test_the_output_that_is_being_aimed_can_be_deleted(open_window):
    window = open_window(with_panel(dense([[[1], [2]]])))
    editor, last = window.editor, window.editor.structure.outputs[-1].id
    # What hears of the change before the Aim view does can take the focus, which ends the typing.
    editor.changed.connect(lambda change: change & Change.STRUCTURE and box.clearFocus())
    editor.set_option("sensitivity.show", "aim")
    editor.select([last])
    type_into(box := named(window, "Wanted output"), "5", finish=False)
    editor.edit_network("Delete", lambda network: editing.remove(network, [last]))
    assert box.value() == editor.result.predictions[0]


def test_shortening_never_leaves_part_of_a_number(qapp):
    whole = "Scaled back: 0.494123 × 5.78901 + 20.19 gives 23.051"
    for room in range(40, 240, 9):
        shown = shortened(measured(whole, face(12)), room)
        assert shown.width <= room + 1
        assert set(re.findall(r"[\d.]+", shown.words)) <= set(whole.split())


@pytest.mark.parametrize("size", [(1024, 768), (900, 620)])
def test_bars_never_overlap_with_the_largest_text(open_window, size):
    window = open_window("penguins", size)
    window.appearance.choose("text_size", "150")
    window.editor.change_view(panel="sensitivity")
    window.editor.select([window.editor.structure.key(0)])
    for scale in (0.9, 1.2):
        window.editor.edit_network("Scale", lambda net, by=scale: net.with_values(net.values * by))
        assert stale_area(window) is None
    bars = named(window, "Where the result comes from")
    assert bars.chart.frame.pitch >= face(12).height
    assert size[1] < 768 or bars.chart.frame.rows[-1].bottom() <= bars.height()
