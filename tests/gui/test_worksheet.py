import shutil
import subprocess
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from playground.core.assembly import from_sizes
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.explaining.worksheet import Worksheet, ids_of
from playground.core.view import View
from playground.gui.worksheet.dialog import worksheet_pdf
from playground.gui.worksheet.pages import pages_pdf
from tests.gui.driving import LEFT, named, notice
from tests.worked import calories, mazur, random_document

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")


def parts(pdf):
    """The text of the worksheet's pages, and of the key's."""
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    pages = text.split("\f")
    return ["".join(page for page in pages if ("Answer key" in page) == keyed) for keyed in (False, True)]


@needs_poppler
def test_answers_are_only_in_the_key(qapp):
    sheet, key = parts(worksheet_pdf(mazur()))
    for number in ("0.3775", "0.59327", "0.751365", "0.298371", "0.082167", "0.358916", "0.000438568"):
        assert number in key and number not in sheet
    assert "0.15" in sheet and "Name" in sheet


@needs_poppler
def test_only_the_chosen_numbers_and_what_follows_are_blank(qapp):
    document = calories()
    chosen = replace(document, view=View(covered=frozenset(document.network.parameter_keys[1:2])))
    sheet, key = parts(worksheet_pdf(chosen))
    assert "186" in sheet and "24.3" not in sheet and "235.1" not in sheet and "24.3" in key
    sheet, key = parts(pages_pdf(Worksheet(document, ids_of(document.structure.outputs), True), key=False))
    assert "24.3" in sheet and "235.1" not in sheet and not key


@needs_poppler
def test_the_command_saves_what_the_dialog_chose(open_window, monkeypatch, tmp_path):
    window, path = open_window(mazur()), tmp_path / "sheet.pdf"
    monkeypatch.setattr("playground.gui.worksheet.dialog.ask_save", lambda *_: path)
    window.commands["export_worksheet"].trigger()
    for name in ("The outputs only", "Go on backward: the error, gradients and new weights"):
        named(window, name).click()
    QTest.mouseClick(named(window, "Save PDF…"), LEFT)
    sheet, key = parts(path.read_bytes())
    assert "0.59327" in sheet and "0.751365" not in sheet and "Gradient" not in key
    assert notice(window) == "Saved sheet.pdf."


@pytest.mark.parametrize("seed", range(3))
def test_any_network_makes_a_worksheet(qapp, seed):
    assert worksheet_pdf(random_document(seed)).startswith(b"%PDF")


def test_a_large_network_asks_for_its_outputs_and_too_many_blanks_are_refused():
    document = Document.of(from_sizes([784, 64, 10]))
    assert len(Worksheet.usual(document).sections()) == 10
    with pytest.raises(Refusal, match="at most 60 neurons blank, and this one would leave 74"):
        Worksheet(document, ids_of(document.structure.neurons))
