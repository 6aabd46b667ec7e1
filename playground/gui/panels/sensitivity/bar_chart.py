"""How rows of named bars are laid out and painted."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QRegion

from playground.core.scales import Span
from playground.core.structure import Ref
from playground.gui.panels.sensitivity.parts import heading_height, text_height, text_width, write
from playground.gui.theme import colours, font, px


class Bar(NamedTuple):
    ref: Ref | None
    name: str
    detail: str
    start: float
    end: float
    text: str
    tip: str = ""
    total: bool = False


def widened(columns: tuple[float, ...], bars: tuple[Bar, ...]) -> tuple[float, ...]:
    """Columns only widen, so that the bars keep still while their numbers change."""
    plain, small, bold = font(12), font(11), font(12, True)
    return (
        max([columns[0], *(text_width(bar.name, bold if bar.total else plain) for bar in bars)]),
        max([columns[1], *(text_width(bar.detail, small) for bar in bars)]),
        max([columns[2], *(text_width(bar.text, bold) for bar in bars)]),
    )


def line_height() -> float:
    return text_height(font(12)) + px(3)


def body_of(size: QSize, footnote: str) -> QRectF:
    """Where the rows go."""
    whole = QRectF(0, 0, size.width(), size.height())
    return whole.adjusted(0, heading_height() + px(2), 0, -1 - (line_height() if footnote else 0))


@dataclass(frozen=True)
class BarChart:
    size: QSize
    heading: str
    aside: str
    footnote: str
    bars: tuple[Bar, ...]
    scale: Span
    columns: tuple[float, ...]  # The widths that names, details and numbers would like.
    joined: bool  # Whether each bar carries on from the one above.

    @cached_property
    def _rows(self) -> tuple[float, float]:
        """Where the first one starts, and the height of each."""
        body = body_of(self.size, self.footnote)
        return body.top(), min(body.height() / max(len(self.bars), 1), px(42 if self.joined else 36))

    def row_rect(self, place: int) -> QRectF:
        top, height = self._rows
        return QRectF(0, top + place * height, self.size.width(), height)

    def bar_at(self, y: float) -> Bar | None:
        first = self.row_rect(0)
        place = math.floor((y - first.top()) / max(first.height(), 1))
        return self.bars[place] if 0 <= place < len(self.bars) else None

    def changed_from(self, old: "BarChart") -> QRegion:
        """Only what differs needs painting again: often the bars, and seldom the words beside them."""
        width, height = self.size.width(), self.size.height()
        if old._frame != self._frame:
            return QRegion(0, 0, width, height)
        region = QRegion(0, 0, width, heading_height() if old.heading != self.heading else 0)
        words = math.ceil(px(4) + self._label_width[0])
        for place, (bar, was) in enumerate(zip(self.bars, old.bars, strict=True)):
            if bar != was or self.scale != old.scale:
                left = words if (bar.ref, bar.name, bar.detail) == (was.ref, was.name, was.detail) else 0
                region += self.row_rect(place).toAlignedRect().adjusted(left, 0, 0, 0)
        if old.footnote != self.footnote:
            region += QRegion(0, int(self.row_rect(len(self.bars)).top()), width, height)
        return region

    def paint(self, painter: QPainter, selected: Ref | None, tinted: set[Ref | None], only: QRegion) -> None:
        """What lies outside `only` is left out."""
        theme, edge, width = colours(), px(4), self.size.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        top = QRectF(edge, 0, width - 2 * edge, heading_height())
        if only.intersects(top.toRect()):
            used = write(painter, top, self.heading, font(13, True), theme.text)
            if self.aside and used + text_width(self.aside, font(11)) + px(12) <= top.width():
                write(painter, top, self.aside, font(11), theme.muted, right=True)
        labels, tall, detailed = self._label_width
        left = labels + px(12)
        track = (left, max(width - left - self.columns[2] - px(10), 1))
        for place, bar in enumerate(self.bars):
            room = self.row_rect(place)
            if not only.intersects(room.toAlignedRect()):
                continue
            chosen = bar.ref is not None and bar.ref == selected
            if bar.ref is not None and bar.ref in tinted:
                _rounded(painter, room, theme.tint, px(5))
            if bar.total:
                painter.fillRect(QRectF(edge, round(room.top()), top.width(), 1), QColor(theme.line))
            words = QRectF(edge, room.top(), labels, room.height())
            if only.intersects(words.toRect().adjusted(0, 1, -1, -1)):
                _paint_words(painter, bar, words, chosen, tall, detailed)
            self._paint_bar(painter, bar, room, track, chosen, place)
        room = QRectF(edge, self.row_rect(len(self.bars)).top(), top.width(), line_height())
        if self.footnote and only.intersects(room.toAlignedRect()):
            write(painter, room, self.footnote, font(12), theme.muted)

    @property
    def _frame(self) -> object:
        return self.size, self.aside, self.columns, len(self.bars), bool(self.footnote)

    @cached_property
    def _label_width(self) -> tuple[float, bool, bool]:
        """Also whether details go under the names, and whether they fit. Names are shortened only after."""
        names, details, numbers = self.columns
        spare = self.size.width() - numbers - px(22)
        most = max(min(0.65 * spare, spare - px(40)), px(40))
        if self._rows[1] >= 1.65 * line_height():
            return min(max(names, details), most), True, True
        fits = 0 < details <= most - names - px(8)
        return (names + px(8) + details if fits else min(names, most)), False, fits

    def _paint_bar(
        self, painter: QPainter, bar: Bar, room: QRectF, track: Span, chosen: bool, place: int
    ) -> None:
        theme, (low, high), middle = colours(), self.scale, room.center().y()
        start, end = (
            track[0] + track[1] * (0 if math.isnan(share) else min(max(share, 0), 1))
            for share in ((value - low) / ((high - low) or 1) for value in (bar.start, bar.end))
        )
        if self.joined:
            guide, half = QColor(theme.outline), room.height() / 2
            if place:
                painter.fillRect(QRectF(round(end if bar.total else start), middle - half, 1, half), guide)
            if not bar.total:
                painter.fillRect(QRectF(round(end), middle, 1, half), guide)
        elif low < 0:
            painter.fillRect(QRectF(round(start), room.top(), 1, room.height()), QColor(theme.outline))
        first, last = min(start, end), max(start, end)
        thickness = min(room.height() - px(6), px(20))
        shape = QRectF(first, middle - thickness / 2, max(last - first, 1.5), thickness)
        colour = theme.text if bar.total else theme.accent if chosen else theme.of_sign(bar.end - bar.start)
        if math.isfinite(bar.end - bar.start):
            _rounded(painter, shape, colour if bar.start != bar.end else theme.faint, px(3))
        number = QRectF(shape.right() + px(5), room.top(), self.columns[2] + 1, room.height())
        write(painter, number, bar.text, font(12, True), theme.text)


def _paint_words(painter: QPainter, bar: Bar, room: QRectF, chosen: bool, tall: bool, detailed: bool) -> None:
    theme = colours()
    if bar.detail and tall:
        half = 0.42 * line_height()
        write(painter, room.translated(0, half), bar.detail, font(11), theme.muted)
        room = room.translated(0, -half)
    elif bar.detail and detailed:
        write(painter, room, bar.detail, font(11), theme.muted, right=True)
    write(painter, room, bar.name, font(12, bar.total), theme.accent if chosen else theme.text)


def _rounded(painter: QPainter, shape: QRectF, colour: str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(shape, radius, radius)
