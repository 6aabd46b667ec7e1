"""A live sentence that wraps."""

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from playground.gui.theme import colours, font, is_figures, px
from playground.gui.widgets.basics import tip_text

_TALL = QRect(0, 0, 1000, 10_000)


class Caption(QLabel):
    """A sentence in a fixed number of lines, so that what is around it keeps still while it changes."""

    def __init__(self, name: str, lines: int = 2, top: bool = False, strong: bool = False) -> None:
        super().__init__()
        self._text, self._lines, self._problem = "", lines, False
        self._strong = strong
        alignment = Qt.AlignmentFlag.AlignTop if top else Qt.AlignmentFlag.AlignVCenter
        self._flags = int(alignment) | int(Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip)
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored if top else QSizePolicy.Policy.Fixed
        )

    @property
    def _face(self) -> QFont:
        return font(13 if self._strong else 12, self._strong, is_figures(self._text))

    def text(self) -> str:
        return self._text

    def say(self, text: str, problem: bool = False) -> None:
        if (text, problem) != (self._text, self._problem):
            self._text, self._problem = text, problem
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        lines = "\n".join("X" * self._lines)
        return QSize(px(40), QFontMetrics(self._face).boundingRect(_TALL, self._flags, lines).height() + 1)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip_text(self._text))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        words, text = self._text.split(" "), self._text
        with QPainter(self) as painter:
            painter.setFont(self._face)
            painter.setPen(QColor(colours().danger if self._problem else colours().text))
            while True:
                painter.fillRect(self.rect(), QColor(colours().surface))
                if painter.drawText(self.rect(), self._flags, text).height() <= self.height() or not words:
                    break
                words.pop()
                text = " ".join(words) + "…"
