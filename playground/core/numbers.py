"""Numbers as people write them: the one parser, the one formatter, and steps and ranges that suit a value."""

import math
import re
import sys
from collections.abc import Callable
from decimal import Decimal

from playground.core.errors import Refusal

DIGITS = 6
OVERFLOW = "overflow"

_SPELLINGS = str.maketrans({"−": "-", "–": "-", "‒": "-", "－": "-", "\u2044": "/", "\u066b": ".", "’": "'"})
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_COMMA_GROUPS = re.compile(r"[+-]?(?!0)\d{1,3}(,\d{3})+(\.\d*)?")
_SPACE_GROUPS = re.compile(r"[+-]?(?!0)\d{1,3}([\s']\d{3})+([.,]\d*)?")
_LONGEST = 400


def parse_number(text: str, decimal_comma: bool = False) -> float:
    """Reads 0.5, 0,5, 1e-3 and 1/3 alike. `decimal_comma` is the locale's habit, which settles only 1,234."""
    parts = text.translate(_SPELLINGS).split("/")
    if len(parts) > 2 or len(text) > _LONGEST:
        raise _not_a_number(text)
    value = _parse_part(parts[0].strip(), decimal_comma, text)
    if len(parts) == 2:
        divisor = _parse_part(parts[1].strip(), decimal_comma, text)
        if divisor == 0:
            raise Refusal("Nothing can be divided by 0.")
        value /= divisor
    if not math.isfinite(value):
        raise _too_large()
    return value + 0.0  # Turns −0 into 0.


def _parse_part(part: str, decimal_comma: bool, whole: str) -> float:
    if _SPACE_GROUPS.fullmatch(part):
        part = re.sub(r"[\s']", "", part)
    elif _COMMA_GROUPS.fullmatch(part):
        if "." in part or part.count(",") > 1:
            part = part.replace(",", "")
        elif not decimal_comma:
            small, large = part.replace(",", "."), part.replace(",", "")
            raise Refusal(f"{part} could mean {small} or {large}. Type one of those.")
    part = part.replace(",", ".")
    if not _PLAIN.fullmatch(part):
        raise _not_a_number(whole)
    if math.isinf(value := float(part)):
        raise _too_large()
    return value


def _too_large() -> Refusal:
    return Refusal("That number is too large. The limit is about 1e308.")


def _not_a_number(text: str) -> Refusal:
    start = f"“{text.strip()[:20]}” is not a number." if text.strip() else "A number is needed."
    return Refusal(f"{start} Try 0.5, −2, 1e-3 or 1/3.")


def format_number(value: float, digits: int = DIGITS, whole_digits: int = 12) -> str:
    """At most `digits` significant digits, but a whole part of up to `whole_digits` stays whole: 1234567."""
    if not math.isfinite(value):
        return OVERFLOW
    size = abs(value)
    text = f"{size:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        if 0 < int(exponent) < whole_digits:
            text = f"{size:.0f}"
        elif exponent == "-05" and len(mantissa) <= 4:
            text = f"{Decimal(text):f}"
        else:
            text = f"{mantissa}e{int(exponent)}".replace("-", "−")
    return f"−{text}" if value < 0 else text


def format_to_fit(value: float, digits: int, fits: Callable[[str], bool]) -> str:
    """With fewer digits, down to two, where the usual ones do not fit. A number is rounded but never cut."""
    text = format_number(value, digits)
    for fewer in range(digits, 1, -1):
        if fits(text):
            break
        text = min(text, format_number(value, fewer, whole_digits=0), key=len)
    return text


def format_signed(value: float, digits: int = DIGITS) -> str:
    return ("+" if 0 < value < math.inf else "") + format_number(value, digits)


def as_shown(value: float, digits: int = DIGITS) -> float:
    """The number that a reader sees. Compare it with the real one to choose between = and ≈."""
    return float(format_number(value, digits).replace("−", "-")) if math.isfinite(value) else value


def step_for(value: float) -> float:
    """A step in the second significant digit: 1 for 80, and 0.0001 for 0.00407."""
    return float(Decimal(10) ** max(Decimal(repr(float(value))).adjusted() - 1, -300)) if value else 0.1


def stepped(value: float, size: float, count: int) -> float:
    """Adds in decimal, so that three steps of 0.1 up and three down end where they began."""
    result = float(Decimal(repr(float(value))) + count * Decimal(repr(float(size))))
    return result + 0.0 if math.isfinite(result) else value


class Stepper:
    """Keeps one step size through a run of steps, so that they can cross 0 and be retraced."""

    def __init__(self) -> None:
        self._last: float | None = None
        self._size = 0.1

    def step(self, value: float, count: int, size: float | None = None) -> float:
        if value != self._last:
            self._size = step_for(value)
        self._last = stepped(value, size or self._size, count)
        return self._last


def round_up(size: float) -> float:
    """The next of 1, 1.5, 2, 3, 5 or 10 times a power of ten."""
    size = min(max(size, 1e-300), sys.float_info.max / 100)
    power = math.floor(math.log10(size))
    return next(
        bound for m in (1, 1.5, 2, 3, 5, 10) if (bound := float(f"{m}e{power}")) >= size * (1 - 1e-12)
    )
