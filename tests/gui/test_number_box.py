"""Each test is one way in which Qt's own spin box gives a wrong number."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLabel

import playground
from tests.gui.driving import named, on_canvas, press, type_into, type_text

WEIGHT = "Weight from x to y"


@pytest.fixture
def window(open_window):
    return open_window(playground.dense([[[2.0]]]))


def weight(window):
    return window.document.network.values[0]


def hint(window):
    return next((label.text() for label in window.findChildren(QLabel, "hint") if label.isVisible()), "")


@pytest.mark.parametrize("name", ["en_GB", "nl_NL", "de_DE", "fr_FR"])
def test_every_spelling_in_every_locale(window, locale, name):
    locale(name)
    box = named(window, WEIGHT)
    assert isinstance(box, QAbstractSpinBox)
    for text, value in (
        ("0,5", 0.5),
        ("1e-3", 0.001),
        ("0.5", 0.5),
        ("1/3", 1 / 3),
        ("−25", -25),
        ("0,125", 0.125),
    ):
        type_into(box, text)
        assert weight(window) == value


def test_outputs_follow_every_keystroke_and_the_text_is_left_alone(window):
    box = named(window, WEIGHT)
    type_into(box, "", finish=False)
    for typed, output in zip("12.50", ("1", "12", "12", "12.5", "12.5"), strict=True):
        type_text(box, typed)
        assert on_canvas(window, "y") == output
    assert box.text() == "12.50"


def test_tabbing_through_changes_nothing(open_window):
    window = open_window(playground.dense([[[0.123456789012345, 0.00407]]]))
    before = window.document
    named(window, "Input x1").setFocus()
    for _ in range(12):
        press(window, "Tab")
    assert window.document.network is before.network
    assert not window.commands["undo"].isEnabled()


def test_its_own_text_can_be_pasted_back(window):
    box = named(window, WEIGHT)
    type_into(box, "-1.5e-9")
    QApplication.clipboard().setText(box.text())
    type_into(box, "7")
    press(window, "Ctrl+V")
    assert weight(window) == -1.5e-9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,234", "1.234 or 1234"),
        ("nan", "not a number"),
        ("1e999", "too large"),
        ("1/0", "divided by 0"),
        ("3e", "not a number"),
    ],
)
def test_bad_text_gets_a_hint_and_the_old_value_returns(window, locale, text, cause):
    locale("en_GB")
    box = named(window, WEIGHT)
    type_into(box, text)
    assert (weight(window), box.text(), on_canvas(window, "y")) == (2, "2", "2")
    assert cause in hint(window)
    assert not window.commands["undo"].isEnabled()


def test_escape_cancels_and_leaving_keeps(window):
    box = named(window, WEIGHT)
    type_into(box, "35", finish=False)
    press(window, "Esc")
    assert (weight(window), box.text()) == (2, "2")
    type_into(box, "35", finish=False)
    press(window, "Tab")
    assert weight(window) == 35


def test_undo_works_with_the_box_focused_and_takes_back_the_whole_number(window):
    box = named(window, WEIGHT)
    type_into(box, "12.5", finish=False)
    press(window, "Ctrl+Z")
    assert (weight(window), box.text()) == (2, "2")
    press(window, "Ctrl+Y")
    assert (weight(window), box.text()) == (12.5, "12.5")


def test_the_wheel_needs_focus(window):
    box = named(window, WEIGHT)
    for focused, expected in ((window.canvas, 2), (box, 2.1)):
        focused.setFocus()
        at, none = QPointF(5, 5), Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(
            box,
            QWheelEvent(
                at,
                at,
                QPoint(),
                QPoint(0, 120),
                Qt.MouseButton.NoButton,
                none,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            ),
        )
        assert weight(window) == expected


@pytest.mark.parametrize(
    ("start", "after_three"), [("0", 0.3), ("0.00407", 0.00437), ("80", 83), ("0.99", 1.02)]
)
def test_steps_suit_the_value_and_retrace_exactly(window, start, after_three):
    box = named(window, WEIGHT)
    type_into(box, start)
    for key, expected in ((Qt.Key.Key_Up, after_three), (Qt.Key.Key_Down, float(start))):
        for _ in range(3):
            QTest.keyClick(box, key)
        assert weight(window) == expected


@pytest.mark.parametrize("value", [-299173068591.0, -1.23456789e-12, -0.00123456789, 1 / 3])
@pytest.mark.parametrize("digits", ["6", "16"])
def test_a_number_too_long_for_its_box_is_rounded_and_not_cut(open_window, value, digits):
    window = open_window(playground.dense([[[value]]]), size=(1024, 768))
    window.appearance.choose("digits", digits)
    QApplication.processEvents()
    box = named(window, WEIGHT)
    assert box.fontMetrics().horizontalAdvance(box.text()) < box.lineEdit().width()
    assert float(box.text().replace("−", "-")) == pytest.approx(value, rel=0.01, abs=0)
    box.setFocus()
    press(window, "Return")
    assert weight(window) == value


def test_a_box_too_narrow_for_two_digits_shows_no_part_of_its_number(open_window):
    window = open_window(playground.dense([[[-7.8e-199]]]))
    box = named(window, WEIGHT)
    box.setFixedWidth(64)
    assert box.text() == "…"
    box.setFocus()
    press(window, "Return")
    assert weight(window) == -7.8e-199
    box.setFixedWidth(120)
    assert box.text() == "−7.8e−199"


def test_a_box_squeezed_below_its_least_width_cuts_no_short_number(open_window):
    box = named(open_window("one-weight"), "Weight from Jogging time to Calories burned")
    for width in range(box.minimumSizeHint().width(), 36, -2):
        box.setFixedWidth(width)
        needed = box.fontMetrics().horizontalAdvance(box.text())
        assert box.text() == "…" or needed <= box.lineEdit().width() - 4, (width, box.text())
        assert box.text() in ("7.56", "7.6", "8", "…")
