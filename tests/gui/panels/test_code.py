import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.view import View
from playground.formats.code import LANGUAGES, generate
from playground.gui import theme
from playground.gui.panels.code import view
from playground.gui.panels.code.colouring import coloured_runs
from tests.formats.awkward import hostile
from tests.gui.driving import LEFT, drag, named, notice, press, type_into

JOG = dense([[[6.2, -8.1, 0.31]]], inputs=["Time", "Speed", "Mass"], outputs=["Calories"])


@pytest.fixture
def opened(open_window):
    def with_code(network=JOG, **options):
        window = open_window(Document.of(network, view=View(panel="code", options=options), title="Jog"))
        return window, named(window, "Generated code")

    return with_code


def in_sight(code):
    return "\n".join(row.text for row in code.rows.values())


def lit(code):
    return [row.text[start:stop] for row in code.rows.values() for start, stop in row.lit]


def test_the_code_follows_an_edit_and_its_undo(opened):
    window, code = opened()
    assert "[6.2, -8.1, 0.31],  # Calories" in in_sight(code)
    type_into(named(window, "Weight from Time to Calories"), "7.5")
    assert "[7.5, -8.1, 0.31]" in in_sight(code)
    window.editor.undo()
    assert "[6.2, -8.1, 0.31]" in in_sight(code)


def test_each_language_is_chosen_by_key_and_copied_whole(opened):
    window, code = opened(**{"code.language": "gone"})
    for language in LANGUAGES:
        QTest.mouseClick(named(window, "Copy code"), LEFT)
        text = QApplication.clipboard().text()
        assert text == generate(window.document, language)
        assert text.startswith(in_sight(code))
        code.verticalScrollBar().setValue(5)
        QTest.keyClick(named(window, "Language"), Qt.Key.Key_Down)
    assert window.editor.view.options["code.language"] == "dot"


@pytest.mark.parametrize("language", ["python", "numpy", "torch", "csharp"])
def test_the_calculation_is_one_click_away(opened, language):
    window, code = opened(from_sizes([40, 8, 1]), **{"code.language": language})
    assert "outputs =" not in in_sight(code)
    QTest.mouseClick(named(window, "Calculation"), LEFT)
    assert "sums" in in_sight(code)


def test_save(opened, tmp_path, monkeypatch):
    window, _ = opened(**{"code.language": "csharp"})
    for path in (tmp_path / "jog", tmp_path / "absent" / "jog.cs"):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, path=path: (str(path), ""))
        QTest.mouseClick(named(window, "Save code"), LEFT)
    assert (tmp_path / "jog.cs").read_text(encoding="utf-8") == generate(window.document, "csharp")
    assert "Cannot save jog.cs" in notice(window)


def test_a_click_on_a_number_selects_it_everywhere(opened):
    window, code = opened()
    QTest.mouseClick(code.viewport(), LEFT, pos=code.box_of(1).center().toPoint())
    assert window.editor.view.selection == (JOG.parameter_keys[1],)
    assert lit(code) == ["-8.1"]


def test_lines_are_marked_and_copied_by_mouse_and_keys(opened):
    window, code = opened()
    lines = generate(window.document, "python").splitlines(keepends=True)
    code.setFocus()
    drag(code.viewport(), QPoint(5, 3), QPoint(5, round(code.box_of(0).center().y())))
    press(window, "Shift+Down")
    press(window, "Ctrl+C")
    assert QApplication.clipboard().text() == "".join(lines[: lines.index("]\n") + 1])
    press(window, "End")
    assert lines[-1].rstrip() in in_sight(code)
    press(window, "Ctrl+A")
    press(window, "Ctrl+C")
    assert QApplication.clipboard().text() == "".join(lines)


@pytest.mark.parametrize("language", ["numpy", "dot"])
def test_a_large_network_shows_the_selection_and_colours_only_what_changed(opened, monkeypatch, language):
    network = from_sizes([784, 32, 10])
    window, code = opened(network, **{"code.language": language})
    key, coloured, original = network.parameter_keys[20_000], [], view.laid_out
    window.editor.select([key])
    monkeypatch.setattr(view, "laid_out", lambda text, *rest: coloured.append(text) or original(text, *rest))
    window.editor.set_value(key, 0.125)
    assert len(coloured) == len(lit(code)) == 1
    assert "0.125" in lit(code)[0]
    assert len(code.rows) < 30


def test_awkward_names_are_shown_in_every_language(open_window):
    window = open_window(hostile())
    window.editor.change_view(panel="code")
    code = named(window, "Generated code")
    for language in LANGUAGES:
        window.editor.set_option("code.language", language)
        window.editor.select([window.document.structure.outputs[0].id])
        assert lit(code)
        assert in_sight(code) in generate(window.document, language)


@pytest.mark.parametrize("name", theme.THEMES)
def test_colours_come_from_the_theme(name):
    text, colours = 'return f(-1.5, 2, "a")  # 3', theme.THEMES[name]
    with theme.using(theme.Look(colours)):
        found = {text[start:stop]: colour for start, stop, colour in coloured_runs(text, "python")}
    assert (found["-1.5"], found["2"], found["# 3"]) == (colours.negative, colours.positive, colours.muted)
    assert len({found["return"], found["a"], found["2"], colours.accent}) == 4


def test_copy_takes_the_lines_that_were_dragged_across(opened):
    window, code = opened(dense([[[1, -2]]]))
    QTest.keyClick(code, Qt.Key.Key_Down)
    QTest.mouseClick(named(window, "Copy code"), LEFT)
    whole = QApplication.clipboard().text()
    assert whole == generate(window.document, "python")
    for _ in range(2):
        QTest.keyClick(code, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    QTest.mouseClick(named(window, "Copy code"), LEFT)
    assert QApplication.clipboard().text().splitlines() == whole.splitlines()[1:4]


@pytest.mark.parametrize("language", LANGUAGES)
def test_copied_code_keeps_its_colours_and_its_text(opened, language):
    window, code = opened(
        dense([[[1, -2]]], inputs=["<b>x</b> &amp;", "y\xa0😀\u2028z"]), **{"code.language": language}
    )
    QTest.mouseClick(named(window, "Copy code"), LEFT)
    copied, pasted = QApplication.clipboard().mimeData(), QTextDocument()
    pasted.setHtml(copied.html())
    assert pasted.toPlainText().strip() == copied.text().strip()
    assert copied.text() == generate(window.document, language)
    assert "color:" in copied.html()
    assert copied.html().count("<pre") == 1  # Impress would run several into one line.
    rich = copied.data("text/rtf").toStdString()
    assert rich.startswith("{\\rtf1") and rich.count("\\line") == copied.text().count("\n")
    assert code.accessibleDescription() == in_sight(code)
