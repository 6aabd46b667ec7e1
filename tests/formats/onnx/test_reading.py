import json
import random
import tracemalloc

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from playground.core.errors import Refusal
from playground.formats import native
from playground.formats.onnx import read_onnx
from playground.formats.onnx.tracing import OPERATORS
from tests.formats.awkward import FUZZ
from tests.formats.onnx.models import (
    COEFFICIENTS,
    DENSE,
    GOOD,
    LABELS,
    model,
    opened,
    runtime_predictions,
    session,
    some_rows,
)


def sizes(document):
    return [len(layer) for layer in document.structure.layers]


def test_what_real_exporters_write(shared):
    causes = {"keras_normalization": "no values.*normalization/Sub", "torch_dynamo_conv_refuse": "Conv"}
    for entry in json.loads((shared / "onnx" / "manifest.json").read_text()):
        stem = shared / "onnx" / entry["name"]
        if entry["expect"].startswith("refuse"):
            with pytest.raises(Refusal, match=causes[entry["name"]]):
                read_onnx(stem.with_suffix(".onnx"))
            continue
        rows, expected = (
            np.loadtxt(f"{stem}.{part}.csv", delimiter=",", skiprows=1, ndmin=2)
            for part in ("inputs", "expected")
        )
        network = read_onnx(stem.with_suffix(".onnx")).network
        np.testing.assert_allclose(network.predict(rows), expected, 0, 1e-5, err_msg=entry["name"])


@pytest.mark.parametrize("name", GOOD)
def test_models_mean_what_they_mean_to_onnxruntime(name, tmp_path):
    document, running = opened(GOOD[name], tmp_path), session(GOOD[name].SerializeToString())
    for row in some_rows(document.network):
        assert document.network.predict(row) == pytest.approx(runtime_predictions(running, row), abs=1e-5)
    assert native.decode(native.encode(document)).network == document.network


@pytest.mark.parametrize(
    ("name", "layers", "weights"),
    [
        ("linear layers", [3, 4, 2], 20),
        ("residual", [3, 4, 4, 2], 12 + 16 + 16),
        ("concatenated", [3, 4, 2], 12 + 14),
        ("batch norm", [3, 4, 2], 20),
        ("scaled both ends", [3, 2], 6),
        ("spelt tanh gelu", [3, 4], 12),
    ],
)
def test_the_network_has_the_shape_that_its_author_drew(name, layers, weights, tmp_path):
    document = opened(GOOD[name], tmp_path)
    assert (sizes(document), document.structure.weight_count) == (layers, weights)


@pytest.mark.parametrize("name", ["spelt gelu", "keras gelu", "spelt tanh gelu"])
def test_a_spelt_out_gelu_keeps_the_models_own_weights(name, tmp_path):
    network = opened(GOOD[name], tmp_path).network
    stored = numpy_helper.to_array(GOOD[name].graph.initializer[0])
    assert network.values[~network.structure.is_bias].tolist() == stored.ravel().tolist()
    assert not network.structure.outputs[0].feature.scaled


def test_names_and_scaling(tmp_path):
    assert opened(GOOD["logistic"], tmp_path).network.output_names == ["ant", "bee", "cat"]
    assert opened(GOOD["binary logistic"], tmp_path).structure.targets[0].categories == ("3", "7")
    assert opened(GOOD["named inputs"], tmp_path).network.input_names == ["area", "rooms"]
    document = opened(GOOD["binary pipeline"], tmp_path)
    assert document.network.output_names == ["no", "yes"]
    assert [(n.feature.offset, n.feature.scale) for n in document.structure.inputs] == [
        (1, 2),
        (2, 0.5),
        (3, 0.25),
    ]
    assert document.row.tolist() == [1, 2, 3]
    assert "softmax" in document.story


@pytest.mark.parametrize(
    ("shape", "size", "grid"),
    [
        ("N,1,2,3", 6, (2, 3)),
        ("N,3,2,1", 6, (3, 2)),
        ("1,784", 784, (28, 28)),
        ("N,64", 64, None),
        ("N,3,2,2", 12, None),
    ],
)
def test_pictures_become_grids(shape, size, grid, tmp_path):
    body = f"s = Div(x, f255_0) f = Flatten(s) y = MatMul(f, w{size}x2)"
    structure = opened(model(body, given=f"float[{shape}] x"), tmp_path).structure
    assert structure.image_shape == grid
    if grid:
        assert (structure.fields[1].pixel, structure.fields[1].high) == ((0, 1), 255)


def test_a_fixed_batch_is_still_rows(tmp_path):
    body = "c = Constant<value_ints=[8, 4]>() r = Reshape(x, c) y = Gemm(r, w4x2, w2)"
    assert sizes(opened(model(body, given="float[8,2,2] x"), tmp_path)) == [4, 2]


def test_attributes_from_before_onnxruntime(tmp_path):
    """By the specification of opset 6, `axis` lines the second operand up from that axis on."""
    built = model("a = Add<broadcast=1, axis=1>(x, w2) y = Dropout<is_test=1>(a)", 6, "float[N,2,2] x")
    first, second = numpy_helper.to_array(built.graph.initializer[0])
    assert opened(built, tmp_path).network.predict([0] * 4).tolist() == [first, first, second, second]
    built = model('a = Cast<to="FLOAT">(x) y = Reshape<shape=[0, 3, 1], consumed_inputs=[0]>(a)', 4)
    assert opened(built, tmp_path).network.predict([1, 2, 3]).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("built", "cause"),
    [
        (model("a = Elu(x) y = Softplus(a)"), "Elu and Softplus"),
        (model("y = com.example.Relu(x)"), "com.example.Relu"),
        (model("y = Relu<alpha=0.1>(x)"), "Relu with the attribute alpha"),
        (model("y = Softmax<axis=0>(x)"), "Softmax across the rows"),
        (model("y = Softmax<axis=0>(x)", given="float[1,3] x"), "Softmax with axis = 0"),
        (model("y = Softmax(x)", given="float[N,2,2] x"), "Softmax other than"),
        (model("s = Softmax(x) y = MatMul(s, w3x2)"), "Softmax other than"),
        (model("s = Softmax(x) y = Slice(s, i0, i2, i1)"), "Softmax other than"),
        (model("y = Gemm<transA=1>(x, w2x2)"), "Gemm across the rows"),
        (model("y = Add(x, w2x3)"), "Add across the rows"),
        (model("y = Gather(x, i0)"), "one result for each row"),
        (model(f"{DENSE} s = Sigmoid(h) y = Mul(h, s)"), "Mul to multiply values"),
        (model(f"{DENSE} y = Mul(h, h)"), "Mul"),
        (model(f"{DENSE} y = Erf(h)"), "Erf"),
        (model(f"{DENSE} e = Erf(h) a = Add(e, f2_0) y = Mul(h, a)"), "not GELU"),
        (model("y = Div(w3, x)"), "Div"),
        (model("y = Clip(x, f0_0, f6_0)"), "Clip"),
        (model("a = Cast<to=7>(x) y = Cast<to=1>(a)"), "Cast to turn values into int64"),
        (model("a = Cast<to=10>(x) y = Cast<to=1>(a)"), "float16"),
        (model("a = Div(x, i2) y = Cast<to=1>(a)", given="int64[N,3] x"), "int64"),
        (model("t = Constant<value=bool {1}>() y = Dropout(x, f0_5, t)"), "Dropout in training mode"),
        (model("y = Dropout(x)", 6), "Dropout in training mode"),
        (model("y = BatchNormalization<training_mode=1>(x, w3, w3, w3, p3)"), "training mode"),
        (model('y = Gelu<approximate="fast">(x)', 20), "approximate = fast"),
        (model("y = Gelu(x)"), "opset 17 has no such operator"),
        (model("y = Relu(x)", 999), "opset 999"),
        (model("y = ArgMax<axis=1>(x)"), "ArgMax"),
        (model("a = ArgMax<axis=1>(x) c = Cast<to=1>(a) y = Add(x, c)"), "ArgMax"),
        (model('y = ai.onnx.ml.Normalizer<norm="L1">(x)'), "Normalizer"),
        (model('s = Softmax(x) y = ai.onnx.ml.Normalizer<norm="L2">(s)'), "norm = L2"),
        (
            model(
                f'l, y = ai.onnx.ml.LinearClassifier<{COEFFICIENTS}, post_transform="PROBIT", {LABELS[1:]}(x)'
            ),
            "PROBIT",
        ),
        (
            model("y = Sub(x, mean)", given="float[N,3] x, float[1,3] mean"),
            "no values for its extra input mean",
        ),
        (model("y = Relu(x)", given="float[N,M] x"), "how many numbers"),
        (model("y = MatMul(x, w4x2)"), "damaged at its MatMul"),
        (model("y = Add(x, z) z = Relu(y)"), "nothing gives"),
        (model("y = Div(x, f0_0)"), "finite"),
    ],
)
def test_refusals_name_the_cause(built, cause, tmp_path):
    with pytest.raises(Refusal, match=cause):
        opened(built, tmp_path)


@pytest.mark.parametrize("data", [b"", b"not a model", GOOD["torch"].SerializeToString()[:150]])
def test_damaged_files(data, tmp_path):
    with pytest.raises(Refusal, match=r"model\.onnx is damaged"):
        opened(data, tmp_path)


def test_weights_in_a_file_beside_the_model(tmp_path):
    expected, folder = opened(GOOD["torch"], tmp_path).network, tmp_path / "inner"
    folder.mkdir()
    path, weights = folder / "model.onnx", folder / "weights.data"
    onnx.save(
        onnx.load(tmp_path / "model.onnx"),
        path,
        save_as_external_data=True,
        location=weights.name,
        size_threshold=0,
    )
    assert read_onnx(path).network == expected

    outside = tmp_path / "outside.data"
    outside.write_bytes(weights.read_bytes())
    weights.write_bytes(outside.read_bytes()[:-1])
    places = {"weights.data": "cut short", "gone.data": "gone.data, which is missing", ".": "missing"}
    places |= dict.fromkeys(
        ["../outside.data", "..\\outside.data", str(outside), "C:outside.data"], "outside"
    )
    try:
        (folder / "link.data").symlink_to(outside)
        places["link.data"] = "outside the model's folder"
    except OSError:  # Windows lets only some users make links.
        pass
    built = onnx.load(path, load_external_data=False)
    for place, cause in places.items():
        for tensor in built.graph.initializer:
            tensor.external_data[0].value = place
        with pytest.raises(Refusal, match=cause):
            opened(built, folder)


def _claiming(*dims):
    built = model("y = MatMul(x, big)")
    built.graph.initializer.append(TensorProto(name="big", dims=dims, data_type=TensorProto.FLOAT))
    return built


@pytest.mark.parametrize(
    "built",
    [
        _claiming(3, 10**9),
        model("y = Relu(x)", given="float[N,1000000000] x"),
        model("y = Relu(x)", given="float[1000000000,3] x"),
        model("c = Constant<value_ints=[100000, 100000]>() z = ConstantOfShape(c) y = Add(x, z)"),
        model("c = Constant<value_ints=[1000000000, 1, 3]>() y = Expand(x, c)"),
        model("z = Add(w3000x1, w1x3000) a = MatMul(z, z) y = Add(x, a)".replace("3000", "9000")),
    ],
)
def test_limits_come_before_memory_is_spent(built, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.formats.files.MAX_FILE_BYTES", 1_000_000)  # Reading reserves this much.
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=r"5,000 nodes|500,000 weights"):
            opened(built, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_the_limit_itself(tmp_path):
    body = "a = MatMul(x, w{0}x500) r = Relu(a) y = MatMul(r, w500x10)"
    assert opened(model(body.format(990), given="float[N,990] x"), tmp_path).structure.weight_count == 500_000
    with pytest.raises(Refusal, match="500,500"):
        opened(model(body.format(991), given="float[N,991] x"), tmp_path)


def mutated(built, rng):
    """A slip in the graph, or in the bytes."""
    built = onnx.ModelProto.FromString(built.SerializeToString())
    graph, node = built.graph, rng.choice(built.graph.node)
    names = [name for own in graph.node for name in own.input]
    kind = rng.randrange(7)
    if kind == 0:
        node.domain, _, node.op_type = rng.choice(list(OPERATORS)).rpartition(".")
    elif kind == 1 and node.input:
        node.input[rng.randrange(len(node.input))] = rng.choice(names)
    elif kind == 2:
        known = onnx.defs.get_schema(node.op_type, domain=node.domain).attributes
        name = rng.choice([*sorted(known), "axis"])
        value = rng.choice([-0.5, 2.0]) if name in ("alpha", "beta", "epsilon") else rng.randint(-2, 2)
        others = [own for own in node.attribute if own.name != name]
        del node.attribute[:]
        node.attribute.extend([*others, helper.make_attribute(name, value)])
    elif kind == 3:
        built.opset_import[0].version = rng.randint(7, 22)
    elif kind == 4:
        node.input.reverse()
    elif kind == 5:
        graph.output[-1].CopyFrom(helper.make_empty_tensor_value_info(node.output[0]))
    data = bytearray(built.SerializeToString())
    if kind == 6:
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(data)


def test_a_mutated_model_is_refused_or_agrees_with_onnxruntime(tmp_path):
    compared = refused = 0
    for seed in range(1200 * FUZZ):
        rng = random.Random(seed)
        data = mutated(GOOD[rng.choice(list(GOOD))], rng)
        try:
            network = opened(data, tmp_path).network
        except Refusal:
            refused += 1
            continue
        (row,) = some_rows(network, 1)
        try:
            expected = runtime_predictions(session(data), row)
        except Exception:  # It is stricter about declared types and shapes, which change no number.
            continue
        graph = onnx.ModelProto.FromString(data).graph
        if graph.output[0].name == graph.input[0].name:  # Nothing then says which axis holds the batch.
            continue
        if np.abs(expected).max() < 1e6 and np.abs(network.values).max(initial=0) < 1e3:
            assert network.predict(row) == pytest.approx(expected, rel=1e-4, abs=1e-4), seed
            compared += 1
    assert min(compared, refused) > 250
