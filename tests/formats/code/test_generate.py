"""Generated code is really run. Set TORCH_PYTHON to use a PyTorch that is installed elsewhere."""

import ast
import importlib.util
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given

from playground.core.activations import CURVES
from playground.core.assembly import dense, from_sizes
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats.code import LANGUAGES, generate, listing_of
from tests.formats.awkward import NAMES, hostile, on_the_edge, random_document, sparse
from tests.oracle import predictions, random_row, seeds

PROGRAMS = ["python", "numpy", "torch", "csharp"]
UTF8 = {**os.environ, "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}


def run(*command, env=UTF8):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def printed(documents, language, folder):
    """What the programs print, as (name, number). One process runs them all, since starting is slow."""
    paths = [folder / f"n{at}{LANGUAGES[language].ending}" for at in range(len(documents))]
    for path, document in zip(paths, documents, strict=True):
        code = generate(document, language)
        wrapped = f"namespace {path.stem} {{\n{code}}}" if language == "csharp" else code
        path.write_text(wrapped, encoding="utf-8")
    if language == "csharp":
        if not (shutil.which("mcs") and shutil.which("mono")):
            pytest.skip("Mono is not installed")
        calls = "".join(f"{path.stem}.Network.Main();" for path in paths)
        (folder / "all.cs").write_text(f"class All {{ static void Main() {{ {calls} }} }}")
        unused_variable = "-nowarn:219"  # A layer that feeds nothing is still worked out.
        run("mcs", unused_variable, "-main:All", f"-out:{folder / 'all.exe'}", folder / "all.cs", *paths)
        text = run("mono", folder / "all.exe")
    else:
        python = os.environ.get("TORCH_PYTHON") if language == "torch" else sys.executable
        if not python and not importlib.util.find_spec("torch"):
            pytest.skip("PyTorch is not installed")
        script = "import runpy, sys\nfor path in sys.argv[1:]: runpy.run_path(path, run_name='__main__')"
        text = run(python or sys.executable, "-X", "utf8", "-c", script, *paths)
    return [(name, float(number)) for name, number in (line.rsplit(": ", 1) for line in text.splitlines())]


def defined(document, language):
    names = {"__name__": "generated"}
    exec(generate(document, language), names)
    return names


@pytest.mark.parametrize("language", PROGRAMS)
def test_programs_print_the_predictions(language, tmp_path):
    extremes = [[-1e4], [-30], [-7.9], [-1], [0], [0.5], [7.9], [30], [1e4]]
    documents = [
        *map(random_document, range(60)),
        *(Document.of(dense([extremes], None, [name])) for name in CURVES),
        *sparse(),
        Document.of(from_sizes([784, 32, 10])),
        hostile(),
    ]
    expected = [value for each in documents for value in predictions(each.network, each.row.tolist())]
    edges, answers = zip(*on_the_edge(), strict=True)
    found = printed([*edges, *documents], language, tmp_path)
    expected = [value for each in answers for value in each] + expected
    assert [number for _, number in found] == pytest.approx(expected, rel=1e-11, abs=1e-12)
    names = [name for name, _ in found[-len(NAMES) :]]
    assert [name for name in NAMES[:-1] if name.isprintable()] == [name for name in names if name in NAMES]
    assert names[1] == "line raise SystemExit(3)"


@given(seeds)
def test_predict_takes_other_inputs(seed):
    document = random_document(seed)
    rows = [random_row(document.network, seed + n) for n in (1, 2, 3)]
    expected = np.array([predictions(document.network, row) for row in rows])
    loops, arrays = (defined(document, language)["predict"] for language in ("python", "numpy"))
    assert np.array([loops(row) for row in rows]) == pytest.approx(expected)
    assert arrays(rows) == pytest.approx(expected)
    for predict in (loops, arrays):
        with pytest.raises(ValueError, match=f"{len(rows[0])} inputs, not {len(rows[0]) + 1}"):
            predict([*rows[0], 1.0])


def test_plain_python_takes_a_category_by_name():
    document = next(each for each in map(random_document, range(50)) if each.structure.fields[-1].categories)
    predict, numbers = defined(document, "python")["predict"], document.row.tolist()[:-1]
    assert predict([*numbers, "green"]) == predict([*numbers, 1]) != predict([*numbers, "red"])
    with pytest.raises(KeyError, match="grean"):
        predict([*numbers, "grean"])


@pytest.mark.parametrize("language", ["python", "numpy"])
def test_weights_are_exact(language):
    weights = [[0.1 + 0.2, 1 / 3, 5e-324, -1.7976931348623157e308, 1e22]]
    assert np.array_equal(defined(Document.of(dense([weights])), language)["WEIGHTS_1"], weights)


@pytest.mark.parametrize("language", PROGRAMS[:3])
def test_names_never_become_code(language):
    code = generate(hostile(), language)
    used = {node.id for node in ast.walk(ast.parse(code.encode())) if isinstance(node, ast.Name)}
    assert not used & {"SystemExit", "boom", "evil"}
    assert code.replace("\n", "").isprintable()


def test_a_console_without_the_letters_still_prints(tmp_path):
    path = tmp_path / "network.py"
    path.write_text(generate(Document.of(dense([[[2]]], outputs=["速"])), "python"), encoding="utf-8")
    assert run(sys.executable, path, env={**os.environ, "PYTHONIOENCODING": "cp1252"}) == "?: 2.0\n"


def drawn(document, folder):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    (folder / "network.dot").write_text(generate(document, "dot"), encoding="utf-8")
    done = subprocess.run(["dot", "-Tjson", folder / "network.dot"], capture_output=True, check=True)
    graph = json.loads(done.stdout)
    return {own["_gvid"]: own for own in graph["objects"] if "nodes" not in own}, graph.get("edges", [])


@pytest.mark.parametrize("seed", range(6))
def test_graphviz_draws_every_weight(seed, tmp_path):
    document = random_document(seed)
    nodes, edges = drawn(document, tmp_path)
    found = {(int(nodes[e["tail"]]["name"][1:]), int(nodes[e["head"]]["name"][1:])): e for e in edges}
    found |= {(None, int(own["name"][1:])): own for own in nodes.values() if "bias" in own["label"]}
    network = document.network
    assert {key: float(own["tooltip"]) for key, own in found.items()} == dict(
        zip(network.parameter_keys, network.values, strict=True)
    )
    assert all("off" in found[key]["label"] for key in network.off if isinstance(key, tuple))


def test_graphviz_shows_names_as_they_are(tmp_path):
    nodes, _ = drawn(hostile(), tmp_path)
    texts = {part.get("text") for own in nodes.values() for part in own["_ldraw_"]}
    assert len(nodes) == 3 * len(NAMES)
    assert {name for name in NAMES[:-1] if name.isprintable()} <= texts


@pytest.mark.parametrize("language", PROGRAMS)
def test_an_edit_keeps_the_form_and_changes_one_number(language):
    document = Document.of(from_sizes([12, 3, 1]))
    before = listing_of(document, language)
    after = listing_of(document.with_values({document.structure.key(11): 7.25}), language)
    assert after.form is before.form
    (at,) = (at for at in range(len(after)) if after.line(at) != before.line(at))
    assert [after.line(at)[start:stop] for slot, start, stop in after.spans(at) if slot == 11] == ["7.25"]


def test_an_unknown_language_is_refused():
    with pytest.raises(Refusal, match="cobol"):
        generate(random_document(1), "cobol")
