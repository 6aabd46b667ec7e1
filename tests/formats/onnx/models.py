"""Small models written as text, and onnxruntime as the judge of what they mean."""

import re

import numpy as np
import onnx.parser
import pytest
from onnx import numpy_helper

from playground.formats.onnx import read_onnx

onnxruntime = pytest.importorskip("onnxruntime", reason="it has no build for Python 3.15 or Intel Macs")


def model(body, opset=17, given="float[N,3] x", gives="y", seed=0):
    """In the body, `w3x4` is a random 3 × 4 constant, `w3x4a` is another, and `p4` a positive one."""
    outputs = ", ".join(name if " " in name else f"float[] {name}" for name in gives.split(";"))
    head = f'<ir_version: 8, opset_import: ["": {opset}, "ai.onnx.ml": 1]>'
    built = onnx.parser.parse_model(f"{head} g ({given}) => ({outputs}) {{ {body} }}")
    generator = np.random.default_rng(seed)
    for name, kind, sizes in dict.fromkeys(re.findall(r"\b(([wp])(\d+(?:x\d+)*)[a-w]?)\b", body)):
        values = generator.uniform(0.2 if kind == "p" else -1, 1, [int(size) for size in sizes.split("x")])
        built.graph.initializer.append(numpy_helper.from_array(values.astype(np.float32), name))
    for name, sign, text in dict.fromkeys(
        re.findall(r"\b(i(m?)(\d+))\b", body)
    ):  # i2 is [2], and im1 is [-1].
        built.graph.initializer.append(
            numpy_helper.from_array(np.array([-int(text) if sign else int(text)]), name)
        )
    for name in dict.fromkeys(re.findall(r"\bf\d+_\d+\b", body)):  # f0_5 is 0.5.
        built.graph.initializer.append(
            numpy_helper.from_array(np.array(name[1:].replace("_", "."), np.float32), name)
        )
    return built


def opened(built, folder):
    path = folder / "model.onnx"
    path.write_bytes(built if isinstance(built, bytes) else built.SerializeToString())
    return read_onnx(path)


def session(data):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])


def runtime_predictions(running, row):
    """For one row, sent as the whole of each batch. Class labels are left out."""
    feed, rest = {}, list(row)
    for given in running.get_inputs():
        shape = [size if isinstance(size, int) and size > 0 else 1 for size in given.shape]
        size = int(np.prod(shape))
        kind = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(int64)": np.int64}[
            given.type
        ]
        feed[given.name], rest = np.resize(np.array(rest[:size], kind), shape), rest[size:]
    results = [
        np.array(list(own[0].values())) if isinstance(own, list) else own for own in running.run(None, feed)
    ]
    return np.concatenate([own.ravel() for own in results if own.dtype.kind == "f"])


def some_rows(network, count=3):
    fields = network.structure.fields
    rows = np.random.default_rng(1).uniform(-2, 2, (count, len(fields))).astype(np.float32).astype(float)
    return np.where([bool(field.step or field.categories) for field in fields], rows > 0, rows)


DENSE = "h = Gemm<transB=1>(x, w4x3, w4)"
LABELS = '<classlabels_strings=["ant", "bee", "cat"]>'
MAPS = "seq(map(string, float[])) y"
COEFFICIENTS = "coefficients=[1.0, -2.0, 0.5, 0.3, 0.1, -1.0, -0.4, 2.0, 0.2], intercepts=[0.1, 0.2, -0.3]"
MIRRORED = "coefficients=[-1.0, 2.0, -0.5, 1.0, -2.0, 0.5], intercepts=[-0.1, 0.1], classlabels_ints=[3, 7]"

GOOD = {
    "torch": model(f"{DENSE} r = Relu(h) y = Gemm<transB=1>(r, w2x4, w2)"),
    "keras": model("a = MatMul(x, w3x4) b = Add(a, w4) c = Tanh(b) d = MatMul(c, w4x2) y = Softmax(d)"),
    "gemm attributes": model("y = Gemm<alpha=0.5, beta=-2.0>(x, w3x2, w1x2)"),
    "columns": model("y = Gemm<transA=1>(x, w3x2)", given="float[3,N] x"),
    "weights first": model("t = Transpose(x) a = MatMul(w4x3, t) b = Add(a, w4x1) y = Sigmoid(b)"),
    "no batch": model("a = MatMul(x, w3x4) b = Relu(a) y = MatMul(b, w4)", given="float[3] x"),
    "one column": model("y = MatMul(w2x3, x)", given="float[3,1] x"),
    "linear layers": model(f"{DENSE} y = MatMul(h, w4x2)"),
    "residual": model(
        f"{DENSE} r = Relu(h) g = MatMul(r, w4x4) t = Tanh(g) s = Add(r, t) y = MatMul(s, w4x2)"
    ),
    "linear residual": model("g = MatMul(x, w3x3) s = Sum(x, g, w3) m = Mean(s, x) y = MatMul(m, w3x2)"),
    "concatenated": model(f"{DENSE} r = Relu(h) c = Concat<axis=-1>(x, r) y = MatMul(c, w7x2)"),
    "batch norm": model(
        f"{DENSE} n = BatchNormalization<epsilon=0.1>(h, w4a, w4b, w4c, p4) r = Relu(n) "
        "m = BatchNormalization(r, w4d, w4e, w4f, p4a) y = MatMul(m, w4x2)"
    ),
    "channel norm": model(
        "n = BatchNormalization(x, w2a, w2b, w2c, p2) f = Flatten(n) y = MatMul(f, w4x2)",
        given="float[N,2,2] x",
    ),
    "old batch norm": model(f"{DENSE} y = BatchNormalization<spatial=0>(h, w4a, w4b, w4c, p4)", 7),
    "scaled both ends": model(
        "a = Sub(x, w3) b = Div(a, p3) c = MatMul(b, w3x2) d = Tanh(c) e = Mul(d, w2) y = Sub(w2a, e)"
    ),
    "leaky": model(f"{DENSE} a = LeakyRelu<alpha=0.2>(h) b = PRelu(a, w4a) c = Neg(b) y = LeakyRelu(c)"),
    "relus": model(f"{DENSE} a = Clip(h, f0_0) b = Sub(a, f0_5) y = Max(f0_0, b)"),
    "old clip": model(f"{DENSE} y = Clip<min=0.0>(h)", 9),
    "gelu": model(f'{DENSE} a = Gelu(h) y = Gelu<approximate="tanh">(a)', 20),
    "spelt gelu": model(
        f"{DENSE} a = Div(h, f1_4142135) b = Erf(a) c = Add(b, f1_0) d = Mul(h, c) y = Mul(d, f0_5)"
    ),
    "keras gelu": model(
        f"{DENSE} n = Neg(h) a = Mul(n, f0_70710678) b = Erf(a) c = Sub(f1_0, b) d = Mul(f0_5, h) "
        "y = Mul(d, c)"
    ),
    "spelt tanh gelu": model(
        f"{DENSE} a = Pow(h, f3_0) b = Mul(f0_044715, a) c = Add(h, b) d = Mul(f0_79788456, c) e = Tanh(d) "
        "g = Add(f1_0, e) k = Mul(h, g) y = Mul(f0_5, k)"
    ),
    "steps": model(
        f"{DENSE} a = Greater(h, f0_0) b = LessOrEqual(h, w4a) c = Concat<axis=1>(a, b) y = Cast<to=1>(c)"
    ),
    "derived": model("a = Sin(x) b = Mul(x, x) c = Concat<axis=1>(a, b) y = MatMul(c, w6x1)"),
    "log of softmax": model(f"{DENSE} s = Softmax(h) y = Log(s)"),
    "old softmax": model("a = Mul(x, w2x2) y = Softmax(a)", 11, "float[N,2,2] x"),
    "picture": model(
        "f = Flatten(x) d = Dropout(f, f0_5) a = MatMul(d, w6x3) y = LogSoftmax<axis=1>(a)",
        given="float[1,1,2,3] x",
    ),
    "view": model(
        "s = Shape(x) n = Gather(s, i0) c = Concat<axis=0>(n, im1) r = Reshape(x, c) "
        "a = MatMul(r, w4x1) y = Squeeze(a, i1)",
        given="float[N,2,2] x",
    ),
    "old axes": model(
        "u = Unsqueeze<axes=[1]>(x) t = Transpose<perm=[0,2,1]>(u) s = Squeeze<axes=[2]>(t) "
        "c = Slice<starts=[1], ends=[99], axes=[1]>(s) a, b = Split<axis=1, split=[1,1]>(c) "
        "d = Dropout<ratio=0.3>(a) y = Sub(d, b)",
        9,
    ),
    "backwards": model(
        "a = Slice(x, im1, im9, i1, im1) b = Slice(x, im9, im9, i1, im1) c = Concat<axis=1>(a, b) "
        "y = MatMul(c, w4x2)"
    ),
    "uneven split": model("a, b = Split<axis=1, num_outputs=2>(x) y = Add(a, b)", 18),
    "fixed row": model("c = Constant<value_ints=[1, -1]>() r = Reshape(x, c) y = MatMul(r, w3x2)"),
    "two heads": model(f"{DENSE} r = Relu(h) price = MatMul(r, w4x1) risk = Sigmoid(r)", gives="price;risk"),
    "named inputs": model(
        "n = Cast<to=1>(rooms) c = Concat<axis=1>(area, n) y = MatMul(c, w2x1)",
        given="float[N,1] area, int64[N,1] rooms",
    ),
    "regressor": model(f"y = ai.onnx.ml.LinearRegressor<{COEFFICIENTS}, targets=3>(x)"),
    "logistic": model(
        f'label, s = ai.onnx.ml.LinearClassifier<{COEFFICIENTS}, post_transform="SOFTMAX", {LABELS[1:]}(x) '
        f'n = ai.onnx.ml.Normalizer<norm="L1">(s) y = ai.onnx.ml.ZipMap{LABELS}(n)',
        gives=f"string[N] label;{MAPS}",
    ),
    "binary logistic": model(
        f'l, s = ai.onnx.ml.LinearClassifier<{MIRRORED}, post_transform="LOGISTIC">(x) '
        'y = ai.onnx.ml.Normalizer<norm="L1">(s)'
    ),
    "binary pipeline": model(
        "s = ai.onnx.ml.Scaler<offset=[1.0, 2.0, 3.0], scale=[0.5, 2.0, 4.0]>(x) "
        "a = MatMul(s, w3x1) p = Sigmoid(a) "
        "q = Sub(f1_0, p) y = Concat<axis=1>(q, p) m = ArgMax<axis=1>(y) "
        'c = Constant<value=string[2] {"no", "yes"}>() e = ai.onnx.ml.ArrayFeatureExtractor(c, m) '
        "label = Reshape(e, im1)",
        gives="string[N] label;y",
    ),
}
