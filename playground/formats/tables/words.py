"""A column of cells as categories, free text or dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date

import numpy as np

from playground.core.data.table import Column
from playground.formats.tables.cells import Cell, and_more, cell_text, quoted
from playground.formats.tables.spelling import SHEET_ERROR, TEXT_GAPS

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    r"(\d{1,4}|[A-Za-z]{3,9})[-/. ]+(\d\d?|[A-Za-z]{3,9})[-/., ]+(\d{1,4})(?:[T ](\d\d?:\d\d.*))?"
)
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_DEFUSED = re.compile(r"'[=+\-@]")
_MOST_SPELLINGS = 2_000  # A column with more is free text, which stays as it was written.
_INITIALS = {"y": "yes", "n": "no", "m": "male", "f": "female"}
_DASHES = {"-", "--", "–", "—", "."}


def text_column(name: str, cells: Sequence[Cell], as_written: bool, notes: list[str]) -> Column:
    counts = Counter(cells)
    texts = {cell: tidy(cell_text(cell)) for cell in counts}
    gaps = TEXT_GAPS if "+" in texts.values() else TEXT_GAPS | _DASHES
    for cell in [
        c for c, text in texts.items() if text in gaps or (text[0] == "#" and SHEET_ERROR.fullmatch(text))
    ]:
        del texts[cell]
    dates = _dates(list(texts.values()))
    if dates is not None and not as_written:
        texts = dict(zip(texts, dates, strict=True))
    elif not as_written and len(texts) <= _MOST_SPELLINGS:
        texts = _one_spelling_each(name, texts, counts, notes)
    labels = tuple(sorted(set(texts.values())))
    position = {label: float(index) for index, label in enumerate(labels)}
    codes = {cell: position[texts[cell]] if cell in texts else np.nan for cell in counts}
    values = np.fromiter(map(codes.__getitem__, cells), float, len(cells))
    return Column(name, values, labels, style="text", is_dates=dates is not None)


def tidy(text: str) -> str:
    """One form of each accent, single spaces, and no apostrophe of the kind that stops a formula."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    return text[1:] if _DEFUSED.match(text) else text


def _one_spelling_each(
    name: str, texts: dict[Cell, str], counts: Counter[Cell], notes: list[str]
) -> dict[Cell, str]:
    """Male, M and "male." are one category, as a rule under the commonest of the spellings."""
    chosen: dict[str, str] = {}
    merged: dict[Cell, str] = {}
    keys = {cell: unicodedata.normalize("NFKC", text).casefold().rstrip(".") for cell, text in texts.items()}
    spelt_out = {_INITIALS.get(key, key) for key in keys.values()}
    if spelt_out in ({"yes", "no"}, {"male", "female"}):  # Among other answers, an N or an F may be anything.
        keys = {cell: _INITIALS.get(key, key) for cell, key in keys.items()}
        chosen = {
            keys[cell]: text for cell, text in texts.items() if text == keys[cell].title()
        }  # Not Yes and no.
    for cell in sorted(texts, key=lambda cell: (len(texts[cell]) > 1, counts[cell]), reverse=True):
        key = keys[cell]
        # In genetics AA, Aa and aa are three different things.
        merged[cell] = chosen.setdefault(texts[cell] if _GENOTYPE.fullmatch(key) else key, texts[cell])
    if changed := [cell for cell in merged if merged[cell] != texts[cell]]:
        first = changed[0]
        notes.append(
            f"In {quoted(name)}, {quoted(first)} was read as {quoted(merged[first])}{and_more(len(changed))}."
        )
    return merged


def _dates(texts: list[str]) -> list[str] | None:
    """Dates as year-month-day, or as written if the column leaves their order open. None if not dates."""
    if not texts or all(map(_CLOCK.fullmatch, texts)):
        return texts or None
    if 2 * sum(bool(_DATE.fullmatch(text)) for text in texts[:50]) <= len(texts[:50]):
        return None
    parts = [_DATE.fullmatch(text) for text in texts]
    if all(found and len(found[1]) == 4 and found[0][4:8:3] == "--" for found in parts):
        return texts
    day_first, month_first = (_in_order(parts, texts, first) for first in (True, False))
    if day_first and month_first and day_first != month_first:
        return texts
    return day_first or month_first or texts


def _in_order(parts: list[re.Match[str] | None], texts: list[str], day_first: bool) -> list[str] | None:
    dates = []
    for found, text in zip(parts, texts, strict=True):
        if found is None:
            dates.append(text)
            continue
        a, b, c, clock = found.groups()
        if len(a) == 4 and a.isdigit():
            year, month, day = a, b, c
        else:
            year, month, day = (c, b, a) if b.isalpha() or (day_first and a.isdigit()) else (c, a, b)
        try:
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
            iso = date(int(year), number, int(day)).isoformat()
        except ValueError:
            return None
        dates.append(text if len(year) < 4 else f"{iso} {clock}" if clock else iso)
    return dates
