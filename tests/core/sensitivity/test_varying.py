"""Sweeps, sentences, rankings, aims and maps, against an evaluation that shares no code with them."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core import editing, scales
from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.sensitivity.aiming import aim
from playground.core.sensitivity.curves import Curves, plot_span
from playground.core.sensitivity.plane import contour, mapped_pair, plane
from playground.core.sensitivity.ranking import rank
from playground.core.sensitivity.reasons import verdict
from playground.core.sensitivity.varying import (
    axis_groups,
    categories_of,
    output_in_focus,
    outputs_reached,
    sweep,
)
from playground.core.sensitivity.wording import aim_text
from playground.core.view import View
from tests.oracle import ALL, SMOOTH, predictions, random_network, random_row, seeds

PIECEWISE = ("linear", "linear", "relu", "leaky_relu", "step")


def document_of(network, row):
    return Document.of(network, dict(zip(network.structure.column, map(float, row), strict=True)))


def random_case(seed, activations=ALL):
    network, rng = random_network(seed, activations), random.Random(seed)
    quantity = rng.choice([*network.parameter_keys, *network.structure.column])
    return document_of(network, random_row(network, seed)), quantity, rng.randrange(len(network.output_names))


def by_hand(document, output, changes):
    changed = document.with_values(changes)
    return predictions(changed.network, changed.row.tolist())[output]


def judged(network, row, index=0, output=0):
    document = document_of(network, row)
    return verdict(document, Result(network, document.row), network.parameter_keys[index], output)


def neuron(weights, bias=None, activation="linear"):
    return dense([[weights]], [None if bias is None else [bias]], [activation])


@given(seeds)
def test_a_sweep_is_the_network_run_at_each_value(seed):
    document, quantity, output = random_case(seed)
    values = [0.0, 1.0] if categories_of(document.structure, quantity) else [-1.7, 0.3, 2.1]
    found = sweep(document.network, document.row, quantity, values)[:, output]
    assert found == pytest.approx([by_hand(document, output, {quantity: v}) for v in values], abs=1e-9)
    if output not in outputs_reached(document.structure, quantity):
        assert np.ptp(found) < 1e-12


@settings(max_examples=300)
@given(seeds, st.sampled_from([ALL, PIECEWISE]))
def test_every_claim_in_a_sentence_is_true(seed, activations):
    document, quantity, output = random_case(seed, activations)
    found = verdict(document, Result(document.network, document.row), quantity, output)
    if categories_of(document.structure, quantity):
        assert not found.slope
        return
    value = document.value(quantity)

    def change(by):
        return by_hand(document, output, {quantity: value + by}) - by_hand(document, output, {})

    if found.slope is not None:
        assert found.slope == pytest.approx((change(1e-6) - change(-1e-6)) / 2e-6, rel=1e-4, abs=1e-6)
    if found.short.startswith("+1"):
        assert [change(0.4), change(1)] == pytest.approx([0.4 * found.slope, found.slope])
    if found.straight:
        assert [change(-9), change(7)] == pytest.approx([-9 * found.slope, 7 * found.slope], abs=1e-9)
    if found.short.endswith("from flipping"):
        gap = found.flip - value
        assert [change(share * gap) for share in (0.3, 0.9999, -0.9)] == pytest.approx([0] * 3, abs=1e-9)
        assert change(1.0001 * gap) != 0


def test_the_published_sigmoid_neuron_gets_a_slope_and_no_promise():
    network = neuron([2, -3], -3, "sigmoid")
    found = [judged(network, [-1, -2], index) for index in range(3)]
    assert [each.slope for each in found] == pytest.approx([-0.196611933, -0.393223866, 0.196611933])
    assert found[0].short == "Slope here: −0.197"
    assert "a whole +1 takes off 0.231" in found[0].full  # 0.731 falls to 0.5.


@pytest.mark.parametrize(
    ("network", "row", "short", "words"),
    [
        (neuron([6.2]), [30], "+1 here adds 30", "because x is 30"),
        (neuron([1], 5, "relu"), [-2], "+1 here takes off 2", "straight here"),
        (neuron([1], 3, "relu"), [-2], "Slope here: −2", "a whole +1 takes off 1"),
        (neuron([3]), [0], "No effect", "x, which is 0 now"),
        (neuron([1], -5, "relu"), [2], "Slope 0: a ReLU is off", "starts to move above 2.5"),
        (neuron([1], -2, "relu"), [2], "A corner: no single slope", "0 to the left and 2 to the right"),
        (neuron([1], -5, "step"), [2], "1.5 from flipping", "from 0 to 1 when this weight reaches 2.5"),
        (neuron([1], -0.5, "step"), [1], "0.5 from flipping", "from 1 to 0 when this weight goes below 0.5"),
        (neuron([0.7, 0.1], -0.8, "step"), [1, 1], "On the edge", "any lower and y jumps to 0"),
        (neuron([1], -1e6, "step"), [1], "999999 from flipping", "reaches 1000000"),
        (neuron([4], 0, "sigmoid"), [3], "Almost flat: saturated", "its sum is 12"),
        (neuron([-400], 0, "tanh"), [3], "Almost flat: saturated", "close to −1"),
        (neuron([1e308]), [30], "Overflow", "too large"),
        (dense([[[1]], [[0]]]), [1], "No effect", "a weight of 0"),
        (dense([[[1]], [[1]]], [None, [9]], ["step", "step"]), [1], "Slope 0", "No value of this weight"),
    ],
)
def test_each_reason(network, row, short, words):
    found = judged(network, row)
    assert found.short == short
    assert words in found.full


def test_parts_that_are_off_or_unconnected_are_named_as_the_reason():
    network = dense([[[1]], [[2]]])
    first, second = network.parameter_keys
    assert "This weight is switched off" in judged(network.with_off([first]), [1]).full
    assert "h1 is switched off" in judged(network.with_off([first[1]]), [1]).full
    assert "switched off somewhere" in judged(network.with_off([second]), [1]).full
    assert "No connection leads" in judged(editing.remove(network, [second]), [1]).full


@given(seeds)
def test_a_ranking_holds_the_real_effect_of_a_tenth_more(seed):
    document, _, output = random_case(seed)
    structure, now = document.structure, by_hand(document, output, {})
    everything = list(structure.column), document.network.parameter_keys
    for ranking, refs in zip(
        rank(Result(document.network, document.row), output, "change"), everything, strict=True
    ):
        for item, ref in enumerate(refs):
            value = document.value(ref)
            changed = 1 - value if categories_of(structure, ref) else 1.1 * value
            effect = by_hand(document, output, {ref: changed}) - now
            assert not ranking.exact[item] or ranking.effects[item] == pytest.approx(effect, abs=1e-9)
            assert item in ranking.order or effect == 0
        assert (np.diff(np.abs(ranking.effects[ranking.order])) <= 0).all()


def test_the_largest_weight_matters_least_to_the_calories():
    document = document_of(neuron([6.2, 8.1, 0.31]), [30, 3, 80])
    assert rank(Result(document.network, document.row), 0, "change")[1].order.tolist() == [0, 2, 1]
    assert rank(Result(document.network, document.row), 0, "slope")[0].order.tolist() == [1, 0, 2]


def test_the_top_of_a_large_ranking_is_exact():
    document = document_of(from_sizes([784, 32, 10], "relu", "softmax"), np.random.default_rng(1).random(784))
    weights = rank(Result(document.network, document.row), 3, "change")[1]
    for item in weights.order[:3]:
        key = document.structure.key(item)
        changed = document.with_values({key: 1.1 * document.value(key)}).network
        effect = changed.predict(document.row)[3] - document.network.predict(document.row)[3]
        assert weights.exact[item]
        assert weights.effects[item] == pytest.approx(effect)
    assert not weights.exact.all()


@settings(max_examples=150)
@given(seeds, st.sampled_from([ALL, SMOOTH]))
def test_aiming_finds_any_output_that_a_value_gives(seed, activations):
    document, quantity, output = random_case(seed, activations)
    known = 1.0 if categories_of(document.structure, quantity) else random.Random(seed + 1).uniform(-1, 1)
    wanted = by_hand(document, output, {quantity: known})
    found = aim(document, quantity, output, wanted)
    assert found.outcome == "reached" or (found.outcome == "bounded" and len(document.structure.outputs) == 1)
    assert by_hand(document, output, {quantity: found.value}) == pytest.approx(wanted, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize(
    ("network", "row", "wanted", "value"),
    [
        (neuron([6.2, 8.1, 0.31]), [30, 3, 80], 259.1, 7),
        (neuron([6.2]), [30], 0, 0),
        (neuron([1]), [1e-9], 5000, 5e12),
        (neuron([1]), [1], 1e40, 1e40),
        (neuron([1], -5, "relu"), [2], 3, 4),
        (neuron([1], -5, "step"), [2], 1, 2.5),
        (neuron([1], -0.5, "step"), [1], 0, 0.49),
        (neuron([1], 0, "step"), [1], 0, -0.01),
        (neuron([1], -7, "sigmoid"), [10], 0.5, 0.7),
    ],
)
def test_aiming_gives_the_shortest_number(network, row, wanted, value):
    found = aim(document_of(network, row), network.parameter_keys[0], 0, wanted)
    assert (found.outcome, found.value) == ("reached", value)


@pytest.mark.parametrize(
    ("network", "row", "wanted", "words"),
    [
        (neuron([1], 0, "sigmoid"), [1], 1, "stays between 0 and 1"),
        (neuron([1], 0, "step"), [1], 0.5, "jumps straight over it"),
        (neuron([1], 0, "relu"), [1], -1, "nearest found is 0"),
        (neuron([1], 2), [0], 5, "leaves y at 2"),
    ],
)
def test_an_aim_that_cannot_be_reached_says_why(network, row, wanted, words):
    document, key = document_of(network, row), network.parameter_keys[0]
    assert words in aim_text(document, key, 0, wanted, aim(document, key, 0, wanted), 6)


def test_rounding_is_not_taken_for_a_jump():
    network = dense([[[30], [0]]], None, ["log_softmax"])
    found = aim(document_of(network, [1]), network.parameter_keys[0], 0, -1.2345e-11)
    assert found.outcome == "reached"
    assert found.value == pytest.approx(-math.log(1.2345e-11), abs=1e-3)


def test_a_map_has_the_first_quantity_across_and_its_line_where_the_sum_is_0():
    document = document_of(neuron([2, -1], 0.5, "step"), [1, 1])
    pair = (document.structure.fields[0].id, document.network.parameter_keys[1])
    found = plane(document, pair, ((-1, 1), (-4, 4)), 0, (9, 21))
    assert found.outputs[2, 20] == by_hand(document, 0, {pair[0]: 1, pair[1]: -2}) == 1
    assert found.outputs[2, 0] == 0
    x, weight = (contour(found.margins) * (2, 8) - (1, 4)).T
    assert len(x) > 20
    assert 2 * x + weight + 0.5 == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("junk", [None, "x", True, 999, 1.5, (998, 999), (None, 1)])
def test_stale_choices_fall_back(junk):
    structure = neuron([1, 2]).structure
    view = View(options=dict.fromkeys(["sensitivity.x", "sensitivity.y", "map.x", "output"], junk))
    assert mapped_pair(structure, view) == tuple(structure.column)
    assert output_in_focus(structure, view) == 0


def test_only_outputs_in_one_unit_share_an_axis():
    network = dense([[[1]] * 5])
    for target, unit in zip(network.structure.targets, ["kg", "m", "kg", "", ""], strict=True):
        network = editing.change_field(network, target.id, unit=unit)
    assert axis_groups(network.structure, list(range(5))) == [[0, 2], [1], [3], [4]]
    assert axis_groups(from_sizes([1, 3], output="softmax").structure, [0, 1, 2]) == [[0, 1, 2]]


def test_curves_are_kept_only_while_nothing_else_changes():
    document = document_of(neuron([1, 2]), [1, 1])
    first, second = document.network.parameter_keys
    span = plot_span(document, Result(document.start, document.row), first)
    before = Curves.of(document.network, document.row, first, span, None)
    assert (
        Curves.of(document.network.with_parameters({first: 2}), document.row, first, span, before) is before
    )
    for network in (document.network.with_parameters({second: 0}), document.network.with_off([second])):
        assert Curves.of(network, document.row, first, span, before).outputs == pytest.approx(
            before.outputs - 2
        )


@given(st.floats(), st.floats(), st.integers(1, 8))
def test_any_range_can_be_drawn_and_marked(low, high, most):
    span = scales.drawable((low, high))
    marks = scales.ticks(span, most)
    assert 0 < span[1] - span[0] < math.inf
    assert 2 <= len(set(marks)) == len(marks) <= 12


def test_aiming_a_step_at_nearly_0_does_not_stop_on_its_very_edge():
    document = Document.of(dense([[[1.0]]], [[-0.5]], ["step"]))
    found = aim(document, document.structure.key(0), 0, 1e-200)
    assert (found.output, found.value) == (0, 0.49)
