import json

import numpy as np
import onnx
import pytest
from hypothesis import given
from onnx import numpy_helper

from playground.core.assembly import dense
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats.onnx import onnx_bytes
from playground.formats.onnx.writing import NETWORK_KEY
from tests.formats.awkward import NAMES, hostile, on_the_edge, random_document, sparse
from tests.formats.onnx.models import opened, runtime_predictions, session, some_rows
from tests.oracle import ALL, predictions, seeds


def check_runs(document):
    data, rows = onnx_bytes(document), some_rows(document.network, 4)
    built = onnx.load_from_string(data)
    onnx.checker.check_model(built, full_check=True)
    assert (built.ir_version, built.opset_import[0].version) == (8, 17)
    (found,) = session(data).run(None, {"input": rows.astype(np.float32)})
    expected = np.array([predictions(document.network, row) for row in rows.tolist()])
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-5)


@given(seeds)
def test_onnxruntime_agrees_on_random_graphs(seed):
    check_runs(random_document(seed))


@pytest.mark.parametrize("document", [*sparse(), hostile()])
def test_onnxruntime_agrees_on_awkward_networks(document):
    check_runs(document)


@pytest.mark.parametrize(("document", "expected"), list(on_the_edge()))
def test_steps_decide_as_by_hand(document, expected):
    assert runtime_predictions(session(onnx_bytes(document)), document.row).tolist() == expected


@pytest.mark.parametrize("document", [*map(random_document, range(20)), hostile()])
def test_an_export_reopens_exactly(document, tmp_path):
    again = opened(onnx_bytes(document), tmp_path)
    assert (again.network, again.inputs) == (document.network, document.inputs)


def test_other_programs_can_read_the_names():
    facts = {own.key: own.value for own in onnx.load_from_string(onnx_bytes(hostile())).metadata_props}
    assert json.loads(facts["input_names"]) == json.loads(facts["output_names"]) == NAMES


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_that_was_changed_elsewhere_wins_over_the_stored_network(seed, tmp_path):
    document = random_document(seed, activations=[name for name in ALL if name != "step"])
    built = onnx.load_from_string(onnx_bytes(document))
    for tensor in built.graph.initializer:
        if tensor.name.startswith("weights"):
            tensor.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(tensor) + np.float32(0.25), tensor.name)
            )
    network, running = opened(built, tmp_path).network, session(built.SerializeToString())
    assert (network.input_names, network.output_names) == (
        document.network.input_names,
        document.network.output_names,
    )
    for row in some_rows(network):
        assert network.predict(row) == pytest.approx(runtime_predictions(running, row), rel=1e-4, abs=1e-5)


def test_an_unreadable_stored_network_leaves_the_graph(tmp_path):
    built = onnx.load_from_string(onnx_bytes(Document.of(dense([[[2, 3]]]))))
    next(own for own in built.metadata_props if own.key == NETWORK_KEY).value = "{"
    assert opened(built, tmp_path).network.predict([1, 10]).tolist() == [32]


def test_a_weight_too_large_for_32_bits_is_refused():
    with pytest.raises(Refusal, match="3e38"):
        onnx_bytes(Document.of(dense([[[1e39]]])))
