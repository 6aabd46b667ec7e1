"""How one number is written. Cells are judged by shape, with every digit a 9, so a column has few."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from playground.core.data.table import NumberStyle
from playground.formats.tables.cells import Cell

TO_SHAPE = str.maketrans("012345678", "9" * 9)
_PLAIN = str.maketrans("０１２３４５６７８９．，＋－％−–’\xa0\u202f\u2009\n", "0123456789.,+-%--'    ")

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₴]|(?:USD|EUR|GBP|CHF|kr\.?|Rs\.?) "
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<late_sign>-?)"
    r"(?P<body>(?P<digits>[.,]?9(?:[9.,]|[ '](?=99))*)(?:[eE][-+]?9+)?)(?P<minus>-?)"
    r"(?P<space> ?)(?P<unit>(?:[^\W\d]|[%‰°℃℉$€£¥₹₽])(?:[^\W\d]|[/°²³$.]){0,11})?(?(open)\))"
)
_STYLES: dict[NumberStyle, re.Pattern[str]] = {
    "point": re.compile(r"(?:9*|9{1,3}([, '])999(?:\1[9]{3})*|99?(?:,99)+,999)(?:\.9*)?"),
    "comma": re.compile(r"(?:9*|9{1,3}([. '])999(?:\1[9]{3})*)(?:,9+)?"),
}
_EVERYDAY_UNITS = {"mm", "cm", "km", "mg", "kg", "ml", "lb", "lbs", "min", "hrs"}  # 12k and 3rd have none.
# "None" and "Na" are missing here on purpose: in a column of text they are real answers.
TEXT_GAPS = frozenset(
    ["", "?", "NA", "na", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NULL", "null", "<NA>"]
)
SHEET_ERROR = re.compile(r"#(?:N/[AD]|NV|[A-Z/09]+[!?])")
_NUMBER_GAP = re.compile(
    r"[-—*.?_:…]*|n[./]?[ad]\.?|<na>|nan|null|none|nil|missing|unknown|\\n", re.IGNORECASE
)


@dataclass(frozen=True)
class Spelling:
    """Where the digits stand in a cell of this shape, and what surrounds them."""

    digits: slice
    sign: float
    unit: str
    styles: tuple[NumberStyle, ...]
    has_mark: bool
    unit_is_sure: bool


def plain(text: str) -> str:
    """Typographic and full-width signs as their everyday forms, in the same places."""
    return text.translate(_PLAIN) if not text.isascii() or "\n" in text else text


@lru_cache(maxsize=4096)
def spelling(shape: str) -> Spelling | None:
    found = _NUMBER.fullmatch(shape) if len(shape) < 400 else None
    if found is None:
        return None
    styles = tuple(style for style, pattern in _STYLES.items() if pattern.fullmatch(found["digits"]))
    signs = [sign for sign in found.group("open", "sign", "late_sign", "minus") if sign]
    if not styles or len(signs) > 1 or (found["minus"] and (found["unit"] or "").isalpha()):
        return None
    unit = found["unit"] or ""
    return Spelling(
        digits=slice(*found.span("body")),
        sign=-1.0 if signs and signs != ["+"] else 1.0,
        unit=" ".join(filter(None, [(found["currency"] or "").strip(), unit])),
        styles=styles,
        has_mark="." in found["digits"] or "," in found["digits"],
        unit_is_sure=bool(found["space"]) or not unit.isalpha() or unit in _EVERYDAY_UNITS,
    )


def is_gap(shape: str) -> bool:
    return bool(_NUMBER_GAP.fullmatch(shape) or SHEET_ERROR.fullmatch(shape))


def kind_of(cell: Cell) -> Literal["number", "gap", "word"]:
    if not isinstance(cell, str):
        return "number"
    shape = plain(cell.strip()).translate(TO_SHAPE)
    return "number" if spelling(shape) else "gap" if is_gap(shape) else "word"
