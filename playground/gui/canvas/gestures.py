"""One small object per mouse gesture. Each is one undo step, and Escape cancels it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, QRectF, QTimer
from PySide6.QtWidgets import QApplication

from playground.core import editing
from playground.core.numbers import step_for, stepped
from playground.core.structure import Ref
from playground.gui import building
from playground.gui.canvas.overlay import Thread
from playground.gui.canvas.parts import Hit

if TYPE_CHECKING:
    from playground.gui.canvas.view import Canvas

_PIXELS_PER_STEP = 4


class Gesture:
    """Points are in the view's pixels. A press that never travels far is a click."""

    def __init__(self, canvas: Canvas, start: QPoint) -> None:
        self.canvas, self.editor, self.start = canvas, canvas.editor, start
        self.dragging = False

    def move(self, point: QPoint) -> None:
        self.dragging |= (point - self.start).manhattanLength() >= QApplication.startDragDistance() / 2
        if self.dragging:
            self.drag(point)

    def drag(self, point: QPoint) -> None:
        pass

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        pass


class Scrub(Gesture):
    """Drag a number sideways to change it, or click it to type."""

    def __init__(self, canvas: Canvas, start: QPoint, ref: Ref, quantity: Ref) -> None:
        super().__init__(canvas, start)
        self._ref, self._quantity = ref, quantity
        self._first = self.editor.document.value(quantity)
        self._field = None if isinstance(quantity, tuple) else self.editor.structure.field(quantity)

    def drag(self, point: QPoint) -> None:
        own_step = self._field.step if self._field else None
        steps = round((point.x() - self.start.x()) / (_PIXELS_PER_STEP * (4 if own_step else 1)))
        value = stepped(self._first, own_step or step_for(self._first), steps)
        self.editor.set_value(
            self._quantity, self._field.kept_in_steps(self._first, value) if self._field else value, self
        )

    def finish(self) -> None:
        if not self.dragging:
            self.canvas.in_place.edit_value(self._ref)

    def cancel(self) -> None:
        self.editor.set_value(self._quantity, self._first, self)


class Step(Gesture):
    """An arrow steps once, and goes on while it is held."""

    def __init__(self, canvas: Canvas, start: QPoint, quantity: Ref, direction: int) -> None:
        super().__init__(canvas, start)
        self._quantity, self._direction = quantity, direction
        self._first = self.editor.document.value(quantity)
        self._timer = QTimer(interval=450)
        self._timer.timeout.connect(self._repeat)
        self._timer.start()
        canvas.step(quantity, direction, self)

    def finish(self) -> None:
        self._timer.stop()

    def cancel(self) -> None:
        self._timer.stop()
        self.editor.set_value(self._quantity, self._first, self)

    def _repeat(self) -> None:
        self._timer.setInterval(70)
        self.canvas.step(self._quantity, self._direction, self)


class Move(Gesture):
    def __init__(self, canvas: Canvas, start: QPoint, node_id: int) -> None:
        super().__init__(canvas, start)
        self._node_id, self._offsets = node_id, self.editor.document.offsets
        self._anchor = canvas.mapToScene(start)

    def drag(self, point: QPoint) -> None:
        shift = self.canvas.mapToScene(point) - self._anchor
        nodes = [ref for ref in self.editor.view.selection if isinstance(ref, int)]
        before = replace(self.editor.document, offsets=self._offsets)
        self.editor.apply(before.with_moved(nodes, round(shift.x()), round(shift.y())), "Move", self)

    def finish(self) -> None:
        if self.dragging:
            return
        self.editor.select([self._node_id])
        node = self.editor.structure.node(self._node_id)
        if node.role == "input" and node.feature and node.feature.kind == "category":
            self.editor.set_value(node.feature.fields[0], node.feature.category)

    def cancel(self) -> None:
        self.editor.apply(replace(self.editor.document, offsets=self._offsets), "Move", self)


class Connect(Gesture):
    """From either port of one node to any part of another."""

    def __init__(self, canvas: Canvas, start: QPoint, port: Hit) -> None:
        super().__init__(canvas, start)
        self._port, self._ends = port, list[int]()

    def drag(self, point: QPoint) -> None:
        end = self.canvas.mapToScene(point)
        hit, own = self.canvas.drawing.hit(end), self._port.ref
        self._ends, refusal = [], None
        if (
            hit
            and isinstance(hit.ref, int)
            and isinstance(own, int)
            and hit != self._port
            and not hit.on_heading
        ):
            self._ends = [own, hit.ref] if self._port.part == "out" else [hit.ref, own]
            if refusal := editing.why_not_connect(self.editor.structure, *self._ends):
                self._ends = []
        self.canvas.show_overlay(Thread(self.canvas.mapToScene(self.start), end, refusal or ""))

    def finish(self) -> None:
        self.cancel()
        if not self.dragging:
            self.editor.select([self._port.ref])
        elif self._ends:
            building.connect(self.editor, *self._ends)

    def cancel(self) -> None:
        self.canvas.show_overlay(None)


class Band(Gesture):
    def __init__(self, canvas: Canvas, start: QPoint, adding: bool) -> None:
        super().__init__(canvas, start)
        self._before = self.editor.view.selection
        self._kept = self._before if adding else ()

    def drag(self, point: QPoint) -> None:
        band = QRectF(self.canvas.mapToScene(self.start), self.canvas.mapToScene(point)).normalized()
        self.canvas.show_overlay(band)
        self.editor.select([*self._kept, *self.canvas.drawing.within(band)])

    def finish(self) -> None:
        self.canvas.show_overlay(None)
        if not self.dragging:
            self.editor.select(self._kept)

    def cancel(self) -> None:
        self.canvas.show_overlay(None)
        self.editor.select(self._before)


class Pan(Gesture):
    def drag(self, point: QPoint) -> None:
        self.canvas.pan_by(QPointF(point - self.start))
        self.start = point
