"""Editing with the Arithmetic panel showing, walking through, and making worksheets."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import playground
from playground.core.view import View, Walk
from tests.benchmarks.measuring import Figure, command_ms, edit_ms, median_ms, settle, window_on, workload

_TARGETS = {"S": 5, (4, 5, 5, 1): 5, "L": 16, "XL": 33}


def _with_target(name):
    document = workload(name)
    return replace(document, targets={field.id: 0.5 for field in document.structure.targets})


def _step_ms(window):
    editor, positions = window.editor, count()
    editor.change_view(walk=Walk())
    stride = max(1, editor.stage.length // 40)

    def step():
        editor.change_view(walk=Walk(position=next(positions) * stride))
        settle()

    return median_ms(step, 39)


def measure():
    for name, target in {**_TARGETS, (784, 320, 10): None}.items():
        title = name if isinstance(name, str) else "-".join(map(str, name))
        with window_on(_with_target(name), "arithmetic") as window:
            for mode in ("terms", "matrix", "backward"):
                window.editor.set_view(View(panel="arithmetic", options={"arithmetic.show": mode}))
                yield Figure(f"Edit on {title}, Arithmetic panel, {mode}", edit_ms(window, 30), "ms", target)
            yield Figure(f"One step of a walk on {title}", _step_ms(window), "ms")

    from playground.gui.worksheet.dialog import worksheet_pdf

    for name in ("S", (2, 12, 10, 1), "XL"):
        document = _with_target(name)
        yield Figure(f"Worksheet and key for {name}", median_ms(lambda d=document: worksheet_pdf(d), 2), "ms")
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "s.playground"), Path(folder, "s.pdf")
        playground.save(_with_target("S"), source)
        yield Figure(
            "export --as worksheet for S",
            command_ms("export", source, out, "--as", "worksheet", repeats=1),
            "ms",
        )
