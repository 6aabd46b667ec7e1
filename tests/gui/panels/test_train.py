import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QWidget

import playground
from playground.core import editing
from playground.core.activations import Activation
from playground.core.assembly import dense, from_sizes
from playground.core.data.dataset import Dataset
from playground.core.data.patterns import Pattern, with_pattern
from playground.core.document import Document
from playground.core.learning.metrics import score
from playground.core.learning.samples import task_of
from playground.core.learning.settings import Settings
from playground.core.learning.training import one_update
from playground.core.lessons.lesson import Lesson
from playground.core.numbers import format_number
from playground.core.view import View
from playground.gui.pictures import Picture
from playground.gui.trainer import trainer_for
from tests.gui.driving import LEFT, drag, named, notice, on_canvas, press, type_into


def example(name):
    """Without its pages, which hide controls."""
    document = playground.load(name)
    return replace(document, lesson=Lesson(), view=View(panel="train", options=document.view.options))


def patterned(sizes=(2, 4, 2, 1), pattern="circle", output="tanh", noise=0.0, **settings):
    network = from_sizes(sizes, output=output, seed=3)
    document = Document.of(network, settings=Settings(**{"batch": 10, **settings}), view=View(panel="train"))
    return with_pattern(document, Pattern(pattern, 100, noise))


def push(window, name, times=1):
    for _ in range(times):
        QTest.mouseClick(named(window, name), LEFT)


def choose(window, name, text):
    box = named(window, name)
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def play(qtbot, window, epochs=None):
    """At full speed, for that many more epochs or until it stops. It is left playing."""
    trainer = trainer_for(window.editor)
    until = trainer.epochs + epochs if epochs else math.inf
    QTest.keyClick(named(window, "Training speed"), Qt.Key.Key_End)
    if not trainer.playing:
        push(window, "Play")
    qtbot.waitUntil(lambda: trainer.epochs >= until or not trainer.playing, timeout=20_000)
    return trainer


def take_way_out(window):
    text = window.notices.notice.way_out[0]
    QTest.mouseClick(next(b for b in window.notices.findChildren(QPushButton) if b.text() == text), LEFT)


def at(plot, x, y):
    return plot.pixel(x, y).toPoint()


def assert_shows_the_model(window):
    assert (
        named(window, "Train loss").text() == f"Train {format_number(score(window.document).train.loss, 3)}"
    )


@pytest.mark.parametrize(
    ("name", "output", "expected"),
    [
        ("roll-downhill", "Speed", {0: 0.25, 1: 0.3875, 2: 0.490625, 19: 0.7976744445781151}),
        ("overshoot", "Speed", {0: 1, 1: 0.2, 2: 2.6, 3: -4.6, 4: 17, 19: -232452292.6}),
        ("tamed", "Speed", {0: 1, 1: 0.92, 2: 0.872}),
        ("frozen-weight", "Win", {0: 0.86, 1: 0.938225, 2: 0.97274178125}),
    ],
)
def test_published_values_in_the_window(open_window, name, output, expected):
    window = open_window(name)
    for updates in range(max(expected) + 1):
        if updates in expected:
            assert window.editor.result.predictions[0] == pytest.approx(expected[updates], rel=1e-12)
            assert on_canvas(window, output) == format_number(expected[updates])
        assert named(window, "Epoch").text() == f"Epoch {updates}"
        push(window, "One update")
    assert not notice(window)


def test_mazurs_update_in_the_window(open_window):
    window = open_window(example("backprop"))
    assert named(window, "Train loss").text() == "Train 0.298371"
    push(window, "One update")
    assert named(window, "Train loss").text() == "Train 0.291028"
    first = [0.149780716, 0.19956143, 0.35, 0.24975114, 0.29950229, 0.35]
    second = [0.35891648, 0.408666186, 0.6, 0.51130127, 0.561370121, 0.6]
    assert window.document.network.values == pytest.approx(first + second, abs=5e-9)


def overfits(result, curve):
    return (
        result.train.loss < 0.05
        and result.test.loss > 2 * min(moment.test for moment in curve) < curve[0].test
    )


@pytest.mark.parametrize(
    ("name", "succeeds"),
    [
        ("roll-downhill", lambda result, _: result.train.loss < 1e-5),
        ("overshoot", lambda result, curve: result.train.loss > 1e15 and curve[-1].updates == 20),
        ("tamed", lambda result, _: result.train.loss < 1e-8),
        ("frozen-weight", lambda result, _: result.train.loss < 1e-8),
        ("backprop", lambda result, _: result.train.loss < 0.002),
        ("learn-to-stop", lambda result, _: result.train.right == 16),
        ("circle", lambda result, _: result.train.accuracy == result.test.accuracy == 1),
        ("spiral", lambda result, _: result.train.accuracy >= 0.98 and result.test.accuracy >= 0.96),
        ("overfitting", overfits),
    ],
)
def test_each_example_makes_its_point_in_fifteen_seconds_of_its_own_speed(open_window, qtbot, name, succeeds):
    window = open_window(name)
    document, trainer = window.document, trainer_for(window.editor)
    epochs = min(int(14 * trainer.speed / trainer.per_epoch), document.settings.epochs or math.inf)
    window.editor.apply(
        replace(document, settings=replace(document.settings, epochs=epochs)), "", locks=False
    )
    play(qtbot, window)
    assert trainer.epochs == epochs
    assert succeeds(score(window.document), trainer.timeline.moments)


def test_speed_is_updates_a_second(open_window, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])
    window = open_window(patterned(speed=100))
    trainer = trainer_for(window.editor)
    push(window, "Play")
    for _ in range(64):
        clock[0] += 1 / 64
        trainer.findChild(QTimer).timeout.emit()
    assert trainer.updates == 101  # The first comes at once.


def test_update_epoch_and_a_number_of_epochs(open_window, qtbot):
    window = open_window(patterned())
    trainer = trainer_for(window.editor)
    push(window, "One update", 2)
    assert named(window, "Epoch").text() == "Epoch 0.22"
    push(window, "One epoch")
    qtbot.waitUntil(lambda: not trainer.playing)
    assert (trainer.updates, named(window, "Epoch").text()) == (9, "Epoch 1")
    push(window, "More training settings")
    type_into(named(window, "Epochs to play"), "12")
    play(qtbot, window)
    assert named(window, "Epoch").text() == "Epoch 13"
    assert not named(window, "Play").isChecked()
    assert_shows_the_model(window)


def test_a_run_is_one_undo_step_and_undo_stops_it(open_window, qtbot):
    window = open_window(patterned())
    start = window.document.network
    trainer = play(qtbot, window, 100)
    trained, epoch = window.document.network, named(window, "Epoch").text()
    press(window, "Ctrl+Z")
    QTest.qWait(40)
    assert not trainer.playing
    assert (window.document.network, named(window, "Epoch").text()) == (start, "Epoch 0")
    assert window.editor.history.undo_label is None
    window.commands["redo"].trigger()
    assert (window.document.network, named(window, "Epoch").text()) == (trained, epoch)


def test_settings_keep_the_weights_and_rewind_repeats_the_run(open_window, qtbot):
    window = open_window(patterned(method="adam", epochs=20))
    start = window.document.network
    play(qtbot, window)
    trained = window.document.network
    push(window, "Rewind")
    assert (window.document.network, named(window, "Epoch").text()) == (start, "Epoch 0")
    play(qtbot, window)
    type_into(named(window, "Learning rate"), "0,1")
    type_into(named(window, "Batch"), "5")
    choose(window, "Penalty", "L2")
    type_into(named(window, "L2 strength"), "0.02")
    choose(window, "Method", "Momentum")
    choose(window, "Loss", "Cross-entropy")
    expected = Settings("cross_entropy", method="momentum", rate=0.1, batch=5, l2=0.02, epochs=20)
    assert (window.document.network, window.document.settings) == (trained, expected)
    push(window, "Randomise")
    assert start != window.document.start == window.document.network != trained
    assert named(window, "Epoch").text() == "Epoch 0"


def test_view_options_leave_history_and_the_curve_alone(open_window, qtbot):
    window = open_window(patterned(epochs=5))
    trainer = play(qtbot, window)
    document, moments = window.editor.document, list(trainer.timeline.moments)
    for view in ("Results", "Landscape", "Loss"):
        choose(window, "Show", view)
    for name in ("More training settings", "Draw points", "Data panel", "Train panel"):
        push(window, name)
    named(window, "Loss in powers of ten").click()
    assert window.editor.document is document
    assert trainer.timeline.moments == moments
    assert window.editor.history.undo_label == "Train"


def test_editing_anything_in_mid_run_carries_on_from_the_edit(open_window, qtbot):
    window = open_window(patterned(batch=None))
    editor, trainer = window.editor, play(qtbot, window, 3)
    choose(window, "Show", "Landscape")
    hidden, inputs = editor.structure.layers[1][0].id, window.document.inputs
    for change in (
        lambda d: d.with_values({d.network.parameter_keys[0]: 2.5}),
        lambda d: d.with_network(editing.add_neuron(d.network, 1)),
        lambda d: d.with_network(editing.set_activation(d.network, [hidden], Activation("relu"))),
        lambda d: d.with_network(d.network.with_frozen(d.network.parameter_keys[:2]).with_off([hidden])),
        lambda d: d.with_network(editing.remove(d.network, [hidden])),
        lambda d: d.with_network(editing.add_output(d.network)),
        lambda d: replace(d, settings=replace(d.settings, rate=0.1, l1=0.01)),
        lambda d: with_pattern(d, Pattern("xor", 60)),
    ):
        editor.edit("Edit", change)
        edited, updates = window.document, trainer.updates
        qtbot.waitUntil(lambda updates=updates: trainer.updates > updates)
        rows = task_of(edited).train.rows
        x, y = edited.data.inputs(edited.structure, inputs, rows), edited.data.targets(edited.structure)[rows]
        moment = next(m for m in trainer.timeline.moments if m.updates > updates)
        network = edited.network
        for _ in range(moment.updates - updates):
            network = one_update(network, edited.settings, x, y).network
        assert moment.network.values == pytest.approx(network.values, abs=1e-7)
        assert trainer.playing
        assert_shows_the_model(window)
        editor.set_option("train.speed", 200)
    assert window.document.inputs == inputs


def test_a_weight_edited_while_paused_shows_everywhere(open_window, qtbot):
    window = open_window(patterned((2, 1), "blobs", epochs=5))
    play(qtbot, window)
    plot = named(window, "Map")
    for x, y in ((5, 0), (0, -5)):
        type_into(named(window, "Weight from x1 to y"), str(x))
        type_into(named(window, "Weight from x2 to y"), str(y))
        assert_shows_the_model(window)
        picture = plot.grab().toImage()
        blue, orange = (QColor(picture.pixel(at(plot, 5.5 * way, -5.5 * way))) for way in (1, -1))
        assert blue.blue() > blue.red()
        assert orange.red() > orange.blue()


def test_the_old_run_never_writes_to_another_document(open_window, qtbot):
    window = open_window("circle")
    trainer = play(qtbot, window, 2)
    window.files.open_source("tamed")
    QTest.qWait(200)
    assert window.document.network == playground.load("tamed").network
    assert (trainer.playing, trainer.timeline.moments, named(window, "Epoch").text()) == (
        False,
        [],
        "Epoch 0",
    )


def test_training_goes_on_behind_another_panel_and_idles_without_timers(open_window, qtbot):
    window = open_window(patterned())
    trainer, panel = play(qtbot, window, 1), window.panels.current
    choose(window, "Show", "Landscape")
    push(window, "Arithmetic panel")
    updates = trainer.updates
    qtbot.waitUntil(lambda: trainer.updates > updates)
    push(window, "Train panel")
    push(window, "Play")
    timers = [timer for part in (trainer, panel, panel.beside) for timer in part.findChildren(QTimer)]
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in timers))
    assert_shows_the_model(window)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"rate": 1, "batch": 1}, "learning rate of 1"), ({"rate": 0.3, "l2": 10}, "L2")]
)
def test_divergence_stops_explains_and_offers_a_rate_that_works(open_window, qtbot, settings, cause):
    window = open_window(patterned((2, 8, 1), "plane", "linear", noise=0.5, **settings))
    choose(window, "Show", "Results")
    trainer = play(qtbot, window)
    assert cause in notice(window)
    assert math.isfinite(score(window.document).train.loss)
    window.grab()
    take_way_out(window)
    assert window.document.settings.rate < settings["rate"]
    play(qtbot, window, 50)
    assert trainer.playing
    assert score(window.document).train.loss < 1


def test_deep_steps_are_explained_and_a_sigmoid_is_offered(open_window, qtbot):
    network = from_sizes([2, 3, 1], "step", "step")
    window = open_window(with_pattern(Document.of(network, view=View(panel="train")), Pattern("blobs", 40)))
    push(window, "Play")
    assert "slope is 0" in notice(window)
    assert not named(window, "Play").isChecked()
    push(window, "Use sigmoids")
    play(qtbot, window, 500)
    assert score(window.document).train.accuracy == 1


def test_locked_weights_stay_and_a_hidden_control_goes_alone(open_window, qtbot):
    document = patterned(epochs=3)
    view = View(panel="train", locked=frozenset({"biases", document.network.parameter_keys[0]}))
    window = open_window(replace(document, view=replace(view, hidden=frozenset({"train.rate"}))))
    play(qtbot, window)
    for _ in range(2):
        moved = window.document.network.values != document.network.values
        assert not moved[0]
        assert not moved[document.structure.is_bias].any()
        assert moved.any()
        push(window, "Randomise")
    with pytest.raises(AssertionError):
        named(window, "Learning rate")
    assert all(named(window, name) for name in ("Loss", "Method", "Batch", "Penalty", "Test share"))


def test_dragging_along_the_curve_goes_back_and_training_branches_from_there(open_window, qtbot):
    window = open_window(patterned(batch=None, epochs=100, rate=0.3))
    document, trainer = window.document, play(qtbot, window)
    trained, curve = window.document.network, named(window, "Loss curve")
    drag(curve.viewport(), at(curve, 90, 0.1), at(curve, 40, 0.1))
    epochs, rows = int(trainer.epochs), task_of(document).train
    assert abs(epochs - 40) <= 2
    expected = playground.train(document.network, rows.features, rows.targets, rate=0.3, epochs=epochs)
    assert window.document.network == expected.network
    QTest.keyClick(curve, Qt.Key.Key_End)
    assert window.document.network == trained
    QTest.keyClick(curve, Qt.Key.Key_Home)
    push(window, "One update")
    assert [moment.updates for moment in trainer.timeline.moments] == [0, 1]


def test_drawing_and_erasing_in_three_classes(open_window, qtbot):
    window = open_window(patterned(epochs=400, rate=0.1))
    push(window, "Draw points")
    push(window, "Erase all points")
    plot = named(window, "Map")
    for tool, y in (("Draw −1", -4), ("Draw 1", 0), ("Add a class", 4)):
        push(window, tool)
        drag(plot.viewport(), at(plot, -4, y), at(plot, 4, y))
    document = window.document
    x, y = (
        document.data.inputs(document.structure, document.inputs),
        document.data.targets(document.structure),
    )
    assert y.sum(axis=0).tolist() == [5, 5, 5]
    assert x[:, 1] == pytest.approx(4 * y.argmax(axis=1) - 4, abs=0.1)
    play(qtbot, window)
    assert named(window, "Accuracy").text() == "15 of 15 right"
    choose(window, "Show", "Results")
    assert (named(window, "Confusion matrix").counts == 5 * np.eye(3)).all()
    push(window, "Erase points")
    drag(plot.viewport(), at(plot, -4, 0), at(plot, 4, 0))
    assert window.document.data.targets(document.structure).sum(axis=0).tolist() == [5, 0, 5]
    press(window, "Ctrl+Z")
    assert window.document.data == document.data


def test_drawing_heights_for_a_curve_with_the_mouse_and_the_keyboard(open_window):
    window = open_window(Document.of(dense([[[0.5]]]), view=View(panel="train")))
    push(window, "Draw points")
    plot = named(window, "Map")
    QTest.mouseClick(plot.viewport(), LEFT, pos=at(plot, -1, 0.3))
    QTest.keyClick(plot, Qt.Key.Key_Return)
    columns = window.document.data.columns
    assert [*columns[1], *columns[2]] == pytest.approx([-1, 1, 0.3, 0.5], abs=0.02)


def test_choosing_the_two_inputs_and_clicking_the_map(open_window):
    window = open_window(example("penguins"))
    fields, plot = window.editor.structure.fields, named(window, "Map")
    choose(window, "Map across", f"→ {fields[3].name}")
    choose(window, "Map up", f"↑ {fields[1].name}")
    assert [axis.field for axis in plot.mapped] == [fields[3], fields[1]]
    QTest.mouseClick(plot.viewport(), LEFT, pos=at(plot, 6000, 20))
    assert window.document.row[[3, 1]] == pytest.approx([6000, 20], rel=0.01)
    points = plot.scatter.points
    QTest.mouseClick(plot.viewport(), LEFT, pos=at(plot, points.xs.max(), points.ys[points.xs.argmax()]))
    assert window.editor.view.options["row"] == plot.rows[points.xs.argmax()]


def test_the_landscape_shows_the_valley_and_dragging_sets_the_weight(open_window, qtbot):
    window = open_window(example("roll-downhill"))
    choose(window, "Show", "Landscape")
    plot = named(window, "Error landscape")
    view = plot.parentWidget()
    qtbot.waitUntil(lambda: view.heights is not None)
    assert view.heights == pytest.approx(
        (0.5 * np.linspace(*view.spans[0], len(view.heights)) - 0.8) ** 2 / 2
    )
    drag(plot.viewport(), at(plot, 1, 0.1), at(plot, 1.6, 0.1))
    assert window.document.network.values[0] == pytest.approx(1.6, abs=0.02)


def test_a_long_table_is_estimated_at_first_and_then_scored_in_full(open_window, qtbot):
    x = np.random.default_rng(0).normal(size=(3, 30_000))
    data = Dataset(dict(zip((1, 2, 3), x, strict=True)))
    window = open_window(Document.of(from_sizes([2, 4, 1]), data=data, view=View(panel="train")))
    push(window, "One update")
    assert "≈" in named(window, "Train loss").text()
    qtbot.waitUntil(lambda: "≈" not in named(window, "Train loss").text())
    assert_shows_the_model(window)


@pytest.mark.parametrize("name", ["Map", "Loss curve", "Confusion matrix"])
def test_pictures_are_not_blank(open_window, qtbot, name):
    window = open_window(patterned(epochs=5))
    choose(window, "Show", "Results")
    play(qtbot, window)
    image = Picture.of_widget(named(window, name)).image()
    spots = (QPoint(x, y) for x in range(0, image.width(), 5) for y in range(0, image.height(), 5))
    assert len({image.pixel(spot) for spot in spots}) > 10


@pytest.mark.parametrize("width", [420, 560, 900])
def test_the_buttons_that_lessons_name_keep_their_words(open_window, width):
    window = open_window(patterned())
    panel = named(window, "Play").parent().parent()
    panel.setFixedWidth(width)
    QTest.qWait(20)
    for name in ("Play", "One update", "One epoch", "Rewind", "Randomise"):
        each = named(window, name)
        assert each.text().lower() in name.lower()
        assert each.width() > each.fontMetrics().horizontalAdvance(each.text()) > 0


def test_the_loss_curve_on_screen_equals_one_drawn_afresh(open_window):
    """Only the part that changed is repainted."""
    window = open_window(patterned())
    curve, trainer = named(window, "Loss curve"), trainer_for(window.editor)
    key = window.document.structure.key(0)
    steps = [*[trainer.one_epoch] * 3, trainer.one_update, lambda: window.editor.set_value(key, 0.1)]
    for step in [*steps, window.editor.undo, window.editor.undo, *steps, trainer.rewind, *steps]:
        step()
        QTest.qWait(5)
        area = QRect(curve.mapTo(window, QPoint()), curve.size())
        on_screen = window.screen().grabWindow(window.winId()).copy(area).toImage()
        assert on_screen == curve.grab().toImage().convertToFormat(on_screen.format())


def test_locked_data_takes_its_tools_away(open_window):
    window = open_window(replace(patterned(), view=View(panel="train", locked=frozenset({"data"}))))
    shown = {each.accessibleName() for each in window.findChildren(QWidget) if each.isVisible()}
    assert shown & {"Pattern", "Noise", "Draw points", "Derived inputs"} == {"Derived inputs"}


def test_the_rate_offered_after_diverging_suits_large_inputs(open_window, qtbot):
    network = dense([[[6.2, 8.1]]])
    ids = [field.id for field in network.structure.fields + network.structure.targets]
    data = Dataset(dict(zip(ids, np.array([[30.0, 45], [80, 72], [240, 340]]), strict=True)))
    window = open_window(Document.of(network, data=data, view=View(panel="train")))
    play(qtbot, window)
    take_way_out(window)
    before = score(window.document).train.loss
    assert play(qtbot, window, 200).playing
    assert score(window.document).train.loss < before / 100


def test_the_landscape_forgets_the_range_of_a_run_that_blew_up(open_window, qtbot):
    window = open_window("overshoot")
    plot = named(window, "Error landscape")
    first = plot.ranges
    for going_back in (lambda: push(window, "Rewind"), lambda: press(window, "PgDown")):
        push(window, "One update", 12)
        assert plot.ranges[0][1] > 10 * first[0][1]
        going_back()
        qtbot.waitUntil(lambda: plot.ranges[0][1] < 5 and plot.ranges[1][1] < 100)


def test_every_nodes_map_follows_an_edit(open_window):
    window = open_window(patterned())
    key = window.editor.structure.key(0)

    def maps(of):
        return [item.thumbnail.pixmap().toImage() for item in of.canvas.drawing.nodes.values()]

    before = maps(window)
    window.editor.set_value(key, 3.0)
    assert maps(window) == maps(open_window(window.document)) != before
