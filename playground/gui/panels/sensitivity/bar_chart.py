"""How rows of named bars are laid out and painted."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QRegion

from playground.core.scales import Span
from playground.core.structure import Ref
from playground.gui.panels.sensitivity.layout import heading_height
from playground.gui.theme import Look, colours, px
from playground.gui.typeset.drawing import paint_rounded
from playground.gui.typeset.text import face, measured, text_width, write

type Columns = tuple[float, float, float]  # The widths that names, details and numbers would like.

_FEWEST_ROWS = 3


class Bar(NamedTuple):
    ref: Ref | None
    name: str
    detail: str
    start: float
    end: float
    text: str
    tip: str = ""
    total: bool = False


def widened(columns: Columns, bars: tuple[Bar, ...]) -> Columns:
    """Columns only widen, so that the bars keep still while their numbers change."""
    plain, small, bold = face(12), face(11), face(12, True)
    names, details, numbers = columns
    for bar in bars:
        names = max(names, measured(bar.name, bold if bar.total else plain).width)
        details = max(details, measured(bar.detail, small).width)
        numbers = max(numbers, measured(bar.text, bold).width)
    return names, details, numbers


def rows_that_fit(height: int, footnote: bool) -> int:
    return max(int(_body_height(height, footnote) / _line_height()), _FEWEST_ROWS)


def footnote_fits(height: int) -> bool:
    return _body_height(height, True) >= _FEWEST_ROWS * face(12).height


def _line_height() -> float:
    return face(12).height + px(3)


def _body_height(height: int, footnote: bool) -> float:
    return height - heading_height() - px(2) - 1 - _line_height() * footnote


class Frame:
    """Where everything goes. With `joined`, each bar starts at the last one's end."""

    def __init__(
        self, size: tuple[int, int], count: int, footnote: bool, columns: Columns, joined: bool, seen: Look
    ) -> None:
        (width, height), (names, details, numbers), edge, line = size, columns, px(4), _line_height()
        self.size, self.columns, self.joined = size, columns, joined
        self.top = heading_height() + px(2)
        share = _body_height(height, footnote) / max(count, 1)
        self.pitch = pitch = min(max(share, face(12).height), px(42 if joined else 36))
        spare = width - numbers - px(22)
        most = max(min(0.65 * spare, spare - px(40)), px(40))
        # Details go under the names, or else beside them, or else not at all. Only then are names shortened.
        self.stacked, self.detailed = (
            0.42 * line * (pitch >= 1.65 * line),
            0 < details <= most - names - px(8),
        )
        if self.stacked:
            labels = min(max(names, details), most)
        else:
            labels = names + px(8) + details if self.detailed else min(names, most)
        self.left, self.thickness = labels + px(12), min(pitch - px(6), px(20))
        self.length = max(width - self.left - numbers - px(10), 1)
        self.heading = QRectF(edge, 0, width - 2 * edge, heading_height())
        self.rows = [QRectF(0, self.top + place * pitch, width, pitch) for place in range(count)]
        self.words = [QRectF(edge, row.top(), labels, pitch) for row in self.rows]
        self.track = QRectF(edge + labels + 2, self.top, width, count * pitch).toAlignedRect()
        self.footnote = QRectF(edge, self.top + count * pitch, width - 2 * edge, line)


frame_for = lru_cache(maxsize=8)(Frame)


class BarChart(NamedTuple):
    frame: Frame
    heading: str = ""
    aside: str = ""
    footnote: str = ""
    bars: tuple[Bar, ...] = ()
    scale: Span = (0.0, 0.0)

    def bar_at(self, y: float) -> Bar | None:
        place = math.floor((y - self.frame.top) / max(self.frame.pitch, 1))
        return self.bars[place] if 0 <= place < len(self.bars) else None

    def changed_from(self, old: BarChart) -> QRegion:
        """Only what differs needs painting again: mostly the bars, and seldom the words beside them."""
        frame = self.frame
        if old.frame is not frame:
            return QRegion(0, 0, *frame.size)
        region = QRegion(frame.track)
        for row, bar, was in zip(frame.rows, self.bars, old.bars, strict=True):
            if (bar.ref, bar.name, bar.detail) != (was.ref, was.name, was.detail):
                region += row.toAlignedRect()
        if (old.heading, old.aside) != (self.heading, self.aside):
            region += QRect(0, 0, frame.size[0], frame.top)
        if old.footnote != self.footnote:
            region += QRect(0, int(frame.footnote.top()), *frame.size)
        return region

    def paint(self, painter: QPainter, selected: Ref | None, tinted: set[Ref | None], only: QRegion) -> None:
        """Words that lie outside `only` are left out."""
        theme, frame, top = colours(), self.frame, self.frame.heading
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if only.intersects(top.toRect()):
            used = write(painter, top, self.heading, face(13, True), theme.text)
            if self.aside and used + text_width(self.aside, face(11)) + px(12) <= top.width():
                write(painter, top, self.aside, face(11), theme.muted, right=True)
        for bar, row, words in zip(self.bars, frame.rows, frame.words, strict=True):
            if bar.ref is not None and bar.ref in tinted:
                paint_rounded(painter, row, theme.tint, px(5))
            if bar.total:
                painter.fillRect(QRectF(top.left(), round(row.top()), top.width(), 1), QColor(theme.line))
            if only.intersects(words.toRect().adjusted(0, 2, 0, -2)):
                self._paint_words(painter, bar, words, bar.ref is not None and bar.ref == selected)
        self._paint_bars(painter, selected)
        if self.footnote and only.intersects(frame.footnote.toRect().adjusted(0, 2, 0, 0)):
            write(painter, frame.footnote, self.footnote, face(12), theme.muted)

    def _paint_words(self, painter: QPainter, bar: Bar, room: QRectF, chosen: bool) -> None:
        theme, frame = colours(), self.frame
        if bar.detail and frame.stacked:
            write(painter, room.translated(0, frame.stacked), bar.detail, face(11), theme.muted)
            room = room.translated(0, -frame.stacked)
        elif bar.detail and frame.detailed:
            write(painter, room, bar.detail, face(11), theme.muted, right=True)
        write(painter, room, bar.name, face(12, bar.total), theme.accent if chosen else theme.text)

    def _paint_bars(self, painter: QPainter, selected: Ref | None) -> None:
        theme, frame, bold, radius, gap = colours(), self.frame, face(12, True), px(3), px(5)
        guide, ink, half = QColor(theme.outline), QColor(theme.text), frame.pitch / 2
        if not frame.joined and self.scale[0] < 0:
            painter.fillRect(QRectF(round(self._across(0)), frame.top, 1, 2 * half * len(self.bars)), guide)
        for place, bar in enumerate(self.bars):
            start, end = self._across(bar.start), self._across(bar.end)
            middle, size = frame.top + (2 * place + 1) * half, bar.end - bar.start
            if frame.joined and place:
                painter.fillRect(QRectF(round(end if bar.total else start), middle - half, 1, half), guide)
            if frame.joined and not bar.total:
                painter.fillRect(QRectF(round(end), middle, 1, half), guide)
            left, length = min(start, end), max(abs(end - start), 1.5)
            if math.isfinite(size):
                chosen = bar.ref is not None and bar.ref == selected
                colour = theme.text if bar.total else theme.accent if chosen else theme.of_sign(size)
                shape = QRectF(left, middle - frame.thickness / 2, length, frame.thickness)
                paint_rounded(painter, shape, colour if size else theme.faint, radius)
            painter.setPen(ink)
            measured(bar.text, bold).paint(painter, left + length + gap, round(middle + bold.cap_height / 2))

    def _across(self, value: float) -> float:
        low, high = self.scale
        share = (value - low) / ((high - low) or 1)
        return self.frame.left + self.frame.length * (min(share, 1) if share > 0 else 0)
