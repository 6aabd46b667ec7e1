"""The one box that opens over a number or a name on the canvas. A box for each would be too slow."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from playground.core import editing
from playground.core.controls import is_locked
from playground.core.structure import Ref
from playground.gui.canvas.parts import TEXT, Part
from playground.gui.canvas.readings import quantity_of, typed_field
from playground.gui.editor import Change
from playground.gui.theme import look, px
from playground.gui.widgets.number_box import finish_typing
from playground.gui.widgets.quantity_box import QuantityBox, TargetBox

if TYPE_CHECKING:
    from playground.gui.canvas.view import Canvas


class InPlace(QObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self._editor = canvas, canvas.editor
        self.box: QWidget | None = None
        self._over: tuple[Ref, Part] = (0, "body")

    def edit_value(self, ref: Ref) -> None:
        quantity = quantity_of(self._editor.structure, ref)
        if quantity is not None and is_locked(self._editor.view, quantity):
            self._editor.notify(f"This page has locked: {self._editor.structure.name(quantity)}.")
        elif quantity is not None:
            box = QuantityBox(self._editor)
            box.bind(quantity)
            self._open(box, ref, "value")

    def edit_target(self, node_id: int) -> None:
        node = self._editor.structure.node(node_id)
        if node.feature and node.feature.kind == "category":
            field_id, category = node.feature.fields[0], node.feature.category
            self._editor.edit("Set target", lambda document: document.with_target(field_id, category))
        elif node.feature:
            box = TargetBox(self._editor)
            box.bind(node.feature.fields[0])
            self._open(box, node_id, "target")

    def edit_name(self, node_id: int) -> None:
        box = QLineEdit(editing.own_name(self._editor.structure, node_id))
        box.setAccessibleName("Name")
        box.installEventFilter(self)
        self._open(box, node_id, "body")

    def edit_next(self, forward: bool) -> bool:
        """Inputs come first, and then the weights neuron by neuron. Gives whether a box was open."""
        box, structure, (ref, _) = self.box, self._editor.structure, self._over
        if box is None:
            return False
        finish_typing()
        self.finish()
        if isinstance(box, QuantityBox):
            inputs = [node.id for node in structure.inputs if typed_field(structure, node) is not None]
            place = (len(inputs) + structure.index(ref) if isinstance(ref, tuple) else inputs.index(ref)) + (
                1 if forward else -1
            )
            if 0 <= place < len(inputs) + len(structure.sources):
                self.edit_value(inputs[place] if place < len(inputs) else structure.key(place - len(inputs)))
        return True

    def refresh(self, change: Change) -> None:
        if self.box and change & (Change.STRUCTURE | Change.OPENED):
            self._close()
        if isinstance(self.box, QuantityBox | TargetBox):
            self.box.refresh(change)

    def follow(self) -> None:
        """Keeps the box over its number when the drawing moves."""
        if self.box and (area := self._canvas.drawing.rect_of(*self._over)):
            over = self._canvas.mapFromScene(area).boundingRect()
            line = self.box.sizeHint().height()
            fills = not isinstance(self.box, QLineEdit) and over.height() < 3 * line
            place = QRect(0, 0, max(over.width() + 4, px(100)), max(line, over.height() + 4 if fills else 0))
            place.moveCenter(over.center())
            if isinstance(self.box, QLineEdit):
                place.moveTop(over.top() + 2)
            place.moveLeft(max(0, min(place.left(), self._canvas.viewport().width() - place.width())))
            self.box.setGeometry(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() == QEvent.Type.ShortcutOverride and key == Qt.Key.Key_Escape:
            event.accept()
        elif event.type() == QEvent.Type.KeyPress and key in (
            Qt.Key.Key_Escape,
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        ):
            self._close() if key == Qt.Key.Key_Escape else self.finish()
            return True
        elif (
            event.type() == QEvent.Type.FocusOut
            and watched is self.box
            and not QApplication.activePopupWidget()
        ):
            self.finish()
        return False

    def finish(self) -> None:
        box, node_id = self.box, self._over[0]
        self._close()
        if isinstance(box, QLineEdit) and isinstance(node_id, int):
            self._editor.edit_network("Rename", lambda network: editing.rename(network, node_id, box.text()))

    def _open(self, box: QuantityBox | TargetBox | QLineEdit, ref: Ref, part: Part) -> None:
        self.finish()
        self._editor.select([ref])
        self._canvas.reveal(ref)
        self.box, self._over = box, (ref, part)
        box.setParent(self._canvas)
        size = round(TEXT * max(self._canvas.transform().m11(), look().zoom))  # As large as what it covers.
        box.setStyleSheet(f"QAbstractSpinBox, QLineEdit {{ font-size: {size}px; }}")
        self.follow()
        box.show()
        box.setFocus()
        box.selectAll()
        if not isinstance(box, QLineEdit):
            box.finished.connect(self.finish)
            box.closes_on_escape = True

    def _close(self) -> None:
        box, self.box = self.box, None
        if box:
            if box.hasFocus():
                self._canvas.setFocus()
            box.hide()
            box.setAccessibleName("")
            box.deleteLater()
