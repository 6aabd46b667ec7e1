"""The Python calls and the commands."""

import csv
import io
import os
import subprocess
import sys

import numpy as np
import pytest

import playground
from playground.cli import main
from playground.formats.examples import example_ids
from tests.published import WORKED


def run(capsysbinary, *arguments):
    code = main([str(argument) for argument in arguments])
    captured = capsysbinary.readouterr()
    return code, captured.out.decode(), captured.err.decode()


def table(text):
    header, *rows = csv.reader(io.StringIO(text))
    return header, np.array(rows, float)


def without_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("example", WORKED)
def test_worked_values_from_python_and_the_command(example, capsysbinary):
    document = playground.load(example)
    assert document.row.tolist() == list(WORKED[example][0][0])
    assert table(run(capsysbinary, "predict", example)[1])[1][0] == pytest.approx(
        WORKED[example][0][1], abs=1e-9
    )
    for inputs, outputs in WORKED[example]:
        assert document.network.predict(inputs) == pytest.approx(outputs, abs=1e-9)
        header, rows = table(run(capsysbinary, "predict", example, "--input", *inputs)[1])
        assert header == document.network.output_names
        assert rows[0].tolist() == document.network.predict(inputs).tolist()


def test_examples_lists_ids_and_titles(capsysbinary):
    lines = [line.split("\t") for line in run(capsysbinary, "examples")[1].splitlines()]
    assert [name for name, _ in lines] == example_ids()
    assert {"one-weight", "jogging", "circle", "spiral", "penguins", "digits"} <= set(example_ids())
    assert all(title for _, title in lines)


def test_inputs_are_read_as_people_type_them(capsysbinary):
    out = run(capsysbinary, "predict", "dot-product", "--input", "-1e-1", "-1/2", "--input", "0,5")[1]
    assert table(out)[1][0] == pytest.approx([-0.5 - 3 + 3.5])


def test_table_columns_match_by_name_then_by_position(tmp_path, capsysbinary):
    (tmp_path / "named.csv").write_text("C;note;a;b\n4;x;2;3\n1;y;1;1\n")
    (tmp_path / "plain.csv").write_text("p,q,r\n2,3,4\n1,1,1\n")
    for name in ("named.csv", "plain.csv"):
        assert table(run(capsysbinary, "predict", "dot-product", "--table", tmp_path / name)[1])[
            1
        ].tolist() == [[56], [18]]


def test_an_overflow_is_named(capsysbinary):
    assert run(capsysbinary, "predict", "one-weight", "--input", "1e308")[1].split()[-1] == "overflow"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "jogging", "--input", "1", "2"], "3 inputs, but 2"),
        (["predict", "one-weight", "--input", "nan"], "not a number"),
        (["predict", "one-weight", "--input", "1,234"], "could mean"),
        (["predcit"], "no command, example or file called predcit"),
        (["predict", "joging"], "no example or file called joging"),
        (["predict", "missing.playground"], "no such file"),
        (["export", "jogging", "out.docx"], ".png"),
        (["export", "jogging", "out.cs", "--as", "torch"], ".py"),
        (["export", "jogging", "no/such/folder/out.py"], "no such file"),
        (["table", "missing.csv"], "no such file"),
    ],
)
def test_a_failure_is_one_line_with_its_cause(arguments, cause, capsysbinary):
    code, out, error = run(capsysbinary, *arguments)
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert cause in error


def test_train_writes_a_network_that_predicts_in_real_units(tmp_path, capsysbinary):
    x = np.random.default_rng(0).uniform(100, 200, 200)
    (tmp_path / "t.csv").write_text("size,price\n" + "".join(f"{v},{3 * v + 50}\n" for v in x))
    code, out, _ = run(
        capsysbinary, "train", tmp_path / "t.csv", "--target", "price", "--output", tmp_path / "m.playground"
    )
    label, score = out.splitlines()[-1].split(": ")
    assert (code, label) == (0, "test R2")
    assert float(score) > 0.98
    assert playground.load(tmp_path / "m.playground").network.predict([150]) == pytest.approx([500], rel=0.03)


def test_save_and_load_are_exact(tmp_path):
    network = playground.dense(
        [[[0.1 + 0.2, 1e-300]], [[-7.0]]], [[1 / 3], None], ["gelu", "linear"], ["ä", 'b"'], ["y\nz"]
    )
    playground.save(network, tmp_path / "mine.playground")
    assert playground.load(str(tmp_path / "mine.playground")).network == network


def test_importing_the_package_and_predicting_load_no_qt():
    script = "import sys, playground.cli as c; c.main(['predict', 'xor']); sys.exit('PySide6' in sys.modules)"
    assert without_display("-c", script).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_so_and_export_works(tmp_path):
    opened = without_display("-m", "playground")
    assert opened.returncode == 1
    assert "no display" in opened.stderr
    assert "predict" in opened.stderr
    for ending, start in ((".svg", b"<?xml"), (".png", b"\x89PNG"), (".pdf", b"%PDF")):
        exported = without_display("-m", "playground", "export", "jogging", tmp_path / f"n{ending}")
        assert (exported.returncode, exported.stderr) == (0, "")
        assert (tmp_path / f"n{ending}").read_bytes().startswith(start)
    drawing = (tmp_path / "n.svg").read_text(encoding="utf-8")
    assert all(number in drawing for number in ("× 6.2", "× 0.00407", "235.1", "0.38304"))
