"""The commands. A failure is one line on standard error and a non-zero exit."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.numbers import parse_number
from playground.core.wording import counted, listed
from playground.formats import native, sources
from playground.formats.csv_out import csv_text
from playground.formats.examples import example_ids, example_path
from playground.formats.files import write_bytes
from playground.formats.links import is_link
from playground.version import __version__

if TYPE_CHECKING:
    from playground.core.data.table import Table

NAME = "network-playground"
_SOURCE = "an example's id, a .playground or .onnx file, or a TensorFlow Playground link"
_PICTURES = (".png", ".svg", ".pdf")
_STYLES = {"python": ".py", "numpy": ".py", "torch": ".py", "worksheet": ".pdf"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{NAME}: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if not given or (len(given) == 1 and given[0] not in _COMMANDS and not given[0].startswith("-")):
            return _open_window(given[0] if given else None)
        # argparse would take -1e-3 and -1/3 for options.
        options = _parser().parse_args([f" {word}" if _is_negative(word) else word for word in given])
        if options.self_test:
            from playground.gui.self_test import run_self_test

            return run_self_test()
        if options.command is None:
            _parser().error("a command is needed")
        _COMMANDS[options.command](options)
    except Refusal as refusal:
        print(f"{NAME}: {' '.join(str(refusal).split())}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as head, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(f"{NAME}: {type(error).__name__}: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    return 0


def _open_window(source: str | None) -> int:
    if source and not (source in example_ids() or is_link(source) or os.path.lexists(source)):
        raise Refusal(f"There is no command, example or file called {source}. See {NAME} --help.")
    gc.disable()  # Starting makes many objects and frees few, so collecting would only slow it.
    try:
        from playground.gui.app import start

        app = start(source)
    finally:
        gc.freeze()  # What exists now lasts, and looking through it again would hold up later frames.
        gc.enable()
    return app.exec()


def _is_negative(word: str) -> bool:
    return word[:1] == "-" and (word[1:2].isdigit() or word[1:2] in (".", ","))


def _parser() -> _Parser:
    parser = _Parser(
        prog=NAME,
        usage=f"{NAME} [SOURCE or TABLE]\n       {NAME} COMMAND ...",
        description=f"With no command, opens the window. SOURCE is {_SOURCE}.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--self-test", action="store_true", help="try every example and feature, then exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog=NAME)
    commands.add_parser("examples", help="list the examples")

    predict = commands.add_parser("predict", help="print a network's outputs as CSV")
    predict.add_argument("source", help=_SOURCE)
    rows = predict.add_mutually_exclusive_group()
    rows.add_argument("--input", nargs="+", action="extend", metavar="V", help="one value for each input")
    rows.add_argument("--table", type=Path, metavar="FILE", help="a table with a column for each input")

    export = commands.add_parser("export", help="write a picture, code, a worksheet or a model file")
    export.add_argument("source", help=_SOURCE)
    export.add_argument("out", type=Path, help="ends in .png .svg .pdf .dot .py .cs .onnx or .playground")
    export.add_argument("--as", dest="style", choices=_STYLES, help="the kind of .py or .pdf")

    table = commands.add_parser("table", help="print a table as it was understood")
    table.add_argument("table", type=Path)

    train = commands.add_parser("train", help="build and train a network on a table")
    train.add_argument("table", type=Path)
    train.add_argument(
        "--target", required=True, metavar="COLUMN", help="the name or number of what to predict"
    )
    train.add_argument(
        "--output", required=True, type=Path, metavar="OUT", help="a .playground or .onnx file"
    )

    for command in (predict, table, train):
        reading = command.add_argument_group("if the table is not read as you meant")
        reading.add_argument("--sheet")
        reading.add_argument("--separator", help="one character, tab or spaces")
        reading.add_argument("--encoding")
        reading.add_argument("--header-row", type=int, metavar="N", help="0 for none")
        reading.add_argument("--decimal", choices=("point", "comma"))
        reading.add_argument("--skip-broken", action="store_true", help="leave out rows of the wrong length")
    return parser


def _examples(options: argparse.Namespace) -> None:
    for name in example_ids():
        _write(f"{name}\t{native.summary(example_path(name).read_bytes()).title}\n")


def _predict(options: argparse.Namespace) -> None:
    document = sources.load(options.source)
    if options.table:
        from playground.core.data.matching import table_inputs

        table = _read_table(options)
        rows = table_inputs(document.structure, table)
        _note(table.notes)
        had_gaps = np.isnan(rows).any(axis=1)
        rows = document.data.filled(document.structure, rows)
        if filled := int(np.count_nonzero(had_gaps & ~np.isnan(rows).any(axis=1))):
            _note([f"Gaps in {counted(filled, 'row')} were filled as in training."])
    else:
        rows = np.array([_typed_row(document, options.input) if options.input else document.row])
    predictions, gaps = document.network.predict(rows), np.asarray(np.isnan(rows).any(axis=1))
    predictions[gaps] = np.nan
    overflows = ~np.isfinite(predictions) & ~gaps[:, np.newaxis]
    cells = np.where(overflows, "overflow", predictions.astype(object)) if overflows.any() else predictions
    if gaps.any():
        _note([f"Rows with a missing input have no prediction: {np.count_nonzero(gaps):,} of {len(rows):,}."])
    _write(csv_text([document.network.output_names, *cells.tolist()]))


def _typed_row(document: Document, words: list[str]) -> list[float]:
    fields = document.structure.fields
    if len(words) != len(fields):
        names = listed(document.network.input_names)
        counts = f"The network takes {len(fields)} inputs, but {len(words)} were given."
        raise Refusal(f"{counts} Give {names}, with spaces between them.")
    return [
        field.category_value(word) if field.categories else parse_number(word)
        for field, word in zip(fields, words, strict=True)
    ]


def _export(options: argparse.Namespace) -> None:
    out, ending = options.out, options.out.suffix.lower()
    if options.style and _STYLES[options.style] != ending:
        raise Refusal(f"--as {options.style} needs a file that ends in {_STYLES[options.style]}.")
    if ending not in (*_PICTURES, *sources.WRITERS):
        raise Refusal(
            f"Cannot export {out.name}: its name must end in {', '.join([*_PICTURES, *sources.WRITERS])}."
        )
    document = sources.load(options.source)
    if ending in _PICTURES:
        from playground.gui.exporting import offscreen_bytes

        write_bytes(out, offscreen_bytes(document, ending, worksheet=options.style == "worksheet"))
    else:
        sources.save(document, out, options.style)


def _table(options: argparse.Namespace) -> None:
    from playground.formats.tables import clean_csv

    table = _read_table(options)
    _note(table.notes)
    _write(clean_csv(table))


def _train(options: argparse.Namespace) -> None:
    from playground.core.data.fitting import fitting_document
    from playground.core.data.survey import data_notes
    from playground.core.learning.metrics import score
    from playground.core.learning.training import fit

    sources.check_ending(options.output)
    document = fitting_document(_read_table(options), options.target)
    _note(data_notes(document))
    document = fit(document)
    sources.save(document, options.output)
    marks = score(document)
    for rows, mark in (("train", marks.train), ("test", marks.test)):
        if mark:
            measure, value = ("R2", mark.r2) if mark.accuracy is None else ("accuracy", mark.accuracy)
            _write(f"{rows} {measure}: {value:.2f}\n")


def _read_table(options: argparse.Namespace) -> Table:
    from playground.formats.tables import Options, read_table

    reading = Options(
        sheet=options.sheet,
        separator={"tab": "\t", "spaces": " "}.get(options.separator, options.separator),
        encoding=options.encoding,
        header_row=options.header_row,
        decimal=options.decimal,
        skip_broken=options.skip_broken,
    )
    return read_table(options.table, reading)


def _write(text: str) -> None:
    """UTF-8 whatever the console's own encoding, so that redirected output is the same everywhere."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def _note(notes: Sequence[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


_COMMANDS = {"examples": _examples, "predict": _predict, "export": _export, "table": _table, "train": _train}
