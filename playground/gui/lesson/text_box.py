"""A few lines of plain text, as the lesson editor asks for them."""

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from playground.core.lessons.lesson import MAX_TEXT
from playground.gui.widgets.hint import show_hint


class TextBox(QPlainTextEdit):
    """`edited` fires for the user's own changes only."""

    edited = Signal(str)

    def __init__(self, name: str, placeholder: str, lines: int, limit: int | None = MAX_TEXT) -> None:
        super().__init__()
        self._lines, self._limit, self._text = lines, limit, ""
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self._announce)

    def set_text(self, text: str) -> None:
        if text != self._text:
            self._show(text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()  # Each keystroke is already in the document, whose undo this is.
                return True
        return super().event(event)

    def sizeHint(self) -> QSize:
        return QSize(100, self._lines * self.fontMetrics().lineSpacing() + 14)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _show(self, text: str) -> None:
        self._text = text
        self.blockSignals(True)
        self.setPlainText(text)
        self.blockSignals(False)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def _announce(self) -> None:
        text = self.toPlainText()
        if self._limit and len(text) > self._limit:
            self._show(self._text)
            show_hint(self, f"There is room for {self._limit} characters, and that makes {len(text)}.")
        elif text != self._text:
            self._text = text
            self.edited.emit(text)
