"""Opening an ONNX file as an ordinary, editable network."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import ModelProto

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.network import Network
from playground.core.view import View
from playground.formats import native
from playground.formats.files import read_bytes
from playground.formats.layers import features_of
from playground.formats.onnx.building import Builder
from playground.formats.onnx.tracing import MISTAKES, Tracer, first_line
from playground.formats.onnx.writing import NETWORK_KEY, OPSET, graph_of


def read(path: Path) -> Document:
    try:
        model = ModelProto.FromString(read_bytes(path))
    except (DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path.name} is damaged, or is not an ONNX file.") from error
    if not model.graph.output or not model.opset_import:
        raise Refusal(f"{path.name} is damaged, or is not an ONNX file: it holds no complete model.")
    try:
        with np.errstate(all="ignore"):
            document = _document(model, path.parent)
    except Refusal:
        raise
    except MISTAKES as error:
        raise Refusal(f"{path.name} is damaged: {first_line(error)}.") from error
    view = View(panel="pixels" if document.structure.image_shape else "")
    return replace(document, title=document.title or path.stem, view=view)


def _document(model: ModelProto, folder: Path) -> Document:
    own, unchanged = _own_export(model)
    if own and unchanged:
        return own
    builder = Builder(Tracer(model, folder).trace(), own.structure if own else None)
    network = builder.network()
    return Document.of(network, _usual_inputs(network), story=" ".join(_notes(builder, network)))


def _own_export(model: ModelProto) -> tuple[Document | None, bool]:
    """The network that this app stored beside the graph, and whether the graph is still that network's."""
    text = next((entry.value for entry in model.metadata_props if entry.key == NETWORK_KEY), None)
    if not isinstance(text, str):
        return None, False
    try:
        kept = native.decode(text.encode())
        graph = graph_of(kept.network)
    except Refusal:  # From a newer app, perhaps. The graph can still speak for itself.
        return None, False
    unchanged = [(own.domain, own.version) for own in model.opset_import] == [("", OPSET)] and all(
        getattr(graph, part) == getattr(model.graph, part)
        for part in ("node", "initializer", "input", "output")
    )
    return Document.of(kept.network, kept.inputs, title=kept.title, credit=kept.credit), unchanged


def _usual_inputs(network: Network) -> dict[int, float]:
    """A scaler's offset is a value that the model expects to see."""
    structure = network.structure
    centred = [own for own in features_of(structure.inputs) if own.kind == "value" and own.offset]
    return {} if structure.image_shape else {own.fields[0]: float(f"{own.offset:.3g}") for own in centred}


def _notes(builder: Builder, network: Network) -> Iterator[str]:
    structure = network.structure
    sizes = "-".join(str(len(layer)) for layer in structure.layers) + " " if len(structure.layers) < 9 else ""
    yield f"A {sizes}network from an ONNX file. Change an input or a weight and watch."
    if "BatchNormalization" in builder.trace.operators:
        yield "Batch normalisation is folded into the weights or the scaling."
    if "Dropout" in builder.trace.operators:
        yield "Dropout acts only in training, so it is left out."
    if builder.two_sided:
        yield "Its sigmoid appears as a softmax with the first class's sum at 0: the chances are the same."
    if builder.trace.labels:
        yield "The outputs are the scores from which the model picks its answer."
