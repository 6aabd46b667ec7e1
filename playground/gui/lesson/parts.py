"""Small pieces of the lesson bar."""

from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from playground.core.structure import Structure
from playground.gui.faults import reporting
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import label, set_property

_LONGEST_NAME = 16


def short_name(structure: Structure, node_id: int) -> str:
    name = structure.name(node_id)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


class Paragraph(QScrollArea):
    """Wrapped text that is exactly as tall as it needs, and scrolls past a few lines. Empty, it is hidden."""

    def __init__(self, name: str, role: str = "", most_lines: int = 5) -> None:
        super().__init__()
        self._label, self._most_lines = label(role=role, wrap=True), most_lines
        self._label.setAccessibleName(name)
        self._label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setWidget(self._label)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(f"{name} area")

    def text(self) -> str:
        return self._label.text()

    def set_text(self, text: str, role: str = "") -> None:
        if role:
            set_property(self._label, "role", role)
        if text != self.text():
            self._label.setText(text)
            self._label.setAccessibleDescription(text)
            if text and QAccessible.isActive():
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._label, text))
        self.setVisible(bool(text))
        self._fit()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self._label.ensurePolished()
        most = self._most_lines * (self._label.fontMetrics().lineSpacing() + 1)
        scrolls = self._label.heightForWidth(self.width()) > most
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if scrolls else policy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if scrolls else Qt.FocusPolicy.NoFocus)
        width = self.width() - scrolls * self.verticalScrollBar().sizeHint().width()
        self._label.resize(width, max(self._label.heightForWidth(width), 0))
        self.setFixedHeight(min(self._label.height(), most))


class Flow(QWidget):
    """Widgets in a row that runs on to further lines when it must."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[QWidget] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_parts(self, parts: list[QWidget]) -> None:
        for old in self.parts:
            old.setParent(None)
            old.deleteLater()
        self.parts = parts
        for part in parts:
            part.setParent(self)
            part.show()
        self.arrange()

    def arrange(self) -> None:
        corner, bottom, gap = QPoint(), 0, px(6)
        for part in self.parts:
            size = part.sizeHint().boundedTo(QSize(self.width(), 10_000))
            if corner.x() and corner.x() + size.width() > self.width():
                corner = QPoint(0, bottom + gap)
            part.setGeometry(QRect(corner, size))
            bottom = max(bottom, corner.y() + size.height())
            corner += QPoint(size.width() + gap, 0)
        self.setFixedHeight(bottom)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()


class Dots(QWidget):
    """A dot for each page: filled when it is done, and ringed while it is on show."""

    def __init__(self) -> None:
        super().__init__()
        self._done: list[bool] = []
        self._place = 0
        self.setAccessibleName("Pages done")

    def set_pages(self, done: list[bool], place: int) -> None:
        self._done, self._place = done, place
        self.setAccessibleDescription(f"{sum(done)} of {len(done)}")
        self.setToolTip(f"{sum(done)} of {len(done)} pages done")
        self.setFixedSize(px(13) * len(done) if len(done) <= 12 else 0, px(13))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = QColor(colours().accent)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, done in enumerate(self._done):
                centre = QPointF(px(13) * (place + 0.5), self.height() / 2)
                painter.setPen(QPen(accent if done else QColor(colours().faint), 1))
                painter.setBrush(accent if done else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(centre, px(5) / 2, px(5) / 2)
                if place == self._place:
                    painter.setPen(QPen(accent, 1))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(centre, px(10) / 2, px(10) / 2)
