"""Code of any length. Only the lines in sight are spelt out and coloured, and only changed ones repainted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextLayout,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from playground.formats.code.listing import Form, Listing
from playground.gui import theme
from playground.gui.faults import reporting
from playground.gui.panels.code.colouring import laid_out, qt_place
from playground.gui.panels.code.copying import copy_code

_FAMILIES = ["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono", "monospace"]
_LONGEST_LINE = 2_000
_KEYS = QKeySequence.StandardKey


class _Row(NamedTuple):
    text: str
    lit: tuple[tuple[int, int], ...]
    marked: bool


class CodeView(QAbstractScrollArea):
    """Whole lines can be marked and copied, by mouse or keys. A click on a number picks it."""

    picked = Signal(int)  # A slot of the listing.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Generated code")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.listing = Listing(Form([]), np.zeros(0))
        self.rows: dict[int, _Row] = {}  # Those in sight, by line.
        self.language, self._lit = "python", range(0)
        self._layouts: dict[str, QTextLayout] = {}
        self._anchor: int | None = None
        self._current = self._widest = 0
        self.restyle()

    @property
    def marked(self) -> range:
        if self._anchor is None:
            return range(0)
        first, last = sorted((self._anchor, self._current))
        return range(first, min(last + 1, len(self.listing)))

    def restyle(self) -> None:
        self._font = QFont(_FAMILIES)
        self._font.setStyleHint(QFont.StyleHint.Monospace)
        self._font.setPixelSize(theme.font().pixelSize())
        metrics = QFontMetrics(self._font)
        self._height, self._letter = metrics.height() + theme.px(1), metrics.horizontalAdvance("0")
        self._layouts, self._widest = {}, 0
        self.viewport().update()

    def show_listing(self, listing: Listing, language: str, lit: range) -> None:
        if language != self.language:
            self._layouts = {}
        if listing.form is not self.listing.form:
            self._widest = 0
            self.viewport().update()
        self.listing, self.language, self._lit = listing, language, lit
        self._update_rows()

    def copy(self, lines: range) -> None:
        copy_code(self.listing.text(lines), self.language, QFontInfo(self._font).family())

    def rewind(self) -> None:
        self._anchor, self._current = None, 0
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)
        self._update_rows()

    def reveal(self, slots: Sequence[int]) -> None:
        """Scrolls to the first of these numbers, unless one is in sight."""
        lines = self.listing.form.line_of if slots else {}
        shown = [slot for slot in slots if slot in lines]
        bar, across = self.verticalScrollBar(), self.horizontalScrollBar()
        if shown and not any(0 <= lines[slot] - bar.value() < self._page for slot in shown):
            bar.setValue(lines[shown[0]] - self._page // 2)
        if len(shown) == 1 and (box := self.box_of(shown[0])):
            past = box.right() + self._letter - self.viewport().width()
            across.setValue(across.value() + round(min(max(past, 0), box.left() - self._margin)))

    def box_of(self, slot: int) -> QRectF | None:
        """Where a number is in the viewport, if its line is in sight."""
        at = self.listing.form.line_of.get(slot)
        if at is None or at not in self.rows:
            return None
        return next(self._box(at, start, stop) for own, start, stop in self.listing.spans(at) if own == slot)

    @property
    def _page(self) -> int:
        return max(1, self.viewport().height() // self._height)

    @property
    def _margin(self) -> int:
        return (len(str(len(self.listing))) + 3) * self._letter

    def _origin(self, at: int) -> QPointF:
        top = (at - self.verticalScrollBar().value()) * self._height
        return QPointF(self._margin - self.horizontalScrollBar().value(), top)

    def _strip(self, at: int) -> QRect:
        return QRect(0, round(self._origin(at).y()), self.viewport().width(), self._height)

    def _box(self, at: int, start: int, stop: int) -> QRectF:
        text = self.rows[at].text
        line = self._layouts[text].lineAt(0)
        left, right = (line.cursorToX(qt_place(text, place))[0] for place in (start, stop))  # type: ignore[index]
        return QRectF(left - 2, 0.5, right - left + 4, self._height - 1).translated(self._origin(at))

    def _update_rows(self) -> None:
        bar, across, marked = self.verticalScrollBar(), self.horizontalScrollBar(), self.marked
        bar.setPageStep(self._page)
        bar.setRange(0, max(0, len(self.listing) - self._page))
        rows, layouts = {}, {}
        for at in range(bar.value(), min(bar.value() + self._page + 1, len(self.listing))):
            text = self.listing.line(at)
            text = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"
            spans = self.listing.spans(at) if self._lit else ()
            rows[at] = _Row(text, tuple((a, b) for slot, a, b in spans if slot in self._lit), at in marked)
            layouts[text] = self._layouts.get(text) or laid_out(text, self.language, self._font)
            self._widest = max(self._widest, round(layouts[text].lineAt(0).naturalTextWidth()))
            if rows[at] != self.rows.get(at):
                self.viewport().update(self._strip(at))
        self.rows, self._layouts = rows, layouts
        if not marked:  # Up and Down then read it out a line at a time.
            self.setAccessibleDescription("\n".join(row.text for row in rows.values()))
        across.setSingleStep(3 * self._letter)
        across.setPageStep(self.viewport().width())
        across.setRange(0, max(0, self._margin + self._widest + self._letter - self.viewport().width()))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._update_rows()
        self.viewport().update()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, margin, area = theme.colours(), self._margin, event.rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(colours.canvas))
            painter.setFont(self._font)
            for at, row in self.rows.items():
                strip = self._strip(at)
                if not event.region().intersects(strip):
                    continue
                if row.marked:
                    painter.fillRect(strip, QColor(colours.tint))
                painter.setPen(QColor(colours.accent))
                painter.setBrush(QColor(colours.tint))
                for start, stop in row.lit:
                    painter.drawRect(self._box(at, start, stop).toRect().adjusted(0, -1, 0, -1))
                painter.setPen(QColor(colours.text))
                self._layouts[row.text].draw(painter, self._origin(at))
                strip.setWidth(margin - self._letter)
                painter.fillRect(strip, QColor(colours.tint if row.marked else colours.canvas))
                painter.setPen(QColor(colours.muted))
                strip.setWidth(margin - 2 * self._letter)
                painter.drawText(
                    strip, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(at + 1)
                )
            if self.hasFocus():
                painter.setPen(QColor(colours.accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        at, extend = self._line_at(event), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        spans = self.listing.spans(at) if at in self.rows and not extend else ()
        hit = next((slot for slot, a, b in spans if self._box(at, a, b).contains(event.position())), None)
        if hit is None:
            self._move(at, extend)
        else:
            self._anchor, self._current = None, at
            self._update_rows()
            self.picked.emit(hit)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._line_at(event) != self._current:
            self._move(self._line_at(event), extend=True)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(
                event.matches(_KEYS.Copy) or event.matches(_KEYS.SelectAll) or event.key() in self._moves
            )
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_KEYS.Copy):
            self.copy(self.marked)
        elif event.matches(_KEYS.SelectAll):
            self._anchor, self._current = len(self.listing) - 1, 0
            self._update_rows()
        elif event.key() in self._moves:
            start = self._current if self._current in self.rows else self.verticalScrollBar().value()
            self._move(
                start + self._moves[event.key()], bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        else:
            super().keyPressEvent(event)

    @property
    def _moves(self) -> dict[int, int]:
        key, page, whole = Qt.Key, self._page, len(self.listing)
        forward: dict[int, int] = {key.Key_Down: 1, key.Key_PageDown: page, key.Key_End: whole}
        return {**forward, key.Key_Up: -1, key.Key_PageUp: -page, key.Key_Home: -whole}

    def _line_at(self, event: QMouseEvent) -> int:
        return self.verticalScrollBar().value() + int(event.position().y() // self._height)

    def _move(self, at: int, extend: bool) -> None:
        at = min(max(at, 0), len(self.listing) - 1)
        if not extend or self._anchor is None:
            self._anchor = self._current if extend else at
        self._current = at
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), at - self._page + 1), at))
        self.setAccessibleDescription(f"Line {at + 1}: {self.listing.line(at)}")
        self._update_rows()
