import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from playground.core.assembly import dense, from_sizes
from playground.core.cover import Cover
from playground.core.editing import remove
from playground.core.engine import Result
from playground.core.explaining.backward import Backward
from playground.core.explaining.forward import Forward
from playground.core.explaining.matrices import layer_product
from playground.core.explaining.working import Slot
from playground.core.learning.losses import loss
from playground.core.learning.samples import typed_targets
from playground.core.learning.settings import Settings
from playground.core.learning.training import train
from playground.core.view import View
from tests.oracle import SMOOTH, evaluate, seeds
from tests.worked import calories, document_of, mazur, random_document


def forward_of(document, cover=None):
    return Forward(Result(document.network, document.row), cover)


def backward_of(document, view=None):
    return Backward(document, forward_of(document), view or View())


def going_backward(document):
    backward = backward_of(document)
    return [
        *backward.error(),
        *(each for node in document.structure.neurons for each in backward.neuron(node)),
    ]


def results(equations):
    return {equation.result.slot: equation.result.value for equation in equations}


def last_lines(document):
    return [each.in_numbers(6) for each in forward_of(document).neuron(document.structure.outputs[0])]


def assert_each_line_follows(equations):
    for equation in equations:
        for each in equation.sums:
            if each.numbers:
                redone = each.work([number.value for number in each.numbers])
                assert redone == pytest.approx(each.answer.value, rel=1e-6, abs=1e-9), equation.as_text(9)


def test_a_sum_is_written_in_names_and_in_numbers():
    document = calories()
    [equation] = forward_of(document).neuron(document.structure.outputs[0])
    assert equation.as_text(6) == (
        "Calories = Time × weight + Speed × weight + Mass × weight\n"
        "  = 30 × 6.2 + 3 × 8.1 + 80 × 0.31 = 186 + 24.3 + 24.8 = 235.1"
    )


def test_the_bias_and_the_activation_are_on_show_and_negatives_are_bracketed():
    document = document_of(dense([[[2, -3]]], [[-3]], ["sigmoid"]), [-1, -2])
    assert last_lines(document) == [
        "−1 × 2 + (−2) × (−3) + (−3) = −2 + 6 + (−3) = 1",
        "1 / (1 + e^(−1)) = 0.731059",
    ]


def test_about_equal_appears_only_where_the_shown_numbers_do_not_add_up():
    thirds = document_of(dense([[[1 / 3] * 3]]), [1, 1, 1])
    assert last_lines(thirds)[0].endswith("= 0.333333 + 0.333333 + 0.333333 ≈ 1")
    assert "≈" not in last_lines(document_of(dense([[[0.7, 0.1, -0.8]]]), [1, 1, 1]))[0]


def test_odd_neurons_are_explained():
    document = calories()
    keys = document.network.parameter_keys
    assert last_lines(document.with_network(document.network.with_off(keys[:1]))) == [
        "0 + 3 × 8.1 + 80 × 0.31 = 0 + 24.3 + 24.8 = 49.1"
    ]
    assert last_lines(document.with_network(remove(document.network, keys))) == ["0"]
    assert last_lines(document_of(dense([[[1e300]]]), [1e300])) == ["1e300 × 1e300 = overflow"]


def test_softmax_of_huge_sums_does_not_overflow():
    document = document_of(dense([[[1000], [999]]], activations=["softmax"]), [1])
    assert last_lines(document)[1:] == [
        "e^(1000 − 1000) + e^(999 − 1000) = 1 + 0.367879 = 1.36788",
        "1 / 1.36788 ≈ 0.731059",
    ]


@given(seeds)
def test_forward_lines_follow_from_each_other_and_agree_with_the_oracle(seed):
    document = random_document(seed)
    forward, structure = forward_of(document), document.structure
    expected = evaluate(document.network, document.row.tolist())
    for node in structure.nodes:
        equations = forward.input(node) if node.role == "input" else forward.neuron(node)
        assert_each_line_follows(equations)
        if equations:
            assert equations[-1].result.value == pytest.approx(expected[node.id], abs=1e-9)


@given(seeds)
def test_backward_lines_follow_from_each_other(seed):
    assert_each_line_follows(going_backward(random_document(seed)))


@given(seeds)
def test_gradients_agree_with_finite_differences(seed):
    document = random_document(seed, activations=SMOOTH)
    document = replace(document, settings=replace(document.settings, l1=0, l2=0))
    shown, network = results(going_backward(document)), document.network
    for key in network.parameter_keys[::3]:
        above, below = (
            loss(
                network.with_parameters({key: value}),
                document.settings,
                document.row,
                typed_targets(document),
            )
            for value in (network.value(key) + 1e-6, network.value(key) - 1e-6)
        )
        if Slot("gradient", key) in shown:
            assert shown[Slot("gradient", key)] == pytest.approx((above - below) / 2e-6, rel=1e-4, abs=1e-5)


def test_mazurs_example_comes_out_with_the_numbers_that_training_uses():
    document = mazur()
    shown, keys = results(going_backward(document)), document.network.parameter_keys
    assert shown[Slot("error")] == pytest.approx(0.298371109, abs=1e-9)
    assert shown[Slot("gradient", keys[6])] == pytest.approx(0.082167041, abs=1e-9)
    assert shown[Slot("gradient", keys[0])] == pytest.approx(0.000438568, abs=1e-9)
    new = [shown[Slot("new", key)] for key in keys]
    first, second = (
        [0.149780716, 0.19956143, 0.35, 0.24975114, 0.29950229, 0.35],
        [0.35891648, 0.408666186, 0.6],
    )
    assert new == pytest.approx([*first, *second, 0.51130127, 0.561370121, 0.6], abs=1e-8)
    assert backward_of(document).error_after == pytest.approx(0.291027774, abs=1e-9)
    trained = train(document.network, [[0.05, 0.1]], [[0.01, 0.99]], rate=0.5, epochs=1)
    assert new == trained.network.values.tolist()


def test_a_step_neuron_follows_the_perceptron_rule_and_a_locked_weight_stays():
    document = document_of(dense([[[1, 1]]], None, ["step"]), [2, 3], [0], settings=Settings(rate=0.1))
    first, second = document.network.parameter_keys
    equations = backward_of(document, View(locked=frozenset([second]))).neuron(document.structure.outputs[0])
    assert (results(equations)[Slot("new", first)], results(equations)[Slot("new", second)]) == (0.8, 1)
    assert "perceptron" in equations[1].note and "Locked" in equations[-1].note


def test_many_terms_show_the_largest_first_and_the_rest_as_one():
    document = document_of(from_sizes([784, 20, 2]), np.random.default_rng(0).random(784).tolist())
    node, products = document.structure.neurons[0], document.row * document.network.values[:784]
    equation = forward_of(document).weighted_sum(node)
    *largest, rest, bias = (term.product for term in equation.terms)
    assert [each.value for each in largest] == sorted(products, key=abs, reverse=True)[: len(largest)]
    assert (rest.name, bias.name) == (f"{784 - len(largest)} more terms", "bias")
    assert sum(term.product.value for term in equation.terms) == pytest.approx(math.fsum(products))
    smallest = document.structure.key(int(np.abs(products).argmin()))
    assert smallest in [term.ref for term in forward_of(document).weighted_sum(node, smallest).terms]


def test_the_order_of_terms_says_nothing_about_covered_sources():
    network = from_sizes([2, 30, 1])
    cover, output = (
        Cover.of(network.structure, [network.structure.neurons[0].id]),
        network.structure.outputs[0],
    )
    orders = [
        forward_of(document_of(network, row), cover).shown_weights(output.id) for row in ([1, 0], [0, 1])
    ]
    assert orders[0].tolist() == orders[1].tolist()


@given(seeds)
def test_the_matrix_times_the_vector_gives_the_sums(seed):
    document = random_document(seed, most_hidden=3)
    for layer in document.structure.layers[1:]:
        product = layer_product(forward_of(document), layer[-1], None, lambda slot: False, (20, 20))
        grids = [
            (grid.title, np.array([[getattr(cell, "value", 0) for cell in row] for row in grid.cells]))
            for grid in product.grids
        ]
        named = dict(grids)
        total = named["weights"] @ grids[1][1] if "weights" in named else 0
        assert total + named.get("biases", 0) == pytest.approx(named.get("sums", named.get("results")))
        assert product.grids[-1].lit_row == len(layer) - 1


def test_one_input_is_a_number_times_a_vector():
    document = document_of(dense([[[0.3], [0.2], [0.9]]]), [0.65])
    product = layer_product(forward_of(document), document.structure.outputs[0], None, lambda slot: False)
    assert product.as_text(6) == "[[0.3], [0.2], [0.9]] × 0.65 = [[0.195], [0.13], [0.585]]"
    assert product.note.startswith("A number times a vector")
