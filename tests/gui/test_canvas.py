import itertools

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import playground
from playground.core.assembly import from_sizes
from playground.gui.canvas.blocks import Blocks
from playground.gui.canvas.cards import Cards
from playground.gui.canvas.parts import width_of
from playground.gui.canvas.tiles import Tiles
from tests.gui.driving import (
    LEFT,
    click,
    drag,
    named,
    node_id,
    on_canvas,
    press,
    spot,
    type_into,
    type_text,
)
from tests.published import WORKED


@pytest.fixture
def jogging(open_window):
    return open_window("jogging")


@pytest.fixture
def chain(open_window):
    return open_window(playground.dense([[[2.0]], [[3.0]], [[5.0]]]))


def key(window, source, destination):
    return node_id(window, source), node_id(window, destination)


def focused():
    return QApplication.focusWidget()


@pytest.mark.parametrize("example", WORKED)
def test_worked_values_in_the_window(open_window, example):
    window = open_window(example)
    window.appearance.choose("digits", "9")
    network = window.document.network
    for inputs, outputs in WORKED[example]:
        for name, value in zip(network.input_names, inputs, strict=True):
            type_into(named(window.inspector, f"Input {name}"), str(value))
        assert [on_canvas(window, name) for name in network.output_names] == [
            f"{value:.9g}" for value in outputs
        ]


def test_click_a_weight_and_type(jogging):
    click(jogging, spot(jogging, key(jogging, "Jogging time", "Calories burned")))
    assert focused().accessibleName() == "Weight from Jogging time to Calories burned"
    type_text(focused(), "7")
    assert on_canvas(jogging, "Calories burned") == "259.1"
    assert jogging.canvas.drawing.nodes[node_id(jogging, "Calories burned")].face.change == pytest.approx(24)
    assert named(jogging.inspector, "Weight from Jogging time to Calories burned").text() == "7"
    click(jogging, QPoint(3, 3))
    assert jogging.canvas.in_place.box is None
    assert on_canvas(jogging, "Calories burned") == "259.1"
    QTest.mouseClick(named(jogging, "Reset"), LEFT)
    assert on_canvas(jogging, "Calories burned") == "235.1"


def test_scrubbing_is_one_undo_step_and_escape_cancels(jogging):
    start = spot(jogging, node_id(jogging, "Jogging time"), "value")
    drag(jogging.canvas.viewport(), start, start + QPoint(40, 0))
    assert on_canvas(jogging, "Calories burned") == "297.1"
    drag(jogging.canvas.viewport(), start, start + QPoint(80, 0), release=False)
    press(jogging, "Esc")
    QTest.mouseRelease(jogging.canvas.viewport(), LEFT, pos=start)
    assert on_canvas(jogging, "Jogging time") == "40"
    press(jogging, "Ctrl+Z")
    assert on_canvas(jogging, "Jogging time") == "30"
    assert not jogging.commands["undo"].isEnabled()


def test_arrows_step(jogging):
    weight = key(jogging, "Jogging time", "Extra life")
    for part in ("up", "up", "down"):
        click(jogging, spot(jogging, weight, part))
    assert jogging.document.value(weight) == 0.00417


def test_a_slider_drag_is_one_step_of_round_values(jogging):
    slider = named(jogging, "Input Jogging time slider")
    drag(slider, QPoint(slider.width() // 3, 8), QPoint(slider.width() // 2, 8))
    assert jogging.document.row[0] == 60
    press(jogging, "Ctrl+Z")
    assert jogging.document.row[0] == 30


def test_drag_from_port_to_node_to_connect_and_delete_the_wire(chain):
    skip = key(chain, "x", "y")
    drag(chain.canvas.viewport(), spot(chain, skip[0], "out"), spot(chain, skip[1], "in"))
    assert on_canvas(chain, "y") == "31"
    chain.editor.select([])
    click(chain, chain.canvas.mapFromScene(chain.canvas.drawing.point_along(skip, 0.4)) + QPoint(0, 3))
    assert chain.editor.view.selection == (skip,)
    press(chain, "Del")
    assert on_canvas(chain, "y") == "30"


def test_a_loop_is_refused_with_its_reason_while_dragging(chain):
    before, end = chain.document.network, spot(chain, node_id(chain, "h1"), "in")
    drag(chain.canvas.viewport(), spot(chain, node_id(chain, "h2"), "out"), end, release=False)
    assert chain.canvas.overlay.refusal == "That would make a loop: h2 already depends on h1."
    QTest.mouseRelease(chain.canvas.viewport(), LEFT, pos=end)
    assert chain.document.network is before
    assert chain.canvas.overlay is None


def test_move_tidy_rename_duplicate_delete_and_undo_it_all(chain):
    start, h1 = chain.document, node_id(chain, "h1")
    home = chain.canvas.drawing.rect_of(h1)
    drag(chain.canvas.viewport(), spot(chain, h1), spot(chain, h1) + QPoint(0, 60))
    assert chain.canvas.drawing.rect_of(h1).top() > home.top() + 30
    press(chain, "Ctrl+T")
    assert chain.canvas.drawing.rect_of(h1) == home
    QTest.mouseDClick(chain.canvas.viewport(), LEFT, pos=spot(chain, h1))
    type_into(focused(), "<b>Middle</b>")
    assert chain.editor.structure.name(h1) == "<b>Middle</b>"
    press(chain, "Ctrl+D")
    assert on_canvas(chain, "y") == "60"
    press(chain, "Del")
    assert on_canvas(chain, "y") == "30"
    for _ in range(5):
        press(chain, "Ctrl+Z")
    assert (chain.document.network, chain.document.offsets) == (start.network, {})
    assert not chain.commands["undo"].isEnabled()


def test_a_rubber_band_selects(jogging):
    corner = jogging.canvas.mapFromScene(jogging.canvas.drawing.rect_of(node_id(jogging, "Speed")).center())
    drag(jogging.canvas.viewport(), QPoint(2, 2), corner)
    assert jogging.editor.view.selection == (node_id(jogging, "Jogging time"), node_id(jogging, "Speed"))


def test_a_layers_buttons_add_and_remove_neurons(open_window):
    window = open_window(from_sizes([2, 1, 1]))
    for side, expected in ((1, [2, 2, 1]), (-1, [2, 1, 1]), (-1, [2, 1])):
        (heading,) = window.canvas.drawing.headings.values()
        click(
            window,
            window.canvas.mapFromScene(
                heading.body.center() + QPointF(side * (heading.body.width() / 2 - 8), 0)
            ),
        )
        assert [len(layer) for layer in window.editor.structure.layers] == expected


def test_building_by_keyboard_alone(open_window):
    window = open_window(playground.dense([[[2.0]]]))
    for keys in ("Ctrl+J", "Left", "5", "Return", "Right", "Right", "Shift+Up"):
        press(window, keys)
    stepped = window.document.value(key(window, "h1", "y"))
    assert window.document.network.predict([1]) == pytest.approx([2 + 5 * stepped])
    for keys in ("Del", "Right", "Right", "Down", "Right"):
        press(window, keys)
    window.editor.select([node_id(window, "h1")])
    press(window, "Shift+F10")
    menu = QApplication.activePopupWidget()
    (connect,) = (action.menu() for action in menu.actions() if action.text() == "Connect to")
    connect.actions()[0].trigger()
    menu.close()
    assert on_canvas(window, "y") == "7"


def test_overflow_shows_on_the_neurons_that_it_reaches(jogging):
    type_into(named(jogging, "Weight from Speed to Calories burned"), "1e308")
    assert [on_canvas(jogging, name) for name in jogging.document.network.output_names] == [
        "overflow",
        "0.38304",
        "8.79",
    ]
    assert jogging.canvas.sceneRect().width() < 2000


def test_switching_off_and_covering(jogging):
    weight = key(jogging, "Speed", "Calories burned")
    jogging.editor.select([weight])
    press(jogging, "Ctrl+K")
    assert on_canvas(jogging, "Calories burned") == "210.8"
    press(jogging, "Ctrl+B")
    face = jogging.canvas.drawing.nodes[weight[1]].face
    assert (face.value, face.change) == ("?", 0)
    assert {item.face.product for item in jogging.canvas.drawing.weights.values()} == {"?", ""}
    assert "210" not in jogging.canvas.accessibleDescription()


@pytest.mark.parametrize(
    ("sizes", "detail"),
    [([3, 3, 3], Cards), ([7, *[8] * 6, 1], Tiles), ([784, 32, 10], Blocks), ([990, 500, 10], Blocks)],
)
def test_detail_follows_size_and_any_weight_can_be_edited(open_window, sizes, detail):
    window = open_window(from_sizes(sizes))
    assert isinstance(window.canvas.drawing, detail)
    weight = window.editor.structure.key(2)
    window.editor.select([weight])
    click(window, spot(window, weight))
    type_into(focused(), "4.5")
    assert window.document.value(weight) == 4.5
    assert named(window.inspector, window.editor.structure.name(weight)).value() == 4.5
    assert len(window.findChildren(type(named(window, window.editor.structure.name(weight))))) < 30


def test_zooming_in_brings_detail_back(open_window):
    window = open_window(from_sizes([2, 8, 8, 1]))
    for _ in range(5):
        press(window, "Ctrl+=")
    assert isinstance(window.canvas.drawing, Cards)
    press(window, "Ctrl+0")
    assert isinstance(window.canvas.drawing, Tiles)


def test_a_weight_of_a_large_network_is_found_by_name_and_by_pointing(open_window):
    window = open_window(from_sizes([784, 32, 10]))
    type_into(named(window, "Find an input or neuron"), "h17")
    type_into(named(window, "Find a weight by its source"), "x400")
    weight = key(window, "x400", "h17")
    assert window.editor.view.selection == (weight,)
    window.editor.select([])
    window.canvas.zoom_by(200)
    window.canvas.reveal(weight)
    click(window, spot(window, weight))
    assert window.editor.view.selection == (weight,)


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768)])
def test_long_names_are_whole_and_nothing_overlaps(open_window, size):
    names = ["Average daily rainfall in the wet season", "w" * 40, "x"]
    window = open_window(
        playground.dense(
            [[[1, 2, 3], [4, 5, 6]]], [[1, 2]], inputs=names, outputs=[name.upper() for name in names[:2]]
        ),
        size,
    )
    drawing = window.canvas.drawing
    assert window.size().toTuple() == size
    for item in drawing.nodes.values():
        assert "".join(item.lines).replace(" ", "") == item.name.replace(" ", "")
        assert max(map(width_of, item.lines)) <= item.body.width() + sum(item.reach)
    bodies = [item.body for item in (*drawing.nodes.values(), *drawing.weights.values())]
    assert not any(a.intersects(b) for a, b in itertools.combinations(bodies, 2))
    assert all(
        window.canvas.viewport().rect().contains(window.canvas.mapFromScene(body).boundingRect())
        for body in bodies
    )


def test_the_matrix_takes_a_paste_and_transposes(jogging):
    jogging.commands["matrix"].trigger()
    QApplication.clipboard().setText("1\t2\t3\r\n4\t5\t6\r\n7\t8\t0,5\r\n")
    QTest.mouseClick(named(jogging, "Paste"), LEFT)
    assert jogging.document.network.values.tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 0.5]
    QTest.mouseClick(named(jogging, "Transpose"), LEFT)
    assert jogging.document.network.values.tolist() == [1, 4, 7, 2, 5, 8, 3, 6, 0.5]
    table = named(jogging, "Weight matrix")
    table.setCurrentIndex(table.model().index(0, 1))
    QTest.keyClick(table, Qt.Key.Key_9)
    assert on_canvas(jogging, "Calories burned") == f"{30 + 9 * 3 + 7 * 80}"
    QApplication.clipboard().setText("1\t2\t3\t4")
    QTest.mouseClick(named(jogging, "Paste"), LEFT)
    assert jogging.document.network.values[0:2].tolist() == [1, 9]


def test_tab_goes_from_number_to_number(open_window):
    window = open_window(playground.dense([[[1.0, 1.0]]]))
    click(window, spot(window, node_id(window, "x2"), "value"))
    for text in ("5", "6", "7"):
        type_text(focused(), text)
        press(window, "Tab")
    assert (on_canvas(window, "y"), focused()) == ("41", window.canvas)


def test_enter_goes_down_the_matrix_and_escape_takes_back(jogging, qtbot):
    jogging.commands["matrix"].trigger()
    table = named(jogging, "Weight matrix")
    qtbot.waitUntil(table.hasFocus)
    table.setCurrentIndex(table.model().index(0, 0))
    for keys in ("3", "Return", "4", "Tab", "5", "Esc"):
        press(jogging, keys)
    assert jogging.document.network.values[[0, 3, 4]].tolist() == [3, 4, 0.00618]
    assert table.isVisible()


@pytest.mark.parametrize(("weight", "text"), [(20, ">0.999999"), (-20, "<0.0001"), (2, "0.880797")])
def test_a_chance_is_never_rounded_to_certainty(open_window, weight, text):
    assert on_canvas(open_window(playground.dense([[[weight]]], None, ["sigmoid"])), "y") == text


def test_a_heat_maps_label_survives_a_change_of_detail(open_window):
    window = open_window(from_sizes([40, 20, 3]))
    window.editor.select([window.editor.structure.key(2)])
    for zoom, detail in ((6, Tiles), (1 / 6, Blocks)):
        window.canvas.zoom_by(zoom)
        assert isinstance(window.canvas.drawing, detail)
    assert all(item.scene() for item in window.canvas.drawing.items())
    window.editor.select([])  # Qt warned here, which fails a test.


@pytest.mark.parametrize("size", [(230, 400), (330, 260), (520, 300)])
def test_blocks_keep_the_output_in_sight(open_window, size):
    window = open_window(from_sizes([40, 8, 8, 1]))
    window.canvas.setFixedSize(*size)
    QApplication.processEvents()
    assert isinstance(window.canvas.drawing, Blocks)
    output = window.canvas.drawing.rect_of(window.editor.structure.outputs[0].id)
    assert window.canvas.viewport().rect().contains(window.canvas.mapFromScene(output).boundingRect())


def test_a_slider_let_go_at_its_end_gains_room(open_window):
    window = open_window(playground.dense([[[0.5]]]))
    slider, reached = named(window, "Weight from x to y slider"), []
    for _ in range(3):
        drag(slider, slider.rect().center(), QPoint(slider.width(), 5))
        reached.append(window.document.network.values[0])
    assert reached == [1, 1.5, 2]
