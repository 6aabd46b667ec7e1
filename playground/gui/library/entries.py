"""What the library lists: the examples, and the files in the user's folders."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from playground.core.errors import Refusal
from playground.formats import native
from playground.formats.examples import chapters, example_path
from playground.formats.files import read_bytes
from playground.gui.preferences import remembered_list

_MOST_IN_FOLDER = 200


@dataclass(frozen=True)
class Entry:
    source: str  # An example's id, or a file's path.
    chapter: str
    title: str
    story: str
    folder: str = ""

    def mentions(self, words: list[str]) -> bool:
        text = f"{self.source} {self.chapter} {self.title} {self.story}".casefold()
        return all(word in text for word in words)


def entries() -> list[Entry]:
    found = [
        _entry(name, chapter, example_path(name)) for chapter, names in chapters().items() for name in names
    ]
    for folder in remembered_list("folders"):
        paths = sorted(Path(folder).glob(f"*{native.SUFFIX}"), key=lambda path: path.name.casefold())
        found += [_entry(str(path), Path(folder).name, path, folder) for path in paths[:_MOST_IN_FOLDER]]
    return found


def _entry(source: str, chapter: str, path: Path, folder: str = "") -> Entry:
    try:
        summary = _summary(path, path.stat().st_mtime)
    except OSError, Refusal:
        summary = native.Summary()
    return Entry(
        source, chapter, " ".join(summary.title.split())[:80] or path.stem, summary.story[:400], folder
    )


@lru_cache(maxsize=1024)
def _summary(path: Path, modified: float) -> native.Summary:
    return native.summary(read_bytes(path))
