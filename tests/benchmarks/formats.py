"""Generated code, the Code panel, ONNX and links."""

import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playground.formats.code import LANGUAGES, generate
from playground.formats.links import document_from_link
from playground.formats.onnx import onnx_bytes, read_onnx
from tests.benchmarks.measuring import Figure, command_ms, edit_ms, median_ms, settle, window_on, workload

TEN_TIMES = (784, 320, 10)
LINK = "https://playground.tensorflow.org/#dataset=spiral&sinX=true&networkShape="


def foreign(data):
    """As another program would write it: only the graph."""
    from onnx import ModelProto

    model = ModelProto.FromString(data)
    del model.metadata_props[:]
    return model.SerializeToString()


def in_the_window():
    for name, target in (("S", 5), ("L", 16), ("XL", 33), (TEN_TIMES, None)):
        with window_on(workload(name), "code") as window:
            yield Figure(f"Edit with the Code panel: {name}", edit_ms(window), "ms", target)
            languages = cycle(LANGUAGES)

            def switch(window=window, languages=languages):
                window.editor.set_option("code.language", next(languages))
                settle()

            yield Figure(f"Switch language: {name}", median_ms(switch, 10), "ms")


def files(name, folder):
    document, own, other = workload(name), folder / "own.onnx", folder / "other.onnx"
    titles = map(str, range(1000))  # A new title each time, so that nothing is remembered.
    for language in ("python", "dot"):
        time = median_ms(lambda own=language: generate(replace(document, title=next(titles)), own), 3)
        yield Figure(f"Generate {language}: {name}", time, "ms")
    yield Figure(f"Write ONNX: {name}", median_ms(lambda: onnx_bytes(document), 3), "ms")
    own.write_bytes(onnx_bytes(document))
    other.write_bytes(foreign(own.read_bytes()))
    yield Figure(f"Read our own ONNX: {name}", median_ms(lambda: read_onnx(own), 3), "ms")
    yield Figure(f"Read another program's ONNX: {name}", median_ms(lambda: read_onnx(other), 3), "ms")
    yield Figure(f"The predict command on ONNX: {name}", command_ms("predict", other, repeats=1), "ms")
    with window_on("one-weight") as window:
        time = median_ms(lambda: (window.files.open_source(str(other)), settle()), 3)
        yield Figure(f"Open ONNX in the window: {name}", time, "ms")


def measure():
    yield from in_the_window()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("XL", TEN_TIMES):
            yield from files(name, Path(folder))
    for shape in ("8,8", "80,80"):
        yield Figure(
            f"Read a link: {shape}", median_ms(lambda own=shape: document_from_link(LINK + own)), "ms"
        )
