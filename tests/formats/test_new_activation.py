"""An activation that is defined once, here, works in the engine, in files and in every export."""

import math

import numpy as np
import pytest

from playground.core.activations import CURVES, Activation, Curve
from playground.core.assembly import dense
from playground.core.document import Document
from playground.core.expressions import (
    OPERATIONS,
    PARAMETER,
    PI,
    SUM,
    as_function,
    exp,
    larger,
    log,
    normal,
    sqrt,
    tanh,
    where,
)
from playground.formats import native
from playground.formats.code import generate
from playground.formats.onnx import onnx_bytes
from tests.formats.code.test_generate import PROGRAMS, printed
from tests.formats.onnx.models import opened, runtime_predictions, session

SUMS = [-1e4, -30, -2.5, -0.5, 0, 0.25, 1, 3, 30, 1e4]


@pytest.fixture
def documents():
    class Elu(Curve, name="elu"):
        title, formula = "ELU", "the sum if it is above 0, otherwise {parameter} × (e^sum − 1)"
        parameter_name, default = "lowest_value", 1.0
        output = where(SUM > 0, SUM, PARAMETER * (exp(SUM) - 1))
        derivative = where(SUM > 0, 1, PARAMETER * exp(SUM))

    class Medley(Curve, name="odd_medley"):
        """Every operation, wherever brackets or whole numbers could go wrong."""

        title = formula = "Medley"
        _size = (1 + abs(SUM)).named("own_size")
        _halves = where(SUM.equals(0), 3, where(SUM < -1, 1, where(SUM > 2, 5, 0))) / 2
        _brackets = 2 - (tanh(SUM) - 1) / (2 * _size) - -(1 - normal(SUM - 1)) * -(tanh(SUM) * 2)
        output = _halves + _brackets + larger(log(_size), 1) * sqrt(2 / PI) / sqrt(_size) + exp(-_size)

    chosen = Activation("elu", 0.5), Activation("odd_medley")
    yield [Document.of(dense([[[total] for total in SUMS]], None, [each])) for each in chosen]
    del CURVES["elu"], CURVES["odd_medley"]


def by_the_engine(documents):
    return [value for each in documents for value in each.network.predict(each.row)]


def test_the_medley_leaves_no_operation_out(documents):
    assert set(OPERATIONS) <= {part.operation for part in CURVES["odd_medley"].output.walk()}


def test_the_engine_has_it_and_its_slope(documents):
    by_hand = [total if total > 0 else 0.5 * math.expm1(total) for total in SUMS]
    assert by_the_engine(documents[:1]) == pytest.approx(by_hand)
    elu, sums, slopes = Activation("elu", 0.5), np.array([-2.0, 3.0]), np.empty(2)
    elu.curve.slope(sums, elu(sums), slopes)
    assert slopes == pytest.approx((elu(sums + 1e-6) - elu(sums - 1e-6)) / 2e-6)


@pytest.mark.parametrize("language", PROGRAMS)
def test_generated_code_has_it(documents, language, tmp_path):
    found = [number for _, number in printed(documents, language, tmp_path)]
    assert found == pytest.approx(by_the_engine(documents), rel=1e-11, abs=1e-12)


def test_its_code_reads_as_if_written_by_hand(documents):
    assert (
        "def elu(total, lowest_value):\n    return total if total > 0 else lowest_value * (exp(total) - 1)\n"
    ) in generate(documents[0], "python")


def test_files_have_it(documents, tmp_path):
    for document in documents:
        data = onnx_bytes(document)
        found = runtime_predictions(session(data), document.row)
        assert found == pytest.approx(by_the_engine([document]), rel=1e-4, abs=1e-5)
        assert opened(data, tmp_path).network == document.network
        assert native.decode(native.encode(document)) == document


@pytest.mark.parametrize("name", [name for name, curve in CURVES.items() if not curve.joint])
def test_a_quicker_way_gives_what_the_expression_does(name):
    activation, sums = Activation(name), np.array(SUMS)
    with np.errstate(over="ignore"):
        expected = as_function(activation.curve.output, activation.curve.parameter)(sums)
    assert activation(sums) == pytest.approx(expected, rel=1e-14)
