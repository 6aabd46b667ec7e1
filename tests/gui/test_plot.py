import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtTest import QTest

from playground.gui.pictures import Picture
from playground.gui.theme import font
from playground.gui.widgets.plot import Plot


@pytest.fixture
def plot(qtbot):
    plot = Plot("Test plot")
    qtbot.addWidget(plot)
    plot.resize(400, 200)
    with qtbot.waitExposed(plot):
        plot.show()
    return plot


@pytest.mark.parametrize(
    "span", [(0, 12), (5, 5), (0, 1e-200), (-1e308, 1e308), (0, math.inf), (math.nan, 1), (1, 1 + 1e-15)]
)
def test_any_range_is_drawn_with_labels_that_differ(plot, span):
    plot.set_ranges(span, span)
    plot.grab()
    for axis in (plot.x_axis, plot.y_axis):
        labels = [text for _, text in axis.marks()]
        assert len(set(labels)) == len(labels) >= 2


@pytest.mark.parametrize("span", [(-4.5e8, 4.5e8), (-123456789, -123456700), (-4.5e-200, 4.5e-200)])
def test_labels_keep_apart_on_a_narrow_axis(plot, span):
    plot.resize(260, 200)
    plot.set_ranges(span, (0, 1))
    plot.grab()
    (first, left), (second, right), *_ = plot.x_axis.marks()
    gap = plot.pixel(second, 0).x() - plot.pixel(first, 0).x()
    assert gap > QFontMetricsF(font(11)).horizontalAdvance(left + right) / 2


def test_a_title_stays_text(plot):
    plot.set_titles("<b>x</b> & y")
    assert "&lt;b&gt;x&lt;/b&gt; &amp; y" in Picture.of_widget(plot).encode(".svg").decode()


def test_a_press_is_reported_where_pyqtgraph_draws_that_point(plot, qtbot):
    plot.set_ranges((0, 10), (-100, 100))
    plot.grab()
    at = plot.mapFromScene(plot.box.mapViewToScene(plot.box.viewRect().center() * 1.5))
    with qtbot.waitSignal(plot.pressed) as pressed:
        QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert pressed.args == [pytest.approx(7.5, abs=0.05), pytest.approx(0, abs=1.5)]
