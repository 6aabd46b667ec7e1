import errno
import gc
import json
import os
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import playground
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats import native, readable_json
from playground.formats.examples import example_ids, example_path
from playground.formats.files import read_bytes, write_bytes
from playground.formats.matrix_text import read_matrix
from tests import oracle
from tests.damage import busy_document, damaged_file
from tests.formats.awkward import FUZZ
from tools import schema


@given(oracle.seeds)
def test_the_round_trip_is_exact(seed):
    document = busy_document(seed)
    assert native.decode(native.encode(document)) == document


@pytest.mark.parametrize("example", example_ids())
def test_examples_are_ordinary_files(example):
    document = playground.load(example_path(example))
    assert document.title
    assert native.decode(native.encode(document)) == document


def with_table(seed):
    document, rows = Document.of(playground.dense([[[1.0]]])), np.random.default_rng(seed).random((2, 12_001))
    own = document.structure.fields + document.structure.targets
    return replace(document, data=Dataset({field.id: row for field, row in zip(own, rows, strict=True)}))


def test_only_a_changed_column_is_spelt_again(monkeypatch):
    document, spelt, spell = with_table(0), [], readable_json._numbers
    first = native.encode(document)
    monkeypatch.setattr(readable_json, "_numbers", lambda column: spelt.append(column[7]) or spell(column))
    assert native.encode(document) == first
    edited = replace(document, data=document.data.with_cells(7, {document.structure.fields[0].id: [2.5]}))
    assert native.decode(native.encode(edited)) == edited
    assert spelt == [2.5]


def test_a_saved_table_is_not_kept_alive_or_mistaken_for_the_next():
    tracemalloc.start()
    for seed in range(4):
        assert native.decode(native.encode(with_table(seed))) == with_table(seed)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 90_000  # One column takes 96,000 bytes, and its text more.


def test_the_documented_schema_is_the_real_one():
    """If this fails, saved files have changed their meaning: see Versions in docs/file-format.md."""
    assert schema.schema_text() == schema.PATH.read_text(encoding="utf-8")


def test_the_documented_file_opens():
    text = (schema.PATH.parent / "file-format.md").read_text(encoding="utf-8")
    document = native.decode(text.split("```json")[1].split("```")[0].encode())
    assert document.network.predict(document.row) == pytest.approx([226.8])


@pytest.mark.parametrize("version", range(1, native.VERSION + 1))
def test_a_saved_file_of_each_version_opens_whole(version):
    document = playground.load(Path(__file__).parent / "saved" / f"version-{version}.playground")
    network, (first, second) = document.network, document.lesson.pages
    assert network.predict([2, "green"]) == pytest.approx([10 * (0.25 * 0.5 + 2 * (0.2 * -2.5)) + 1])
    assert (len(network.frozen), len(network.off), document.start != network) == (1, 1, True)
    assert (document.settings.method, document.view.panel, list(document.offsets.values())) == (
        "adam",
        "data",
        [(3, -4)],
    )
    assert np.array_equal(document.data.column(1), [2, np.nan, 0.1], equal_nan=True)
    assert (first.question.choices, second.goal.value) == (("Up", "Down"), 5)
    assert (document.progress.pupil, document.progress.on(first).answers) == ("Pupil 1", ("Down",))


def changed(change):
    file = json.loads(native.encode(Document.of(playground.dense([[[1.0]], [[1.0]], [[1.0]]]))))
    change(file)
    return json.dumps(file).encode()


def make_loop(file):
    first, second = file["network"]["sums"][:2]
    first["sources"] = [second["neuron"]]


def too_many_nodes(file):
    file["network"]["nodes"] += [{"id": 100 + n, "role": "hidden", "layer": 1} for n in range(5000)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (changed(lambda file: None)[:200], "truncated"),
        (b"\x89PNG\r\n", "not UTF-8"),
        (b'{\n"format": "network-playground",\n}', "line 3"),
        (b'{"a": 1}', "not a Network Playground file"),
        (b"[" * 100_000, "damaged"),
        (changed(lambda file: file.update(version=2, network="another shape")), "newer"),
        (changed(lambda file: file.update(surprise=1)), "surprise"),
        (changed(lambda file: file["network"]["nodes"][0]["feature"].update(surprise=1)), "surprise"),
        (changed(make_loop), "loop"),
        (changed(too_many_nodes), "5,000 nodes"),
        (changed(lambda file: file["network"]["sums"][0].update(weights=[None])), "float"),
        (changed(lambda file: file["network"]["sums"][0].update(weights=[1, 2])), "one weight for each"),
        (changed(lambda file: file["network"]["sums"][0].update(sources=[99])), "does not exist"),
        (changed(lambda file: file.update(inputs={})), "each input"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        native.decode(data)


def test_a_file_saved_again_by_a_windows_editor_is_the_same():
    data = example_path("jogging").read_bytes()
    assert native.decode(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")) == native.decode(data)


@settings(max_examples=400 * FUZZ)
@given(oracle.seeds)
def test_any_damage_gives_a_working_document_or_a_refusal(seed):
    try:
        document = native.decode(damaged_file(seed))
    except Refusal:
        return
    assert document.network.predict(document.row).shape == (len(document.structure.outputs),)
    assert native.decode(native.encode(document)) == document


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.playground").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(Refusal, match="200 MB"):
        read_bytes(tmp_path / "huge.playground")


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "no space"), (errno.EROFS, "read-only")])
def test_a_failed_save_leaves_the_old_file_whole(code, cause, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    path = tmp_path / "work.playground"
    write_bytes(path, b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match=cause):
        write_bytes(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("work.playground", b"old")]


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-2\r\n3\t4\r\n",
        "0,5\t−2\n\n3\t4",
        "0,5;-2\n3;4",
        "0.5,-2\n3,4",
        "0.5  -2\n 3 4",
        "[[0.5, -2], [3, 4]]",
        "[[ 0.5 -2. ]\n [ 3.   4. ]]",
        "\tx1\tx2\nh1\t0.5\t-2\nh2\t3\t4",
        "0,5 -2\n3 4",
        "w = np.array([[0.5, -2],  # first [row]\n [3, 4]], dtype=float)",
        "[0.5 -2; 3 4]",
    ],
)
def test_a_pasted_matrix_as_people_write_it(text):
    assert read_matrix(text) == [[0.5, -2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\t2\n3", "differ"),
        ("1\t2\n3\tfour", "Row 2, column 2"),
        ("", "no numbers"),
        ("1,2\n3,4", "one number or two"),
    ],
)
def test_a_bad_matrix_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_matrix(text)


def test_a_row_of_empty_cells_keeps_its_place():
    assert read_matrix("1\t2\n\t\n3\t4\n") == [[1, 2], [None, None], [3, 4]]
    assert read_matrix("1,2\n3,4", decimal_comma=True) == [[1.2], [3.4]]
