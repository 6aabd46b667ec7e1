"""The main window. It only puts the parts together."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QWidget

from playground.core.assembly import dense
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats.examples import FIRST, example_ids
from playground.formats.links import is_link
from playground.gui import building
from playground.gui.appearance import Appearance
from playground.gui.canvas.area import CanvasArea
from playground.gui.canvas.view import Canvas
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.inspector import Inspector
from playground.gui.lesson.bar import LessonBar
from playground.gui.library import Library
from playground.gui.menus import Menus
from playground.gui.notice_bar import NoticeBar
from playground.gui.panel_host import PanelHost
from playground.gui.preferences import preferences, remember, remembered
from playground.gui.storage.files import Files
from playground.gui.theme import look, px
from playground.gui.widgets.basics import column
from playground.gui.widgets.layout_first import LayoutFirst
from playground.gui.widgets.split import Split
from playground.gui.widgets.tab_order import OWN_ORDER, order_tabs

_NARROWEST, _WIDE = 790, 1200


class Window(QMainWindow):
    all: ClassVar[list[Window]] = []  # Python would otherwise free an open window that nobody holds.

    editor: Editor
    files: Files
    library: Library
    canvas: Canvas

    def __init__(self, work: str | Path | Document | None = None) -> None:
        super().__init__()
        self.editor = Editor(work if isinstance(work, Document) else Document.of(dense([[[1.0]]])), self)
        self.appearance = Appearance(self, self.editor)
        self.appearance.apply()
        self.files = Files(self)
        self._closed_sides = {False: set[str](), True: {"library", "inspector"}}  # By whether presenting.
        self._insisted = False  # On the library, although large text leaves little room for it.
        self._walk_bar: QWidget | None = None
        self._assemble()
        LayoutFirst(self)
        self.menus = Menus(self)
        self.commands = self.menus.actions
        self.editor.changed.connect(self._follow)
        self.files.moved.connect(self._show_name)
        self.setAcceptDrops(True)
        self._restore_layout()
        self.editor.restyle()
        try:
            if isinstance(work, Document):
                self.files.open_document(work)
            else:
                last = remembered("last_example")
                self.files.open_or_refuse(work or (last if last in example_ids() else FIRST))
        except Refusal:
            self.deleteLater()
            raise
        Window.all.append(self)

    @classmethod
    def opened(cls, work: str | Path | Document | None = None) -> Window:
        """Shown beside any others, and freed when it closes."""
        window = cls(work)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if len(cls.all) > 1:
            window.move(cls.all[-2].pos() + QPoint(32, 32))
        window.show()
        return window

    @property
    def document(self) -> Document:
        return self.editor.snapshot()

    def shows_side(self, side: str) -> bool:
        editor = self.editor
        squeezed = self.width() < px(_NARROWEST) and not self._insisted
        crowded = side == "library" and (editor.property("writing") or squeezed)
        return not (crowded or side in self._closed_sides[editor.presenting] or side in editor.view.hidden)

    def toggle_side(self, side: str) -> None:
        closed = self._closed_sides[self.editor.presenting]
        if self.shows_side(side):
            closed.add(side)
        else:
            closed.discard(side)
            self._insisted |= side == "library"
        self._follow(Change.VIEW)

    def search_examples(self) -> None:
        if not self.shows_side("library"):
            self.toggle_side("library")
        self.library.search.setFocus()
        self.library.search.selectAll()

    def focus_canvas(self) -> None:
        self.canvas.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def tidy(self) -> None:
        building.tidy(self.editor)
        self.canvas.fit()

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.canvas.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in Window.all:
            return
        if not self.files.leave():
            event.ignore()
            return
        if self.editor.presenting:
            self.menus.run("present")
        remember("geometry", self.saveGeometry())
        remember("closed_sides", " ".join(self._closed_sides[False]))
        preferences().sync()
        self.files.close()
        self.editor.closed.emit()
        Window.all.remove(self)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self in Window.all:
            # The one that was left writes first.
            for window in sorted(Window.all, key=Window.isActiveWindow):
                window.files.share_example()
            QTimer.singleShot(200, self, self.files.share_example)  # It may be in another process.

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self._columns)
        return super().focusNextPrevChild(forward)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._follow(Change.VIEW)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := _dropped(event.mimeData()):
            self.files.open_source(source)

    def _assemble(self) -> None:
        editor = self.editor
        self.library, self.inspector = Library(editor, self.files), Inspector(editor)
        self.notices, area = NoticeBar(editor), CanvasArea(editor)
        self.canvas = area.canvas
        beside, self.present_slot, self._walk_slot = column(), column(), column()
        self._beside = _holding(beside)
        self._beside.hide()
        self.panels = PanelHost(editor, beside, self.inspector.sidebar)
        stage = Split("stage", Qt.Orientation.Horizontal, (area, self._beside), _stage_sizes)
        upper = column(stage, self._walk_slot, self.present_slot, spacing=0)
        upper.setStretch(0, 1)
        rows = Split("rows", Qt.Orientation.Vertical, (_holding(upper), self.panels), _row_sizes)
        bar = LessonBar(editor, self.library.neighbour)
        bar.setProperty(OWN_ORDER, True)
        middle = column(bar, self.notices, rows, spacing=0)
        middle.setStretch(2, 1)
        parts = (self.library, _holding(middle), self.inspector)
        self._columns = Split("columns", Qt.Orientation.Horizontal, parts, _column_sizes)
        self.setCentralWidget(self._columns)
        self.panels.rearranged.connect(rows.share)
        self.panels.rearranged.connect(stage.share)

    def _restore_layout(self) -> None:
        room, geometry = self.screen().availableGeometry(), preferences().value("geometry")
        self._closed_sides[False] = set(remembered("closed_sides").split())
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(min(1366, max(room.width(), 1024)), min(768, room.height()))
            if room.height() <= 768:  # The title bar would push the panels' tabs off the screen.
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _follow(self, change: Change) -> None:
        editor = self.editor
        if change & (Change.VIEW | Change.LOOK):
            self.library.setVisible(self.shows_side("library"))
            self.inspector.setVisible(self.shows_side("inspector"))
            self.inspector.setMinimumWidth(px(235))
            self._columns.share()
            self.menuBar().setVisible(not editor.presenting)
            self.menus.toolbar.setVisible(not editor.presenting)
            self.menus.fit_toolbar()
        if change & Change.COVER:
            if editor.view.walk and self._walk_bar is None:
                from playground.gui.walk_bar import WalkBar

                self._walk_bar = WalkBar(editor)
                self._walk_slot.addWidget(self._walk_bar)
            if self._walk_bar:
                if editor.view.walk is None and self._walk_bar.isAncestorOf(self.focusWidget()):
                    self.canvas.setFocus()  # Qt would pass it on to the library's search box.
                self._walk_bar.setVisible(editor.view.walk is not None)
        if change & Change.LESSON:
            self._show_name()
        self._mark_unsaved()

    def _mark_unsaved(self) -> None:
        # Setting it waits for the display, even to no effect.
        if self.isWindowModified() != self.files.unsaved:
            self.setWindowModified(not self.isWindowModified())

    def _show_name(self) -> None:
        name = " ".join(self.files.name.split())
        self.menus.title.setText(name)
        name = self.files.path.name if self.files.path else name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Network Playground")
        self._mark_unsaved()


def _holding(layout: QLayout) -> QWidget:
    holder = QWidget()
    holder.setLayout(layout)
    return holder


def _stage_sizes(room: QSize) -> list[int | None]:
    """A panel's map is square, and takes less than half."""
    return [None, round(min(1.3 * room.height(), 0.42 * room.width()))]


def _row_sizes(room: QSize) -> list[int | None]:
    height = room.height()
    usual = min(max(px(265), round(0.38 * height)), round(0.44 * height))
    legible = 0 if look().smallest else min(px(175), round(0.56 * height))  # For large text in little room.
    return [None, max(usual, legible)]


def _column_sizes(room: QSize) -> list[int | None]:
    return [px(212), None, px(280)] if room.width() >= px(_WIDE) else [px(168), None, px(248)]


def _dropped(data: QMimeData) -> str | Path | None:
    files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return files[0] if files else data.text().strip() if is_link(data.text().strip()) else None
