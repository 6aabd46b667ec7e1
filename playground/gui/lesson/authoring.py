"""The lesson editor: a column beside the window, where a teacher turns screens into pages."""

import uuid
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDockWidget,
    QLineEdit,
    QListWidget,
    QScrollArea,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons import authoring, goals, pages
from playground.core.lessons.lesson import Page, current_page
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.lesson.restrictions import Restrictions
from playground.gui.lesson.task_form import TaskForm
from playground.gui.lesson.text_box import TextBox
from playground.gui.lesson.turning import go_to_page, is_writing, set_writing, show, show_with_way_back
from playground.gui.theme import px
from playground.gui.widgets.basics import STRETCH, button, column, heading, label, row, tool_button

if TYPE_CHECKING:
    from playground.gui.window import Window


def edit_lesson(window: Window) -> None:
    if window.document.lesson.handout:
        raise Refusal("This is a handout. To change the lesson, open the file that it was made from.")
    (window.findChild(LessonDock) or LessonDock(window)).writer.begin()


def stop_writing(window: Window) -> None:
    if dock := window.findChild(LessonDock):
        dock.writer.end()


class LessonDock(QDockWidget):
    def __init__(self, window: Window) -> None:
        super().__init__("Lesson editor", window)
        self.writer = Writer(window.editor, self)
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self.setWidget(self.writer)
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self)


class Writer(Follower):
    def __init__(self, editor: Editor, dock: QWidget) -> None:
        super().__init__(editor)
        self._dock, self._flaw = dock, ""
        self._before_preview: Document | None = None
        self.setAccessibleName("Lesson editor")
        self._list = QListWidget()
        self._list.setAccessibleName("Pages")
        self._list.setSpacing(2)
        self._list.setFrameShape(QListWidget.Shape.NoFrame)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(self._choose_page)
        self._up = tool_button("Move page up", lambda: self._move(-1))
        self._down = tool_button("Move page down", lambda: self._move(1))
        self._bin = tool_button("Delete page", self._delete)
        add = button("Add page", self._add, "Make the screen, as it is now, a new page", primary=True)
        self._capture = button(
            "Use this screen", self._use_screen, "Make this page show what is on screen now"
        )
        self._advice = label(role="muted", wrap=True)
        self._advice.setAccessibleName("Advice")
        self._advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._sections, self._tabs = QStackedWidget(), list[QToolButton]()
        self._add_sections()
        self._preview = button("Preview", self._start_preview, "Try the lesson as a pupil")
        self._hand_out = button("Hand out…", lambda: editor.requested.emit("hand_out"))
        layout = column(
            row(heading("Lesson"), STRETCH, self._up, self._down, self._bin, spacing=0),
            self._list,
            row(add, self._capture),
            self._advice,
            row(*self._tabs, STRETCH, spacing=0),
            self._sections,
            row(self._preview, self._hand_out, button("Done", self.end), spacing=4),
            margins=(10, 8, 10, 10),
            spacing=6,
        )
        layout.setStretchFactor(self._sections, 1)
        self.setLayout(layout)

    def begin(self) -> None:
        before, self._before_preview = self._before_preview, None
        self.editor.setProperty("previewing", "")
        if before and before.lesson is self.editor.document.lesson:
            self.editor.open(before)
        set_writing(self.editor, True)
        self._dock.show()
        (self._text if self.editor.document.lesson.pages else self._title).setFocus()

    def end(self) -> None:
        self._dock.hide()
        set_writing(self.editor, False)

    def refresh(self, change: Change) -> None:
        document, page = self.editor.document, current_page(self.editor.document)
        if document.lesson.handout:
            self.end()
            return
        if change & Change.LOOK:
            self.setFixedWidth(px(280))
            self._list.setFixedHeight(px(112))
            self._advice.setFixedHeight(2 * self._advice.fontMetrics().lineSpacing() + 4)
            for tool, name in ((self._up, "arrow-up"), (self._down, "arrow-down"), (self._bin, "trash")):
                tool.setIcon(icon(name))
        if change & Change.LESSON:
            self._show_lesson(document, page)
        self._advise(page, bool(change & Change.LESSON))

    def _add_sections(self) -> None:
        self._text = TextBox("Text of the page", "A sentence or two", lines=4)
        self._hint = TextBox("Hint for the page", "Shown if they ask for it", lines=2)
        self._task, self._restrictions = TaskForm(), Restrictions()
        self._title = QLineEdit(maxLength=120)
        self._title.setAccessibleName("Title")
        self._story = TextBox("Story", "Shown above the network when there are no pages", lines=5, limit=None)
        self._credit = TextBox("Credit for the data", "Where the data came from", lines=2, limit=None)
        self._text.edited.connect(lambda text: self._reword(self._text, text=text))
        self._hint.edited.connect(lambda hint: self._reword(self._hint, hint=hint))
        self._task.edited.connect(self._change_page)
        self._restrictions.edited.connect(self._change_page)
        self._title.textEdited.connect(lambda text: self._describe("title", text))
        self._story.edited.connect(lambda text: self._describe("story", text))
        self._credit.edited.connect(lambda text: self._describe("credit", text))
        about = (label("Title"), self._title, label("Story"), self._story, label("Credit"), self._credit)
        for name, section in (
            ("Page", _scrolling(self._text, self._task, label("Hint"), self._hint)),
            ("Lock and hide", self._restrictions),
            ("Document", _scrolling(*about)),
        ):
            tab = QToolButton()
            tab.setText(name)
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setProperty("role", "tab")
            tab.setAccessibleName(name)
            tab.toggled.connect(self._show_section)
            self._tabs.append(tab)
            self._sections.addWidget(section)
        self._tabs[0].setChecked(True)

    def _show_section(self) -> None:
        self._sections.setCurrentIndex([tab.isChecked() for tab in self._tabs].index(True))

    def _show_lesson(self, document: Document, page: Page | None) -> None:
        lesson = document.lesson
        place = lesson.place(document.progress.page)
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems(
                [f"{n}. {' '.join(p.text.split()) or '…'}" for n, p in enumerate(lesson.pages, 1)]
            )
            self._list.setCurrentRow(place)
        for widget in (self._bin, self._preview, self._hand_out, *self._tabs[:2]):
            widget.setEnabled(page is not None)
        self._up.setEnabled(place > 0)
        self._down.setEnabled(place < len(lesson.pages) - 1)
        if self._title.text() != document.title:
            self._title.setText(document.title)
        self._story.set_text(document.story)
        self._credit.set_text(document.credit)
        if page is None:
            self._tabs[2].setChecked(True)
            return
        structure = (page.setup.network or document.network).structure
        self._text.set_text(page.text)
        self._hint.set_text(page.hint)
        self._task.show_page(page, structure)
        self._restrictions.show_page(page, structure)

    def _advise(self, page: Page | None, page_changed: bool) -> None:
        differs = page is not None and authoring.screen_differs(self.editor.snapshot(), page)
        if page_changed:
            self._flaw = goals.flaw(self.editor.document, page) if page else ""
        self._capture.setEnabled(differs)
        if page is None:
            self._advice.setText("Arrange the screen as pupils should first see it, then choose Add page.")
        elif differs:
            self._advice.setText("The screen has changed. Use it for this page, or add it as a new page.")
        elif page.question and page.question.kind == "guess":
            self._advice.setText(self._flaw or "Pupils will find this screen, with the number covered.")
        else:
            self._advice.setText(self._flaw or "Pupils will find the page as it is on screen.")

    def _choose_page(self, place: int) -> None:
        if place >= 0:
            go_to_page(self.editor, place)

    def _add(self) -> None:
        show(self.editor, lambda _: authoring.add_page(self.editor.snapshot(), uuid.uuid4().hex))
        self._tabs[0].setChecked(True)
        self._text.setFocus()

    def _use_screen(self) -> None:
        if page := current_page(self.editor.document):
            self._change_page(authoring.with_screen(self.editor.snapshot(), page), None)

    def _move(self, by: int) -> None:
        self.editor.edit("Move page", lambda document: authoring.move_page(document, by))

    def _delete(self) -> None:
        show_with_way_back(self.editor, authoring.delete_page, "The page was deleted.")

    def _reword(self, gesture: object, **words: Any) -> None:
        if page := current_page(self.editor.document):
            self._change_page(replace(page, **words), gesture)

    def _change_page(self, page: Page, gesture: object) -> None:
        self.editor.edit("Edit page", lambda document: authoring.change_page(document, page), gesture)

    def _describe(self, part: str, text: str) -> None:
        words: dict[str, Any] = {part: text}
        self.editor.edit(f"Edit {part}", lambda document: replace(document, **words), part)

    def _start_preview(self) -> None:
        if is_writing(self.editor):
            self._before_preview = self.editor.snapshot()
            self.editor.setProperty("previewing", self.editor.document.lesson.id)
            self.end()
            show(self.editor, pages.from_the_top)


def _scrolling(*parts: QWidget) -> QScrollArea:
    area, inside = QScrollArea(widgetResizable=True), QWidget()
    inside.setLayout(column(*parts, STRETCH, spacing=6))
    area.setWidget(inside)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
