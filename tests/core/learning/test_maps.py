import numpy as np
import pytest

from playground.core.assembly import dense, from_sizes
from playground.core.data import points
from playground.core.data.dataset import Dataset
from playground.core.data.patterns import Pattern, with_pattern
from playground.core.document import Document
from playground.core.learning import cuts, maps
from playground.core.learning.landscape import first_span, heights
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.learning.timeline import MOST_BYTES, MOST_MOMENTS, Moment, Timeline
from playground.core.view import View
from playground.formats import native


def test_x_grows_rightward_and_y_upward():
    document = with_pattern(Document.of(dense([[[0.1, -0.2]]], None, ["tanh"])), Pattern())
    x, y, output = maps.thumbnails(document, cuts.cut_for(document, View()), 4)
    middles = np.array([-4.5, -1.5, 1.5, 4.5])
    assert x[0] == pytest.approx(middles / 4.5)
    assert y[:, 0] == pytest.approx(-middles / 4.5)
    assert output == pytest.approx(np.tanh(0.1 * middles + 0.2 * middles[:, None]), abs=1e-6)


@pytest.mark.parametrize("stored", [{"map.x": 99, "map.y": "x"}, {"map.x": 2, "map.y": 2}, {"map.y": 1}])
def test_stale_choices_still_give_two_different_inputs(stored):
    across, up = cuts.axes(Document.of(from_sizes([3, 1])), View(options=stored))
    assert across.field != up.field


def test_other_inputs_follow_the_data_unless_held():
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    data = Dataset({1: a, 2: b, 3: 2 * a - b + 7, 4: a})
    document = Document.of(from_sizes([3, 1]), {3: 0.5}, data=data)
    rows = cuts.cut_for(document, View()).grid(5)
    assert rows[:, 2] == pytest.approx(2 * rows[:, 0] - rows[:, 1] + 7)
    assert (cuts.cut_for(document, View(options={"map.hold": True})).grid(5)[:, 2] == 0.5).all()


def test_a_third_class_keeps_the_rows_and_the_boundary():
    before = with_pattern(Document.of(from_sizes([2, 3, 1], output="tanh")), Pattern(size=40))
    after = points.with_another_class(before)
    rows = before.data.inputs(before.structure, before.inputs)
    chances = after.network.predict(rows)
    assert after.network.output_names == ["A", "B", "C"]
    assert ((chances[:, 1] > chances[:, 0]) == (before.network.predict(rows)[:, 0] > 0)).all()
    assert (
        after.data.targets(after.structure)[:, 1] == (before.data.targets(before.structure)[:, 0] == 1)
    ).all()
    assert native.decode(native.encode(after)) == after


def test_the_landscape_is_the_loss_and_shows_both_sides_of_a_valley():
    network = dense([[[0.5, 1.0]]])
    samples, keys = (
        Samples.of(network.structure, np.array([[2.0, 1.0]]), np.array([[9.0]])),
        network.parameter_keys,
    )
    found = list(heights(network, Settings(), samples, keys, [np.array([0.0, 1]), np.array([3.0, 5])]))
    assert found == [(2 * a + b - 9) ** 2 / 2 for a in (0, 1) for b in (3, 5)]
    low, high = first_span(network, Settings(), samples, keys[0])
    assert low < 0.5
    assert (low + high) / 2 == pytest.approx(4)


@pytest.mark.parametrize("sizes", [[2, 1], [300, 200, 1]])
def test_the_timeline_stays_small_and_covers_the_whole_run(sizes):
    network, timeline = from_sizes(sizes), Timeline()
    for updates in range(0, 100_000, 25):
        timeline.add(Moment(updates, updates, 1, 1, "", network))
        assert len(timeline.moments) <= MOST_MOMENTS
    kept = timeline.reachable(network.structure)
    assert len(kept) * network.values.nbytes <= MOST_BYTES
    assert (kept[0].updates, kept[-1].updates) == (0, 99_975)
    assert np.diff([moment.updates for moment in timeline.moments]).max() < 2_000
    assert np.diff([moment.updates for moment in kept]).max() < 10_000
    assert not timeline.reachable(from_sizes([2, 2, 1]).structure)
