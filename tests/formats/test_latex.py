import re
import shutil
import subprocess

import pytest

from playground.core.assembly import dense
from playground.core.engine import Result
from playground.core.explaining.backward import Backward
from playground.core.explaining.forward import Forward
from playground.core.explaining.matrices import layer_product
from playground.core.view import View
from playground.formats.latex import latex
from tests.worked import calories, document_of, random_document

AWKWARD = ["50% & $x_1^2$ #{", "\\textbf{b} ~ <|>\nnext"]


def everything(document):
    forward, structure = Forward(Result(document.network, document.row)), document.structure
    parts = forward.inputs(structure.inputs)
    for node in structure.neurons:
        parts += [*forward.neuron(node), layer_product(forward, node, None, lambda slot: False, (4, 4))]
    if document.targets:
        backward = Backward(document, forward, View())
        parts += [*backward.error(), *(each for node in structure.neurons for each in backward.neuron(node))]
    return latex(parts, 6)


def test_a_sum_and_its_matrix():
    assert everything(calories()).splitlines() == [
        r"\begin{align*}",
        r"\text{Calories}",
        r"  &= \text{Time} \times \text{weight} + \text{Speed} \times \text{weight}"
        r" + \text{Mass} \times \text{weight} \\",
        r"  &= 30 \times 6.2 + 3 \times 8.1 + 80 \times 0.31 \\",
        r"  &= 186 + 24.3 + 24.8 \\",
        r"  &= 235.1",
        r"\end{align*}",
        r"\[",
        r"\begin{bmatrix} 6.2 & 8.1 & 0.31 \end{bmatrix}",
        r"\cdot  \begin{bmatrix} 30 \\ 3 \\ 80 \end{bmatrix}",
        r"= \begin{bmatrix} 235.1 \end{bmatrix}",
        r"\]",
    ]


def test_names_stay_text_and_small_numbers_become_powers_of_ten():
    text = everything(document_of(dense([[[1e-9, 2]]], inputs=AWKWARD), [1, 1]))
    assert r"\text{50\% \& \$x\_1\textasciicircum{}2\$ \#\{}" in text
    assert r"\textbf" not in text and r"(1\times 10^{-9})" in text


def test_the_apps_own_signs_all_become_commands():
    for seed in range(25):
        text = re.sub(r"\\[{}]", "", everything(random_document(seed)))
        assert text.isascii() and text.count("{") == text.count("}")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_it_compiles(tmp_path):
    documents = [document_of(dense([[[1e-9, 2]]], inputs=AWKWARD), [1, 1]), *map(random_document, range(12))]
    body = "\n".join(map(everything, documents))
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "sums.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "sums.tex"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert done.returncode == 0, done.stdout[-800:]
