from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from playground.core import editing, history
from playground.core.activations import Activation
from playground.core.assembly import dense, from_sizes
from playground.core.controls import broken_lock
from playground.core.cover import Cover
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.view import View
from tests import oracle


def sizes(network):
    return [len(layer) for layer in network.structure.layers]


def ids(nodes):
    return [node.id for node in nodes]


def feeds(network, source, destination):
    """Whether there is a path, by a plain search."""
    return source == destination or any(
        feeds(network, b, destination) for a, b in network.parameter_keys if a == source
    )


@given(oracle.seeds)
def test_a_connection_is_refused_exactly_when_it_is_illegal(seed):
    network = oracle.random_network(seed, most_hidden=4)
    row = oracle.random_row(network, seed)
    for source in network.structure.nodes:
        for destination in network.structure.nodes:
            reason = editing.why_not_connect(network.structure, source.id, destination.id)
            loop = feeds(network, destination.id, source.id)
            illegal = loop or source.role == "output" or destination.role == "input"
            assert (reason is not None) == (illegal or (source.id, destination.id) in network.parameter_keys)
            assert ("loop" in (reason or "")) == loop
            if reason is None:
                joined = editing.connect(network, source.id, destination.id, 0.0)
                assert joined.predict(row) == pytest.approx(network.predict(row))


def test_layers_and_neurons_come_and_go_and_other_weights_stay():
    network = from_sizes([2, 3, 1])
    grown = editing.add_layer(editing.add_neuron(network, 1), 1, 2)
    assert sizes(grown) == [2, 4, 2, 1]
    assert grown.structure.weight_count == 8 + 8 + 2
    first = network.parameter_keys[0]
    assert grown.value(first) == network.value(first)
    assert editing.remove_layer(grown, 1).structure.weight_count == 4 + 2


def test_ids_are_never_reused():
    network = editing.add_neuron(from_sizes([1, 1, 1]))
    gone = network.structure.layers[1][-1].id
    assert gone not in editing.add_neuron(editing.remove(network, [gone])).structure.place


def test_the_last_input_or_output_stays():
    network = dense([[[1.0]]])
    for node in network.structure.nodes:
        with pytest.raises(Refusal, match="at least one"):
            editing.remove(network, [node.id])


def test_a_duplicate_has_the_same_weights():
    network = dense([[[2.0, 3.0]]], [[1.0]], outputs=["y"])
    copied = editing.duplicate(network, ids(network.structure.outputs))
    assert copied.output_names == ["y", "y copy"]
    assert copied.predict([1, 10]).tolist() == [33, 33]


def test_softmax_comes_and_goes_for_all_outputs():
    network = from_sizes([2, 3])
    one = ids(network.structure.outputs)[:1]
    soft = editing.set_activation(network, one, Activation("softmax"))
    assert editing.add_output(soft).predict([1, 2]).sum() == pytest.approx(1)
    assert editing.set_activation(soft, one, Activation("linear")) == network


def test_columns_stay_with_their_nodes():
    network = dense([[[1.0, 10.0, 100.0]]], inputs=["a", "b", "c"])
    columns = dict(zip(network.structure.column, np.array([[1.0], [2.0], [3.0]]), strict=True))
    a, b, _ = ids(network.structure.inputs)
    changed = editing.add_input(editing.rename(editing.remove(network, [a]), b, "a"))
    document = Document.of(network, data=Dataset(columns)).with_network(changed).pruned().with_row(0)
    assert dict(zip(changed.input_names, document.row.tolist(), strict=True)) == {"a": 2, "c": 3, "x3": 1}
    assert len(document.data.columns) == 2


def test_the_start_follows_a_change_of_shape():
    document = Document.of(dense([[[2.0]]]))
    key = document.network.parameter_keys[0]
    edited = document.with_values({key: 5.0})
    grown = edited.with_network(editing.add_input(edited.network))
    assert grown.reset().network.values.tolist() == [2.0, grown.network.values[1]]


def test_a_gesture_is_one_step_and_none_if_it_ends_where_it_began():
    document = Document.of(dense([[[2.0]]]))
    key, steps = document.network.parameter_keys[0], history.History(document)
    for value in (3.0, 4.0):
        steps.record(document.with_values({key: value}), "drag", "gesture")
    assert steps.undo() is document
    assert steps.redo().value(key) == 4
    for value in (5.0, 4.0):
        steps.record(document.with_values({key: value}), "drag", "another")
    assert steps.undo() is document


def test_a_cancelled_gesture_leaves_redo_alone():
    document = Document.of(dense([[[2.0]]]))
    key, steps = document.network.parameter_keys[0], history.History(document)
    steps.record(document.with_values({key: 3.0}), "edit")
    steps.undo()
    for value in (5.0, 2.0):
        steps.record(document.with_values({key: value}), "edit", "typing")
    assert steps.redo().value(key) == 3


def test_a_drag_in_mid_run_is_one_step():
    document = Document.of(dense([[[0.0]]]))
    key, steps = document.network.parameter_keys[0], history.History(document)
    for value, gesture in enumerate(["run", "run", "drag", "run", "drag", "run", "drag", "run", "run"], 1):
        steps.record(document.with_values({key: value}), gesture, gesture, training=gesture == "run")
    assert [steps.undo().value(key) for _ in range(3)] == [7, 2, 0]


def test_history_is_bounded_by_bytes():
    document = Document.of(from_sizes([700, 500]))
    steps = history.History(document)
    for value in range(40):
        steps.record(document.with_values({document.structure.key(0): float(value)}), "edit")
    kept = 0
    while steps.undo_label:
        steps.undo()
        kept += 1
    assert not steps.reaches_the_start
    assert 2 < kept <= history.BUDGET / document.network.values.nbytes


def test_a_cover_hides_whatever_would_give_the_answer_away():
    network = from_sizes([1, 2, 1])
    (x,), (h1, h2), (y,) = map(ids, network.structure.layers)
    cover = Cover.of(network.structure, [h1])
    assert [cover.hides(ref) for ref in (h1, (x, h1), (h1, y), y)] == [True] * 4
    assert [cover.hides(ref) for ref in (x, h2, (x, h2), (h2, y))] == [False] * 4


def test_a_lock_stops_only_its_own_thing():
    document = Document.of(dense([[[2.0]]], [[1.0]]))
    weight, bias = document.network.parameter_keys
    view = View(locked=frozenset({"weights"}))
    assert broken_lock(view, document, document.with_values({weight: 3.0})) == "Weights"
    assert (
        broken_lock(view, document, document.with_network(document.network.with_off([weight]))) == "Weights"
    )
    assert broken_lock(view, document, document.with_values({bias: 3.0})) is None
    assert (
        broken_lock(replace(view, locked=frozenset({bias})), document, document.with_values({bias: 3.0}))
        == "Bias of y"
    )
