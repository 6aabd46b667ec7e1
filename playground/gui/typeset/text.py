"""One line of text, measured once and quick to paint again.

Shaping is most of the cost of text, so the shapes of what lasts are kept. Text with a decimal in it seldom
lasts, so it is not shaped: its characters simply stand side by side.
"""

import math
import re
from functools import cached_property, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QStaticText

from playground.gui.theme import fixed_font, font, is_figures

_CUT_NUMBER = re.compile(r"[−+\d.]*…[\d.]*")
_LONGEST_NAME = 60


class Face:
    """A size and a weight of type."""

    def __init__(self, pixels: int, bold: bool) -> None:
        self.pixels, self.font = pixels, fixed_font(pixels, bold)
        self.metrics = metrics = QFontMetricsF(self.font)
        self.height, self.ascent, self.cap_height = metrics.height(), metrics.ascent(), metrics.capHeight()
        self.figure_font = fixed_font(pixels, bold, figures=True)
        self.advance = lru_cache(maxsize=256)(metrics.horizontalAdvance)  # Of one character.


face_of = lru_cache(maxsize=64)(Face)


def face(size: float, bold: bool = False) -> Face:
    """The size is in pixels before zoom."""
    return face_of(font(size).pixelSize(), bold)


class Text:
    def __init__(self, words: str, face: Face) -> None:
        self.words, self.face, self._unshaped = words, face, "." in words and is_figures(words)
        if self._unshaped:
            self.font, self.width = face.figure_font, sum(map(face.advance, words))
        else:
            self.font, self.width = face.font, face.metrics.horizontalAdvance(words)

    def paint(self, painter: QPainter, x: float, baseline: float) -> None:
        """With the painter's pen."""
        painter.setFont(self.font)
        baseline += 0.1  # At a scale of 125%, the two ways below would round half a pixel differently.
        if self._unshaped:
            painter.drawText(QPointF(x, baseline), self.words)
        else:
            painter.drawStaticText(QPointF(x, baseline - self.face.ascent), self._shape)

    @cached_property
    def _shape(self) -> QStaticText:
        shape = QStaticText(self.words)
        shape.setTextFormat(Qt.TextFormat.PlainText)
        return shape


measured = lru_cache(maxsize=2048)(Text)


def text_width(words: str, face: Face) -> float:
    return measured(words, face).width


def write(painter: QPainter, room: QRectF, words: str, face: Face, colour: str, right: bool = False) -> float:
    """One line in the middle of the room's height, shortened if it must be. Gives the width that it took."""
    text, width = measured(" ".join(words.split()), face), room.width()
    if text.width > width + 1:
        text = shortened(text, math.ceil(width))
    left = room.right() - text.width if right else room.left()
    painter.setPen(QColor(colour))
    text.paint(painter, left, round(room.center().y() + face.cap_height / 2))
    return text.width


@lru_cache(maxsize=128)
def shortened(text: Text, room: int) -> Text:
    """A number goes whole or not at all, since part of one reads as another."""
    words = QFontMetricsF(text.font).elidedText(text.words, Qt.TextElideMode.ElideMiddle, room)
    return measured(_CUT_NUMBER.sub("…", words) if "." in text.words else words, text.face)


@lru_cache(maxsize=256)
def one_line(name: str) -> str:
    name = " ".join(name[: 4 * _LONGEST_NAME].split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


@lru_cache(maxsize=32)
def wrapped(words: str, face: Face, room: float) -> list[str]:
    """Broken between words, and within a word that is wider than a line."""
    lines, width = [""], face.metrics.horizontalAdvance
    for word in words.split():
        if width(joined := f"{lines[-1]} {word}".lstrip()) <= room:
            lines[-1] = joined
            continue
        lines += [""] if lines[-1] else []
        for sign in word:
            lines += [""] if lines[-1] and width(lines[-1] + sign) > room else []
            lines[-1] += sign
    return lines
