"""A folder of pupils' copies, marked against the teacher's lesson."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons.marking import Mark, marks
from playground.formats import files, native
from playground.formats.csv_out import csv_text

MAX_COPIES = 1_000


@dataclass(frozen=True)
class Pupil:
    name: str
    path: Path
    marks: list[Mark]

    @property
    def done(self) -> int:
        return sum(mark.done for mark in self.marks)


def copies_in(folder: Path) -> list[Path]:
    """Also one level down, because school systems often return a folder for each pupil."""
    found = chain(folder.glob(f"*{native.SUFFIX}"), folder.glob(f"*/*{native.SUFFIX}"))
    paths = sorted(islice(filter(Path.is_file, found), MAX_COPIES + 1))
    if len(paths) > MAX_COPIES:
        raise Refusal(f"A review takes at most {MAX_COPIES:,} files, and {folder.name} holds more.")
    if not paths:
        raise Refusal(f"There are no {native.SUFFIX} files in {folder.name or folder}.")
    return paths


def read_copy(path: Path) -> Document:
    return native.decode(files.read_bytes(path))


def mark_copy(lesson: Document, path: Path) -> Pupil | None:
    """None for the lesson itself and its blank handout, which often lie in the same folder."""
    copy = read_copy(path)
    if not copy.lesson.pages or copy.lesson.id != lesson.lesson.id:
        raise Refusal("It is not a copy of this lesson.")
    return Pupil(copy.progress.pupil, path, marks(lesson, copy)) if copy.progress.pupil else None


def review_csv(lesson: Document, pupils: Iterable[Pupil]) -> str:
    """A row for each pupil. Each page has its result, and its answers where it asks for any."""
    pages = lesson.lesson.pages
    columns = [
        (place, title, part)
        for place, page in enumerate(pages)
        for title, part, wanted in (
            ("result", "outcome", True),
            ("first answer", "first", page.question),
            ("latest answer" if page.question else "reached", "latest", page.question or page.goal),
            ("tries", "tries", page.question),
        )
        if wanted
    ]
    header = ["Pupil", "File", "Pages done", *(f"Page {place + 1} {title}" for place, title, _ in columns)]
    rows = (
        [pupil.name, pupil.path.name, pupil.done, *(getattr(pupil.marks[n], part) for n, _, part in columns)]
        for pupil in pupils
    )
    return csv_text([header, *rows])
