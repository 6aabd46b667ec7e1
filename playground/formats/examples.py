"""The examples that come with the app: ordinary files, listed by chapter in an index."""

from pathlib import Path

import msgspec

from playground.formats.resources import resource

FIRST = "one-weight"


def chapters() -> dict[str, list[str]]:
    """Each chapter's title, with its examples' ids in teaching order."""
    return msgspec.json.decode(resource("examples", "index.json").read_bytes(), type=dict[str, list[str]])


def example_ids() -> list[str]:
    return [example for examples in chapters().values() for example in examples]


def example_path(example: str) -> Path:
    return resource("examples", f"{example}.playground")
