"""The surface that the arithmetic is painted on, at the largest size that fits."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from playground.core.explaining.matrices import LayerProduct
from playground.core.explaining.working import Equation, Slot
from playground.core.structure import Ref
from playground.gui.faults import reporting
from playground.gui.panels.arithmetic.content import Part
from playground.gui.theme import Look, colours, font, look, px
from playground.gui.typeset.blocks import Block, Style, Zone
from playground.gui.typeset.drawing import Drawing
from playground.gui.typeset.equations import set_equation, set_in_line
from playground.gui.typeset.grids import set_product
from playground.gui.typeset.page import IsLit, Page, Rim
from playground.gui.typeset.text import face_of


class _Fit(NamedTuple):
    size: int
    compact: bool = False
    ledger: bool = False
    most: int = 8  # Rows and columns of a matrix.
    tight: bool = False


# From the best to the last resort, which scrolls.
_EQUATION_FITS = (
    *(_Fit(size) for size in (28, 24, 21, 19)),
    *(_Fit(size, True) for size in (19, 17, 15)),
    *(_Fit(size, True, True) for size in (19, 17, 15, 14)),
    _Fit(14, True, True, tight=True),
)
_MATRIX_FITS = (
    *(_Fit(size, True) for size in (24, 21, 18, 16)),
    *(_Fit(14, True, True, most) for most in (8, 7, 6, 5, 4, 3)),
)
_BAR = 10  # Kept free for the scroll bar, so that its coming and going never changes the layout.


class Sheet(QAbstractScrollArea):
    picked = Signal(object)  # Zone
    hovered = Signal(object)  # Ref | None
    copy_wanted = Signal()
    moved = Signal()  # Laid out again, or scrolled.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Arithmetic working")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.page, self.style_used = Page(), Style(14, 11, look().digits)
        self.is_lit: IsLit = lambda zone: False
        self.rim: Rim = lambda zone: "outline"
        self._parts: Callable[[int], Sequence[Part]] = lambda most: ()
        self._asked: frozenset[Slot] | None = None
        self._fits, self._fit, self._fitted_to = _EQUATION_FITS, 0, QSize()
        self._drop = 0.0  # Working that leaves room to spare stands near the middle.
        self._drawing = Drawing([], [], [])
        self._hovered: Ref | None = None

    def show_parts(
        self,
        parts: Callable[[int], Sequence[Part]],
        matrix: bool,
        afresh: bool,
        asked: frozenset[Slot] | None = None,
    ) -> None:
        """Unless `afresh`, the type never grows, so that it holds still while a number is being edited.

        `asked` is given while the working is a learner's own: those numbers stand in boxes.
        """
        self._parts, self._asked = parts, asked
        self._fits = _MATRIX_FITS if matrix else _EQUATION_FITS
        self._lay_out(afresh)
        if afresh:
            self.viewport().update()  # The colours may be new.

    def redraw(self) -> None:
        """Paints again whatever has changed."""
        old, self._drawing = self._drawing, self.page.drawing(self._origin(), self.is_lit, self.rim)
        changed = self._drawing.changed_from(old)
        self.viewport().update(QRegion(self.rect()) if changed is None else changed)

    def on_screen(self, area: QRectF) -> QRectF:
        return area.translated(self._origin())

    def bring_into_view(self, wanted: Callable[[Zone], bool]) -> None:
        if zone := next(filter(wanted, self.page.zones()), None):
            area, port = self.on_screen(zone.area).adjusted(-4, -4, 4, 4), self.viewport()
            for bar, start, over in (
                (self.verticalScrollBar(), area.top(), area.bottom() - port.height()),
                (self.horizontalScrollBar(), area.left(), area.right() - port.width()),
            ):
                bar.setValue(bar.value() + round(min(start, max(over, 0))))

    def paint_picture(self, painter: QPainter) -> None:
        """All of the working, also what is scrolled out of sight."""
        margin = px(12)
        scale = min(
            1, self.width() / (self.page.width + 2 * margin), self.height() / (self.page.height + 2 * margin)
        )
        painter.scale(scale, scale)
        self.page.drawing(QPointF(margin, margin), self.is_lit, self.rim).paint(painter)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().surface))
            is_all = event.region() == QRegion(self.rect())  # With a scroll bar, it is not.
            self._drawing.paint(painter, None if is_all else event.region())

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.size() != self._fitted_to:
            self._lay_out(afresh=True)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.redraw()
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (zone := self._zone_at(event.position())):
            self.picked.emit(zone)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        zone = self._zone_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if zone else Qt.CursorShape.ArrowCursor)
        self._hover(zone.ref if zone else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right select the term before or after the lit one."""
        by = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        terms = reversed([zone for zone in self.page.zones() if isinstance(zone.ref, tuple)])
        zones = [*reversed({zone.ref: zone for zone in terms}.values())]  # Each where it last stands.
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif by and zones:
            lit = next((at for at, zone in enumerate(zones) if self.is_lit(zone)), min(-by, 0))
            self.picked.emit(zones[(lit + by) % len(zones)])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()
            return True
        return super().event(event)

    def _hover(self, ref: Ref | None) -> None:
        if ref != self._hovered:
            self._hovered = ref
            self.hovered.emit(ref)

    def _zone_at(self, point: QPointF) -> Zone | None:
        point = point - self._origin()
        found = [
            zone
            for zone in self.page.zones()
            if (zone.ref or zone.look == "box") and zone.area.contains(point)
        ]
        return next((zone for zone in found if zone.look == "box"), found[0] if found else None)

    def _origin(self) -> QPointF:
        return QPointF(
            px(16) - self.horizontalScrollBar().value(), px(5) + self._drop - self.verticalScrollBar().value()
        )

    def _lay_out(self, afresh: bool) -> None:
        self._fitted_to = self.size()
        room, height = self.width() - px(16) - px(6) - _BAR, self.height() - px(8)
        last = len(self._fits) - 1
        self._fit = 0 if afresh else min(self._fit, last)
        while not self._try(self._fits[self._fit], room, height, insist=self._fit == last):
            self._fit += 1
        self._drop = max(0.0, 0.4 * (height - self.page.height))
        wide = self.page.width > room + _BAR
        for bar, over, page in (
            (self.verticalScrollBar(), self.page.height - height + _BAR * wide, height),
            (self.horizontalScrollBar(), (self.page.width - room) * wide, room),
        ):
            bar.setRange(0, max(0, round(over)))
            bar.setPageStep(max(page, 1))
            bar.setSingleStep(px(20))
        self.redraw()
        self.moved.emit()

    def _try(self, fit: _Fit, room: float, height: float, insist: bool) -> bool:
        style, blocks = _style(fit, self._asked, look()), list[Block]()
        for part in self._parts(fit.most):
            blocks.append(self._set(part, room, style))
            if not insist and (blocks[-1].width > room + 0.5 or blocks[-1].height > height):
                return False
        self.page, self.style_used = Page.of(blocks, room, style), style
        return insist or self.page.height <= height

    def _set(self, part: Part, room: float, style: Style) -> Block:
        if isinstance(part, LayerProduct):
            return set_product(part, room, style)
        if isinstance(part, Equation):
            in_line = self._fits is _MATRIX_FITS
            return set_in_line(part, room, style, named=False) if in_line else set_equation(part, room, style)
        remark, pixels = Block(leads=True), max(style.small, min(style.size, font(15).pixelSize()))
        remark.write_wrapped(part, face_of(pixels, False), room)
        return remark


@lru_cache(maxsize=32)  # What is set in a style is kept for as long as the style is.
def _style(fit: _Fit, asked: frozenset[Slot] | None, seen: Look) -> Style:
    size, small = font(fit.size).pixelSize(), font(max(11.5, 0.6 * fit.size)).pixelSize()
    boxed, judging = asked or frozenset(), asked is None
    return Style(
        size, small, seen.digits, fit.compact, fit.ledger, fit.tight and judging, boxed, judging=judging
    )
