from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import playground
from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.editing import add_neuron, remove
from playground.core.images.pixels import with_grid
from playground.core.view import View
from playground.gui.lesson.turning import turn_page
from tests.gui.driving import LEFT, drag, named, node_id, notice, press

VIEWS = ["seen", "weights", "evidence", "mistakes"]
ONE = [[(0.3, 0.3), (0.4, 0.15), (0.4, 0.6)], [(0.28, 0.6), (0.52, 0.6)]]
THREE = [[(0.3, 0.2), (0.5, 0.1), (0.7, 0.25), (0.5, 0.47), (0.73, 0.7), (0.5, 0.9), (0.27, 0.8)]]
CLOSING = [[(0.3, 0.2), (0.32, 0.35), (0.5, 0.47), (0.28, 0.62), (0.27, 0.8)]]


@pytest.fixture(scope="module")
def digits():
    return playground.load("digits")


def pictured(network, columns):
    return with_grid(
        Document.of(network, dict.fromkeys(network.structure.column, 0), view=View(panel="pixels")), columns
    )


def draw(window, strokes, release=True):
    pad = named(window, "Drawing pad")
    paper = pad.paper()
    for stroke in strokes:
        points = [
            QPoint(round(paper.x() + x * paper.width()), round(paper.y() + y * paper.height()))
            for x, y in stroke
        ]
        QTest.mousePress(pad, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(pad, point)
        if release:
            QTest.mouseRelease(pad, LEFT, pos=points[-1])


def show(window, view):
    window.editor.set_option("pixels.show", view)
    QApplication.processEvents()


def click_tile(gallery, place):
    QTest.mouseClick(gallery.viewport(), LEFT, pos=gallery.visualRect(gallery.model().index(place)).center())


def test_the_bars_follow_the_pen_before_it_is_lifted(open_window, digits):
    window = open_window(digits)
    assert named(window, "Answer").text() == "No ink yet"
    draw(window, THREE, release=False)
    chances = digits.network.predict(window.document.row)
    shown = dict(
        part.split(": ") for part in named(window, "Output bars").accessibleDescription().split(", ")
    )
    assert named(window, "Answer").text() == "It says 3"
    assert [float(text.lstrip("<> ")) for text in shown.values()] == pytest.approx(chances, abs=0.001)
    QTest.mouseRelease(named(window, "Drawing pad"), LEFT)


def test_each_stroke_is_one_undo_step_and_drawing_goes_on_from_there(open_window, digits):
    window = open_window(digits)
    draw(window, ONE[:1])
    first = window.document.row
    draw(window, ONE[1:])
    both = window.document.row
    assert named(window, "Answer").text() == "It says 1"
    press(window, "Ctrl+Z")
    assert np.array_equal(window.document.row, first)
    draw(window, ONE[1:])
    assert np.array_equal(window.document.row, both)
    QTest.mouseClick(named(window, "Clear"), LEFT)
    assert not window.document.row.any()
    for expected in (both, first, 0 * first):
        press(window, "Ctrl+Z")
        assert np.array_equal(window.document.row, expected)


def test_drawing_by_keyboard_and_delete_leaves_the_selection_alone(open_window, digits):
    window = open_window(digits)
    window.editor.select([node_id(window, "h1")])
    named(window, "Drawing pad").setFocus()
    for keys in ["Left"] * 2 + ["Up"] * 3 + ["Shift+Right"] * 3 + ["Shift+Down"] * 7:
        press(window, keys)
    assert named(window, "Answer").text() == "It says 7"
    press(window, "Delete")
    assert not window.document.row.any()
    assert window.document.structure == digits.structure


def test_stepping_through_test_digits_and_drawing_over_one(open_window, digits):
    window = open_window(digits)
    test = digits.data.split()[1]
    for name, place in (("Next", 0), ("Next", 1), ("Previous", 0), ("Previous", 358)):
        QTest.keyClick(named(window, f"{name} test picture"), Qt.Key.Key_Space)
        assert window.document.inputs == digits.with_row(test[place]).inputs
        digit = digits.data.column(digits.structure.targets[0].id)[test[place]]
        assert (
            named(window, "Picture on the pad").text()
            == f"Test picture {place + 1} of 359, labelled {digit:.0f}"
        )
    draw(window, THREE)
    assert named(window, "Answer").text() == "It says 3"
    assert not window.document.targets
    assert "Test picture" not in named(window, "Picture on the pad").text()


def test_a_click_selects_a_neuron_and_then_one_of_its_weights(open_window, digits):
    window = open_window(digits)
    show(window, "weights")
    click_tile(named(window, "Weights of each neuron"), 2)
    QApplication.processEvents()
    assert window.editor.view.selection == (node_id(window, "h3"),)
    picture = named(window, "Weights of the selected neuron")
    QTest.mouseClick(picture, LEFT, pos=picture.box((1, 4)).center().toPoint())
    key = (node_id(window, "r2c5"), node_id(window, "h3"))
    assert window.editor.view.selection == (key,)
    window.editor.set_value(key, 7.5)
    assert picture.values[1, 4] == 7.5
    assert "to 7.5" in named(window, "Weights of each neuron").tiles.tile(2).description


def test_mistakes_follow_the_weights_and_a_click_sends_one_through(open_window, digits):
    window = open_window(digits)
    show(window, "mistakes")
    gallery, test = named(window, "Pictures that it gets wrong"), digits.data.split()[1]
    rows = digits.data.inputs(digits.structure, digits.inputs)[test]
    answers = digits.data.column(digits.structure.targets[0].id)[test]
    said = digits.network.predict(rows).argmax(axis=1)
    wrong = np.flatnonzero(said != answers)
    assert gallery.model().rowCount() == len(wrong)
    click_tile(gallery, 1)
    assert np.array_equal(window.document.row, rows[wrong[1]])
    assert gallery.tiles.tile(1).caption == f"{answers[wrong[1]]:.0f}, says {said[wrong[1]]}"
    window.editor.set_value((None, node_id(window, "0")), 1000)
    assert gallery.model().rowCount() == np.count_nonzero(answers != 0)


def test_a_click_on_a_bar_asks_why_that_output_lost(open_window):
    window = open_window(pictured(dense([[[3, 0, 0, 0], [2, 0, 0, 0], [-1, 0, 0, 5]]]), 2))
    draw(window, [[(0.25, 0.25)]])
    show(window, "evidence")
    ink, present = window.document.row[0], named(window, "The ink that is there")
    assert ink > 0 and present.values.tolist() == [[ink, 0], [0, 0]]
    bars = named(window, "Output bars")
    QTest.mouseClick(bars, LEFT, pos=bars.boxes()[2].center().toPoint())
    assert present.values[0, 0] == -4 * ink
    assert named(window, "What more ink would do").values[1, 1] == 5


def test_untidied_ink_stays_where_it_was_drawn(open_window, digits):
    window = open_window(digits)
    draw(window, [[(0.06, 0.1), (0.06, 0.4)]])
    assert window.document.row.reshape(8, 8)[7].any()
    QTest.keyClick(named(window, "Tidy drawings"), Qt.Key.Key_Space)
    picture = window.document.row.reshape(8, 8)
    assert picture[2, 0] == 16 and not picture[4:].any() and not picture[:, 1:].any()


def test_locked_inputs_cannot_be_drawn_on(open_window, digits):
    window = open_window(digits)
    window.editor.change_view(locked=frozenset({"inputs"}))
    draw(window, THREE)
    assert not window.document.row.any()
    assert "locked" in notice(window) and not named(window, "Clear").isEnabled()


def test_the_lessons_three_becomes_an_eight(open_window, digits):
    window = open_window(digits)
    turn_page(window.editor, 1)
    turn_page(window.editor, 1)
    QApplication.processEvents()
    draw(window, THREE + CLOSING)
    assert window.document.network.predict(window.document.row)[8] > 0.9


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_survives_edits_and_other_networks(open_window, digits, view):
    window = open_window(digits, size=(1024, 768))
    editor = window.editor
    editor.select([node_id(window, "h64")])
    huge = pictured(dense([np.full((2, 6), 1e308), np.full((1, 2), 1e308)]), 3)
    for step in (
        lambda: editor.edit_network("Add", add_neuron),
        lambda: editor.edit_network(
            "Remove", lambda n: remove(n, [node_id(window, "h64"), node_id(window, "r4c4")])
        ),
        lambda: editor.open(huge),
        lambda: editor.open(pictured(from_sizes([35, 40], output="softmax"), 5)),
        lambda: editor.open(replace(digits, view=View(panel="pixels", options={"row": 10**9}))),
    ):
        step()
        show(window, view)
        draw(window, THREE)
        assert window.document.row.any() and not window.grab().isNull()
        assert window.width() == 1024


def test_an_imported_picture_network_can_be_drawn_on(open_window, shared):
    window = open_window(str(shared / "onnx" / "torch_legacy_mnist_784_32_10.onnx"))
    window.editor.change_view(panel="pixels")
    QApplication.processEvents()
    draw(window, THREE)
    picture = window.document.row.reshape(28, 28)
    assert picture.max() == 1 and not picture[:3].any()
    assert named(window, "Answer").text().startswith("It says")


def test_inputs_become_a_picture_and_a_list_again(open_window):
    window = open_window(from_sizes([9, 2]))
    window.commands["image_grid"].trigger()
    QApplication.processEvents()
    assert window.document.structure.image_shape == (3, 3)
    pad = named(window, "Drawing pad")
    QTest.mouseClick(named(window, "Clear"), LEFT)
    paper = pad.paper().toRect()
    drag(pad, QPoint(paper.center().x(), paper.top() + 1), QPoint(paper.center().x(), paper.bottom()))
    assert window.document.row.tolist() == [0, 1, 0] * 3
    window.commands["image_grid"].trigger()
    assert window.document.structure.image_shape is None and not pad.isVisible()


def test_a_menu_offers_the_shapes_of_an_oblong_picture(open_window):
    window = open_window(from_sizes([15, 2]))
    window.commands["image_grid"].trigger()
    menu = next(menu for menu in window.findChildren(QMenu) if menu.isVisible())
    assert [action.text() for action in menu.actions()] == ["5 rows of 3", "3 rows of 5"]
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert window.document.structure.image_shape == (5, 3)
