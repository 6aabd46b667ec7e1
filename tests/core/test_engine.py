import numpy as np
import pytest
from hypothesis import given

from playground.core import editing, engine
from playground.core.activations import Activation
from playground.core.assembly import assemble, dense, from_sizes
from playground.core.fields import Feature, Field
from playground.core.plan import plan_for
from playground.core.structure import Node
from tests import oracle


@given(oracle.seeds)
def test_any_graph_agrees_with_one_multiplication_at_a_time(seed):
    network = oracle.random_network(seed)
    rows = np.array([oracle.random_row(network, seed + n) for n in range(3)])
    expected = [oracle.predictions(network, row) for row in rows]
    assert network.predict(rows) == pytest.approx(np.array(expected), abs=1e-9)
    result, values = engine.Result(network, rows[0]), oracle.evaluate(network, rows[0])
    for node in network.structure.nodes:
        assert result.shown(node.id) == pytest.approx(values[node.id], abs=1e-9)


@given(oracle.seeds)
def test_slopes_agree_with_finite_differences(seed):
    network = oracle.random_network(seed, (*oracle.SMOOTH, "leaky_relu"))
    row, h = np.array(oracle.random_row(network, seed)), 1e-6
    sums = engine.Result(network, row).sums[len(network.structure.inputs) :]
    if any(
        n.activation.name == "leaky_relu" and abs(s) < 1e-4
        for n, s in zip(network.structure.neurons, sums, strict=True)
    ):
        return  # A corner has no one slope.
    slopes = network.sensitivity(row)
    for index, nudge in enumerate(np.eye(len(network.values)) * h):
        up, down = (
            np.array(oracle.predictions(network.with_values(network.values + d), row))
            for d in (nudge, -nudge)
        )
        assert slopes.parameters[:, index] == pytest.approx((up - down) / (2 * h), abs=1e-5, rel=1e-5)
    for index, nudge in enumerate(np.eye(len(row)) * h):
        if not network.structure.fields[index].categories:
            up, down = (np.array(oracle.predictions(network, row + d)) for d in (nudge, -nudge))
            assert slopes.inputs[:, index] == pytest.approx((up - down) / (2 * h), abs=1e-5, rel=1e-5)


def test_published_slopes():
    network = dense([[[2, -3]]], [[-3]], ["sigmoid"])
    slopes = network.sensitivity([-1, -2])
    assert slopes.parameters[0] == pytest.approx([-0.196611933, -0.393223866, 0.196611933])
    assert slopes.inputs[0] == pytest.approx([0.393223866, -0.589835800])


@given(oracle.seeds)
def test_a_sweep_equals_editing_the_parameter(seed):
    network = oracle.random_network(seed)
    row, values = oracle.random_row(network, seed), np.array([-1.0, 0.3, 2.0])
    for key in network.parameter_keys[:4]:
        expected = [oracle.predictions(network.with_parameters({key: value}), row) for value in values]
        assert engine.predict(network, np.tile(row, (3, 1)), {key: values}) == pytest.approx(
            np.array(expected), abs=1e-9
        )


def test_overflow_reaches_only_connected_neurons():
    network = dense([[[1e200], [2.0]], [[1, 0], [0, 3]]])
    h1, h2 = (node.id for node in network.structure.layers[1])
    y1, y2 = (node.id for node in network.structure.outputs)
    network = editing.remove(network, [(h1, y2), (h2, y1)])
    assert network.predict([1e200]).tolist() == [np.inf, 6e200]


@pytest.mark.parametrize(("at_zero", "expected"), [(None, 1), (0.0, 0)])
@pytest.mark.parametrize("weights", [[0.7, 0.1, -0.8], [0.1, 0.2, -0.3]])
def test_a_sum_that_is_zero_by_hand_is_zero_for_a_step(weights, at_zero, expected):
    assert dense([[weights]], None, [Activation("step", at_zero)]).predict([1, 1, 1]) == [expected]


def test_a_tiny_negative_sum_is_still_negative():
    assert dense([[[-1e-30]]], None, ["step"]).predict([1]) == [0]


def test_many_rows_go_through_in_chunks():
    network = from_sizes([3, 40, 2], "relu")
    rows = np.random.default_rng(0).normal(size=(12_000, 3))
    first, second = network.values[:160].reshape(40, 4), network.values[160:].reshape(2, 41)
    expected = np.maximum(rows @ first[:, :3].T + first[:, 3], 0) @ second[:, :40].T + second[:, 40]
    assert np.allclose(network.predict(rows), expected)


def test_a_deep_chain_with_long_skips_needs_little_memory():
    hidden = [Node(10 + n, "hidden", n + 1, f"h{n}") for n in range(300)]
    nodes = [Node(3, "input", 0, feature=Feature((1,))), *hidden, Node(4, "output", 1, feature=Feature((2,)))]
    keys = [(3, n.id) for n in hidden] + [(n.id, n.id + 1) for n in hidden[:-1]] + [(hidden[-1].id, 4)]
    network = assemble([Field(1, "x")], [Field(2, "y")], nodes, *zip(*keys, strict=True), np.ones(len(keys)))
    assert network.predict([2]) == [600]
    assert network.sensitivity([2]).inputs == [[300]]
    assert plan_for(network.structure).size < 4 * len(keys)


@pytest.mark.parametrize(
    ("call", "sizes"),
    [
        (lambda: dense([[[1, 2, 3]]]).predict([1, 2]), "3.*2"),
        (lambda: dense([[[1, 2, 3]]]).sensitivity([1, 2, 3, 4]), "3.*4"),
        (lambda: dense([[[1], [2]], [[1, 2, 3]]]), "3.*2"),
        (lambda: dense([[[1], [2]]], [[1, 2, 3]]), "2.*3"),
        (lambda: dense([[[1, 2], [1, 2, 3]]]), "2.*3"),
        (lambda: dense([[[1, 2]]], inputs=["a", "b", "c"]), "2.*3"),
        (lambda: from_sizes([1000, 501]), "500,000.*501,000"),
    ],
)
def test_mismatches_name_both_sizes(call, sizes):
    with pytest.raises(ValueError, match=sizes):
        call()


@pytest.mark.parametrize(
    ("name", "total", "tail"), [("gelu", -10, -7.619853e-23), ("sigmoid", -50, 1.92875e-22)]
)
def test_a_tiny_output_keeps_its_sign_for_a_later_step(name, total, tail):
    weights = [[[1.0]], [[-1.0 if tail > 0 else 1.0]]]
    network = dense(weights, activations=[name, "step"])
    hidden = network.structure.neurons[0].id
    assert oracle.evaluate(network, [total])[hidden] == pytest.approx(tail, rel=1e-5, abs=0)
    assert network.predict([total]).tolist() == oracle.predictions(network, [total]) == [0]
