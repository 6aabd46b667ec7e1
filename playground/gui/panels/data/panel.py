"""The panel's bar, and its three pages."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QStackedWidget, QWidget

from playground.core.data.survey import data_notes
from playground.gui.data_tools import DataTools
from playground.gui.editor import Change, Editor
from playground.gui.panels import Panel
from playground.gui.panels.data import edits
from playground.gui.panels.data.look import Look
from playground.gui.panels.data.table import RowsTable
from playground.gui.panels.data.totals import Totals
from playground.gui.widgets.basics import STRETCH, Choice, add_choice, button, column, row

_PAGES = ("rows", "histograms", "notes")
_CONVENTIONS = (
    ("Half the mean over the rows", True, "mean"),
    ("The mean over the rows", False, "mean"),
    ("Half the sum", True, "sum"),
    ("The sum", False, "sum"),
)


class DataPanel(Panel):
    follows = Change.VALUES | Change.DATA | Change.VIEW | Change.COVER | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.sidebar = DataTools(editor)
        self._page = Choice("Show in the Data panel")
        self._table = RowsTable(editor)
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName("Notes on the data")
        self._notes.setPlaceholderText("Nothing was left out or filled in.")
        self._notes.setMinimumHeight(40)
        self._add = button("Add row", self._add_row, "Add the current inputs, and any targets, as a row")
        self._paste = button(
            "Paste", partial(self._table.paste, at_end=True), "Add rows copied from a spreadsheet"
        )
        self._export = button(
            "Export…", partial(edits.export, editor, self), "Save the rows with predictions, as CSV"
        )
        more, self._menu = QPushButton("More  "), QMenu(self)
        more.setAccessibleName("More for the rows")
        more.setMenu(self._menu)

        rows = QWidget()
        rows.setLayout(column(self._table, Totals(editor), spacing=4))
        self._pages = QStackedWidget()
        for page in rows, Look(editor), self._notes:
            self._pages.addWidget(page)
        bar = row(self._page, STRETCH, self._add, self._paste, self._export, more, spacing=6)
        self.setLayout(column(bar, self._pages, margins=(16, 6, 16, 4), spacing=6))
        self._page.chosen.connect(partial(editor.set_option, "data.show"))
        self._menu.aboutToShow.connect(self._fill_menu)

    def refresh(self, change: Change) -> None:
        document, view = self.editor.document, self.editor.view
        self._table.refresh(change)
        if change in Change.VALUES | Change.TRAINING:
            return
        if change & (Change.DATA | Change.STRUCTURE):
            notes = data_notes(document)
            self._notes.setPlainText("\n".join(notes))
            titles = ("Rows", "Histograms", f"Notes ({len(notes)})" if notes else "Notes")
            self._page.set_options(zip(titles, _PAGES, strict=True))
        page = next((page for page in _PAGES if page == view.options.get("data.show")), _PAGES[0])
        self._page.set_value(page)
        self._pages.setCurrentIndex(_PAGES.index(page))
        self._add.setEnabled("data" not in view.locked)
        self._paste.setEnabled("data" not in view.locked)
        self._export.setEnabled(len(document.data) > 0 and not self.editor.cover.any)

    def _add_row(self) -> None:
        if edits.add_current_row(self.editor):
            self.editor.set_option("row", len(self.editor.document.data) - 1)
            self._table.scrollToBottom()

    def _fill_menu(self) -> None:
        self._table.fill_menu(self._menu)
        self._menu.addSeparator()
        self._menu.addAction("Count the loss as").setEnabled(False)
        settings = self.editor.document.settings
        for text, halved, over_rows in _CONVENTIONS:
            chosen = (settings.halved, settings.over_rows) == (halved, over_rows)
            action = add_choice(
                self._menu, text, chosen, partial(self._count_as, halved=halved, over_rows=over_rows)
            )
            action.setEnabled("settings" not in self.editor.view.locked)

    def _count_as(self, **changes: Any) -> None:
        self.editor.edit("Change loss", lambda d: replace(d, settings=replace(d.settings, **changes)))
