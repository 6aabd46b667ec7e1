"""A plot with a point that users move by pointer or by key, changing one quantity per axis."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from playground.core.controls import is_locked
from playground.core.numbers import stepped
from playground.core.scales import snapped, tick_spacing
from playground.core.sensitivity.varying import categories_of, step_of
from playground.core.sensitivity.wording import kind_of, titled
from playground.core.structure import Ref
from playground.gui.editor import Editor
from playground.gui.panels.sensitivity.layout import heading_height, share_room
from playground.gui.theme import colours, faded, px
from playground.gui.typeset.text import face, text_width, write
from playground.gui.widgets.axis import Axis
from playground.gui.widgets.layers import Layer
from playground.gui.widgets.plot import Plot

KEYS = (
    ("Arrows", "Move the point; with Shift, ten times as far"),
    ("Home", "Put the point back where it started"),
    ("Escape", "Cancel a drag"),
    ("Menu, or Shift+F10", "Copy or save the plot as a picture"),
)

_ARROWS = {  # The axis, and the way along it.
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Down: (1, -1),
    Qt.Key.Key_Up: (1, 1),
}


class HandlePlot(Plot):
    """One drag, or one run of keys, is one undo step. Escape takes a drag back."""

    heading, subheading, ending, right_margin = "", "", "", 14

    def __init__(self, name: str, editor: Editor) -> None:
        super().__init__(name)
        self.editor = editor
        self.quantities: tuple[Ref, ...] = ()  # Across, and perhaps up.
        self.point: tuple[float, float] | None = None
        self.exporting = False
        self._gesture = object()
        self._before: dict[Ref, float] = {}
        self._grip = QPointF()  # From the pointer to the point, so that taking hold changes nothing.
        self._ringed = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        share_room(self)
        self.add_overlay(self.draw)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def layers(self) -> list[Layer]:
        return [*super().layers(), ((self.heading, self.ending), self._paint_heading)]

    def taken(self) -> None:
        """Called when the user is about to move the point."""

    def set_heading(self, heading: str, subheading: str = "", ending: str = "") -> None:
        """The heading goes on with `ending` where there is room."""
        taller = bool(subheading) != bool(self.subheading)
        self.heading, self.subheading, self.ending = heading, subheading, ending
        if taller:
            self.restyle()

    def label_axis(self, axis: Axis, quantity: Ref) -> None:
        names = categories_of(self.editor.structure, quantity)
        axis.setTicks([list(enumerate(names))] if names else None)
        axis.set_title(titled(self.editor.structure, quantity))

    def restyle(self) -> None:
        super().restyle()
        top = heading_height() * (1.7 if self.subheading else 1) + px(9)
        self.getPlotItem().layout.setContentsMargins(0, round(top), px(self.right_margin), 1)

    def paint_picture(self, painter: QPainter) -> None:
        self.exporting = True
        try:
            super().paint_picture(painter)
        finally:
            self.exporting = False

    def draw_start(self, painter: QPainter, at: QPointF) -> None:
        painter.setPen(QPen(QColor(colours().muted), 1.5))
        painter.setBrush(QColor(colours().surface))
        painter.drawEllipse(at, px(4.5), px(4.5))

    def draw_point(self, painter: QPainter, at: QPointF) -> None:
        theme = colours()
        if (self.dragging or self._ringed) and not self.exporting:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(theme.accent, 0.3))
            painter.drawEllipse(at, px(12), px(12))
        painter.setPen(QPen(QColor(theme.surface), 2))
        painter.setBrush(QColor(theme.accent))
        painter.drawEllipse(at, px(7), px(7))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            own = event.key() in (*_ARROWS, Qt.Key.Key_Home) and not event.modifiers() & ~(
                Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
            )
            event.setAccepted(own or (self.dragging and event.key() == Qt.Key.Key_Escape))
            return True
        return bool(super().event(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.area().adjusted(-px(12), -px(12), px(12), px(12)).contains(event.position())
        if event.button() != Qt.MouseButton.LeftButton or not inside or not self._take():
            return
        self._gesture, self.dragging = object(), True
        self._before = {ref: self.editor.document.value(ref) for ref in self.quantities}
        held = self._is_on_point(event.position())
        self._grip = self.pixel(*self.point) - event.position() if held and self.point else QPointF()
        if not held:
            self.mouseMoveEvent(event)
        self.redraw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            structure, at = self.editor.structure, self.data_at(event.position() + self._grip)
            places = zip(self.quantities, at, self.ranges, strict=False)
            self._move({ref: snapped(value, span, step_of(structure, ref)) for ref, value, span in places})
        elif not self._is_on_point(event.position()):
            self.viewport().unsetCursor()
        else:
            shape = Qt.CursorShape.OpenHandCursor if self._free() else Qt.CursorShape.ForbiddenCursor
            self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, document = event.key(), self.editor.document
        if key == Qt.Key.Key_Escape and self.dragging:
            self._move({ref: value for ref, value in self._before.items() if ref in self.quantities})
            self._let_go()
        elif key == Qt.Key.Key_Home and self._take():
            self._move({ref: document.start_value(ref) for ref in self.quantities})
        elif key in _ARROWS and self._take():
            axis, way = _ARROWS[Qt.Key(key)]
            axis = min(axis, len(self.quantities) - 1)
            ref = self.quantities[axis]
            count = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            size = step_of(document.structure, ref) or tick_spacing(self.ranges[axis], 200)
            self._move({ref: stepped(document.value(ref), size, way * count)})
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._gesture, self._ringed = object(), event.reason() != Qt.FocusReason.MouseFocusReason
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._ringed = False
        self._let_go()
        self.redraw()

    def _paint_heading(self, painter: QPainter) -> None:
        room, bold = QRectF(0, 0, self.width() - px(4), heading_height()), face(13, True)
        fits = text_width(self.heading + self.ending, bold) <= room.width()
        write(painter, room, self.heading + self.ending * fits, bold, colours().text)

    def _is_on_point(self, position: QPointF) -> bool:
        return self.point is not None and (self.pixel(*self.point) - position).manhattanLength() <= px(14)

    def _free(self) -> list[Ref]:
        return [ref for ref in self.quantities if not is_locked(self.editor.view, ref)]

    def _take(self) -> bool:
        if self.quantities and not self._free():
            names = " and ".join(map(self.editor.structure.name, self.quantities))
            self.editor.notify(f"This page has locked: {names}.")
        elif self.quantities:
            self.taken()
        return bool(self._free())

    def _let_go(self) -> None:
        if self.dragging:
            self._gesture, self.dragging = object(), False
            self.released.emit()
            self.redraw()

    def _move(self, values: dict[Ref, float]) -> None:
        document, changes = self.editor.document, {}
        for ref in values.keys() & self._free():
            count = len(categories_of(document.structure, ref))
            value = min(max(values[ref], 0.0), count - 1.0) if count else values[ref]
            if value != document.value(ref):
                changes[ref] = value
        if changes:
            kinds = " and ".join(sorted({kind_of(ref) for ref in self.quantities}))
            self.editor.edit(f"Change {kinds}", lambda old: old.with_values(changes), self._gesture)
