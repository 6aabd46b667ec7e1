"""Writes docs/file-format.schema.json from the types that the app reads."""

from pathlib import Path
from typing import Any

import msgspec

from playground.core.network import Network
from playground.formats.native import FileRecord
from playground.formats.native_network import NetworkRecord

PATH = Path(__file__).resolve().parent.parent / "docs" / "file-format.schema.json"


def schema() -> dict[str, Any]:
    def custom(kind: type) -> dict[str, Any]:
        column = {"type": "array", "items": {"type": ["number", "null"]}}
        return {"$ref": "#/$defs/NetworkRecord"} if kind is Network else column

    (file, _), records = msgspec.json.schema_components([FileRecord, NetworkRecord], schema_hook=custom)
    for record in records.values():
        record.pop("description", None)
        record["additionalProperties"] = False
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **file, "$defs": records}


def schema_text() -> str:
    return msgspec.json.format(msgspec.json.encode(schema(), order="deterministic"), indent=1).decode() + "\n"


if __name__ == "__main__":
    PATH.write_text(schema_text(), encoding="utf-8")
