from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from playground.core.assembly import dense, from_sizes
from playground.core.data.derived import toggle_feature
from playground.core.data.patterns import SHAPES, Pattern, with_pattern
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats import native


@pytest.mark.parametrize("name", SHAPES)
def test_a_pattern_is_seeded_learnable_and_blurred_by_noise(name):
    def fit(noise):
        x, y = Pattern(name, 1000, noise).points()
        return KNeighborsRegressor(3).fit(x[:800], y[:800]).score(x[800:], y[800:])

    x, y = Pattern(name, 101, 0.1, seed=3).points()
    assert x.shape == (101, len(SHAPES[name].inputs))
    assert np.abs(x).max() <= 6
    assert (set(y) == {-1, 1}) == SHAPES[name].has_classes
    assert np.array_equal(x, Pattern(name, 101, 0.1, seed=3).points()[0])
    assert not np.array_equal(x, Pattern(name, 101, 0.1, seed=4).points()[0])
    assert fit(0) > 0.85 > fit(1)


def test_a_network_that_suits_keeps_its_weights():
    before = with_pattern(Document.of(from_sizes([2, 4, 1], output="tanh")), Pattern("circle"))
    after = with_pattern(before, Pattern("xor", 50, 0.2))
    assert after.network is before.network
    assert len(after.data) == 50
    assert native.decode(native.encode(after)) == after


def test_other_networks_keep_their_hidden_neurons_through_every_pattern():
    document = Document.of(from_sizes([3, 5, 2, 3], output="softmax"))
    for name in [*SHAPES, "circle"]:
        document = with_pattern(document, Pattern(name))
        names = document.network.input_names + document.network.output_names
        assert [len(layer) for layer in document.structure.layers] == [len(SHAPES[name].inputs), 5, 2, 1]
        assert len(set(names)) == len(names) == len(document.data.columns)


def test_a_sigmoid_gets_targets_that_it_can_reach():
    document = with_pattern(Document.of(from_sizes([2, 1], output="sigmoid")), Pattern("blobs"))
    assert set(document.data.targets(document.structure).ravel()) == {0, 1}


def test_derived_inputs_come_and_go_without_losing_their_field():
    network = dense([[[2, 3]]], inputs=["x", "y"])
    x, y = network.structure.column
    for kind, fields in ("sine", [y]), ("product", [x, y]), ("square", [x]), ("value", [y]):
        network = toggle_feature(network, kind, fields)
    assert [network.structure.name(node.id) for node in network.structure.inputs] == [
        "x",
        "x²",
        "x × y",
        "sin(y)",
    ]
    assert network.predict([3, 2])[0] == pytest.approx(network.values @ [3, 9, 6, np.sin(2)])
    lone = dense([[[1]]])
    with pytest.raises(Refusal, match="at least one input"):
        toggle_feature(lone, "value", list(lone.structure.column))


def test_a_pattern_out_of_range_is_refused():
    with pytest.raises(Refusal, match="20,000 points"):
        replace(Pattern(), size=10**9)
