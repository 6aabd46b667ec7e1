"""A histogram for each column, with its gaps and outliers."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from playground.core.data.dataset import Dataset
from playground.core.data.survey import Survey, filler_text, outlier_rows, survey
from playground.core.fields import Field
from playground.core.numbers import format_number
from playground.core.wording import counted
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.panels.data import edits
from playground.gui.panels.data.model import Index
from playground.gui.theme import colours, font, px
from playground.gui.widgets.basics import LiveLabel, button, column, row, tip_text

_ROOT = QModelIndex()
_RULE = "An outlier lies beyond the middle half of its column by more than three times that half's width."
_LEFT, _RIGHT, _CENTRE = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignRight,
    Qt.AlignmentFlag.AlignHCenter,
)


class _Columns(QAbstractListModel):
    """A column is surveyed when it is first shown."""

    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.dataset = Dataset()
        self.fields: tuple[Field, ...] = ()
        self.targets: tuple[Field, ...] = ()
        self._surveys: dict[int, Survey] = {}

    def show(self, data: Dataset, fields: tuple[Field, ...], targets: tuple[Field, ...]) -> None:
        self.beginResetModel()
        self.dataset, self.targets, self._surveys = data, targets, {}
        self.fields = tuple(field for field in targets + fields if field.id in data.columns and len(data))
        self.endResetModel()

    def survey(self, place: int) -> Survey:
        if place not in self._surveys:
            self._surveys[place] = survey(self.dataset, self.fields[place])
        return self._surveys[place]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.fields)

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip_text(self.description(index.row()))
        return self.description(index.row()) if role == Qt.ItemDataRole.DisplayRole else None

    def description(self, place: int) -> str:
        field, found = self.fields[place], self.survey(place)
        if field.categories:
            counts = zip(field.categories[:12], found.counts.tolist(), strict=False)
            spread = ", ".join(f"{name} {count:,}" for name, count in counts)
        else:
            spread = f"from {format_number(found.low)} to {format_number(found.high)} {field.unit}".strip()
        text = f"{field.name}: {spread if found.counts.any() else 'no values'}."
        if found.gaps and field not in self.targets:
            text += f" Gaps take {filler_text(self.dataset, field)}."
        return text


class _Histogram(QStyledItemDelegate):
    def __init__(self, columns: _Columns, view: QListView) -> None:
        super().__init__(view)
        self._columns, self._view = columns, view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = self._view.viewport().size()
        width = min(max(room.width() // len(self._columns.fields), px(112)), px(180))
        return QSize(width, min(max(room.height(), px(84)), px(190)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        field, found, theme = self._columns.fields[index.row()], self._columns.survey(index.row()), colours()
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        card, line = option.rect.adjusted(1, 1, -px(8), -2), px(17)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.accent if is_chosen else theme.line))
        painter.setBrush(QColor(theme.canvas))
        painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        inside = card.adjusted(px(9), px(6), -px(9), -px(4))
        painter.setFont(font(12, bold=True))
        title = f"Target {field.name}" if field in self._columns.targets else field.name
        _write(painter, inside, title, theme.text, _LEFT)
        bars = inside.adjusted(0, line + px(3), 0, -2 * line)
        _paint_bars(painter, QRectF(bars), found)
        painter.setFont(font(11))
        axis = QRect(inside.left(), bars.bottom() + px(3), inside.width(), line)
        _paint_axis(painter, axis, field, found)
        remarks = axis.translated(0, line - px(1))
        _write(painter, remarks, counted(found.gaps, "gap") if found.gaps else "No gaps", theme.muted, _LEFT)
        if len(found.outliers):
            _write(painter, remarks, counted(len(found.outliers), "outlier"), theme.danger, _RIGHT)
        painter.restore()


def _write(painter: QPainter, area: QRect, text: str, colour: str, side: Qt.AlignmentFlag) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(
        area, side, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    )


def _paint_bars(painter: QPainter, area: QRectF, found: Survey) -> None:
    width, tallest = area.width() / len(found.counts), max(int(found.counts.max()), 1)
    for counts, colour in (found.counts, colours().faint), (found.outlier_counts, colours().danger):
        for place, count in enumerate(counts.tolist()):
            height = max(area.height() * count / tallest, 3) if count else 0  # A lone row must still show.
            bar = QRectF(area.left() + place * width, area.bottom() - height, max(width - 1, 1), height)
            painter.fillRect(bar, QColor(colour))


def _paint_axis(painter: QPainter, area: QRect, field: Field, found: Survey) -> None:
    muted, count = colours().muted, len(field.categories)
    if not count and found.counts.any():
        _write(painter, area, format_number(found.low, 4), muted, _LEFT)
        _write(painter, area, format_number(found.high, 4), muted, _RIGHT)
    elif count > (12 if all(len(name) == 1 for name in field.categories) else 3):
        _write(painter, area, f"{count} categories", muted, _CENTRE)
    else:
        for place, name in enumerate(field.categories):
            cell = QRect(
                area.left() + place * area.width() // count, area.top(), area.width() // count, area.height()
            )
            _write(painter, cell, name, muted, _CENTRE)


class Look(Follower):
    follows = Change.DATA | Change.STRUCTURE | Change.LOOK | Change.VIEW

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._list = QListView()
        self._columns = _Columns(self._list)
        self._list.setAccessibleName("Histograms")
        self._list.setModel(self._columns)
        self._list.setItemDelegate(_Histogram(self._columns, self._list))
        self._list.setFlow(QListView.Flow.LeftToRight)
        self._list.setUniformItemSizes(True)
        self._list.setResizeMode(QListView.ResizeMode.Adjust)
        self._list.setFrameShape(QListView.Shape.NoFrame)
        self._list.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self._list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._list.setMinimumSize(px(120), px(56))
        self._about = LiveLabel(role="muted")
        self._about.setAccessibleName("About this column")
        self._leave = button("Leave out outliers", self._leave_outliers, _RULE)
        self._bring = button("Bring back", self._bring_back, "Use the rows that were left out again")
        foot = row(self._about, self._leave, self._bring)
        foot.setStretchFactor(self._about, 1)
        self.setLayout(column(self._list, foot, spacing=2))
        self._list.selectionModel().currentChanged.connect(self._describe)

    def refresh(self, change: Change) -> None:
        if change & (Change.DATA | Change.STRUCTURE | Change.LOOK):
            structure, place = self.editor.structure, self._list.currentIndex().row()
            self._columns.show(self.editor.document.data, structure.fields, structure.targets)
            if not change & Change.OPENED:
                self._list.setCurrentIndex(self._columns.index(place))
        self._describe()

    def _outliers(self) -> set[int]:
        """Of the chosen column, or of all of them."""
        place, columns = self._list.currentIndex().row(), self._columns
        fields = columns.fields[place : place + 1] if place >= 0 else columns.fields
        return {row for field in fields for row in outlier_rows(columns.dataset, field).tolist()}

    def _describe(self) -> None:
        place, data, outliers = self._list.currentIndex().row(), self.editor.document.data, self._outliers()
        hint = (
            "Click a column to read about it."
            if len(data)
            else "Add some rows, and each column gets a histogram."
        )
        self._about.setText(self._columns.description(place) if place >= 0 else hint)
        self._leave.setText(f"Leave out {counted(len(outliers), 'row')} with outliers")
        self._bring.setText(f"Bring back {counted(len(data.left_out), 'row')}")
        for control, rows in (self._leave, outliers), (self._bring, data.left_out):
            control.setVisible(bool(rows) and "data" not in self.editor.view.locked)

    def _leave_outliers(self) -> None:
        edits.leave_out(self.editor, self._outliers())

    def _bring_back(self) -> None:
        edits.leave_out(self.editor, self.editor.document.data.left_out, out=False)
