"""The canvas: it shows the scene, zooms and pans, and turns presses into gestures."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsView, QToolTip

from playground.core.numbers import Stepper
from playground.core.structure import Ref
from playground.gui.canvas import gestures, pointer, readings
from playground.gui.canvas.blocks import Blocks
from playground.gui.canvas.in_place import InPlace
from playground.gui.canvas.keys import neighbour, press_key
from playground.gui.canvas.overlay import Thread, paint_band, paint_stage, paint_thread
from playground.gui.canvas.parts import Drawing, Hit
from playground.gui.canvas.scene import NetworkScene
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.theme import colours

_LEAST_ZOOM, _MOST_SCALE, _MOST_BLOCK_ZOOM = 0.4, 4.0, 1500.0


class Canvas(QGraphicsView):
    menu_wanted = Signal(QPoint)  # Where on the screen.
    redrawn = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.network_scene = NetworkScene(editor)
        self.network_scene.setParent(self)
        self.in_place = InPlace(self)
        self.zoom = 1.0
        self._gesture: gestures.Gesture | None = None
        self.overlay: Thread | QRectF | None = None
        self._stepper, self._trail = Stepper(), list[Ref]()
        self._drawn = self._keyboard_focus = False
        self._travel = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=900)
        self._travel.valueChanged.connect(self._repaint)
        self.setScene(self.network_scene)
        self.setAccessibleName("Network")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.MinimalViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setInteractive(False)  # Items only paint. The gestures do the rest.
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.setMinimumSize(220, 130)

    @property
    def drawing(self) -> Drawing:
        return self.network_scene.drawing

    def refresh(self, change: Change) -> None:
        if change & Change.STRUCTURE and self._gesture:
            self._gesture = self.overlay = None  # Its nodes may be gone.
        if change & Change.LOOK:
            self.setBackgroundBrush(QColor(colours().canvas))
        if change & Change.OPENED:
            self.zoom = self.network_scene.zoom = 1.0
            self._trail = []
        self.in_place.refresh(change)
        self.network_scene.room = QSizeF(self.size())
        if self.network_scene.refresh(change):
            self._take_scale()
        self._drawn = True
        if change & Change.COVER:
            self._travel.stop()
            if self.editor.stage and self.editor.stage.travelling:
                self._travel.start()
        if change & Change.COVER or self.editor.stage:
            self._repaint()
        if change & Change.SELECTION and self.editor.view.selection:
            ref = self.editor.view.selection[-1]
            self._trail = [neighbour(self.editor.structure, ref, *way) for way in ((0, -1), (0, 1), (1, 0))]
            if not self._gesture:
                self.reveal(ref)
        self.in_place.follow()

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """What is at the given point of the view stays there."""
        at = at or QPointF(self.viewport().rect().center())
        most = (
            _MOST_BLOCK_ZOOM
            if isinstance(self.drawing, Blocks)
            else self.zoom * _MOST_SCALE / self.network_scene.scale
        )
        point, before = self.mapToScene(at.toPoint()), self.network_scene.sceneRect()
        shares = (point.x() - before.left()) / before.width(), (point.y() - before.top()) / before.height()
        zoom, self.zoom = self.zoom, min(max(self.zoom * factor, _LEAST_ZOOM), max(most, 1))
        self._fit()
        after = self.network_scene.sceneRect()
        if after == before and isinstance(self.drawing, Blocks) and min(zoom, factor) > 1:
            self.zoom = zoom  # Every number is already readable.
        point = QPointF(after.left() + shares[0] * after.width(), after.top() + shares[1] * after.height())
        self.pan_by(at - QPointF(self.mapFromScene(point)))

    def fit(self) -> None:
        self.zoom = 1.0
        self._fit()

    def pan_by(self, pixels: QPointF) -> None:
        for bar, distance in (
            (self.horizontalScrollBar(), pixels.x()),
            (self.verticalScrollBar(), pixels.y()),
        ):
            bar.setValue(bar.value() - round(distance))
        self.in_place.follow()

    def reveal(self, ref: Ref) -> None:
        area = self.drawing.rect_of(ref)
        if area and not self.viewport().rect().contains(self.mapFromScene(area).boundingRect()):
            self.ensureVisible(area, 30, 30)

    def step(self, quantity: Ref, direction: int, gesture: object) -> None:
        field = None if isinstance(quantity, tuple) else self.editor.structure.field(quantity)
        before = self.editor.document.value(quantity)
        value = self._stepper.step(before, direction, field.step if field else None)
        self.editor.set_value(quantity, field.kept_in_steps(before, value) if field else value, gesture)

    def activate(self, ref: Ref) -> None:
        if readings.quantity_of(self.editor.structure, ref) is not None:
            self.in_place.edit_value(ref)
        elif isinstance(ref, int):
            self.in_place.edit_name(ref)

    def show_menu(self) -> None:
        area = next((self.drawing.rect_of(ref) for ref in self.editor.view.selection[-1:]), None)
        self.menu_wanted.emit(
            self.mapToGlobal(self.mapFromScene(area.center()) if area else self.rect().center())
        )

    def last_place(self) -> Ref:
        """Where the arrow keys go on from, when what was selected has been deleted or let go."""
        structure = self.editor.structure
        return next(filter(structure.has, self._trail), structure.inputs[0].id)

    def show_overlay(self, shape: Thread | QRectF | None) -> None:
        self.overlay = shape
        self._repaint()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if not (self.editor.view.walk or self.overlay is not None or self._keyboard_focus):
            return
        visible = self.mapToScene(self.viewport().rect()).boundingRect()
        running = self._travel.state() == QVariantAnimation.State.Running
        if self._drawn:
            paint_stage(painter, self.drawing, self.editor, self._travel.currentValue() if running else 1.0)
        if isinstance(self.overlay, Thread):
            paint_thread(painter, self.overlay, visible)
        elif self.overlay is not None:
            paint_band(painter, self.overlay)
        if self._keyboard_focus:
            painter.setPen(QPen(QColor(colours().accent), 3 / self.network_scene.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(visible)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self.in_place.finish()
        if self._gesture:
            return
        if (
            event.button() == Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            self._gesture = gestures.Pan(self, point)
        elif event.button() == Qt.MouseButton.LeftButton:
            adding = bool(
                event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
            )
            self._gesture = pointer.begin(self, self._hit(point), point, adding)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit = self._hit(event.position().toPoint())
        if hit and hit.part == "body" and isinstance(hit.ref, int):
            self.in_place.edit_name(hit.ref)
        elif hit and hit.part == "wire":
            self.activate(hit.ref)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.move(event.position().toPoint())
            return
        hit = self._hit(event.position().toPoint())
        self.viewport().setCursor(pointer.cursor_for(hit))
        self.editor.set_hover(hit.ref if hit and not hit.on_heading else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.finish()
        if isinstance(gesture, gestures.Move):
            self._take_scale()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())
        else:
            distance = QPointF(event.pixelDelta() or event.angleDelta() / 2)
            sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.pan_by(distance.transposed() if sideways else distance)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            gesture, self._gesture = self._gesture, None
            gesture.cancel()
        elif press_key(self, event):
            self.editor.set_hover(None)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.show_menu()
            return
        hit = self._hit(event.pos())
        if hit and hit.on_heading:
            pointer.select_layer(self.editor, hit.ref)
        elif not hit or hit.ref not in self.editor.view.selection:
            self.editor.select([hit.ref] if hit else [])
        self.menu_wanted.emit(event.globalPos())

    def focusNextPrevChild(self, forward: bool) -> bool:
        return self.in_place.edit_next(forward) or super().focusNextPrevChild(forward)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.editor.set_hover(None)
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), pointer.tip_for(self.editor, self._hit(event.pos())), self)
            return True
        return super().viewportEvent(event)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        is_current = self._drawn and self.network_scene.drawing.structure is self.editor.structure
        if is_current and QSizeF(self.size()) != self.network_scene.room:
            self._fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._repaint()  # The focus ring does not move with the rest.

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
            Qt.FocusReason.ShortcutFocusReason,
        )
        self._repaint()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = False
        self._repaint()

    def _hit(self, point: QPoint) -> Hit | None:
        return self.drawing.hit(self.mapToScene(point)) if self._drawn else None

    def _fit(self) -> None:
        self.network_scene.fit(QSizeF(self.size()), self.zoom)
        self._take_scale()
        self.redrawn.emit()

    def _take_scale(self) -> None:
        if isinstance(self._gesture, gestures.Move):
            return  # The picture must hold still under the pointer.
        area, scale = self.network_scene.sceneRect(), self.network_scene.scale
        if self.editor.document.offsets:  # Moved nodes may lie beyond the tidy arrangement.
            scale = min(
                scale, self.zoom * self.width() / area.width(), self.zoom * self.height() / area.height()
            )
        self.setSceneRect(area)
        self.setTransform(QTransform.fromScale(scale, scale))
        self._repaint()
        self.in_place.follow()

    def _repaint(self) -> None:
        self.viewport().update()
