"""The strip above the canvas: a page's text and task, or the document's story."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QLineEdit, QWidget

from playground.core.lessons.lesson import Page, current_page, is_done
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.lesson.parts import Dots, Paragraph
from playground.gui.lesson.turning import (
    is_previewing,
    is_trying_out,
    is_writing,
    needs_name,
    restart_page,
    settle_view,
    turn_page,
)
from playground.gui.theme import font, px
from playground.gui.widgets.basics import LiveLabel, button, column, label, row, set_property

if TYPE_CHECKING:
    from playground.gui.library.entries import Entry


class LessonBar(Follower):
    follows = Change.LESSON | Change.LOOK

    def __init__(self, editor: Editor, neighbour: Callable[[int], Entry | None]) -> None:
        super().__init__(editor)
        self._neighbour = neighbour
        self.setAccessibleName("Lesson")
        self._count, self._dots, self._note = label(role="selected"), Dots(), LiveLabel(role="muted")
        self._count.setAccessibleName("Page")
        self._text, self._credit = Paragraph("Page text", "story"), Paragraph("Credit", "muted", 2)
        self._hint, self._hint_button = Paragraph("Hint text", "muted"), button("Hint", self._show_hint)
        self._hint_button.setCheckable(True)
        self._restart = button("Restart", lambda: restart_page(editor), "Put this page’s own values back")
        self._back = button("Back", lambda: turn_page(editor, -1), "The page before (Page Up)")
        self._next = button("Next", self._go_on, "The next page (Page Down)")
        self._leave_preview = button("End preview", lambda: editor.requested.emit("edit_lesson"))
        self._header, self._buttons, self._tools = QWidget(), QWidget(), QWidget()
        header = row(self._count, self._dots, self._note)
        header.setStretchFactor(self._note, 1)
        self._header.setLayout(header)
        self._buttons.setLayout(row(self._leave_preview, self._back, self._next))
        self._tools.setLayout(row(self._hint_button, self._restart))
        self._task: QWidget | None = None
        self._task_key: object = None
        self._lesson_id = ""

        words = column(self._header, self._text, spacing=3)
        top, self._task_row = row(words, self._buttons, spacing=16), row(self._tools, spacing=16)
        top.setStretchFactor(words, 1)
        top.setAlignment(self._buttons, Qt.AlignmentFlag.AlignTop)  # So Next stays under the pointer.
        self._task_row.setAlignment(self._tools, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(top, self._credit, self._task_row, self._hint, spacing=6))

    def refresh(self, change: Change) -> None:
        if change & Change.OPENED:
            settle_view(self.editor)  # A file saved from the lesson editor has its locks lifted.
        document = self.editor.document
        page, pages = current_page(document), document.lesson.pages
        place = document.lesson.place(document.progress.page)
        text = page.text if page else document.story
        margin = 8 if text or page or document.credit else 0
        if layout := self.layout():
            layout.setContentsMargins(20, margin, 16, margin)
        self._text.set_text(text)
        self._credit.set_text(document.credit if place == 0 else "")
        self._header.setVisible(page is not None)
        self._buttons.setVisible(page is not None)
        self._count.setFont(font(11, bold=True))
        self._note.setFont(font(11))
        self._count.setText(f"PAGE {place + 1} OF {len(pages)}")
        self._count.setAccessibleDescription(self._count.text().capitalize())
        self._dots.set_pages([is_done(document, each) for each in pages], place)
        self._show_buttons(place == 0, place == len(pages) - 1)
        set_property(
            self._next, "primary", bool(page and is_done(document, page) and not needs_name(document))
        )
        self._show_task(page, afresh=bool(change & Change.OPENED))
        self._lesson_id = document.lesson.id

    def _show_buttons(self, first: bool, last: bool) -> None:
        """Past the last page, a handout is saved, and a lesson in the library leads to the next one."""
        document = self.editor.document
        handout = document.lesson.handout
        following = self._neighbour(1) if last and not (handout or is_trying_out(self.editor)) else None
        title = document.title if self.editor.presenting else document.progress.pupil
        self._note.setText(f"Next: {following.title}" if following else title)
        self._leave_preview.setVisible(is_previewing(self.editor))
        self._back.setEnabled(not first)
        goes_on = not last or handout or following is not None
        if not goes_on and self._next.hasFocus():
            self._back.setFocus()  # Qt would pass it to the library, where a key opens another example.
        self._next.setEnabled(goes_on)
        self._next.setText("Save" if last and handout else "Next")
        self._next.setAccessibleName(self._next.text())
        for each in (self._back, self._next):
            each.setMinimumWidth(px(64))

    def _show_task(self, page: Page | None, afresh: bool) -> None:
        unnamed = needs_name(self.editor.document) and not self.editor.presenting
        key = page and (page.id, page.question, page.goal, unnamed)
        if afresh or key != self._task_key:
            self._task_key = key
            self._hint_button.setChecked(False)
            if self._task:
                if any(part.hasFocus() for part in self._task.findChildren(QWidget)):
                    self._next.setFocus()
                self._task.setParent(None)
                self._task.deleteLater()
            self._task = self._new_task(page, unnamed) if page else None
            if self._task:
                self._task_row.insertWidget(0, self._task, 1)
                self._task.show()
                self._lead_keyboard_to(self._task)
        elif self._task and self._task.isAncestorOf(self.window().focusWidget()) and self._has_guessed(page):
            self._next.setFocus()  # The box is about to go, and Qt would hand the focus to Back.
        self._hint_button.setVisible(bool(page and page.hint))
        self._restart.setVisible(bool(page and page.goal))
        self._tools.setVisible(bool(page and (page.hint or page.goal) and not unnamed))
        self._show_hint()

    def _has_guessed(self, page: Page | None) -> bool:
        return bool(
            page and page.question and page.question.kind == "guess" and is_done(self.editor.document, page)
        )

    def _lead_keyboard_to(self, task: QWidget) -> None:
        """Tab runs through the task and on to Next. An empty box takes the focus."""
        controls = [
            part
            for part in task.findChildren(QWidget)
            if part.focusPolicy() & Qt.FocusPolicy.TabFocus and not part.focusProxy()
        ]
        for first, second in pairwise(
            [self._text, *controls, self._hint_button, self._restart, self._back, self._next]
        ):
            self.setTabOrder(first, second)
        another = self.editor.document.lesson.id != self._lesson_id
        browsing = another and isinstance(self.window().focusWidget(), QAbstractItemView)  # In the library.
        if is_writing(self.editor) or browsing:
            return
        for box in controls:
            if isinstance(box, QLineEdit | QAbstractSpinBox) and box.isVisibleTo(task) and not box.text():
                box.setFocus()

    def _new_task(self, page: Page, unnamed: bool) -> QWidget | None:
        if not (unnamed or page.goal or page.question):
            return None
        # The first screen has no task, so it does not wait for these.
        from playground.gui.lesson import tasks

        return tasks.NameTask(self.editor) if unnamed else tasks.create(self.editor, page)

    def _show_hint(self) -> None:
        page = current_page(self.editor.document)
        self._hint.set_text(page.hint if page and self._hint_button.isChecked() else "")

    def _go_on(self) -> None:
        if self._next.text() == "Save":
            self.editor.requested.emit("save")
        elif not turn_page(self.editor, 1):
            self.editor.requested.emit("next_example")
