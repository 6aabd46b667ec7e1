"""How a line of the library is painted."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from playground.gui.icons import icon
from playground.gui.theme import colours, font, px

MARK_ICONS = {"complete": "check-bold", "edited": "pencil-simple-fill"}


class Lines(QStyledItemDelegate):
    """Wraps titles, and puts the first of their marks in the margin."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme, state, area = colours(), option.state, option.rect
        selected = bool(state & QStyle.StateFlag.State_Selected)
        is_heading = not index.flags() & Qt.ItemFlag.ItemIsSelectable
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not is_heading and (selected or state & QStyle.StateFlag.State_MouseOver):
            by_keyboard = (
                state & QStyle.StateFlag.State_HasFocus and state & QStyle.StateFlag.State_KeyboardFocusChange
            )
            painter.setPen(QColor(theme.accent) if by_keyboard else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.tint if selected else theme.canvas))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
        painter.setFont(font(11, bold=True) if is_heading else font())
        painter.setPen(QColor(theme.muted if is_heading else theme.accent if selected else theme.text))
        text = area.adjusted(px(8), px(12) if is_heading else 0, -px(16), 0)
        painter.drawText(text, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, index.data())
        marks = index.data(Qt.ItemDataRole.AccessibleDescriptionRole) or ""
        if name := next((name for mark, name in MARK_ICONS.items() if mark in marks), None):
            box = QRect(area.right() - px(16), area.center().y() - px(6), px(13), px(13))
            icon(name, theme.accent).paint(painter, box)
        painter.restore()
