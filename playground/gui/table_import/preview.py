"""How a table was read, the settings that change that, and what to do with it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QPlainTextEdit, QRadioButton, QWidget

from playground.core.data.fitting import fitting_document, weights_document
from playground.core.data.matching import with_table
from playground.core.data.roles import ANSWERS, Role, advise
from playground.core.data.survey import data_notes
from playground.core.data.table import NumberStyle, Table
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.formats.tables import Options
from playground.gui.table_import.grid import PreviewGrid
from playground.gui.table_import.reading import Cancelled, Reader, read_watched
from playground.gui.theme import px
from playground.gui.widgets.basics import STRETCH, Choice, button, column, label, row
from playground.gui.widgets.number_box import NumberBox

_SEPARATORS = [("Comma", ","), ("Semicolon", ";"), ("Tab", "\t"), ("Spaces", " "), ("Bar", "|"), ("None", "")]
_ENCODINGS = [
    ("UTF-8", "utf-8"),
    ("UTF-16", "utf-16"),
    ("Western", "cp1252"),
    ("Western (Mac)", "mac-roman"),
    ("Central European", "cp1250"),
    ("Cyrillic", "cp1251"),
    ("Greek", "cp1253"),
    ("Turkish", "cp1254"),
    ("Hebrew", "cp1255"),
    ("Arabic", "cp1256"),
    ("Japanese", "cp932"),
    ("Chinese (simplified)", "gb18030"),
    ("Chinese (traditional)", "cp950"),
    ("Korean", "cp949"),
]
_ALIASES = {"utf-8-sig": "utf-8", "windows-1252": "cp1252"}
_USES = {
    "fitting": ("Build a network that fits", "Hidden neurons and scaled numbers, ready to train."),
    "weights": ("One weight per column", "No scaling, so the table's own numbers stand in the sum."),
    "mine": ("Run the rows through my network", "Columns go to the inputs by name, or else by position."),
}


class Preview(QDialog):
    chosen = Signal(object, bool)  # The document, and whether it is a new one.

    def __init__(self, parent: QWidget, name: str, read: Reader, document: Document) -> None:
        super().__init__(parent)
        self._read, self._mine = read, document
        self._options = Options(lenient=True)
        self._table = Table(())
        self._roles: list[Role] = []
        self._chosen_roles: dict[str, Role] = {}
        self._result: Document | None = None
        self.setWindowTitle(f"Open {name}")
        self.setAccessibleName("Open a table")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self._sheet = Choice("Sheet")
        self._separator = Choice("Separator", _SEPARATORS)
        self._encoding = Choice("Encoding", _ENCODINGS)
        self._header = NumberBox("Header row", least=0, most=10_000, whole=True)
        self._header.setToolTip("The row of the file that holds the names. 0 means that there is none.")
        self._header.setMaximumWidth(px(70))
        self._skip = QCheckBox("Skip broken rows")
        self._skip.setAccessibleName(self._skip.text())
        self._captions = {
            c: label(c.accessibleName()) for c in (self._sheet, self._separator, self._encoding)
        }
        self._size = label(role="muted")
        self._predict = Choice("Predict")
        self._predict.setPlaceholderText("Choose…")
        self._grid = PreviewGrid()
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName("Notes on the table")
        self._problem = label(role="problem", wrap=True)
        self._problem.setAccessibleName("Problem with the table")
        self._uses = {use: QRadioButton(title) for use, (title, _) in _USES.items()}
        self._uses["fitting"].setChecked(True)
        self._open = button("Open", self._finish, primary=True)
        self._lay_out()
        self._connect()
        room = parent.screen().availableSize()
        self.resize(min(px(960), room.width() - 40), min(px(660), room.height() - 60))

    def _lay_out(self) -> None:
        settings = [widget for choice, caption in self._captions.items() for widget in (caption, choice)]
        uses = QGridLayout()
        uses.setColumnStretch(1, 1)
        uses.setHorizontalSpacing(16)
        for place, (use, radio) in enumerate(self._uses.items()):
            radio.setAccessibleName(radio.text())
            uses.addWidget(radio, place, 0)
            uses.addWidget(label(_USES[use][1], "muted"), place, 1)
        cancel = button("Cancel", self.reject)
        for each in cancel, self._open:  # Enter in the header box must not open the table unseen.
            each.setAutoDefault(False)
        top = row(*settings, label("Header row"), self._header, STRETCH, self._size)
        bottom = row(label("Predict"), self._predict, STRETCH, cancel, self._open)
        layout = column(
            top,
            self._grid,
            self._problem,
            self._skip,
            self._notes,
            uses,
            bottom,
            margins=(16,) * 4,
            spacing=12,
        )
        layout.setStretchFactor(self._grid, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        self._sheet.chosen.connect(lambda sheet: self._change(sheet=sheet, header_row=None, styles={}))
        self._separator.chosen.connect(lambda mark: self._change(separator=mark, styles={}))
        self._encoding.chosen.connect(lambda encoding: self._change(encoding=encoding))
        self._header.edited.connect(lambda number: self._change(header_row=int(number)))
        self._skip.toggled.connect(lambda skip: self._change(skip_broken=skip))
        self._grid.style_chosen.connect(self._choose_style)
        self._predict.chosen.connect(self._choose_target)
        self._grid.role_chosen.connect(self._choose_role)
        for radio in self._uses.values():
            radio.clicked.connect(self._build)

    def reread(self) -> bool:
        """False if the user cancelled the reading."""
        parent = self if self.isVisible() else self.parentWidget()
        try:
            self._table = read_watched(parent or self, self._read, self._options)
        except Cancelled:
            return False
        except Refusal as refusal:
            self._table = Table((), self._table.source, problems=(str(refusal),))
        self._show_source()
        self._build()
        return True

    def _change(self, **changes: Any) -> None:
        before, self._options = self._options, replace(self._options, **changes)
        if not self.reread():
            self._options = before
            self._show_source()
            self._build()

    def _choose_style(self, place: int, style: NumberStyle) -> None:
        self._change(styles={**self._options.styles, place: style})

    def _choose_role(self, place: int, role: Role) -> None:
        """The first column that the user chooses to predict takes over from the one that was guessed."""
        self._chosen_roles[self._table.names[place]] = role
        self._build()

    def _choose_target(self, place: int) -> None:
        self._chosen_roles = {name: role for name, role in self._chosen_roles.items() if role not in ANSWERS}
        self._choose_role(place, advise(self._table, [place])[place].role)
        self._grid.scrollTo(self._grid.model().index(0, place))

    def _show_source(self) -> None:
        table, source, options = self._table, self._table.source, self._options
        self._sheet.set_options((name, name) for name in source.sheets)
        self._sheet.set_value(options.sheet or source.sheet)
        self._separator.set_value(source.separator if options.separator is None else options.separator)
        encoding = options.encoding or source.encoding or ""
        self._encoding.set_value(_ALIASES.get(encoding, encoding))
        self._header.setValue(source.header_row if options.header_row is None else options.header_row)
        for choice, caption in self._captions.items():
            for widget in choice, caption:
                widget.setVisible((choice is self._sheet) == bool(source.sheets))
        self._skip.setVisible(options.skip_broken or any("broken rows" in text for text in table.problems))
        self._size.setText(
            f"{table.row_count:,} rows, {len(table.columns):,} columns" if table.columns else ""
        )

    def _build(self) -> None:
        """Makes the document now, so that its notes and any refusal show before anything is replaced."""
        table, self._result = self._table, None
        chosen = {
            i: self._chosen_roles[name] for i, name in enumerate(table.names) if name in self._chosen_roles
        }
        advice = advise(table, [place for place, role in chosen.items() if role in ANSWERS])
        self._roles = [chosen.get(place, each.role) for place, each in enumerate(advice)]
        self._roles = [
            "class" if role == "target" and own.is_text else role
            for role, own in zip(self._roles, table.columns, strict=True)
        ]
        self._grid.show_table(table, self._roles)
        answers = [place for place, role in enumerate(self._roles) if role in ANSWERS]
        self._predict.set_options((name, place) for place, name in enumerate(table.names))
        self._predict.set_value(answers[0] if len(answers) == 1 else None)
        problem = "\n".join(table.problems[:3])
        if not problem:
            try:
                self._result = self._document()
            except Refusal as refusal:
                problem = str(refusal)
        notes = data_notes(self._result) if self._result else table.notes
        self._notes.setPlainText("\n".join(notes))
        lines = min(max(len(notes), 2), 6)
        self._notes.setFixedHeight(lines * self._notes.fontMetrics().lineSpacing() + px(14))
        self._notes.setVisible(bool(notes))
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._open.setEnabled(self._result is not None)

    def _document(self) -> Document:
        if self._uses["mine"].isChecked():
            return with_table(self._mine, self._table, self._roles)
        build = fitting_document if self._uses["fitting"].isChecked() else weights_document
        return build(self._table, roles=self._roles)

    def _finish(self) -> None:
        result, is_new = self._result, not self._uses["mine"].isChecked()
        self.accept()
        self.chosen.emit(result, is_new)
