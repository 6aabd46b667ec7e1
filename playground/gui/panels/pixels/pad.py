"""The paper that users draw on. It shows their strokes, or the pixels where a picture came from elsewhere."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap

from playground.core.arrays import Floats
from playground.core.controls import is_locked
from playground.core.images.drawing import fitted_picture, plain_picture
from playground.core.images.pixels import Grid, grid_of, with_ink
from playground.gui import theme
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.panels.pixels.picture import ARROWS, fitted_into, ink_image
from playground.gui.widgets.basics import tip_text

FIT = "pixels.fit"

_REMEMBERED = 200
_KEY_STEPS = 16
_KEYS = "Arrow keys move the pen, and draw while Shift is held. Delete clears."

type Point = tuple[float, float]  # In pixels of the network's picture.


@dataclass(frozen=True, eq=False)
class _Sketch:
    strokes: tuple[tuple[Point, ...], ...] = ()
    under: Floats | None = None  # A picture that the strokes were added to.


def fits_drawings(editor: Editor, grid: Grid) -> bool:
    """Tiny grids are for placing ink pixel by pixel, so there drawings stay as they are by default."""
    return bool(editor.view.options.get(FIT, min(grid.shape) >= 8))


def inputs_are_locked(editor: Editor) -> bool:
    view = editor.view
    return bool(view.locked) and any(is_locked(view, own.id) for own in editor.structure.fields)


class Pad(Follower):
    follows = Change.INPUTS | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setAccessibleName("Drawing pad")
        self.setAccessibleDescription(_KEYS)
        self.setToolTip(tip_text(f"Draw with the mouse; a right click clears.\n{_KEYS}"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(80, 80)
        self._grid: Grid | None = None
        self._sketch = _Sketch()
        self._sketches: dict[bytes, _Sketch] = {}  # By the inputs that each gave, for undo.
        self._stroke: object = None  # The gesture, while the pen is down.
        self._sending = False
        self._key_pen: Point | None = None
        self._sheet: QPixmap | None = None  # Kept between paints, so that a long drawing stays quick.

    def sizeHint(self) -> QSize:
        return QSize(theme.px(230), theme.px(230))

    def refresh(self, change: Change) -> None:
        if self._sending:
            return
        grid = grid_of(self.editor.structure)
        if not grid or not self._grid or grid.shape != self._grid.shape:
            self._sketches.clear()
            self._key_pen = None
        self._grid, self._sheet = grid, None
        if grid and change & Change.INPUTS:
            row = self.editor.document.row
            ink = grid.ink(row)
            self._stroke = None
            self._sketch = self._sketches.get(row.tobytes(), _Sketch(under=ink)) if ink.any() else _Sketch()
        self.update()

    def clear(self) -> None:
        self._lift()
        self._send(_Sketch(), "Clear drawing")

    def draw_again(self) -> None:
        """After the way of turning strokes into pixels has changed."""
        if self._sketch.strokes and not inputs_are_locked(self.editor):
            self._send(self._sketch, "Draw")
            self._lift()

    def paper(self) -> QRectF:
        return fitted_into(
            QRectF(self.rect()).adjusted(1, 1, -1, -1), self._grid.shape if self._grid else (1, 1)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._key_pen = None
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif event.button() == Qt.MouseButton.LeftButton and self.paper().contains(event.position()):
            self._put_down(self._point_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke and event.buttons() & Qt.MouseButton.LeftButton:
            self._drag(self._point_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lift()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_ours(event):
            event.accept()  # Or the window's Delete would remove the selected neuron.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _is_ours(event) or not self._grid:
            super().keyPressEvent(event)
        elif step := ARROWS.get(event.key()):
            self._step(self._grid, step, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            self.clear()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._key_pen:
            self._lift()
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._lift()
        self._key_pen = None
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._grid:
            return
        colours, paper, ratio = theme.colours(), self.paper(), self.devicePixelRatioF()
        if self._sheet is None or self._sheet.size() != self.size() * ratio:
            self._sheet = self._new_sheet(ratio)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._sheet)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.outline), 1))
            painter.drawRect(paper.adjusted(-0.5, -0.5, 0.5, 0.5))
            if self._key_pen:
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.drawEllipse(self._position_of(self._key_pen), 6, 6)
            elif not self._sketch.strokes and self._sketch.under is None:
                painter.setPen(QColor(colours.muted))
                painter.setFont(theme.font(15))
                words = "This page has locked the inputs" if inputs_are_locked(self.editor) else "Draw here"
                painter.drawText(paper, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, words)

    def _step(self, grid: Grid, step: tuple[int, int], drawing: bool) -> None:
        sides = np.array(grid.shape[::-1])
        stride = np.maximum(sides / _KEY_STEPS, 1.0)
        start = self._key_pen or tuple(sides // 2 - 0.5)
        x, y = (start + stride * step).clip(0.5, sides - 0.5).tolist()
        self._key_pen = (x, y)
        if not drawing:
            self._lift()
        elif self._stroke or self._put_down((start[0], start[1])):
            self._drag((x, y))
        self.update()

    def _put_down(self, point: Point) -> bool:
        if not self._grid:
            return False
        under = None if fits_drawings(self.editor, self._grid) else self._sketch.under
        self._stroke = object()
        return self._send(_Sketch((*self._sketch.strokes, (point,)), under), "Draw")

    def _drag(self, point: Point) -> None:
        *done, last = self._sketch.strokes
        sheet, longer = self._sheet, replace(self._sketch, strokes=(*done, (*last, point)))
        if point != last[-1] and self._send(longer, "Draw") and sheet:
            self._sheet = sheet
            with QPainter(sheet) as painter:
                self._paint_stroke(painter, (last[-1], point))

    def _lift(self) -> None:
        self._stroke = None
        if self._sketch.strokes:
            self._sketches[self.editor.document.row.tobytes()] = self._sketch
            if len(self._sketches) > _REMEMBERED:
                del self._sketches[next(iter(self._sketches))]

    def _send(self, sketch: _Sketch, label: str) -> bool:
        editor, grid = self.editor, self._grid
        if not grid:
            return False
        strokes = [np.array(stroke) for stroke in sketch.strokes]
        ink = (fitted_picture if fits_drawings(editor, grid) else plain_picture)(strokes, grid.shape)
        ink = ink if sketch.under is None else np.maximum(ink, sketch.under)
        self._sending = True
        try:
            view = editor.view.with_option("row", None) if "row" in editor.view.options else None
            taken = editor.apply(with_ink(editor.document, ink), label, self._stroke, view=view)
        finally:
            self._sending = False
        if taken:
            self._sketch, self._sheet = sketch, None
            self.update()
        else:
            self._stroke = None
        return taken

    def _new_sheet(self, ratio: float) -> QPixmap:
        sheet = QPixmap(self.size() * ratio)
        sheet.setDevicePixelRatio(ratio)
        sheet.fill(Qt.GlobalColor.transparent)
        with QPainter(sheet) as painter:
            painter.fillRect(self.paper(), QColor(theme.colours().surface))
            if self._sketch.under is not None:
                painter.drawImage(self.paper(), ink_image(self._sketch.under))
            for stroke in self._sketch.strokes:
                self._paint_stroke(painter, stroke)
        return sheet

    def _paint_stroke(self, painter: QPainter, stroke: tuple[Point, ...]) -> None:
        paper, positions = self.paper(), [self._position_of(point) for point in stroke]
        pen = QPen(QColor(theme.colours().text), max(paper.width(), paper.height()) / 30)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(paper)
        painter.setPen(pen)
        painter.drawPoint(positions[0])
        painter.drawLines([QLineF(start, end) for start, end in pairwise(positions)])

    def _cell(self) -> float:
        return self.paper().height() / self._grid.shape[0] if self._grid else 1.0

    def _point_at(self, position: QPointF) -> Point:
        """A pen that leaves the paper runs along its edge."""
        paper, cell = self.paper(), self._cell()
        x = min(max(position.x() - paper.left(), 0), paper.width())
        y = min(max(position.y() - paper.top(), 0), paper.height())
        return x / cell, y / cell

    def _position_of(self, point: Point) -> QPointF:
        return self.paper().topLeft() + QPointF(*point) * self._cell()


def _is_ours(event: QKeyEvent) -> bool:
    plain = not event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
    return plain and event.key() in (*ARROWS, Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
