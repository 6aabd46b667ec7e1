"""A splitter that shares out its room by a rule, until the user drags it. Then it remembers their sizes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from playground.gui.faults import reporting
from playground.gui.preferences import remember, remembered
from playground.gui.theme import look

# A size for each part, and None for the one that takes the rest.
type Rule = Callable[[QSize], list[int | None]]


class Split(QSplitter):
    def __init__(self, name: str, direction: Qt.Orientation, parts: Sequence[QWidget], rule: Rule) -> None:
        super().__init__(direction, childrenCollapsible=False, handleWidth=1)
        self._name, self._rule = f"split_{name}", rule
        self._dragged = [int(word) for word in remembered(self._name).split() if word.isdecimal()]
        for part in parts:
            self.addWidget(part)
        self.splitterMoved.connect(self._remember)

    def share(self) -> None:
        wanted = self._rule(self.size())
        if len(self._dragged) == len(wanted) and not look().smallest:  # Presenting has needs of its own.
            wanted = [size and (dragged or size) for size, dragged in zip(wanted, self._dragged, strict=True)]
        across = self.orientation() == Qt.Orientation.Horizontal
        sizes = [
            0
            if size is None or part.isHidden()
            else min(size, part.maximumWidth() if across else part.maximumHeight())
            for size, part in zip(wanted, filter(None, map(self.widget, range(self.count()))), strict=True)
        ]
        sizes[wanted.index(None)] = max((self.width() if across else self.height()) - sum(sizes), 1)
        self.setSizes(sizes)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share()

    def _remember(self) -> None:
        self._dragged = self.sizes()
        remember(self._name, " ".join(map(str, self._dragged)))
