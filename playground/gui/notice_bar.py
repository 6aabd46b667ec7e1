"""A problem or a piece of news, with its way out."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from playground.gui.editor import Change, Editor, Notice
from playground.gui.widgets.basics import button, label, menu_text, row, set_property

_LONGEST = 500
_BRIEF_MS = 6000


class NoticeBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.notice: Notice | None = None
        self._text = label(wrap=True)
        self._text.setAccessibleName("Notice")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setSizePolicy(QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred))
        self._text.setWordWrap(True)
        self._way_out = button("", self._take_way_out)
        layout = row(self._text, self._way_out, button("Dismiss", self.dismiss), margins=(18, 6, 12, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        self._fading = QTimer(self, interval=_BRIEF_MS)
        self._fading.timeout.connect(self._fade)
        editor.closed.connect(self._fading.stop)
        editor.noticed.connect(self._show)
        editor.changed.connect(self._expire)

    def dismiss(self) -> None:
        self.notice = None
        self._fading.stop()
        self.hide()

    def _fade(self) -> None:
        if not QApplication.mouseButtons():  # In mid-drag, that would move things under the pointer.
            self.dismiss()

    def _show(self, notice: Notice) -> None:
        self.dismiss()
        self.notice = notice
        if notice.brief:
            self._fading.start()
        self._text.setText(notice.text[:_LONGEST])
        self._way_out.setVisible(notice.way_out is not None)
        if notice.way_out:
            self._way_out.setText(menu_text(notice.way_out[0]))
            self._way_out.setAccessibleName(notice.way_out[0])
        set_property(self, "role", "problem notice" if notice.problem else "notice")
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._text, notice.text))

    def _expire(self, change: Change) -> None:
        """A change of value leaves it, since going away in mid-drag would move things under the pointer."""
        if self.notice and change & (Change.OPENED | Change.STRUCTURE):
            self.dismiss()

    def _take_way_out(self) -> None:
        notice = self.notice
        self.dismiss()
        if notice and notice.way_out:
            notice.way_out[1]()
