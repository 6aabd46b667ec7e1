"""A list of bars that scrolls, with no widget per row. Pointing and selecting are shared with the canvas."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from playground.core.arrays import Ints
from playground.core.scales import LARGEST, Span
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.panels.sensitivity.bar_chart import (
    Bar,
    BarChart,
    Columns,
    footnote_fits,
    frame_for,
    rows_that_fit,
    widened,
)
from playground.gui.panels.sensitivity.focus import SHOWN
from playground.gui.panels.sensitivity.layout import heading_height, share_room
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, look, px
from playground.gui.widgets.basics import tip_text

KEYS = (("Up, Down, Home, End", "Select another bar"),)

_NO_COLUMNS: Columns = (0, 0, 0)


class Bars(Follower):
    """Subclasses list their items in `order`, and turn those that there is room for into bars."""

    follows = SHOWN | Change.HOVER
    joined = False

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__(editor)
        self.order: Ints = np.zeros(0, np.int64)
        self.heading = self.aside = self.footnote = ""
        self.chart = BarChart(frame_for((0, 0), 0, False, _NO_COLUMNS, self.joined, look()))
        self._subject: object = None
        self._first = 0  # The place in `order` that has been scrolled to.
        self._room = 1
        self._wheel = 0
        self._lit: tuple[Ref | None, Ref | None] = (None, None)  # Selected, and under the pointer.
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        share_room(self)
        offer_picture(self)

    def measure(self) -> object:
        """Sets `order` and the texts. Gives what the bars are about: a new subject starts them afresh."""
        raise NotImplementedError

    def compose(self, room: int) -> list[Bar]:
        raise NotImplementedError

    def ref_of(self, item: int) -> Ref:
        raise NotImplementedError

    def item_of(self, ref: Ref) -> int | None:
        """The item that stands for a selected node or parameter."""
        raise NotImplementedError

    def select(self, ref: Ref) -> None:
        self.editor.select([ref])

    def refresh(self, change: Change) -> None:
        if change & SHOWN:
            subject = self.measure()
            afresh = subject != self._subject or bool(change & (Change.STRUCTURE | Change.LOOK))
            if afresh:
                self._subject, self._first = subject, 0
            self._compose(afresh)
        pointed = None if self.editor.hover is None else self.item_of(self.editor.hover)
        selected, hovered = (
            None if at is None else self.ref_of(at) for at in (self._selected_item(), pointed)
        )
        if (selected, hovered) != self._lit:
            self._lit = (selected, hovered)
            self.update()

    def visible_items(self, room: int) -> list[int]:
        """Those scrolled to. The selected one takes the last row if it would be out of sight."""
        self._room = room = max(room, 1)
        self._first = max(min(self._first, len(self.order) - room), 0)
        items: list[int] = self.order[self._first : self._first + room].tolist()
        selected = self._selected_item()
        return items if selected is None or selected in items else [*items[: room - 1], selected]

    def paint_picture(self, painter: QPainter) -> None:
        self.chart.paint(painter, self._lit[0], set(), QRegion(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart.frame.size != (self.width(), self.height()) and self._subject is not None:
            self.measure()  # Not on the resize itself, which can come before the news of a change.
            self._compose()
        selected, hovered = self._lit
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().surface))
            tinted = {hovered, selected if self.hasFocus() else None}
            self.chart.paint(painter, selected, tinted, event.region())
            if self.hasFocus() and selected is None:
                painter.setPen(QColor(colours().accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), px(6), px(6))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            bar = self.chart.bar_at(event.pos().y())
            words = self.heading if event.pos().y() < heading_height() else self.footnote
            QToolTip.showText(event.globalPos(), tip_text(bar.tip if bar else words), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        bar = self.chart.bar_at(event.position().y())
        if event.button() != Qt.MouseButton.LeftButton or bar is None:
            return
        if bar.ref is not None:
            self.select(bar.ref)
        else:  # The row for all the others turns the page.
            self._scroll_to(0 if self._first + self._room >= len(self.order) else self._first + self._room)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        bar = self.chart.bar_at(event.position().y())
        self.setCursor(Qt.CursorShape.PointingHandCursor if bar else Qt.CursorShape.ArrowCursor)
        self.editor.set_hover(bar.ref if bar else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.editor.set_hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        rows = math.trunc(self._wheel / 60)
        self._wheel -= 60 * rows
        self._scroll_to(self._first - rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        found, last = np.flatnonzero(self.order == self._selected_item()), len(self.order) - 1
        at = int(found[0]) if len(found) else -1
        moves = {Qt.Key.Key_Up: at - 1, Qt.Key.Key_Down: at + 1, Qt.Key.Key_Home: 0, Qt.Key.Key_End: last}
        if event.key() not in moves or last < 0:
            event.ignore()
            return
        at = min(max(moves[Qt.Key(event.key())], 0), last)
        self._first = min(max(self._first, at - self._room + 1), at)
        self.select(self.ref_of(int(self.order[at])))
        self._compose()

    def _selected_item(self) -> int | None:
        selection = self.editor.view.selection
        return self.item_of(selection[-1]) if selection else None

    def _scroll_to(self, first: int) -> None:
        self._first = first
        self._compose()

    def _compose(self, afresh: bool = False) -> None:
        old, size = self.chart, (self.width(), self.height())
        noted = bool(self.footnote) and footnote_fits(size[1])
        bars = tuple(self.compose(rows_that_fit(size[1], noted)))
        columns = widened(_NO_COLUMNS if afresh else old.frame.columns, bars)
        frame = frame_for(size, len(bars), noted, columns, self.joined, look())
        scale = _steady_scale(bars, (0.0, 0.0) if afresh else old.scale)
        self.chart = new = BarChart(frame, self.heading, self.aside, self.footnote * noted, bars, scale)
        if new != old:
            rows = "; ".join(f"{bar.name}: {bar.text}" for bar in bars)
            self.setAccessibleDescription(f"{self.heading}. {rows}. {self.footnote}")
            self.update(new.changed_from(old))


def _steady_scale(bars: tuple[Bar, ...], before: Span) -> Span:
    """The scale stays while it fits, so that a bar which grows is seen to grow."""
    ends = [0.0, *(end for bar in bars for end in (bar.start, bar.end) if abs(end) < LARGEST)]
    low, high = min(ends), max(ends)
    if before[0] <= low and high <= before[1] and high - low >= 0.6 * (before[1] - before[0]):
        return before
    return low * 1.1, high * 1.1
