from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from playground.core.lessons import goals
from playground.core.lessons.lesson import Lesson, Progress, current_page
from playground.formats import native
from playground.gui.trainer import trainer_for
from playground.gui.widgets.basics import LiveLabel
from tests.gui.driving import named, notice, on_canvas, press, type_into
from tests.gui.lesson.playing import enter, forward, page_is_done, push, status
from tests.lessons import CHOICE, GOAL, GUESS, NUMBER, ROWS, TIME, WEIGHT, WORDS, sample_lesson

WEIGHT_BOX = "Weight from Time to Calories"


@pytest.fixture
def at(open_window):
    def opened(place):
        window = open_window(sample_lesson())
        forward(window, place)
        return window

    return opened


def answers(window):
    return window.document.progress.on(current_page(window.document)).answers


def test_opening_is_no_edit_and_text_stays_text(at):
    window = at(0)
    text = named(window, "Page text")
    assert (text.text(), text.textFormat()) == ("Read <b>this</b>.", Qt.TextFormat.PlainText)
    assert not window.files.unsaved and not window.commands["undo"].isEnabled()


def test_a_document_without_pages_shows_its_story_and_a_long_one_scrolls(open_window):
    story = "A long note. " * 400
    window = open_window(replace(sample_lesson(), lesson=Lesson(), progress=Progress(), story=story))
    assert named(window, "Page text").text() == story
    assert named(window, "Lesson").height() < 140


def test_a_guess_comes_before_the_answer_and_is_kept(at):
    window = at(GUESS)
    assert on_canvas(window, "Calories") == "?" and not named(window, WEIGHT_BOX).isEnabled()
    push(window, "Reveal")
    assert on_canvas(window, "Calories") == "?" and "guess first" in notice(window)
    enter(window, "Your guess", "45")
    push(window, "Back")
    push(window, "Next")
    assert on_canvas(window, "Calories") == "60" and named(window, WEIGHT_BOX).isEnabled()
    assert named(window, "Feedback").text() == "You guessed 45, but it came to 60. 30 × 2."


def test_peeking_is_not_guessing(at):
    window = at(GUESS)
    press(window, "Ctrl+B")
    assert answers(window) == ("",) and named(window, "Feedback").text().startswith("It came to 60.")


def test_a_goal_is_checked_at_each_keystroke_without_moving_anything(at):
    window = at(GOAL)
    height = named(window, "Lesson").height()
    assert status(window) == "Now 60"
    for text, expected in (("3", "✓ Reached. Now 90"), ("1e300", "✓ Reached earlier. Now 3e301")):
        type_into(named(window, WEIGHT_BOX), text, finish=False)
        QApplication.processEvents()
        assert (status(window), named(window, "Lesson").height()) == (expected, height)
    push(window, "Hint")
    assert named(window, "Hint text").text() == "Try 3."


def test_a_solution_survives_undo_turning_restarting_and_reopening(at, open_window):
    window = at(GOAL)
    enter(window, WEIGHT_BOX, 3)
    press(window, "Ctrl+Z")
    assert window.document.value(WEIGHT) == 2 and page_is_done(window)
    press(window, "Ctrl+Y")
    press(window, "PgDown")
    press(window, "Ctrl+Z")
    assert len(window.document.structure.fields) == 2  # Undo does not reach into the page before.
    window = open_window(native.decode(native.encode(window.document)))
    push(window, "Back")
    assert window.document.value(WEIGHT) == 3
    push(window, "Restart")
    assert window.document.value(WEIGHT) == 2 and page_is_done(window)


def test_a_file_cannot_shed_its_pages_locks(at, open_window):
    document = at(GOAL).document
    window = open_window(replace(document, view=replace(document.view, locked=frozenset())))
    assert not window.editor.set_value(TIME, 45) and not window.files.unsaved


def test_wrong_answers_may_be_tried_again(at):
    window = at(CHOICE)
    push(window, "Up")
    assert not page_is_done(window) and named(window, "Feedback").text().startswith("✗ Not quite")
    push(window, "Down & out")
    assert answers(window) == ("Up", "Down & out") and page_is_done(window)
    forward(window, NUMBER - CHOICE)
    enter(window, "Your answer", "1/3")
    assert not page_is_done(window)
    enter(window, "Your answer", "0,3")
    assert page_is_done(window)


def test_half_a_sentence_survives_the_clicker(at):
    window = at(WORDS)
    type_into(named(window, "Your answer"), "Because it", finish=False)
    press(window, "PgDown")
    press(window, "PgUp")
    QApplication.processEvents()
    assert named(window, "Your answer").text() == "Because it"


def test_training_is_checked_now_and_then_and_once_more_at_the_end(at, qtbot, monkeypatch):
    window, checks, judge = at(ROWS), [], goals.judge
    monkeypatch.setattr(goals, "judge", lambda *arguments: checks.append(1) or judge(*arguments))
    for weight in [*range(100, 200), 5]:
        window.editor.apply(window.editor.document.with_values({WEIGHT: weight}), "Train", training=True)
    assert len(checks) <= 1
    qtbot.waitUntil(lambda: page_is_done(window))


def test_turning_the_page_stops_training(at):
    window = at(ROWS)
    press(window, "F9")
    assert trainer_for(window.editor).playing
    push(window, "Back")
    assert not trainer_for(window.editor).playing and window.document.value(WEIGHT) == 2


def test_a_guess_needs_no_mouse(at):
    window = at(0)
    for key in ("PgDown", "4", "5", "Return"):
        press(window, key)
    assert answers(window) == ("45.0",)
    assert named(window, "Lesson").isAncestorOf(QApplication.focusWidget())
    press(window, "PgDown")
    press(window, "PgDown")
    named(window, "Back").setFocus()
    for key in ("Shift+Backtab", "Space"):
        press(window, key)
    assert answers(window) == ("Down & out",)


def test_after_a_guess_the_keyboard_is_on_next(at):
    window = at(GUESS)
    enter(window, "Your guess", "45")
    assert named(window, "Next").hasFocus()


def test_a_guess_names_its_neuron_where_there_are_several(open_window):
    window = open_window("three-outputs")
    forward(window, 1)
    assert "Your guess for “Sad”" in [each.text() for each in named(window, "Lesson").findChildren(QLabel)]


def test_each_wrong_answer_changes_the_feedback(at):
    window, seen = at(NUMBER), set()
    for wrong in (7, 8, 9):
        enter(window, "Your answer", wrong)
        seen.add(named(window, "Feedback").text())
    assert len(seen) == 3


def test_a_lesson_outside_the_library_ends_at_its_own_ends(at):
    window = at(0)
    press(window, "PgUp")
    for _ in window.document.lesson.pages:
        press(window, "PgDown")
    assert window.document.lesson == sample_lesson().lesson and not named(window, "Next").isEnabled()


def test_the_clicker_keeps_a_writer_in_the_example(open_window):
    window = open_window("toes")
    window.commands["edit_lesson"].trigger()
    press(window, "PgUp")
    assert window.files.example == "toes"


def test_the_last_page_names_the_example_that_next_opens(open_window):
    window = open_window("toes")
    forward(window, len(window.document.lesson.pages) - 1)
    notes = [each.text() for each in named(window, "Lesson").findChildren(LiveLabel)]
    push(window, "Next")
    assert f"Next: {window.document.title}" in notes and window.files.example == "players"


def test_next_begins_the_next_lesson_at_its_beginning(open_window):
    window = open_window("players")
    forward(window, 2)
    window.files.open_source("toes")
    forward(window, len(window.document.lesson.pages))
    assert window.files.example == "players" and named(window, "Page").text() == "PAGE 1 OF 4"


def test_a_guess_can_be_typed_after_choosing_the_lesson_in_the_library(open_window):
    window = open_window("one-weight")
    window.library.list.setFocus()
    for key in ("Down", "PgDown", "4", "Return"):
        press(window, key)
    assert window.files.example == "toes" and answers(window) == ("4.0",)


def test_next_keeps_its_place_and_stands_out_once_the_page_is_done(open_window):
    window, places = open_window("nand", size=(1024, 768)), set()
    for _ in window.document.lesson.pages:
        button = named(window, "Next")
        places.add(button.mapTo(window, button.rect().center()).toTuple())
        assert button.property("primary") == page_is_done(window)
        push(window, "Next")
    assert len(places) == 1


def test_a_wrong_answer_does_not_look_like_a_right_one(at):
    window, inks = at(CHOICE), set()
    for choice in ("Up", "Down & out"):
        push(window, choice)
        inks.add(named(window, "Feedback").palette().windowText().color().name())
    assert len(inks) == 2
