"""Plays every lesson of the course in the real window."""

import math

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import playground
from playground.core.lessons.lesson import current_page, is_complete
from playground.formats.examples import example_ids
from playground.gui.panels.data.table import RowsTable
from playground.gui.storage import kept_examples
from playground.gui.trainer import trainer_for
from tests.gui.driving import LEFT, click, named, node_id, notice, spot, type_into
from tests.gui.lesson.playing import choose, enter, page_is_done, push, status


def typed(name, value):
    return lambda window, qtbot: enter(window, name, value)


def weight(source, neuron, value):
    """With no source, the bias."""

    def step(window, qtbot):
        window.editor.select([node_id(window, neuron)])
        enter(window, f"Weight from {source} to {neuron}" if source else f"Bias of {neuron}", value)

    return step


def on_the_canvas(source, neuron, value):
    def step(window, qtbot):
        click(window, spot(window, (source and node_id(window, source), node_id(window, neuron)), "value"))
        type_into(QApplication.focusWidget(), str(value))

    return step


def chosen(name, text):
    return lambda window, qtbot: choose(window, name, text)


def command(name):
    return lambda window, qtbot: window.commands[name].trigger()


def play(window, qtbot):
    QTest.keyClick(named(window, "Training speed"), Qt.Key.Key_End)
    push(window, "Play")
    qtbot.waitUntil(lambda: page_is_done(window), timeout=60_000)
    trainer_for(window.editor).pause()


def leave_out_row_4(window, qtbot):
    push(window, "Data panel")
    table = window.findChild(RowsTable)
    cell = table.model().index(3, 0)
    table.scrollTo(cell)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(cell).center())
    QApplication.sendEvent(
        table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
    )
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == "Leave out this row")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    window.activateWindow()
    push(window, "Train panel")


def draw_an_eight(window, qtbot):
    pad = named(window, "Drawing pad")
    side = min(pad.width(), pad.height())
    turns = [math.tau * n / 40 for n in range(41)]
    first, *rest = (
        pad.rect().center() + QPoint(round(0.2 * side * math.sin(2 * t)), round(0.36 * side * math.cos(t)))
        for t in turns
    )
    QTest.mousePress(pad, LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(pad, point)
    QTest.mouseRelease(pad, LEFT, pos=first)


SOLUTIONS = {
    ("one-weight", 3): [weight("Jogging time", "Calories burned", 10)],
    ("toes", 4): [weight("Toes", "Marathon fitness", -0.2)],
    ("players", 2): [typed("Input Players", 11)],
    ("dot-product", 5): [weight("d", "Dot product", 2)],
    ("three-inputs", 3): [typed("Input Speed", 12)],
    ("three-inputs", 4): [typed("Input Jogging time", 42)],
    ("marathon", 4): [weight("Share of past wins", "Marathon fitness", 1)],
    ("win", 3): [typed("Input Experience", 2)],
    ("three-outputs", 3): [weight("Share of games won", "Win", 1)],
    ("jogging", 4): [weight("Runner’s mass", "Saved on medicine", 0.11)],
    ("chance", 2): [chosen("Activation", "Sigmoid")],
    ("chance", 4): [weight(None, "Chance of a win", -7)],
    ("stop-or-go", 4): [weight(None, "Must wait", -0.5)],
    ("stop-or-go", 5): [weight("Red light", "Must wait", 1), weight("Already stopped", "Must stop", -1)],
    ("nand", 3): [weight("A", "Both", 2), weight("B", "Both", 2), weight(None, "Both", -3)],
    ("nand", 4): [weight(None, "Either", -1)],
    ("half-adder", 4): [on_the_canvas("a", "Carry", -4), on_the_canvas(None, "Carry", 3)],
    ("xor", 3): [chosen("Activation", "ReLU")],
    ("xor", 4): [weight("How many", "Exactly one", 1), weight("Both", "Exactly one", -2)],
    ("slopes", 4): [weight("x1", "Output", -4)],
    ("softmax", 3): [typed("Input Rain", 8), typed("Input Temperature", 10)],
    ("roll-downhill", 3): [weight("Pedal", "Speed", 1.6)],
    ("roll-downhill", 5): [play],
    ("overshoot", 4): [typed("Learning rate", 0.1), play],
    ("frozen-weight", 3): [play],
    ("frozen-weight", 4): [typed("Learning rate", 0.01), play],
    ("backprop", 5): [play],
    ("learn-to-stop", 2): [play],
    ("circle", 3): [command("add_neuron"), play],
    ("circle", 4): [play],
    ("spiral", 3): [typed("Learning rate", 0.02), play],
    ("overfitting", 4): [typed("L2 strength", 0.03), play],
    ("overfitting", 5): [leave_out_row_4, play],
    ("penguins", 3): [play],
    ("digits", 3): [draw_an_eight],
    ("digits", 6): [play],
}

NAMED_CONTROLS = {
    **{f"press {name}": name for name in ("Play", "Rewind", "Restart", "Walk on")},
    "press Update": "One update",
    "learning rate of": "Learning rate",
    "the learning rate,": "Learning rate",
    "L2 strength": "L2 strength",
    "set Activation": "Activation",
    "its activation,": "Activation",
}


def answer(window, question):
    if question.kind == "choice":
        right = question.choices[int(question.answer)]
        push(window, next(choice for choice in question.choices if choice != right))
        assert not page_is_done(window)
        push(window, right)
    elif question.kind == "guess":
        assert window.editor.cover.hides(question.output)
        enter(window, "Your guess", 1)
    else:
        enter(window, "Your answer", question.answer)
    assert question.explanation in named(window, "Feedback").text()
    assert not window.editor.cover.any


@pytest.mark.parametrize("example", example_ids())
def test_every_page_starts_undone_and_can_be_done(example, open_window, qtbot):
    window = open_window(example, size=(1024, 768))
    pages = window.document.lesson.pages
    for number, page in enumerate(pages, 1):
        assert current_page(window.document).id == page.id
        assert named(window, "Page text").text() == page.text
        assert page_is_done(window) == (not page.goal and not page.question)
        for words, name in NAMED_CONTROLS.items():
            if words.casefold() in f"{page.text} {page.hint}".casefold():
                assert not named(window, name).visibleRegion().isEmpty(), (number, name)
        if page.question:
            answer(window, page.question)
        if page.goal:
            for step in SOLUTIONS[example, number]:
                step(window, qtbot)
            qtbot.waitUntil(lambda: status(window).startswith("✓"))
        assert page_is_done(window) and not notice(window)
        if number < len(pages):
            push(window, "Next")
    assert is_complete(window.document)
    assert window.files.leave() and example in kept_examples.marked("complete")


@pytest.mark.parametrize("example", example_ids())
def test_every_example_opens_as_a_free_playground(example):
    document = playground.load(example)
    first, view = current_page(document), document.view
    assert 3 <= len(document.lesson.pages) <= 6
    assert first.id == document.lesson.pages[0].id and not document.progress.work
    assert (first.view, first.setup.network, first.setup.inputs) == (view, document.network, document.inputs)
    assert not (view.locked or view.covered or view.selection or first.question or first.goal)
    assert "inspector" not in view.hidden


@pytest.mark.parametrize("example", example_ids())
def test_no_goal_leaves_a_short_cut_unlocked(example):
    for page in playground.load(example).lesson.pages:
        if page.goal and page.goal.about_output:
            kinds = {"inputs", "weights", "biases", "activations"} - page.view.locked
            assert "structure" in page.view.locked and len(kinds) == 1
        elif page.goal:
            assert page.setup.data is not None or "data" in page.view.locked


@pytest.mark.parametrize("example", example_ids())
def test_no_explanation_runs_on_from_the_number_before_it(example):
    """After “it came to 0.”, an explanation that opens with “1 − 1” reads as 0.1 − 1."""
    questions = [page.question for page in playground.load(example).lesson.pages if page.question]
    assert all(question.explanation[0].isalpha() for question in questions)
