"""Opening any source, and saving by a file's ending."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats import native
from playground.formats.examples import example_ids, example_path
from playground.formats.files import read_bytes, write_bytes
from playground.formats.links import document_from_link, is_link
from playground.formats.onnx import onnx_bytes, read_onnx

ONNX_SUFFIX = ".onnx"


def _code(language: str, document: Document) -> bytes:
    from playground.formats.code import generate

    return generate(document, language).encode()


WRITERS: dict[str, Callable[[Document], bytes]] = {
    native.SUFFIX: native.encode,
    ONNX_SUFFIX: onnx_bytes,
    ".py": partial(_code, "python"),
    ".cs": partial(_code, "csharp"),
    ".dot": partial(_code, "dot"),
}


def load(source: str | Path) -> Document:
    """An example's id, a .playground or .onnx file, or a TensorFlow Playground link."""
    if isinstance(source, str) and source in example_ids():
        return read_native(example_path(source))
    if isinstance(source, str) and is_link(source):
        return document_from_link(source)
    path = Path(source)
    if path.suffix.lower() == ONNX_SUFFIX:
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
    """By the file's ending. `language` chooses among the kinds of Python."""
    write = WRITERS[check_ending(path)]
    write_bytes(path, _code(language, document) if language else write(document))


def check_ending(path: Path) -> str:
    if path.suffix.lower() not in WRITERS:
        raise Refusal(f"Cannot save {path.name}: its name must end in {', '.join(WRITERS)}.")
    return path.suffix.lower()
