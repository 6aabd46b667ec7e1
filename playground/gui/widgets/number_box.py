"""The one number box. Qt's own rounds, clamps and misreads without a word; this one never does."""

import math
import re

from PySide6.QtCore import QEvent, QLocale, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QSizePolicy

from playground.core.errors import Refusal
from playground.core.numbers import Stepper, format_number, format_to_fit, parse_number
from playground.gui.faults import reporting
from playground.gui.theme import look, px
from playground.gui.widgets.basics import set_property
from playground.gui.widgets.hint import hide_hint, show_hint

_LEAST_WIDTH, _ALWAYS_FITS = 64, 4  # Pixels, and the characters that they hold.
_TEXT_MARGINS = 4  # Pixels that a line edit keeps free.
_UNFINISHED = re.compile(
    r"(.*/)?\s*([-+−]?[.,]?|.*[\d.,][eE][-+−]?)|.*/\s*[-+−]?0[.,]?0*|[-+−]?\d+([ ,]\d{3})*[ ,]\d{0,2}"
)


def read_number(text: str) -> float:
    """Text that a user typed or pasted, read by the habits of their locale."""
    return parse_number(text, writes_decimal_commas())


def writes_decimal_commas() -> bool:
    return QLocale().decimalPoint() == ","


def is_undo_or_redo(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


def _is_terminal_habit(event: QKeyEvent) -> bool:
    """Under X11 a text box claims these for editing, though here they are commands."""
    letters = (Qt.Key.Key_B, Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)
    return event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in letters


def finish_typing() -> None:
    """Commands call this first, so that none acts on a half-typed number or name."""
    box = QApplication.focusWidget()
    if isinstance(box, NumberBox):
        box.finish()
        box.finished.emit()
    elif isinstance(box, QLineEdit) and box.isModified():
        box.editingFinished.emit()


class NumberBox(QAbstractSpinBox):
    """`edited` fires for each keystroke or step that makes a valid number, and never for `setValue`.

    `gesture` stays the same from the first change until Enter or leaving, so that all of it is one undo step.
    With `optional`, an empty box is allowed and its value is NaN.
    """

    edited = Signal(float)
    touched = Signal()  # Clicked into, or just edited. Tabbing through is neither.
    finished = Signal()

    def __init__(
        self,
        name: str,
        value: float = 0.0,
        *,
        least: float = -math.inf,
        most: float = math.inf,
        whole: bool = False,
        optional: bool = False,
        step: float | None = None,
    ) -> None:
        super().__init__()
        self.least, self.most, self.whole, self.optional = least, most, whole, optional
        self.step = step or (1.0 if whole else None)
        self.step_range = (least, most)  # Arrows stop here, though typing may go further.
        self.gesture = object()
        self.closes_on_escape = False
        self._value = value
        self._before: float | None = None  # The value when this gesture began.
        self._typing = False
        self._stepper = Stepper()
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setProperty("invalid", False)
        self.lineEdit().textEdited.connect(self._read)
        self._show()

    def value(self) -> float:
        return self._value

    def setValue(self, value: float, interrupt: bool = True) -> None:
        """An echo of what is being typed leaves the text alone. So does any value, without `interrupt`."""
        if not _same(value, self._value):
            self._value = value
            if interrupt:
                self.forget_edit()
        if not self._typing:
            self._show()

    def finish(self) -> None:
        """Keeps a valid edit, and takes back any other."""
        if self._typing:
            try:
                self._typed_value()
            except Refusal as refusal:
                self._take_back()
                show_hint(self, str(refusal))
        self.forget_edit()
        self._show()

    def stepBy(self, steps: int) -> None:
        if self._typing:
            self.finish()
        value = self._stepper.step(self._value if math.isfinite(self._value) else 0.0, steps, self.step)
        low, high = self.step_range
        if low <= self._value <= high:
            value = min(max(value, low), high)
        self._change(min(max(value, self.least), self.most))
        self._show()
        self.selectAll()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepNone if self.isReadOnly() else flag.StepUpEnabled | flag.StepDownEnabled

    def sizeHint(self) -> QSize:
        return QSize(px(34) + px(8.4) * (look().digits + 3), px(26) + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(_LEAST_WIDTH), px(26) + 2)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if is_undo_or_redo(event) or _is_terminal_habit(event):
                event.ignore()  # They belong to the window, not to this box's text.
                return True
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) or (
                event.key() == Qt.Key.Key_Escape and self._busy()
            ):
                event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.AltModifier)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._busy():
            self._take_back()
            hide_hint(self)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        self.finish()
        self.selectAll()
        self.finished.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed its cursor.
            self.touched.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish()
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finished.emit()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setValue(self._value)

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.setValue(self._value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _busy(self) -> bool:
        """Whether Escape has something here to cancel."""
        return self.closes_on_escape or self._typing or self._before is not None

    def _read(self, text: str) -> None:
        self._typing = True
        try:
            value = self._typed_value()
        except Refusal as refusal:
            if not _UNFINISHED.fullmatch(text[:400]):
                self._take_back()  # The outputs must not go on showing an earlier keystroke.
                set_property(self, "invalid", True)
                show_hint(self, str(refusal))
                return
        else:
            self._change(value)
        if self.property("invalid") or self.accessibleDescription():
            set_property(self, "invalid", False)
            hide_hint(self)

    def _typed_value(self) -> float:
        if self.optional and not self.text().strip():
            return math.nan
        value = read_number(self.text())
        if self.whole and value != int(value):
            raise Refusal("A whole number is needed here.")
        if value < self.least:
            raise Refusal(f"The least allowed here is {format_number(self.least)}.")
        if value > self.most:
            raise Refusal(f"The most allowed here is {format_number(self.most)}.")
        return value

    def _change(self, value: float) -> None:
        if not _same(value, self._value):
            self._before = self._value if self._before is None else self._before
            self._value = value
            self.edited.emit(value)
            self.touched.emit()

    def _take_back(self) -> None:
        if self._before is not None:
            self._change(self._before)

    def forget_edit(self) -> None:
        self.gesture, self._before, self._typing = object(), None, False
        set_property(self, "invalid", False)

    def _show(self) -> None:
        edit = self.lineEdit()
        text = "" if math.isnan(self._value) else format_to_fit(self._value, self._digits(), self._fits)
        text = text if self._fits(text) else "…"  # Part of a number would read as another.
        if text != edit.text():
            all_selected = edit.hasSelectedText() and edit.selectedText() == edit.text()
            edit.setText(text)
            if all_selected:  # So that typing still replaces a number that training keeps changing.
                edit.selectAll()
            elif not self.hasFocus():
                edit.setCursorPosition(0)

    def _fits(self, text: str) -> bool:
        sure = _ALWAYS_FITS if self.width() >= px(_LEAST_WIDTH) else 0  # A crowded layout can squeeze it.
        if len(text) <= sure or not self.isVisible():
            return True
        return self.fontMetrics().horizontalAdvance(text) <= self.lineEdit().width() - _TEXT_MARGINS

    def _digits(self) -> int:
        """A number that someone typed is shown whole; a computed one is rounded."""
        typed = len(repr(abs(self._value)).split("e")[0].replace(".", "").strip("0"))
        return max(look().digits, typed if typed <= 8 else 0)


def _same(first: float, second: float) -> bool:
    return first == second or (math.isnan(first) and math.isnan(second))
