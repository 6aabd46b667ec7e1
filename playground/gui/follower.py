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
        self._heard: int | None = None
        editor.changed.connect(self._catch_up_if_shown)

    def refresh(self, change: Change) -> None:
        """`change` is everything that happened since the last call. The first call has Change.ALL."""
        raise NotImplementedError

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
        super().showEvent(event)

    def catch_up(self) -> None:
        change = Change.ALL if self._heard is None else self.editor.changed_since(self._heard)
        self._heard = self.editor.changes_made
        if change & self.follows:
            self.refresh(change)

    @Slot()
    def _catch_up_if_shown(self) -> None:
        if self.isVisible():
            self.catch_up()
