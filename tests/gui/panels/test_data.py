"""The Data panel, through the real window."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core import editing
from playground.core.assembly import dense, from_sizes
from playground.core.data.dataset import Dataset
from playground.core.data.fitting import fitting_document
from playground.core.document import Document
from playground.core.view import View
from playground.formats.resources import resource
from playground.formats.tables import read_table
from tests.gui.driving import LEFT, named, node_id, notice, on_canvas, press, type_into, type_text


def toes(rows=(9, 10, 8.5, 9.5), **view):
    network = dense([[[0.1]]], inputs=["Toes"], outputs=["Fit"])
    (field,), (target,) = network.structure.fields, network.structure.targets
    data = Dataset({field.id: rows, target.id: np.ones(len(rows))})
    return Document.of(network, data=data, view=View(panel="data", **view))


def place(window, title):
    return [heading.title for heading in named(window, "Data rows").model().headings].index(title)


def texts(window, title):
    model, column = named(window, "Data rows").model(), place(window, title)
    return [model.index(row, column).data() for row in range(len(window.document.data))]


def click_cell(window, row, title):
    table = named(window, "Data rows")
    table.setFocus()
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, place(window, title))).center()
    )


def type_cell(window, text, finish="Return"):
    for letter in text:
        type_text(QApplication.focusWidget(), letter)
    press(window, finish)
    QApplication.processEvents()


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def total(window):
    return named(window, "Sum of squared errors").text()


def test_tuning_a_weight_by_hand_moves_every_prediction_and_the_total(open_window):
    window = open_window(toes())
    assert texts(window, "Prediction") == ["0.9", "1", "0.85", "0.95"]
    assert (
        total(window) == "Sum of squared errors = 0.035 = (0.9 − 1)² + (1 − 1)² + (0.85 − 1)² + (0.95 − 1)²"
    )
    assert "4 rows = 0.004375" in named(window, "Loss over the rows").text()
    type_into(named(window.inspector, "Weight from Toes to Fit"), "0.2")
    assert texts(window, "Error") == ["0.8", "1", "0.7", "0.9"]
    assert total(window).startswith("Sum of squared errors = 2.94 ")


def test_a_click_or_an_arrow_sends_a_row_through(open_window):
    window = open_window(toes())
    named(window, "Data rows").setFocus()
    assert on_canvas(window, "Fit") == "0.1"
    click_cell(window, 2, "Prediction")
    assert on_canvas(window, "Fit") == "0.85"
    press(window, "Down")
    assert on_canvas(window, "Fit") == "0.95"


def test_typing_changes_a_cell_and_fills_new_rows(open_window):
    window = open_window(toes())
    click_cell(window, 0, "Toes")
    type_cell(window, "7,5")
    assert (texts(window, "Prediction")[0], on_canvas(window, "Fit")) == ("0.75", "0.75")
    type_cell(window, "seven")
    assert texts(window, "Toes")[0] == "7.5"
    press(window, "Ctrl+Z")
    assert texts(window, "Toes")[0] == "9"


def test_an_empty_table_is_filled_by_typing_and_tab(open_window):
    window = open_window(toes(rows=()))
    click_cell(window, 0, "Toes")
    for text in "3", "0.5", "4":
        type_cell(window, text, "Tab")
    type_cell(window, "2")
    assert (texts(window, "Toes"), texts(window, "Error")) == (["3", "4"], ["−0.2", "−1.6"])


def test_rows_are_added_and_deleted(open_window):
    window = open_window(toes())
    type_into(named(window.inspector, "Input Toes"), "12")
    QTest.mouseClick(named(window, "Add row"), LEFT)
    click_cell(window, 1, "Toes")
    press(window, "Del")
    assert texts(window, "Toes") == ["9", "8.5", "9.5", "12"]


@pytest.mark.parametrize(
    ("text", "inputs", "targets"),
    [
        ("1,5\t2\n3\t\n", ["9", "1.5", "3", "9.5"], ["1", "2", "", "1"]),
        ("1,5\n2,5\n", ["9", "1.5", "2.5", "9.5"], ["1"] * 4),
        ("fit\tTOES\n2\t7\n", ["9", "10", "8.5", "9.5", "7"], ["1"] * 4 + ["2"]),
        ("1\t2\t3\n", ["9", "10", "8.5", "9.5"], ["1"] * 4),
    ],
)
def test_pasting(open_window, text, inputs, targets):
    window = open_window(toes())
    QApplication.clipboard().setText(text)
    click_cell(window, 1, "Toes")
    press(window, "Ctrl+V")
    assert (texts(window, "Toes"), texts(window, "Target Fit")) == (inputs, targets)
    assert ("3 columns" in notice(window)) == (text.count("\t") == 2 and text.count("\n") == 1)


def test_copied_rows_paste_back(open_window):
    window = open_window(toes())
    click_cell(window, 2, "Toes")
    press(window, "Ctrl+C")
    QTest.mouseClick(named(window, "Paste"), LEFT)
    assert texts(window, "Error")[2::2] == ["−0.15", "−0.15"]


def test_export_has_predictions_and_no_formulas(open_window, tmp_path, monkeypatch):
    document = toes()
    window = open_window(replace(document, data=replace(document.data, labels=("=1+1", "b", "c", "d"))))
    monkeypatch.setattr("playground.gui.panels.data.edits.ask_save", lambda *_: tmp_path / "out.csv")
    QTest.mouseClick(named(window, "Export…"), LEFT)
    first = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert (first["Row name"], float(first["Predicted Fit"])) == ("'=1+1", 9 * 0.1)


def test_columns_stay_with_their_nodes(open_window):
    window = open_window(toes())
    editor, toes_node = window.editor, node_id(window, "Toes")
    editor.edit_network("Add", editing.add_input)
    editor.edit_network("Rename", lambda network: editing.rename(network, toes_node, "Digits"))
    assert (texts(window, "Digits")[0], texts(window, "x2")[0]) == ("9", "gap: 1")
    editor.edit_network("Remove", lambda network: editing.remove(network, [toes_node]))
    assert texts(window, "Target Fit") == ["1"] * 4


def test_covered_outputs_and_locked_data(open_window):
    window = open_window(toes(locked=frozenset(["data"])))
    window.commands["cover"].trigger()
    assert set(texts(window, "Prediction") + texts(window, "Error")) == {"?"}
    assert total(window).endswith("= ?")
    click_cell(window, 0, "Toes")
    type_cell(window, "5")
    assert texts(window, "Toes")[0] == "9"
    assert not named(window, "Add row").isEnabled()


def test_a_long_table_never_shows_a_stale_total(open_window, qtbot):
    window = open_window(toes(rows=np.zeros(100_000) + 10))
    type_into(named(window.inspector, "Weight from Toes to Fit"), "0.2")
    assert "adding up" in total(window)
    qtbot.waitUntil(lambda: "= 90000 " in total(window))


def test_outliers_are_flagged_and_can_be_left_out(open_window):
    window = open_window(toes(rows=(9, 10, 8.5, 9.5, 9, 10, 95)))
    choose(named(window, "Show in the Data panel"), "Histograms")
    QTest.mouseClick(named(window, "Leave out outliers"), LEFT)
    assert window.document.data.left_out == {6}
    choose(named(window, "Show in the Data panel"), "Rows")
    assert total(window).startswith("Sum of squared errors = 0.045 ")


def test_classes_are_shown_by_name(open_window):
    document = fitting_document(read_table(resource("datasets", "penguins.csv")))
    window = open_window(replace(document, view=View(panel="data")))
    chances = document.network.predict(document.row)
    best = document.network.output_names[chances.argmax()]
    assert texts(window, "Prediction")[0] == f"{best} ({chances.max():.0%})"
    assert texts(window, "Result")[0] == ("right" if best == "Adelie" else "wrong")


def test_patterns_derived_inputs_and_the_split(open_window):
    window = open_window(Document.of(from_sizes([2, 3, 1]), view=View(panel="data")))
    weights = window.document.network.values
    choose(named(window, "Pattern"), "Moons")
    named(window, "More data settings").click()
    type_into(named(window, "Points"), "120")
    type_into(named(window, "Test share"), "25")
    assert [len(rows) for rows in window.document.data.split()] == [90, 30]
    assert np.array_equal(window.document.network.values, weights)
    menu = named(window, "Derived inputs").menu()
    menu.aboutToShow.emit()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == "x1 × x2"))
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert node_id(window, "x1 × x2")


def test_hiding_the_test_share_hides_nothing_else(open_window):
    window = open_window(toes(rows=range(30), hidden=frozenset(["train.test_share"])))
    with pytest.raises(AssertionError):
        named(window, "Test share")
    assert named(window, "Pattern").isEnabled()
