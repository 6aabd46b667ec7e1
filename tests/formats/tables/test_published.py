"""Real published tables against their ground truth. They live beside the project, not in it."""

import csv
import io
import json
from pathlib import Path
from statistics import mean

import pytest

from playground.formats.tables import clean_csv, read_table

FOLDER = Path(__file__).parents[4] / "shared" / "tables"
ENTRIES = json.loads((FOLDER / "manifest.json").read_text("utf-8")) if FOLDER.exists() else []


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_reads_to_the_truth_with_no_settings(entry):
    truth = entry["truth"]
    text = clean_csv(read_table(FOLDER / entry["file"]))
    header, *rows = csv.reader(io.StringIO(text))
    assert (len(rows), len(header)) == (truth["rows"], truth["n_columns"])
    assert truth["columns"] in (None, header)
    assert sum("" in row for row in rows) == truth["rows_with_missing"]
    assert len({row[truth["target"]["index"]] for row in rows} - {""}) == truth["target"]["distinct"]
    assert (truth["must_contain_text"] or "") in text
    for column in truth["means"]:
        values = [float(row[column["index"]]) for row in rows if row[column["index"]]]
        assert (len(values), mean(values)) == (column["count"], pytest.approx(column["mean"], abs=1e-8))
