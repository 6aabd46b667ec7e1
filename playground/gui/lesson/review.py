"""Review folder: pupils against pages."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QProgressDialog, QTableWidget, QTableWidgetItem

from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.lessons import goals
from playground.core.lessons.lesson import Page
from playground.core.lessons.marking import Mark, answer_document
from playground.formats import files, native, review
from playground.gui.dialogs import ask_folder, ask_open, ask_save
from playground.gui.lesson.parts import Paragraph
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import STRETCH, button, column, label, row, tip_text

if TYPE_CHECKING:
    from playground.gui.window import Window

_SIGNS = {
    "right": "✓",
    "wrong": "✗",
    "answered": "•",
    "seen": "Seen",
    "not seen": "–",
    "not answered": "No answer",
}
_FIRST_PAGE = 2  # The columns before it are the name and the count.


def review_folder(window: Window) -> None:
    folder = ask_folder(window, "Choose the folder of pupils’ files")
    if folder is None:
        return
    paths, lesson = review.copies_in(folder), window.document
    found = _read(window, lesson, paths) if lesson.lesson.pages and not lesson.progress.pupil else ([], [])
    if found and not found[0]:  # The open document is not the lesson that these files came from.
        own = ask_open(window, "Choose your own copy of the lesson", f"Lessons (*{native.SUFFIX})")
        if own is None:
            return
        lesson = review.read_copy(own)
        if not lesson.lesson.pages or lesson.progress.pupil:
            raise Refusal(f"{own.name} is not a teacher’s lesson, so nothing can be checked against it.")
        found = _read(window, lesson, paths)
    if found:
        ReviewDialog(window, lesson, *found).show()


def _read(window: Window, lesson: Document, paths: list[Path]) -> tuple[list[review.Pupil], list[str]] | None:
    """The pupils, and why any file was left out. None if cancelled."""
    progress = QProgressDialog(
        "Checking pupils’ files…", "Cancel", 0, len(paths), window, minimumDuration=500
    )
    progress.setWindowModality(Qt.WindowModality.WindowModal)
    pupils, left_out = [], []
    try:
        for count, path in enumerate(paths):
            progress.setValue(count)
            if progress.wasCanceled():
                return None
            try:
                if pupil := review.mark_copy(lesson, path):
                    pupils.append(pupil)
            except Refusal as refusal:
                left_out.append(f"Left out {path.name}. {refusal}")
    finally:
        progress.reset()
        progress.deleteLater()
    return sorted(pupils, key=lambda pupil: pupil.name.casefold()), left_out


class ReviewDialog(QDialog):
    def __init__(
        self, window: Window, lesson: Document, pupils: list[review.Pupil], left_out: list[str]
    ) -> None:
        super().__init__(window)
        self._window, self._lesson, self._pupils = window, lesson, pupils
        self._viewer: Window | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Review")
        self._table, self._detail = self._new_table(), Paragraph("Answer in full", most_lines=6)
        self._problems = Paragraph("Files left out", "problem", 3)
        self._open = button(
            "Open answer", self._open_answer, "Show this page as the pupil had it", primary=True
        )
        buttons = (button("Export CSV…", self._export), button("Close", self.close), self._open)
        key = "✓ right   ✗ not right   • for you to read   – not seen. Goals were checked again just now."
        layout = column(
            label(lesson.title or "Lesson", "title", wrap=True),
            label(key if pupils else "No pupil’s copy of this lesson is in the folder.", "muted", wrap=True),
            self._table,
            self._detail,
            self._problems,
            row(STRETCH, *buttons),
            margins=(16, 14, 16, 14),
        )
        self.setLayout(layout)
        self._problems.set_text("\n".join(left_out))
        self._open.setEnabled(bool(pupils))
        self._table.currentCellChanged.connect(self._show_detail)
        self._table.cellActivated.connect(self._open_answer)
        for each in buttons:
            each.setAutoDefault(False)
        self._table.setCurrentCell(0, _FIRST_PAGE)
        self.resize(min(px(940), window.width() - 40), min(px(520), window.height() - 60))

    def _new_table(self) -> QTableWidget:
        pages = self._lesson.lesson.pages
        table = QTableWidget(len(self._pupils), _FIRST_PAGE + len(pages))
        table.setAccessibleName("Pupils and pages")
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.setHorizontalHeaderLabels(
            ["Pupil", "Done", *(self._title(n, page) for n, page in enumerate(pages))]
        )
        names = [pupil.name for pupil in self._pupils]
        for at, pupil in enumerate(self._pupils):
            name = pupil.name if names.count(pupil.name) == 1 else f"{pupil.name} ({pupil.path.stem})"
            cells = [QTableWidgetItem(name), QTableWidgetItem(f"{pupil.done} of {len(pages)}")]
            for place, cell in enumerate([*cells, *map(_cell, pupil.marks)]):
                cell.setToolTip(tip_text(cell.text()))
                table.setItem(at, place, cell)
        table.resizeColumnsToContents()
        for place in range(table.columnCount()):
            table.setColumnWidth(place, min(table.columnWidth(place) + px(8), px(240)))
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setStretchLastSection(True)
        return table

    def _title(self, place: int, page: Page) -> str:
        kind = "Goal" if page.goal else "Read"
        if page.question:
            kind = "Guess" if page.question.kind == "guess" else "Question"
        done = sum(pupil.marks[place].done for pupil in self._pupils)
        return f"{place + 1}. {kind}\n{done} of {len(self._pupils)} done"

    def _chosen(self) -> tuple[review.Pupil, int]:
        at, place = self._table.currentRow(), self._table.currentColumn() - _FIRST_PAGE
        return self._pupils[max(at, 0)], max(place, 0)

    def _show_detail(self) -> None:
        pupil, place = self._chosen()
        page, mark = self._lesson.lesson.whole_pages[place], pupil.marks[place]
        goal = f" Goal: {goals.wording(self._lesson.structure, page)}." if page.goal else ""
        tries = f", {mark.tries} tries" if mark.tries > 1 else ""
        answer = f"{pupil.name} ({mark.outcome}{tries}){': ' if mark.summary else ''}{mark.summary}"
        self._detail.set_text(f"Page {place + 1}: {page.text}{goal}\n{answer}")

    def _open_answer(self) -> None:
        pupil, place = self._chosen()
        try:
            document = answer_document(self._lesson, review.read_copy(pupil.path), place)
        except Refusal as refusal:
            self._problems.set_text(str(refusal))
            return
        if self._viewer is None or self._viewer not in self._window.all:
            self._viewer = type(self._window)(document)  # The teacher's own document stays open.
        elif not self._viewer.files.open_document(document):
            return
        self._viewer.show()
        self._viewer.raise_()
        self._viewer.activateWindow()

    def _export(self) -> None:
        path = ask_save(
            self, "Export the review", f"{self._lesson.title or 'Lesson'} review", {".csv": "CSV"}
        )
        try:
            if path:  # The byte order mark lets Excel read accented names.
                files.write_bytes(path, review.review_csv(self._lesson, self._pupils).encode("utf-8-sig"))
        except Refusal as refusal:
            self._problems.set_text(str(refusal))


def _cell(mark: Mark) -> QTableWidgetItem:
    sign = "" if mark.outcome == "not answered" and mark.summary else _SIGNS[mark.outcome]
    cell = QTableWidgetItem(f"{sign} {' '.join(mark.summary.split())}".strip())
    shades = {"right": colours().accent, "wrong": colours().danger, "answered": colours().text}
    cell.setForeground(QColor(shades.get(mark.outcome, colours().muted)))
    return cell
