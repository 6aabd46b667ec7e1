"""Sharing the height between the network and the panel, when large text leaves little of it."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter

from playground.gui.canvas.cards import Cards
from playground.gui.canvas.parts import TEXT
from playground.gui.editor import Change
from playground.gui.lesson.present_strip import PresentStrip
from playground.gui.theme import look, px

if TYPE_CHECKING:
    from playground.gui.window import Window

_LEAST_PANEL, _PANEL_UNDER_MAP, _USUAL_PANEL = 152, 165, 200  # Heights, before zoom.
_MOST_NUMBERS = 100


class RoomSharer(QObject):
    """At work only while presenting."""

    def __init__(self, window: Window, strip: PresentStrip) -> None:
        super().__init__(window)
        rows = window.panels.parentWidget()
        assert isinstance(rows, QSplitter)
        self._window, self._rows, self._strip = window, rows, strip
        self._may_fold = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._share)

    def start(self) -> None:
        self._window.editor.changed.connect(self._follow)
        for watched in (self._window, self._rows):
            watched.installEventFilter(self)
        self._follow(Change.OPENED)

    def stop(self) -> None:
        self._window.editor.changed.disconnect(self._follow)
        for watched in (self._window, self._rows):
            watched.removeEventFilter(self)
        self._soon.stop()
        self._strip.unfold()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            if watched is self._window:  # Full screen may come late.
                self._may_fold = True
                self._strip.unfold()
            self._soon.start()
        return False

    def _follow(self, change: Change) -> None:
        if change & (Change.STRUCTURE | Change.VIEW | Change.COVER | Change.OPENED):
            self._may_fold |= bool(change & Change.OPENED)
            self._soon.start()

    def _share(self) -> None:
        """The network gets the height that keeps it readable, and a page's panel folds away if it must."""
        window, canvas = self._window, self._window.canvas
        for _ in range(3):  # Wrapped text passes its new height up one layout at a time.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        may_fold, self._may_fold = self._may_fold, False
        if not window.editor.view.panel:
            return
        upper, lower = self._rows.sizes()
        spare = canvas.height() + lower - self._height_for_numbers()
        is_the_point = window.panels.current and window.panels.current.beside  # The map, or the drawing pad.
        if may_fold and spare < px(_LEAST_PANEL) and not is_the_point:
            self._strip.fold()
        else:
            usual = _PANEL_UNDER_MAP if is_the_point else _USUAL_PANEL
            panel = min(max(spare, px(_LEAST_PANEL)), px(usual), (upper + lower) // 2)
            self._rows.setSizes([upper + lower - panel, panel])

    def _height_for_numbers(self) -> int:
        """What the canvas needs to show every weight at full size. 0 if no height would be enough."""
        editor, canvas = self._window.editor, self._window.canvas
        if len(editor.structure.sources) + len(editor.structure.nodes) > _MOST_NUMBERS:
            return 0
        targets = bool(editor.document.targets)
        cards = Cards(editor, with_maps=False, with_targets=targets, for_paper=False, tight=True)
        size = cards.least_size() * look().smallest / TEXT
        fits = size.width() <= canvas.width() and size.height() <= self._rows.height() - self._strip.height()
        return math.ceil(size.height()) + 1 if fits else 0
