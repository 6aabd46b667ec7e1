from unittest.mock import Mock

import pytest
from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QLabel

from playground.gui.canvas.cards import Cards
from playground.gui.canvas.parts import TEXT
from playground.gui.lesson.present import choose_screen
from tests.gui.driving import named, on_canvas, press, type_into
from tests.gui.lesson.playing import choose, enter, page_is_done, push


@pytest.fixture
def present(open_window, qtbot):
    def started(example, size=(1024, 768)):
        window = open_window(example)
        press(window, "F5")
        assert window.isFullScreen()
        qtbot.wait(30)
        window.resize(*size)  # The offscreen display has a size of its own.
        qtbot.wait(30)
        return window

    return started


def test_every_page_of_jogging_fits_with_large_text(present, qtbot):
    window = present("jogging")
    for _ in window.document.lesson.pages:
        assert window.size().toTuple() == (1024, 768)
        assert isinstance(window.canvas.drawing, Cards) and len(window.canvas.drawing.weights) == 9
        assert TEXT * window.canvas.transform().m11() >= 20
        for kind in (QLabel, QAbstractButton, QAbstractSpinBox):
            for widget in window.findChildren(kind):
                if widget.isVisible() and widget.text():
                    assert widget.font().pixelSize() >= 20, widget.text()
                    place = QRect(widget.mapTo(window, widget.rect().topLeft()), widget.size())
                    assert window.rect().contains(place), widget.text()
        press(window, "PgDown")
        qtbot.wait(30)


def test_a_panel_that_folds_away_is_one_click_off_and_back_after_presenting(present, qtbot):
    window = present("jogging")
    press(window, "PgDown")
    qtbot.waitUntil(lambda: window.panels.current is None)
    push(window, "Panel")
    assert window.editor.view.panel == "arithmetic"
    push(window, "Panel")
    push(window, "Exit")
    assert window.editor.view.panel == "arithmetic"


def test_the_clicker_works_from_a_number_box_and_runs_on_into_the_next_example(present):
    window = present("one-weight")
    type_into(named(window, "Weight from Jogging time to Calories burned"), "8", finish=False)
    press(window, "PgDown")
    press(window, "PgUp")
    assert on_canvas(window, "Calories burned") == "240"
    for _ in window.document.lesson.pages:
        press(window, "PgDown")
    assert window.files.example == "toes" and window.editor.presenting


def test_outputs_can_be_covered_and_revealed(present):
    window = present("one-weight")
    push(window, "Cover")
    assert on_canvas(window, "Calories burned") == "?"
    push(window, "Uncover")
    assert on_canvas(window, "Calories burned") == "226.8"


def test_the_strip_has_the_control_that_a_goal_needs(present):
    window = present("chance")
    push(window, "Next")
    choose(window, "Activation", "Sigmoid")
    assert page_is_done(window)
    push(window, "Next")
    push(window, "Next")
    enter(window, "Bias of Chance of a win", -7)
    assert page_is_done(window)


def test_escape_first_cancels_typing_and_then_restores_the_layout(open_window, qtbot):
    window = open_window("one-weight", size=(780, 700))
    window.toggle_side("library")  # A window that fits the offscreen display starts without it.
    QApplication.processEvents()
    before = window.size(), window.library.width(), window.inspector.width(), window.font().pixelSize()
    press(window, "F5")
    assert not (window.library.isVisible() or window.inspector.isVisible() or window.menuBar().isVisible())
    type_into(named(window, "Weight from Jogging time to Calories burned"), "8", finish=False)
    press(window, "Escape")
    assert window.editor.presenting and on_canvas(window, "Calories burned") == "226.8"
    press(window, "Escape")
    qtbot.wait(30)
    assert not window.isFullScreen() and window.library.isVisible()
    assert (
        window.size(),
        window.library.width(),
        window.inspector.width(),
        window.font().pixelSize(),
    ) == before


def test_answers_can_be_cleared_for_the_next_class(present):
    window = present("one-weight")
    push(window, "Next")
    push(window, "Reveal")
    assert on_canvas(window, "Calories burned") == "453.6"
    named(window, "More commands").menu().actions()[-1].trigger()
    push(window, "Next")
    assert on_canvas(window, "Calories burned") == "?"


def test_enter_chooses_the_display_that_the_window_is_not_on(open_window):
    window = open_window("one-weight")
    projector = Mock(**{"size.return_value": QSize(1024, 768), "devicePixelRatio.return_value": 1})
    projector.name.return_value = projector.model.return_value = "Projector"
    for key, chosen in ((Qt.Key.Key_Return, projector), (Qt.Key.Key_Escape, None)):
        QTimer.singleShot(0, lambda key=key: QTest.keyClick(QApplication.activePopupWidget(), key))
        assert choose_screen(window, [window.screen(), projector]) is chosen


def test_the_strip_has_the_training_setting_that_a_page_is_about(present):
    window = present("overfitting")
    enter(window, "Learning rate", 0.5)
    assert window.document.settings.rate == 0.5
    for _ in range(3):
        push(window, "Next")
    enter(window, "L2 strength", 0.03)
    assert (window.document.settings.rate, window.document.settings.l2) == (0.01, 0.03)


def test_the_strip_offers_a_weight_that_leads_to_the_goal(present):
    window = present("three-outputs")
    push(window, "Next")
    push(window, "Next")
    enter(window, "Weight from Share of games won to Win", 1)
    assert page_is_done(window)


def test_the_strip_offers_the_bias_when_only_that_can_mend_the_rows(present):
    window = present("nand")
    for _ in range(3):
        push(window, "Next")
    enter(window, "Bias of Either", -1)
    assert page_is_done(window)
