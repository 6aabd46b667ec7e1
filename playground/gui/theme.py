"""The one look: colours, text size and digits. Blue is positive, orange negative and violet selected."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from playground.core.numbers import DIGITS, format_number
from playground.formats.resources import resource
from playground.gui.faults import collection_paused

TEXT_PIXELS = 13
# A digit, among Latin and Greek letters and signs.
_FIGURES = re.compile(r"(?=\D*\d)[ -\u02ff\u0391-\u03c9\u2010-\u2027\u2190-\u25ff]*")


@dataclass(frozen=True)
class Colours:
    surface: str  # Panels and cards.
    canvas: str
    shade: str  # Behind text that is frozen or covered.
    locked: str  # Behind a control that cannot be used.
    line: str  # Rules and grid lines.
    outline: str  # Of controls and nodes.
    text: str
    muted: str
    faint: str  # Never for text that must be read.
    accent: str
    on_accent: str  # Text on accent, positive or negative.
    tint: str
    positive: str
    negative: str
    danger: str
    warning: str  # Behind a problem notice.
    map_positive: str
    map_negative: str
    more_classes: tuple[str, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        """One per class. Class 0 is orange and class 1 blue, as on a map of a single output."""
        return (self.negative, self.positive, *self.more_classes)

    def of_sign(self, value: float) -> str:
        return self.negative if value < 0 else self.positive


_DEEP = ("#1b7f4b", "#b42a72", "#0b7285", "#7a5c00", "#5b6577", "#8a4b2d", "#4d7c0f", "#1e3a8a")
_BRIGHT = ("#5fd08f", "#f48cc0", "#55d3e6", "#e6cf5c", "#aab4c4", "#d9a483", "#b4e05f", "#a9bcff")

# fmt: off
LIGHT = Colours(
    surface="#ffffff", canvas="#f6f7fb", line="#e2e6ee", outline="#cdd3df", text="#1b2230", muted="#586377",
    faint="#a3abba", accent="#6741d9", on_accent="#ffffff", tint="#eee9fc", positive="#1a68c7",
    negative="#b45309", danger="#b3261e", warning="#fdf0e3", map_positive="#6ea1e0", map_negative="#efa966",
    shade="#e2e6ee", locked="#f6f7fb", more_classes=_DEEP,
)
DARK = Colours(
    surface="#1c2029", canvas="#14171e", line="#2d3340", outline="#444c5e", text="#e9ecf2", muted="#a3adbf",
    faint="#616b7e", accent="#b49cff", on_accent="#14171e", tint="#312a52", positive="#68aaf7",
    negative="#f5a14f", danger="#ff9088", warning="#3d2a1c", map_positive="#2c62a8", map_negative="#9c5a1a",
    shade="#2d3340", locked="#14171e", more_classes=_BRIGHT,
)
CONTRAST = Colours(
    surface="#ffffff", canvas="#ffffff", line="#595959", outline="#000000", text="#000000", muted="#1f1f1f",
    faint="#767676", accent="#4512c4", on_accent="#ffffff", tint="#e6dcff", positive="#003f9e",
    negative="#8a3500", danger="#9b0000", warning="#ffeccc", map_positive="#5d9bf0", map_negative="#ffa347",
    shade="#d4d4d4", locked="#e8e8e8", more_classes=_DEEP,
)
# fmt: on
THEMES = {"light": LIGHT, "dark": DARK, "contrast": CONTRAST}


@dataclass(frozen=True)
class Look:
    colours: Colours = LIGHT
    zoom: float = 1.0  # From the text size setting, or from presenting.
    digits: int = DIGITS
    smallest: int = 0  # No text is smaller than this many pixels.


_current = Look()


def look() -> Look:
    return _current


def colours() -> Colours:
    return _current.colours


def px(size: float) -> int:
    """A length that grows with the text."""
    return round(size * _current.zoom)


def number_text(value: float) -> str:
    """A number as the whole window shows it."""
    return format_number(value, _current.digits)


def font(size: float = TEXT_PIXELS, bold: bool = False, figures: bool = False) -> QFont:
    """For painting by hand. The size is in pixels before zoom."""
    return fixed_font(_text_pixels(size), bold, figures)


def is_figures(text: str) -> bool:
    """Whether it has a number in it, and no accents or scripts whose letters must be joined or placed."""
    return _FIGURES.fullmatch(text) is not None


@lru_cache(maxsize=128)
def fixed_font(pixels: int, bold: bool = False, figures: bool = False) -> QFont:
    """`figures` skips kerning and ligatures, which numbers do not need and which take half of the time."""
    result = QFont()
    result.setFamilies(["Inter", *_system_families()])
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # Widths then scale evenly.
    if figures:
        result.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
    return result


@lru_cache(maxsize=256)
def faded(colour: str, opacity: float) -> QColor:
    """Shared, so it must not be changed."""
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@contextmanager
def using(other: Look) -> Iterator[None]:
    """For pictures and worksheets, which are drawn for paper whatever the window looks like."""
    global _current
    before, _current = _current, other
    try:
        yield
    finally:
        _current = before


@collection_paused()
def apply_look(app: QApplication, new: Look) -> None:
    global _current
    _current = new
    sheet = _style_sheet()
    if sheet == app.styleSheet():
        return
    for widget in app.allWidgets() if app.styleSheet() else ():
        widget.ensurePolished()  # Or it would keep its old font when the sheet is cleared.
    app.setPalette(_palette(new.colours))
    app.setFont(font())
    app.setStyleSheet("")  # Replacing a sheet restyles each widget once for each of its ancestors.
    app.setStyleSheet(sheet)


@lru_cache(maxsize=1)
def _system_families() -> tuple[str, ...]:
    return tuple(QApplication.font().families())


def _text_pixels(size: float) -> int:
    return max(px(size), _current.smallest)


def _style_sheet() -> str:
    sizes = {name: f"{_text_pixels(size)}px" for name, size in (("small", 11), ("medium", 15), ("large", 16))}
    arrows = {name: resource("style", f"{name}.svg").as_posix() for name in ("up", "down")}
    sheet = Template(resource("style", "window.qss").read_text(encoding="utf-8"))
    arrows["check"] = resource(
        "style", "check-dark.svg" if _current.colours is DARK else "check.svg"
    ).as_posix()
    lengths = {"control": px(26), "control_inner": px(26) - 2, "tick": px(14), "tick_radius": px(14) // 2}
    heights = {name: f"{length}px" for name, length in lengths.items()}
    return sheet.substitute(asdict(_current.colours) | sizes | arrows | heights)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.surface))
    for colour, roles in (
        (chosen.surface, (role.Window, role.Base, role.Button, role.ToolTipBase)),
        (chosen.canvas, (role.AlternateBase,)),
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Link, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    return palette
