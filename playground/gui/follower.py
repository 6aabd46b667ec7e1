"""The base of every widget that shows the document."""

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting


class Follower(QWidget):
    """Redraws from the editor. While hidden it does no work, and it catches up when shown."""

    follows = Change.ALL & ~Change.HOVER

    def __init__(self, editor: Editor, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.editor = editor
        self._missed_changes, self._last_heard = Change.ALL, 0
        editor.changed.connect(self._remember_change)

    def refresh(self, change: Change) -> None:
        """`change` is everything that happened since the last call. The first call has Change.ALL."""
        raise NotImplementedError

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
        super().showEvent(event)

    def catch_up(self) -> None:
        self._hear()  # One listener may show this widget before its own turn has come.
        change, self._missed_changes = self._missed_changes, Change.NONE
        if change & self.follows:
            self.refresh(change)

    def _hear(self) -> None:
        for number, change in self.editor.news:
            if number > self._last_heard:
                self._missed_changes, self._last_heard = self._missed_changes | change, number

    @Slot(object)
    def _remember_change(self, change: Change) -> None:
        if self.isVisible():
            self.catch_up()
        else:
            self._hear()
