"""Opening a table through its preview."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from playground.formats.resources import resource
from playground.gui.table_import import open_table, reading
from playground.gui.table_import.preview import Preview
from tests.gui.driving import LEFT, named, notice, type_into

RUNS = (
    "Runner;Minutes;Speed;Mass;Calories\nAda;30;3;80;240\nBo;20;2,5;60;160\nCy;45;2;70;310\nDi;10;4;55;110\n"
)


@pytest.fixture
def preview(open_window, tmp_path):
    def opened(text, encoding="utf-8"):
        window = open_window("three-inputs")
        (tmp_path / "runs.csv").write_bytes(text.encode(encoding))
        window.files.open_source(tmp_path / "runs.csv")
        QApplication.processEvents()
        return window, window.findChild(Preview)

    return opened


def choose(dialog, name, text):
    box = named(dialog, name)
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    QApplication.processEvents()


def test_a_fitting_network_opens_on_train(preview):
    window, dialog = preview(RUNS)
    choose(dialog, "Role of Mass", "Predict number")
    choose(dialog, "Role of Speed", "Leave out")
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    network = window.document.network
    assert (network.input_names, network.output_names) == (["Minutes", "Calories"], ["Mass"])
    assert window.editor.view.panel == "train"
    assert window.document.row.tolist() == [30, 240]


def test_the_column_to_predict_is_one_choice(preview):
    window, dialog = preview(RUNS)
    assert named(dialog, "Predict").currentText() == "Calories"
    for name in ("Minutes", "Speed"):
        choose(dialog, "Predict", name)
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    network = window.document.network
    assert (network.input_names, network.output_names) == (["Minutes", "Mass", "Calories"], ["Speed"])


def test_one_weight_per_column(preview):
    window, dialog = preview(RUNS)
    named(dialog, "One weight per column").click()
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert window.editor.result.predictions.tolist() == [113]


def test_position_settles_the_columns_that_names_leave_over(preview):
    window, dialog = preview(RUNS)  # Only Speed has the name of an input.
    named(dialog, "Run the rows through my network").click()
    assert "Minutes as Jogging time" in named(dialog, "Notes on the table").toPlainText()
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert window.document.row.tolist() == [30, 3, 80]
    assert list(window.document.targets.values()) == [240]


def test_rows_through_my_network_can_be_undone(preview):
    window, dialog = preview(RUNS.replace("Minutes;Speed;Mass", "a;b;c"))
    before = window.document
    named(dialog, "Run the rows through my network").click()
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert window.editor.result.predictions[0] == pytest.approx(235.1)
    assert window.document.data.labels == ("Ada", "Bo", "Cy", "Di")
    window.editor.undo()
    assert window.document.data == before.data


def test_a_doubt_blocks_opening_until_it_is_settled(preview):
    window, dialog = preview("x;y\n1,234;1\n2,500;5\n3;4;5\n")
    assert "Row 2, column “x”" in named(dialog, "Problem with the table").text()
    choose(dialog, "Style of x", "Decimal comma")
    assert not named(dialog, "Open").isEnabled()
    named(dialog, "Skip broken rows").click()
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert window.document.row.tolist() == [1.234]
    assert "Row 4" in notice(window)


def test_encoding_and_header_row(preview):
    window, dialog = preview("10;20\nРост;Вес\n1;2\n3;5\n", "cp1251")
    choose(dialog, "Encoding", "Cyrillic")
    type_into(named(dialog, "Header row"), "2")
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert window.document.network.input_names == ["Рост"]


def test_a_broken_file_names_its_cause_and_the_work_stays(preview):
    window, dialog = preview("")
    before = window.document
    assert named(dialog, "Problem with the table").text() == "runs.csv is empty."
    QTest.mouseClick(named(dialog, "Cancel"), LEFT)
    assert window.document == before


def test_a_table_from_the_command_line_opens_at_once(open_window):
    window = open_window("one-weight")
    open_table(window, resource("datasets", "penguins.csv"), preview=False)
    assert (window.editor.view.panel, len(window.document.data)) == ("train", 344)
    assert notice(window).startswith("The column to predict is “species”.")


def test_reading_can_be_cancelled(open_window, tmp_path, monkeypatch):
    window, path = open_window("one-weight"), tmp_path / "long.csv"
    path.write_text("a,b\n" + "1,2\n3,5\n" * 50_000)
    before = window.document
    monkeypatch.setattr(reading, "PATIENCE_MS", 0)
    QTimer.singleShot(0, lambda: window.findChild(QProgressDialog).findChild(QPushButton).click())
    open_table(window, path, preview=False)
    assert window.document == before


def test_a_slip_in_the_column_to_predict_is_named_and_one_click_leaves_it_out(preview):
    rows = [f"P{n},{n % 7},{214 if n == 22 else 20 + n % 5 + 0.4}" for n in range(40)]
    window, dialog = preview("\n".join(["Pot,Water,Height", *rows]))
    warning = "“Height” is far from the rest in P22 (214)."
    assert named(dialog, "Notes on the table").toPlainText().startswith(warning)
    QTest.mouseClick(named(dialog, "Open"), LEFT)
    assert notice(window).startswith(warning)
    (way_out,) = (each for each in window.findChildren(QPushButton) if each.text() == "Leave out 1 row")
    QTest.mouseClick(way_out, LEFT)
    assert window.document.data.left_out == {22}
    assert window.document.structure.outputs[0].feature.scale < 2
