"""Opening any source, and saving by a file's ending."""

from pathlib import Path

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats import native
from playground.formats.examples import example_ids, example_path
from playground.formats.files import read_bytes, write_bytes
from playground.formats.links import document_from_link, is_link

ONNX_SUFFIX = ".onnx"
CODE_SUFFIXES = {".py": "python", ".cs": "csharp", ".dot": "dot"}
SUFFIXES = (native.SUFFIX, ONNX_SUFFIX, *CODE_SUFFIXES)


def load(source: str | Path) -> Document:
    """An example's id, a .playground or .onnx file, or a TensorFlow Playground link."""
    if isinstance(source, str) and source in example_ids():
        return read_native(example_path(source))
    if isinstance(source, str) and is_link(source):
        return document_from_link(source)
    path = Path(source)
    if path.suffix.lower() == ONNX_SUFFIX:
        from playground.formats.onnx import read_onnx

        return read_onnx(path)
    if not path.suffix and not path.is_file():
        raise Refusal(
            f"There is no example or file called {source}. The examples command lists the examples."
        )
    return read_native(path)


def read_native(path: Path) -> Document:
    data = read_bytes(path)
    try:
        return native.decode(data)
    except Refusal as refusal:
        raise Refusal(f"Cannot open {path.name}. {refusal}") from refusal


def save(document: Document, path: Path, language: str | None = None) -> None:
    """As .playground, .onnx or code. `language` chooses among the kinds of Python."""
    ending = check_ending(path)
    if ending == native.SUFFIX:
        write_bytes(path, native.encode(document))
    elif ending == ONNX_SUFFIX:
        from playground.formats.onnx import onnx_bytes

        write_bytes(path, onnx_bytes(document))
    else:
        from playground.formats.code import generate

        write_bytes(path, generate(document, language or CODE_SUFFIXES[ending]).encode())


def check_ending(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise Refusal(f"Cannot save {path.name}: its name must end in {', '.join(SUFFIXES)}.")
    return path.suffix.lower()
