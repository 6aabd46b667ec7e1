"""Writing a lesson, handing it out, answering it and reviewing it."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

import playground
from playground.core.lessons.lesson import Goal, Question, current_page
from playground.formats import native
from tests.gui.driving import named, notice, on_canvas, press, type_into, type_text
from tests.gui.lesson.playing import choose, enter, forward, push
from tests.lessons import CALORIES, CHOICE, GOAL, TIME, sample_lesson

WEIGHT_BOX = "Weight from Time to Calories"


@pytest.fixture
def pick(monkeypatch):
    """Answers the file dialogs with this path. Gives the list of names that they suggest."""

    def picking(path):
        suggested = []

        def file(parent, title, name, kinds):
            suggested.append(name)
            return str(path), kinds

        monkeypatch.setattr(QFileDialog, "getSaveFileName", file)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", file)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path.parent))
        return suggested

    return picking


def writing(open_window, work):
    window = open_window(work)
    window.commands["edit_lesson"].trigger()
    return window


def texts(window):
    return [page.text for page in window.document.lesson.pages]


def test_a_teacher_writes_three_pages(open_window):
    window = writing(open_window, playground.dense([[[2.0]]], inputs=["Time"], outputs=["Calories"]))
    type_into(named(window, "Title"), "Mine")
    push(window, "Add page")
    type_text(named(window, "Text of the page"), "One")
    enter(window, "Input Time", 10)
    push(window, "Add page")
    choose(window, "Task", "Question: choose one")
    named(window, "Choices").setFocus()
    named(window, "Choices").setPlainText("Less\n\nMore\nSame")
    choose(window, "Right choice", "More")
    push(window, "Add page")
    choose(window, "Task", "Goal: reach a value")
    assert "inputs" in named(window, "Locked on this page").text()
    enter(window, "Wanted value", 20)
    assert "met as soon as" in named(window, "Advice").text()
    enter(window, "Input Time", 5)
    push(window, "Arithmetic panel")
    push(window, "Use this screen")
    push(window, "Done")

    document = native.decode(native.encode(window.document))
    pages = document.lesson.whole_pages
    assert (document.title, pages[0].text) == ("Mine", "One")
    assert [page.setup.inputs[TIME] for page in pages] == [1, 10, 5]
    assert pages[1].question == Question("choice", CALORIES, ("Less", "More", "Same"), 1)
    assert (pages[2].goal, pages[2].view.panel) == (Goal("output", 20, CALORIES), "arithmetic")
    assert not named(window, "Input Time").isEnabled() and not document.progress.on(pages[2]).done


def test_a_page_hides_just_the_control_that_was_ticked(open_window):
    window = writing(open_window, sample_lesson())
    push(window, "Lock and hide")
    ticks = named(window, "Locks and hidden controls")
    ticks.setCurrentItem(ticks.findItems("Code panel", Qt.MatchFlag.MatchExactly)[0])
    QTest.keyClick(ticks, Qt.Key.Key_Space)
    assert window.commands["panel.code"].isEnabled()
    push(window, "Done")
    assert window.editor.view.hidden == {"panel.code"}
    assert not window.commands["panel.code"].isEnabled() and window.commands["panel.data"].isEnabled()


def test_pages_move_and_a_deleted_one_comes_back(open_window):
    window = writing(open_window, sample_lesson())
    before = texts(window)
    push(window, "Move page down")
    assert texts(window)[:2] == [before[1], before[0]]
    press(window, "Ctrl+Z")
    push(window, "Delete page")
    assert texts(window) == before[1:]
    push(window, "Take that back")
    assert texts(window) == before


def test_a_preview_is_the_pupils_view_and_leaves_no_answers(open_window):
    window = writing(open_window, sample_lesson())
    forward(window, 1)
    assert on_canvas(window, "Calories") == "60"
    push(window, "Preview")
    forward(window, 1)
    assert on_canvas(window, "Calories") == "?"
    enter(window, "Your guess", 1)
    push(window, "End preview")
    assert named(window, "Text of the page").toPlainText() == "Guess."
    assert not window.document.progress.on(current_page(window.document)).answers


def test_from_handout_to_review(open_window, pick, tmp_path):
    handout, copy = tmp_path / "handout.playground", tmp_path / "copy.playground"
    teacher = open_window(sample_lesson())
    forward(teacher, GOAL)
    pick(handout)
    teacher.commands["hand_out"].trigger()
    blank = handout.read_bytes()

    pupil = open_window(str(handout))
    assert not pupil.commands["edit_lesson"].isEnabled()
    push(pupil, "Next")
    assert "name first" in notice(pupil)
    enter(pupil, "Your name", " Zoë  <b> ")
    forward(pupil, GOAL)
    enter(pupil, WEIGHT_BOX, 3)
    enter(pupil, WEIGHT_BOX, 4)
    forward(pupil, 1)
    push(pupil, "Up")
    assert not pupil.files.save() and handout.read_bytes() == blank
    suggested = pick(copy)
    assert pupil.files.save() and "Sample - Zoë" in suggested[0]

    (tmp_path / "broken.playground").write_text("{")
    teacher.commands["review"].trigger()
    table = named(teacher, "Pupils and pages")
    cells = [table.item(0, column).text() for column in range(7)]
    assert table.rowCount() == 1
    assert cells == ["Zoë <b>", "2 of 8", "Seen", "No answer", "✓ 90", "✗ Up", "–"]
    assert "broken.playground" in named(teacher, "Files left out").text()
    pick(tmp_path / "marks.csv")
    push(teacher, "Export CSV…")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))[f"Page {CHOICE + 1} first answer"] == "Up"
    table.setCurrentCell(0, 2 + GOAL)
    push(teacher, "Open answer")
    viewer = teacher.all[-1]
    assert named(viewer, "Page").text() == "PAGE 3 OF 8" and named(viewer, WEIGHT_BOX).value() == 3
    assert named(teacher, WEIGHT_BOX).value() == 2


def test_a_handout_never_replaces_the_teachers_own_file(open_window, pick, tmp_path):
    own = tmp_path / "own.playground"
    own.write_bytes(native.encode(sample_lesson()))
    window = open_window(str(own))
    pick(own)
    window.commands["hand_out"].trigger()
    assert "your own copy" in notice(window) and not playground.load(str(own)).lesson.handout


def test_handing_out_warns_of_a_goal_that_is_already_met(open_window, pick, tmp_path):
    window = writing(open_window, sample_lesson())
    forward(window, GOAL)
    enter(window, WEIGHT_BOX, 3)
    push(window, "Use this screen")
    pick(tmp_path / "handout.playground")
    push(window, "Hand out…")
    assert f"check page {GOAL + 1}. The goal is met" in notice(window)


def test_handing_out_offers_to_save_the_teachers_copy(open_window, pick, tmp_path):
    window = writing(open_window, playground.dense([[[2.0]]]))
    push(window, "Add page")
    pick(tmp_path / "handout.playground")
    push(window, "Hand out…")
    pick(tmp_path / "mine.playground")
    push(window, "Save my copy")
    assert playground.load(tmp_path / "mine.playground").lesson == window.document.lesson
