"""The .playground file: versioned, readable JSON with an exact round trip. See docs/file-format.md."""

import dataclasses
import re
from typing import Annotated, Any, get_origin

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from playground.core.data.dataset import Dataset
from playground.core.document import FURTHEST, Document
from playground.core.errors import Refusal
from playground.core.learning.settings import Settings
from playground.core.lessons.lesson import Lesson, Progress
from playground.core.limits import check_file_size
from playground.core.network import Network
from playground.core.view import View
from playground.formats.native_network import NetworkRecord
from playground.formats.readable_json import Writer, defaults_of

SUFFIX = ".playground"
FORMAT = "network-playground"
VERSION = 1

_Distance = Annotated[float, Meta(ge=-FURTHEST, le=FURTHEST)]
_WRITER = Writer({Network: NetworkRecord.of})


class _Header(Struct):
    format: str = ""
    version: int = 0


class Summary(Struct):
    """What a list of files shows, read without building the network."""

    title: str = ""
    story: str = ""


class FileRecord(Struct, kw_only=True):
    format: str
    version: int
    title: str = ""
    story: str = ""
    credit: str = ""
    seed: Annotated[int, Meta(ge=0)] = 0
    network: Network
    inputs: dict[int, float] = {}
    targets: dict[int, float] = {}
    start: Network | None = None
    start_inputs: dict[int, float] | None = None
    offsets: dict[int, tuple[_Distance, _Distance]] = {}
    view: View = field(default_factory=View)
    settings: Settings = field(default_factory=Settings)
    lesson: Lesson = field(default_factory=Lesson)
    progress: Progress = field(default_factory=Progress)
    data: Dataset = field(default_factory=Dataset)


def encode(document: Document) -> bytes:
    parts = {part.name: getattr(document, part.name) for part in dataclasses.fields(document)}
    if document.start == document.network:
        parts["start"] = None
    if document.start_inputs == document.inputs:
        parts["start_inputs"] = None
    data = _WRITER.write(FileRecord(format=FORMAT, version=VERSION, **parts))
    check_file_size(len(data))  # Whatever is saved must open again.
    return data


def decode(data: bytes) -> Document:
    try:
        text = data.decode("utf-8-sig")
        _check_version(msgspec.json.decode(text, type=_Header))
        return _document(_convert(msgspec.json.decode(text), FileRecord))
    except UnicodeDecodeError as error:
        raise Refusal("It is not UTF-8 text, so it is damaged or is no Network Playground file.") from error
    except (msgspec.DecodeError, RecursionError, OverflowError) as error:
        if isinstance(error.__cause__, Refusal):
            raise error.__cause__ from None
        raise Refusal(f"The file is damaged: {_cause(error, data)}.") from error


def _cause(error: Exception, data: bytes) -> str:
    def as_line(place: re.Match[str]) -> str:
        return "line " + str(data.count(b"\n", 0, int(place[1])) + 1)

    return re.sub(r"byte (\d+)", as_line, str(error).rstrip(".")) if data.strip() else "it is empty"


def summary(data: bytes) -> Summary:
    try:
        return msgspec.json.decode(data, type=Summary)
    except ValueError, RecursionError:
        return Summary()  # Opening the file will say what is wrong with it.


def _check_version(header: _Header) -> None:
    if header.format != FORMAT or header.version < 1:
        raise Refusal("It is not a Network Playground file: it names no format and version of ours.")
    if header.version > VERSION:
        raise Refusal(
            f"It was saved by a newer Network Playground (format version {header.version}; "
            f"this one reads up to {VERSION}). Update the app to open it."
        )


def _document(record: FileRecord) -> Document:
    parts = msgspec.structs.asdict(record)
    del parts["format"], parts["version"]
    network, structure = record.network, record.network.structure
    if record.start is not None and record.start.structure != structure:
        raise Refusal("The file is damaged: its start has a different shape from its network.")
    parts["start"] = network if record.start is None else record.start.carried_to(network)
    parts["start_inputs"] = record.inputs if record.start_inputs is None else record.start_inputs
    parts["view"] = record.view.within(structure)
    for inputs in (record.inputs, parts["start_inputs"]):
        if inputs.keys() != structure.column.keys():
            raise Refusal("The file is damaged: it does not hold one value for each input.")
    if not record.targets.keys() <= {target.id for target in structure.targets}:
        raise Refusal("The file is damaged: it holds a target for an output that does not exist.")
    for own in structure.fields + structure.targets:
        values = [
            given[own.id]
            for given in (record.inputs, parts["start_inputs"], record.targets)
            if own.id in given
        ]
        if own.categories:
            column = record.data.column(own.id)
            values += np.unique(column[~np.isnan(column)]).tolist()
        if not all(map(own.allows, values)):
            raise Refusal(f"The file is damaged: a value of {own.name} is not one of its categories.")
    return Document(**parts)


def _convert(raw: Any, kind: Any) -> Any:
    value = msgspec.convert(raw, kind, dec_hook=_custom, str_keys=True)
    _forbid_unknown(raw, value)
    return value


def _custom(kind: Any, raw: Any) -> Any:
    if kind is Network:
        return _convert(raw, NetworkRecord).network()
    assert get_origin(kind) is np.ndarray
    return np.array(msgspec.convert(raw, list[float | None]), np.float64)


def _forbid_unknown(raw: Any, value: Any) -> None:
    """msgspec passes over unknown fields of dataclasses, and saving would then drop them without a word."""
    if defaults := defaults_of(value):
        for name, part in raw.items():
            if name not in defaults:
                raise Refusal(f"The file is damaged or from a newer app: it has an unknown field, {name!r}.")
            _forbid_unknown(part, getattr(value, name))
    elif isinstance(value, tuple | list) and value and defaults_of(value[0]):
        for raw_item, item in zip(raw, value, strict=True):
            _forbid_unknown(raw_item, item)
    elif isinstance(value, dict):
        if len(raw) != len(value):
            raise Refusal("The file is damaged: an id is given twice.")
        for raw_item, item in zip(raw.values(), value.values(), strict=True):
            _forbid_unknown(raw_item, item)
