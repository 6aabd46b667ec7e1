"""Opening tables, and editing with the Data panel showing."""

import tempfile
from pathlib import Path

import numpy as np

from playground.core.data.fitting import fitting_document
from playground.core.data.patterns import Pattern, with_pattern
from playground.formats.tables import read_table
from tests.benchmarks.measuring import Figure, command_ms, edit_ms, median_ms, settle, window_on, workload


def written(folder, rows, european=False):
    path = Path(folder) / f"{rows}{'-european' * european}.csv"
    values = np.random.default_rng(0).normal(100, 30, (rows, 10))
    np.savetxt(path, values, "%.4f", ",", header=",".join("abcdefghij"), comments="")
    if european:
        path.write_text(path.read_text().replace(",", ";").replace(".", ","))
    return path


def measure():
    from playground.gui.table_import import open_table

    with tempfile.TemporaryDirectory() as folder:
        usual, large, european = (
            written(folder, 10_000),
            written(folder, 100_000),
            written(folder, 100_000, True),
        )
        yield Figure("Read 10,000 × 10", median_ms(lambda: read_table(usual), 3), "ms")
        yield Figure("Read 100,000 × 10", median_ms(lambda: read_table(large), 3), "ms", 2000)
        yield Figure("The same with decimal commas", median_ms(lambda: read_table(european), 1), "ms", 2000)
        yield Figure("The table command on 10,000 × 10", command_ms("table", usual, repeats=1), "ms")
        for rows in (1_000, 10_000):
            line = (
                "train",
                written(folder, rows),
                "--target",
                "j",
                "--output",
                Path(folder, "out.playground"),
            )
            yield Figure(f"The train command on {rows:,} × 10", command_ms(*line, repeats=1), "ms")
        with window_on("one-weight") as window:

            def opened():
                open_table(window, large, preview=False)
                settle()

            yield Figure("Open 100,000 × 10 in the window", median_ms(opened, 1), "ms", 2000)
        for name, document, target in (
            ("S, 300 rows", with_pattern(workload("S"), Pattern(size=300)), 5),
            ("S, 3,000 rows", with_pattern(workload("S"), Pattern(size=3000)), 5),
            ("9-8-6-1, 100,000 rows", fitting_document(read_table(large)), 16),
        ):
            with window_on(document, "data") as window:
                yield Figure(f"Edit with the Data panel: {name}", edit_ms(window), "ms", target)
