"""ONNX files of dense networks, in and out. The onnx library is slow to import, so it waits for first use."""

from pathlib import Path

from playground.core.document import Document


def read_onnx(path: Path) -> Document:
    from playground.formats.onnx.reading import read

    return read(Path(path))


def onnx_bytes(document: Document) -> bytes:
    from playground.formats.onnx.writing import model_of

    data: bytes = model_of(document).SerializeToString()
    return data
