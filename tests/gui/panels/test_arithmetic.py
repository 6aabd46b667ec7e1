from dataclasses import replace
from functools import partial
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from playground.core.activations import Activation
from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.editing import add_neuron, remove, set_activation
from playground.core.view import View, Walk
from playground.gui.editor import Editor
from playground.gui.panels.arithmetic import create
from playground.gui.panels.arithmetic.content import SHOW
from playground.gui.widgets.number_box import NumberBox
from tests.gui.driving import LEFT, named, node_id, on_canvas, press, type_into, type_text
from tests.worked import calories, document_of, mazur, random_document


@pytest.fixture
def opened(open_window):
    def on_arithmetic(document):
        window = open_window(replace(document, view=View(panel="arithmetic")))
        return window, window.panels.current

    return on_arithmetic


@pytest.fixture
def alone(qtbot):
    def panel_of(document, size=(870, 235), **view):
        panel = create(Editor(replace(document, view=View(**view))))
        qtbot.addWidget(panel)
        panel.resize(*size)
        panel.show()
        return panel

    return panel_of


def painted(panel):
    return [text.words.strip() for _, block in panel.sheet.page.blocks for _, _, text, _ in block.marks]


def copied(panel, entry):
    QGuiApplication.clipboard().clear()
    next(a for a in panel.findChild(QPushButton).menu().actions() if a.text() == entry).trigger()
    return QGuiApplication.clipboard().text()


def everything_said(panel):
    widgets = [widget for widget in panel.findChildren(QWidget) if widget.isVisible()]
    spoken = [w.accessibleName() + w.accessibleDescription() + w.toolTip() for w in widgets]
    return " ".join([*painted(panel), *spoken, copied(panel, "Copy as text"), copied(panel, "Copy as LaTeX")])


def point_at(panel, ref):
    zone = next(zone for zone in panel.sheet.page.zones() if zone.ref == ref)
    return panel.sheet.on_screen(zone.area).center().toPoint()


def lit(panel):
    return [zone.ref for zone in panel.sheet.page.zones() if panel.sheet.is_lit(zone)]


def answer(window, *texts):
    for text in texts:
        type_text(QApplication.focusWidget(), text)
        press(window, "Return")


def test_the_sum_follows_an_edit_and_can_be_copied(opened):
    window, panel = opened(calories())
    type_into(named(window, "Weight from Time to Calories"), "7")
    assert {"Time", "7", "210", "259.1"} <= set(painted(panel))
    assert "30 × 7 + 3 × 8.1 + 80 × 0.31 = 210 + 24.3 + 24.8 = 259.1" in copied(panel, "Copy as text")
    QTest.mouseClick(named(window, "Matrix"), LEFT)
    assert r"\begin{bmatrix} 7 & 8.1 & 0.31 \end{bmatrix}" in copied(panel, "Copy as LaTeX")


@pytest.mark.parametrize("mode", ["Terms", "Matrix"])
def test_terms_share_the_focus_with_the_canvas(opened, mode):
    window, panel = opened(calories())
    editor, (first, second, third) = window.editor, window.editor.network.parameter_keys
    QTest.mouseClick(named(window, mode), LEFT)
    QTest.mouseClick(panel.sheet.viewport(), LEFT, pos=point_at(panel, second))
    assert editor.view.selection == (second,) and set(lit(panel)) == {second}
    press(window, "Right")
    assert editor.view.selection == (third,)
    QTest.mouseMove(panel.sheet.viewport(), point_at(panel, first))
    assert editor.hover == first and set(lit(panel)) == {first}


def test_the_curve_has_the_present_point(alone):
    panel = alone(document_of(dense([[[1]]], [[-7]], ["sigmoid"]), [9]))
    assert panel.curve.isVisible() and panel.curve.point == pytest.approx((2, 0.880797078))


def test_scaling_is_a_visible_step(open_window):
    window = open_window("penguins")
    editor, structure = window.editor, window.editor.structure
    editor.change_view(panel="arithmetic", selection=(structure.inputs[1].id,))
    feature, typed = structure.inputs[1].feature, editor.document.row[1]
    working = f"({typed:g} − {feature.offset:g}) / {feature.scale:g}"
    assert working in copied(window.panels.current, "Copy as text")


@pytest.mark.parametrize("mode", ["terms", "matrix", "backward"])
def test_nothing_gives_a_covered_number_away(alone, mode):
    document, secrets = mazur(), ("0.7513", "1.1059", "0.2373", "0.7413", "0.2983", "0.0821", "0.3589")
    panel = alone(document, options={"arithmetic.show": mode})
    assert any(secret in everything_said(panel) for secret in secrets)
    panel.editor.change_view(covered=frozenset([document.structure.outputs[0].id]))
    assert not any(secret in everything_said(panel) for secret in secrets)


@pytest.mark.parametrize("mode", ["terms", "matrix"])
def test_the_picture_is_the_same_whatever_the_covered_numbers_are(alone, mode):
    network = dense([[[1], [2]], [[3, -4]]], [[0, 0], [1]], ["linear", "tanh"])
    covered = frozenset(node.id for node in network.structure.neurons)
    view = {"covered": covered, "options": {"arithmetic.show": mode}}
    first, second = (alone(document_of(network, [x]), **view).grab().toImage() for x in (0.1, -500))
    assert first == second


@pytest.mark.parametrize("size", [(870, 235), (560, 235)])
@pytest.mark.parametrize("mode", ["terms", "matrix", "backward"])
def test_long_and_odd_names_neither_overlap_nor_run_off(alone, size, mode):
    names = ["<b>Bold</b> & a very long name, 40 signs", "W" * 20 + " and a\nsecond line", "x"]
    network = dense(
        [[[1.5, -2, 3], [1, 2, 3]]], [[1, -2]], ["leaky_relu"], names, ["Output " * 5 + "forty", "b"]
    )
    panel = alone(document_of(network, [1, -2, 3], [1, 2]), size, options={"arithmetic.show": mode})
    areas = [
        QRectF(x, y - 0.7 * text.face.pixels, text.width, 0.7 * text.face.pixels)
        .translated(corner)
        .adjusted(1, 0, -1, 0)
        for corner, block in panel.sheet.page.blocks
        for x, y, text, _ in block.marks
        if text.words.strip()
    ]
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    assert all(
        0 <= panel.sheet.on_screen(a).left() < panel.sheet.on_screen(a).right() < size[0] for a in areas
    )
    assert mode != "terms" or names[0] in painted(panel)


@pytest.mark.parametrize("seed", range(5))
def test_any_network_can_be_shown_in_every_way(alone, seed):
    panel = alone(random_document(seed, most_hidden=3))
    editor = panel.editor
    for mode in ("matrix", "backward", "terms"):
        for node in editor.structure.nodes:
            editor.set_view(View(selection=(node.id,), options={"arithmetic.show": mode}))
            assert painted(panel) and not panel.grab().isNull()
    for walk in (Walk(), Walk(checking=True)):
        editor.change_view(walk=walk)
        for position in range(editor.stage.length):
            editor.change_view(walk=replace(walk, position=position))
            assert painted(panel)


def test_a_large_network_needs_no_more_widgets_than_a_small_one(alone):
    network = from_sizes([784, 32, 10])
    large = alone(Document.of(network), selection=(network.structure.neurons[0].id,))
    assert "776 more terms" in painted(large)
    assert len(large.findChildren(QWidget)) == len(alone(calories()).findChildren(QWidget))


def test_walking_by_key_uncovers_one_result_at_a_time(opened):
    window, panel = opened(calories())
    window.commands["walk"].trigger()
    assert on_canvas(window, "Calories") == "?" and "186" not in painted(panel)
    press(window, "Right")
    assert "186" in painted(panel) and "24.3" not in painted(panel)
    assert named(window, "Working in hand").text().endswith("30 × 6.2 = 186")
    press(window, "End")
    assert on_canvas(window, "Calories") == "235.1"
    press(window, "Left")
    assert "235.1" not in everything_said(panel) and on_canvas(window, "Calories") == "?"
    press(window, "Escape")
    assert window.editor.view.walk is None and "235.1" in painted(panel)


def test_play_runs_to_the_end_and_then_no_timer_runs(opened, qtbot, monkeypatch):
    monkeypatch.setattr("playground.gui.walk_bar.PLAY_MILLISECONDS", 5)
    window, _ = opened(calories())
    window.commands["walk"].trigger()
    QTest.mouseClick(named(window, "Play the walk"), LEFT)
    qtbot.waitUntil(lambda: window.editor.stage.position == 4)
    assert not named(window, "Walk-through bar").playing


def test_edits_in_mid_walk_keep_the_place(opened, qtbot):
    window, panel = opened(mazur())
    editor = window.editor
    editor.change_view(walk=Walk(position=14))
    caption = named(window, "Working in hand")
    assert caption.text() == "o2: h2 × weight = 0.596884 × 0.55 = 0.328286"
    editor.edit_network("Add", lambda network: add_neuron(network, 1))
    qtbot.waitUntil(lambda: caption.text().startswith("o2: h2 × weight"))
    h2 = node_id(window, "h2")
    editor.edit_network("Change", lambda network: set_activation(network, [h2], Activation("linear")))
    qtbot.waitUntil(lambda: caption.text() == "o2: h2 × weight = 0.3925 × 0.55 = 0.215875")
    editor.edit_network("Remove", lambda network: remove(network, [node_id(window, "o2")]))
    assert painted(panel) and editor.document.row.tolist() == [0.05, 0.1]


def test_the_backward_walk_ends_in_an_update_that_can_be_undone(opened):
    window, _ = opened(mazur())
    window.commands["walk"].trigger()
    press(window, "End")
    QTest.mouseClick(named(window, "Make this update"), LEFT)
    assert window.document.network.values[[0, 6]] == pytest.approx([0.149780716, 0.35891648])
    assert window.editor.stage.position == 0
    window.editor.undo()
    assert window.document.network == mazur().network


def test_check_my_working_marks_the_first_slip(opened):
    window, panel = opened(calories())
    QTest.mouseClick(named(window, "Check my working"), LEFT)
    status = named(window, "How your working stands")
    assert on_canvas(window, "Calories") == "?" and "186" not in everything_said(panel)
    answer(window, "186", "-24.3")
    assert status.text() == "Speed × weight: the digits are right. Check the sign."
    assert QApplication.focusWidget().accessibleName() == "Your answer for Speed × weight"
    answer(window, "24,3", "twenty")
    assert status.text().startswith("2 of 4 right")
    QApplication.focusWidget().selectAll()
    answer(window, "25", "235.3")
    assert "All right" in status.text() and on_canvas(window, "Calories") == "?"
    press(window, "Return")
    assert on_canvas(window, "Calories") == "235.1"


def test_a_click_or_tab_moves_to_another_blank_and_keeps_the_answer(opened):
    window, panel = opened(calories())
    QTest.mouseClick(named(window, "Check my working"), LEFT)
    type_text(QApplication.focusWidget(), "186")
    press(window, "Tab")
    type_text(QApplication.focusWidget(), "24.3")
    last = [zone for zone in panel.sheet.page.zones() if zone.look == "box"][-1]
    QTest.mouseClick(
        panel.sheet.viewport(),
        LEFT,
        Qt.KeyboardModifier.NoModifier,
        panel.sheet.on_screen(last.area).center().toPoint(),
    )
    assert QApplication.focusWidget().accessibleName() == "Your answer for Calories"
    assert list(panel.checker.verdicts.values()) == ["right", "right"]


def test_checking_gives_what_cannot_be_worked_out_but_not_what_the_teacher_covered(alone):
    wide = alone(document_of(dense([[[0.5] * 100]]), [3] * 100), walk=Walk(checking=True))
    assert "138" in painted(wide) and "1.5" not in painted(wide)
    document = mazur()
    covered = frozenset([document.structure.neurons[0].id])
    panel = alone(document, walk=Walk(position=3, checking=True), covered=covered)
    assert [each.answer.name for each in panel.checker.asked.values()] == ["h2 × weight"]
    assert not any(secret in everything_said(panel) for secret in ("0.59327", "0.2373", "1.1059", "0.7513"))


def test_check_my_working_goes_backward_through_mazurs_example(opened):
    window, _ = opened(mazur())
    QTest.mouseClick(named(window, "Backward"), LEFT)
    QTest.mouseClick(named(window, "Check my working"), LEFT)
    status = named(window, "How your working stands")
    answer(window, "0.2748", "0.0236", "0.2984", "")
    answer(window, "0.741", "0.187", "0.139", "0.0822", "0.441")
    assert status.text().startswith("New weight: this is the first one that is not right")
    answer(window, "0.359", "0.0827", "0.409", "0.139")
    assert "All right" in status.text()


def test_backward_works_out_one_weight_lists_the_others_and_copies_all(alone):
    panel = alone(mazur(), options={"arithmetic.show": "backward"})
    first, second = map(panel.editor.structure.key, (6, 7))
    assert {"Gradient (from h1)", "0.358916", "0.408666"} <= set(painted(panel))
    assert "Gradient (from h2)" not in painted(panel) and "Gradient (from h2)" in copied(
        panel, "Copy as text"
    )
    assert "≈" not in painted(panel)[-9:]  # A value with no working has not been rounded on the way.
    QTest.mouseClick(panel.sheet.viewport(), LEFT, pos=point_at(panel, second))
    assert "Gradient (from h2)" in painted(panel) and "Gradient (from h1)" not in painted(panel)
    QTest.keyClick(panel.sheet, Qt.Key.Key_Left)
    assert panel.editor.view.selection == (first,)


def exercise():
    """Worked out apart from the app: at a rate of 0.5, the weight from h1 to y becomes 0.732018."""
    network = dense([[[0.3, -0.8], [0.5, 0.2]], [[0.7, -0.6]]], [[0.1, -0.3], [0.2]], ["sigmoid", "sigmoid"])
    return document_of(network, [0.6, -0.4], [1])


def test_an_exercise_fits_a_small_screen_and_takes_its_rate_in_place(alone):
    panel = alone(exercise(), (606, 230), options={"arithmetic.show": "backward"})
    type_into(named(panel, "Rate of this update"), "0.5")
    assert {"0.0840512", "−0.0991799", "0.732018", "−0.576196", "0.24959"} <= set(painted(panel))
    assert panel.sheet.verticalScrollBar().maximum() == 0
    panel.editor.change_view(locked=frozenset({"settings"}))
    assert not any(box.isVisible() for box in panel.findChildren(NumberBox))


@pytest.mark.parametrize("mode", ["terms", "matrix", "backward"])
def test_repainting_only_what_changed_leaves_nothing_behind(alone, mode):
    panel = alone(document_of(from_sizes([4, 5, 1], "tanh"), [1, -2, 3, 0.5], [1]), options={SHOW: mode})
    editor, keys = panel.editor, panel.editor.network.parameter_keys[-6:]
    for key, value in zip(keys, (0.123456, -7, 0, 1e-7, 0.5, 2), strict=True):
        for act in (partial(editor.set_hover, key), partial(editor.set_value, key, value)):
            act()
            QApplication.processEvents()
            on_screen = panel.screen().grabWindow(panel.winId()).toImage()
            assert on_screen == panel.grab().toImage().convertToFormat(on_screen.format())


def test_checking_an_output_backward_starts_at_the_error_and_keeps_the_focus_when_it_ends(opened):
    window, panel = opened(exercise())
    window.editor.select([node_id(window, "y")])
    for name in ("Backward", "Check my working"):
        QTest.mouseClick(named(window, name), LEFT)
    assert QApplication.focusWidget().accessibleName() == "Your answer for Error"
    QTest.mouseClick(named(window, "Check my working"), LEFT)
    assert panel.sheet.hasFocus()


def test_type_gets_smaller_before_a_result_is_parted_from_its_working(alone):
    panel = alone(exercise(), (606, 230), walk=Walk(position=18))
    first = panel.sheet.page.blocks[0][1]
    baselines = {text.words: y for _, y, text, _ in first.marks}
    assert baselines["Gradient (from h1)"] == baselines["−0.0640362"]
