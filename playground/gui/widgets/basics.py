"""Ordinary controls, made the same way everywhere. Users' text is always plain text in them."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont, QFontMetrics, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from playground.gui.theme import is_figures

_NUMBER = re.compile(r"−?\d[\d.,]*(e−?\d+)?")
STRETCH = None  # In a row or column: take up the spare room here.


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles are in the style sheet: heading, muted, strong, selected, title, story, problem."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    result.setProperty("role", role)
    return result


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading", wrap=True)


def button(text: str, clicked: Callable[[], object], tip: str = "", primary: bool = False) -> QPushButton:
    result = QPushButton(menu_text(text))
    result.setAccessibleName(text)
    result.setToolTip(tip_text(tip))
    result.setProperty("primary", primary)
    result.clicked.connect(lambda: clicked())
    return result


def tool_button(name: str, clicked: Callable[[], object] | None = None, tip: str = "") -> QToolButton:
    """For an icon, so its name is its tooltip unless there is more to say."""
    result = QToolButton()
    result.setAccessibleName(name)
    result.setToolTip(tip_text(tip or name))
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def add_choice(menu: QMenu, text: str, checked: bool, choose: Callable[[], object]) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: choose())
    return action


def frame(role: str) -> QFrame:
    """Roles: card, rule."""
    result = QFrame()
    result.setProperty("role", role)
    return result


def row(
    *parts: QWidget | QLayout | None, margins: tuple[int, ...] = (0, 0, 0, 0), spacing: int = 8
) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(
    *parts: QWidget | QLayout | None, margins: tuple[int, ...] = (0, 0, 0, 0), spacing: int = 8
) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def _filled(
    layout: QBoxLayout, parts: Iterable[QWidget | QLayout | None], margins: tuple[int, ...], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def tip_text(text: str) -> str:
    """Qt takes a tooltip that looks like HTML for HTML, so it is given HTML that says just the text."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def menu_text(text: str) -> str:
    """For menus and buttons, where & would underline the next letter."""
    return text.replace("&", "&&")


def breakable(text: str) -> str:
    """Lets a wrapping label break a long name that has no spaces."""
    return re.sub(r"(\S{4,}?_(?=\S{4})|\S{9}(?=\S{5}))", "\\1\u200b", text)


def elided(metrics: QFontMetrics, text: str, width: int) -> str:
    """Ends in … if it must. A number goes whole or not at all, since part of one reads as another."""
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if shown == text:
        return text
    cut = next((n for n in _NUMBER.finditer(text) if n.start() < len(shown) - 1 < n.end()), None)
    return f"{text[: cut.start()]}…" if cut else shown


def set_property(widget: QWidget, name: str, value: object) -> None:
    """Changes a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


class LiveLabel(QLabel):
    """One line that takes the room it is given, so changing it moves nothing. Too long, it ends in …"""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self._text, self._tip = text, ""
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if is_figures(self._text):
                lettering = painter.font()
                lettering.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
                painter.setFont(lettering)
            shown = elided(painter.fontMetrics(), self._text, self.width())
            painter.drawText(self.rect(), self.alignment(), shown)
        if (tip := "" if shown == self._text else self._text) != self._tip:
            self._tip = tip
            self.setToolTip(tip_text(tip))


class Choice(QComboBox):
    """Texts that stand for values. `chosen` fires only for the user's own choices."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: list[tuple[str, Any]] = []
        self.set_options(options)
        self.activated.connect(self._announce)

    def set_options(self, options: Iterable[tuple[str, Any]]) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for text, _ in options])
            self.updateGeometry()

    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(next((n for n, (_, own) in enumerate(self._options) if own == value), -1))

    def sizeHint(self) -> QSize:
        """As wide as the longest text, within reason, but able to shrink."""
        metrics = self.fontMetrics()
        widest = max((metrics.horizontalAdvance(text) for text, _ in self._options[:50]), default=0)
        return QSize(min(widest, 18 * metrics.height()) + 44, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, but a text that does not fit ends in … rather than in half a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - 34 - (0 if option.currentIcon.isNull() else option.iconSize.width() + 4)
        text = self.currentText() or self.placeholderText()
        option.currentText = elided(self.fontMetrics(), text, room)
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a choice must not change it.

    def _announce(self, index: int) -> None:
        self.chosen.emit(self._options[index][1])
