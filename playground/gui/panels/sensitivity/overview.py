"""The first view: the sweep beside the waterfall, with the slope in words beneath."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.panels.sensitivity.choosers import OutputChoice
from playground.gui.panels.sensitivity.focus import CHOICES
from playground.gui.panels.sensitivity.sweep import Sweep
from playground.gui.panels.sensitivity.waterfall import Waterfall
from playground.gui.theme import px
from playground.gui.widgets.basics import column, row
from playground.gui.widgets.caption import Caption


class Overview(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._sweep, self._output = Sweep(editor), OutputChoice(editor)
        self._caption = Caption("Slope in words")
        self._plots = row(self._sweep, Waterfall(editor), spacing=14)
        below = row(self._caption, self._output, spacing=12)
        below.setStretch(0, 1)
        layout = column(self._plots, below, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._sweep.shown.connect(self._follow)

    def _follow(self, change: Change) -> None:
        self._caption.say(self._sweep.verdict.full)
        if change & Change.LOOK:
            self._caption.updateGeometry()
        if change & CHOICES:
            self._output.show_output(self._sweep.output)
            self._share_room()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """The sweep gets more for each unit that it has to show, while the waterfall can spare it."""
        share = (0.48, 0.4, 0.33)[min(max(len(self._sweep.groups), 1), 3) - 1]
        waterfall = round(max(share * self.width(), min(px(235), 0.48 * self.width())))
        self._plots.setStretch(0, self.width() - waterfall)
        self._plots.setStretch(1, waterfall)
