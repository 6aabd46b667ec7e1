"""`--self-test`: shows that this installation works, by using it. It also loads every late library."""

import os
import pkgutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QDialog, QWidget

from playground import gui
from playground.core.errors import Refusal
from playground.core.view import View
from playground.formats import sources
from playground.formats.code import LANGUAGES, generate
from playground.formats.examples import example_ids
from playground.formats.resources import resource
from playground.formats.tables import read_table
from playground.gui.app import application
from playground.gui.canvas.picture import network_picture
from playground.gui.editor import Notice
from playground.gui.lesson.present import Presenter
from playground.gui.pace import FASTEST
from playground.gui.panels import PANELS
from playground.gui.panels.code.colouring import coloured_runs
from playground.gui.trainer import trainer_for
from playground.gui.widgets.quantity_box import quantity_name
from playground.gui.window import Window
from playground.gui.worksheet.dialog import worksheet_pdf

_TRAINING_SECONDS = 60

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SMALLEST_WORKBOOK = {
    "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{_RELATIONS}/officeDocument" '
    'Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONS}"><sheets><sheet name="S" r:id="a"/></sheets>'
    "</workbook>",
    "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="a" Type="{_RELATIONS}/worksheet" '
    'Target="worksheets/sheet1.xml"/></Relationships>',
    "xl/worksheets/sheet1.xml": "<worksheet><sheetData><row><c><v>1.5</v></c><c><v>2</v></c></row>"
    "<row><c><v>3.5</v></c><c><v>4</v></c></row></sheetData></worksheet>",
}


def run_self_test() -> int:
    """Gives 0, or refuses with the first thing that went wrong."""
    application()
    faults: list[BaseException] = []
    with _scratch() as folder, _watched_window(faults) as window:
        steps: dict[str, Callable[[], None]] = {
            f"example {example}": partial(_use_example, window, example) for example in example_ids()
        }
        steps["commands"] = _commands
        for step in (_training, _saving, _pictures, _onnx, _code, _tables, _presenting, _help):
            steps[step.__name__.lstrip("_")] = partial(step, window, folder)
        for name, run in steps.items():
            try:
                run()
                QApplication.processEvents()
            except Exception as error:
                faults.append(error)
            if faults:
                fault = faults[0]
                cause = fault if isinstance(fault, Refusal) else f"{type(fault).__name__}: {fault}"
                raise Refusal(f"The self-test failed at {name}. {cause}") from fault
            print(f"ok  {name}", flush=True)
    print(f"{len(steps)} passed, 0 failed")
    return 0


@contextmanager
def _scratch() -> Iterator[Path]:
    """Stands in for the user's settings, kept examples and autosaves."""
    name = "NETWORK_PLAYGROUND_HOME"
    before = os.environ.get(name)
    with tempfile.TemporaryDirectory(prefix="network-playground-", ignore_cleanup_errors=True) as folder:
        os.environ[name] = folder
        try:
            yield Path(folder)
        finally:
            del os.environ[name]
            os.environ.update({} if before is None else {name: before})


@contextmanager
def _watched_window(faults: list[BaseException]) -> Iterator[Window]:
    """Whatever would only be shown to a user counts as a fault: exceptions in slots, notices, questions."""

    def note(notice: Notice) -> None:
        if notice.problem:
            faults.append(Refusal(notice.text))

    def dismiss_question() -> None:
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            faults.append(Refusal(f"It was stopped by a question: {dialog.windowTitle()}."))
            dialog.reject()

    with ExitStack() as afterwards:
        afterwards.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda kind, error, trace: faults.append(error)
        window = Window()
        watchdog = QTimer(window)
        watchdog.timeout.connect(dismiss_question)
        watchdog.start(500)
        window.editor.noticed.connect(note)
        window.show()
        try:
            yield window
        finally:
            window.close()
            window.deleteLater()
            QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refusal(otherwise)


def _open(window: Window, example: str, panel: str = "") -> None:
    """Free of whatever the first page of its lesson hides or locks."""
    _expect(window.files.open_or_refuse(example), "It did not open.")
    QApplication.processEvents()
    window.editor.set_view(View(panel=panel))


def _is_drawn(image: QImage) -> bool:
    plain = image.copy()
    plain.fill(image.pixel(0, 0) if not image.isNull() else 0)
    return image != plain


def _expect_drawn(widget: QWidget | None, name: str) -> None:
    QApplication.processEvents()
    _expect(widget and _is_drawn(widget.grab().toImage()), f"{name} is blank.")


def _use_example(window: Window, example: str) -> None:
    editor = window.editor
    _open(window, example)
    _expect_drawn(window.canvas.viewport(), "The network")
    for kind in PANELS:
        if kind.suits(editor.structure):
            editor.change_view(panel=kind.name)
            _expect_drawn(window.panels.current, f"The {kind.title} panel")

    original, key = (
        editor.network,
        editor.structure.key(editor.structure.into(editor.structure.outputs[0].id)[0]),
    )
    editor.select([key])
    name = quantity_name(editor.structure, key)
    boxes = window.findChildren(QAbstractSpinBox)
    box = next((box for box in boxes if box.isVisible() and box.accessibleName() == name), None)
    if box is None:
        raise Refusal(f"There is no box for {name}.")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "0.8125")
    QTest.keyClick(box, Qt.Key.Key_Return)
    _expect(editor.document.value(key) == 0.8125, f"Typing did not change {name}.")
    expected = editor.network.predict(editor.document.row)
    _expect(np.allclose(editor.result.predictions, expected), "The outputs did not follow an edit.")
    editor.undo()
    _expect(np.array_equal(editor.network.values, original.values), "Undo did not bring the weight back.")


def _commands() -> None:
    """Dialogs are loaded on first use, so a missing library would otherwise show only then."""
    for module in pkgutil.walk_packages(gui.__path__, f"{gui.__name__}."):
        import_module(module.name)
    _expect("playground.gui.new_network" in sys.modules, "The app's own modules could not be listed.")


def _training(window: Window, folder: Path) -> None:
    _open(window, "circle", panel="train")
    window.editor.set_option("train.speed", FASTEST)
    trainer, deadline = trainer_for(window.editor), time.monotonic() + _TRAINING_SECONDS

    def loss() -> float:
        marks = trainer.scorer.score(trainer.editor.document).train
        return marks.total if marks else np.nan

    goal = loss() / 2
    window.menus.run("train")
    while trainer.playing and not loss() < goal and time.monotonic() < deadline:
        QApplication.processEvents()
    trainer.pause()
    _expect(loss() < goal, "Training did not halve the loss.")


def _saving(window: Window, folder: Path) -> None:
    path, saved = folder / "Élève 1.playground", window.document
    sources.save(saved, path)
    _open(window, "one-weight")
    window.files.open_or_refuse(path)
    _expect(window.document.network == saved.network, "A saved network came back changed.")
    window.editor.set_value(window.editor.structure.key(0), 0.8125)
    _expect(window.files.save(), "Save did not write the file.")
    _expect(sources.load(path).network == window.editor.network, "Save did not write the last edit.")


def _pictures(window: Window, folder: Path) -> None:
    document = sources.load("jogging")
    picture = network_picture(document, View())
    for ending in (".png", ".svg"):
        _expect(_is_drawn(QImage.fromData(picture.encode(ending))), f"The {ending} picture is blank.")
    for pdf in (picture.encode(".pdf"), worksheet_pdf(replace(document, view=View()))):
        _expect(pdf.startswith(b"%PDF") and b"/Font" in pdf, "A PDF has no text.")
    _expect(_is_drawn(QImage(str(resource("icon.png")))), "The app's icon is blank.")


def _onnx(window: Window, folder: Path) -> None:
    document, path = sources.load("jogging"), folder / "Élève 1.onnx"
    sources.save(document, path)
    before, after = document.network.predict(document.row), sources.load(path).network.predict(document.row)
    _expect(np.allclose(before, after, rtol=1e-4), "The network came back from ONNX with other outputs.")


def _code(window: Window, folder: Path) -> None:
    for language in LANGUAGES:
        lines = generate(sources.load("jogging"), language).splitlines()
        _expect(any(list(coloured_runs(line, language)) for line in lines), f"The {language} has no colour.")


def _tables(window: Window, folder: Path) -> None:
    # The encoding must be detected, and so must the separator: both marks are on every line.
    (folder / "table.csv").write_text("Größe|x, y\n1.5|2\n3.5|4\n", encoding="utf-16")
    with zipfile.ZipFile(folder / "table.xlsx", "w") as workbook:
        for name, text in _SMALLEST_WORKBOOK.items():
            workbook.writestr(name, text)
    for name in ("table.csv", "table.xlsx"):
        columns = [column.values.tolist() for column in read_table(folder / name).columns]
        _expect(columns == [[1.5, 3.5], [2, 4]], f"{name} was read as {columns}.")


def _presenting(window: Window, folder: Path) -> None:
    _open(window, "jogging")
    Presenter(window).start(window.screen())  # The command would ask which display, if there are two.
    for command in ("walk", "walk", "next_page", "present"):
        window.menus.run(command)
        _expect_drawn(window.canvas.viewport(), "The network")
    _expect(not window.editor.presenting, "Presenting did not end.")


def _help(window: Window, folder: Path) -> None:
    _expect(resource("licences", "NOTICE.txt").exists(), "The licences are missing.")
    for command in ("shortcuts", "glossary", "about"):
        window.menus.run(command)
        pages = [page for page in window.findChildren(QDialog) if page.isVisible()]
        _expect_drawn(pages[0] if pages else None, f"The {command} page")
        pages[0].close()
