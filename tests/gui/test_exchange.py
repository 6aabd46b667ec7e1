"""Models and links, through the window and the command."""

import io
import json

import numpy as np
from PySide6.QtWidgets import QApplication

from playground.cli import main
from tests.gui.driving import named, notice


def test_real_models_open_and_predict(open_window, shared, capsys):
    window = open_window("one-weight")
    for entry in json.loads((shared / "onnx" / "manifest.json").read_text()):
        stem, before = shared / "onnx" / entry["name"], window.document
        opened = window.files.open_source(f"{stem}.onnx")
        status = main(["predict", f"{stem}.onnx", "--table", f"{stem}.inputs.csv"])
        printed = capsys.readouterr()
        if entry["expect"].startswith("refuse"):
            assert (opened, window.document, bool(status)) == (False, before, True)
            assert notice(window) in printed.err
            continue
        rows, expected, found = (
            np.loadtxt(source, delimiter=",", skiprows=1, ndmin=2)
            for source in (f"{stem}.inputs.csv", f"{stem}.expected.csv", io.StringIO(printed.out))
        )
        window.editor.apply(
            window.document.with_values(dict(zip(window.document.inputs, rows[0], strict=True))), "Row"
        )
        QApplication.processEvents()
        np.testing.assert_allclose(found, expected, 0, 1e-5, err_msg=entry["name"])
        np.testing.assert_allclose(window.editor.result.predictions, expected[0], 0, 1e-5)
        window.editor.undo()


def test_a_link_opens_ready_to_train(open_window):
    window = open_window("https://playground.tensorflow.org/#dataset=xor&networkShape=3")
    assert named(window, "Play").isEnabled()
    assert window.document.data.pattern.name == "xor"
