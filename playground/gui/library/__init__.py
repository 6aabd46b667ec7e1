"""The list of examples, by chapter, with the user's own folders of lessons after them."""

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu

from playground.core.errors import Refusal
from playground.formats import native
from playground.gui.dialogs import ask_folder
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.lesson.turning import go_to_page
from playground.gui.library.entries import Entry, entries
from playground.gui.library.lines import MARK_ICONS, Lines
from playground.gui.preferences import remember, remembered_list
from playground.gui.storage import kept_examples
from playground.gui.storage.files import Files
from playground.gui.theme import font, px
from playground.gui.widgets.basics import button, column, label, tip_text

_MARGINS = (10, 10, 8, 6)


class Library(Follower):
    follows = Change.LOOK

    def __init__(self, editor: Editor, files: Files) -> None:
        super().__init__(editor)
        self._files = files
        self._entries = entries()
        self._rows: list[Entry | None] = []  # None for a chapter's heading.
        self.search = QLineEdit(placeholderText="Search examples")
        self.search.setAccessibleName("Search examples")
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._open_first)
        self.list = QListWidget()
        self.list.setAccessibleName("Examples")
        self.list.setProperty("role", "library")
        self.list.setItemDelegate(Lines(self.list))
        self.list.setMouseTracking(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.itemSelectionChanged.connect(self._open_selected)
        self._nothing = label("No example matches. Try a word such as bias or train.", "muted", wrap=True)
        self._restore = button("Restore example", files.restore_example, "Bring back the original")
        layout = column(self.search, self._nothing, self.list, self._restore, margins=_MARGINS, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        files.moved.connect(self._mark)

    def refresh(self, change: Change) -> None:
        self._fill()

    def neighbour(self, by: int) -> Entry | None:
        """None at either end of the library, and for a document that is not in it."""
        sources = [entry.source for entry in self._entries]
        at = sources.index(self._current()) + by if self._current() in sources else -1
        return self._entries[at] if 0 <= at < len(sources) else None

    def step(self, by: int) -> None:
        """The next lesson begins at its beginning, wherever it was last left."""
        entry = self.neighbour(by)
        if entry and self._files.open_source(entry.source) and by > 0:
            document = self.editor.document
            if document.lesson.place(document.progress.page):
                go_to_page(self.editor, 0)

    def add_folder(self) -> None:
        if folder := ask_folder(self, "Add a folder of lessons"):
            if not any(folder.glob(f"*{native.SUFFIX}")):
                raise Refusal(f"{folder.name} has no {native.SUFFIX} files in it.")
            self._set_folders([*remembered_list("folders"), str(folder)])
            self.list.scrollToBottom()

    def _set_folders(self, folders: list[str]) -> None:
        remember("folders", list(dict.fromkeys(folders)))
        self._entries = entries()
        self._fill()

    def _current(self) -> str:
        return self._files.example or str(self._files.path)

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        if words:  # Not before, since Qt takes 60 ms to find its icon.
            self.search.setClearButtonEnabled(True)
        with QSignalBlocker(self.list):
            self.list.clear()
            self._rows, chapter = [], None
            for entry in (entry for entry in self._entries if entry.mentions(words)):
                if (entry.chapter, entry.folder) != chapter:
                    chapter = (entry.chapter, entry.folder)
                    self._add_heading(entry.chapter)
                QListWidgetItem(entry.title, self.list)
                self._rows.append(entry)
        self._nothing.setVisible(not self._rows)
        self._size_rows()
        self._mark()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._size_rows()

    def _size_rows(self) -> None:
        metrics, bar = QFontMetrics(font()), self.list.verticalScrollBar().sizeHint().width()
        room = QRect(0, 0, self.width() - _MARGINS[0] - _MARGINS[2] - bar - px(8) - px(16), 1000)
        for number, entry in enumerate(self._rows):
            wrapped = entry and metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, entry.title)
            text = wrapped.height() if wrapped else px(23)
            self.list.item(number).setSizeHint(QSize(0, text + px(11)))

    def _add_heading(self, text: str) -> None:
        QListWidgetItem(text.upper(), self.list).setFlags(Qt.ItemFlag.NoItemFlags)
        self._rows.append(None)

    def _mark(self) -> None:
        marked, current = {mark: kept_examples.marked(mark) for mark in MARK_ICONS}, self._current()
        self._restore.setVisible(current in marked["edited"])
        with QSignalBlocker(self.list):
            if all(entry is None or entry.source != current for entry in self._rows):
                self.list.clearSelection()
            for number, entry in enumerate(self._rows):
                if entry:
                    marks = ", ".join(mark for mark, sources in marked.items() if entry.source in sources)
                    item = self.list.item(number)
                    if item.data(Qt.ItemDataRole.AccessibleDescriptionRole) != marks:
                        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, marks)
                        item.setToolTip(tip_text(f"{entry.story}\n({marks})" if marks else entry.story))
                    if entry.source == current:
                        self.list.setCurrentRow(number)

    def _open_selected(self) -> None:
        entry = next((self._rows[self.list.row(item)] for item in self.list.selectedItems()), None)
        if entry and entry.source != self._current() and not self._files.open_source(entry.source):
            self._mark()

    def _open_first(self) -> None:
        if entry := next(filter(None, self._rows), None):
            self._files.open_source(entry.source)

    def _show_menu(self, at: QPoint) -> None:
        menu, item = QMenu(self), self.list.itemAt(at)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entry = self._rows[self.list.row(item)] if item else None
        if entry and entry.source == self._files.example:
            menu.addAction("Restore example", self._files.restore_example)
        if entry and entry.folder:
            others = [folder for folder in remembered_list("folders") if folder != entry.folder]
            menu.addAction("Remove this folder from the library", lambda: self._set_folders(others))
        menu.addAction("Add a folder of lessons…", lambda: self.editor.requested.emit("add_folder"))
        menu.popup(self.list.mapToGlobal(at))
