"""The Pixels panel, for networks whose inputs are a picture: a pad to draw on, and views of what happens."""

from PySide6.QtWidgets import QStackedWidget

from playground.gui.editor import Change, Editor
from playground.gui.panels import Panel
from playground.gui.panels.pixels.bars import OutputBars
from playground.gui.panels.pixels.desk import Desk
from playground.gui.panels.pixels.views import EvidenceView, MistakesView, SeenView, WeightsView
from playground.gui.widgets.basics import Choice, LiveLabel, column, row

SHOW = "pixels.show"


class PixelsPanel(Panel):
    follows = Change.STRUCTURE | Change.VIEW

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.beside = desk = Desk(editor)
        self._summary = LiveLabel(role="muted")
        self._views = {
            "seen": SeenView(editor, desk.pad),
            "weights": WeightsView(editor),
            "evidence": EvidenceView(editor),
            "mistakes": MistakesView(editor),
        }
        self._choice = Choice("Pixels view", [(view.title, name) for name, view in self._views.items()])
        self._choice.chosen.connect(self._choose)
        self._stack = QStackedWidget()
        for view in self._views.values():
            self._stack.addWidget(view)
            view.summarised.connect(self._show_summary)
        header = row(self._choice, self._summary, spacing=12)
        header.setStretchFactor(self._summary, 1)
        self._halves = row(
            column(header, self._stack), OutputBars(editor), margins=(18, 10, 18, 10), spacing=18
        )
        self._halves.setStretch(0, 4)
        self.setLayout(self._halves)

    def refresh(self, change: Change) -> None:
        name = str(self.editor.view.options.get(SHOW))
        name = name if name in self._views else "seen"
        self._choice.set_value(name)
        self._halves.setStretch(1, 3 if name == "seen" else 0)  # One picture leaves room for longer bars.
        self._stack.setCurrentWidget(self._views[name])
        self._show_summary()

    def _choose(self, name: str) -> None:
        self.editor.set_option(SHOW, name)

    def _show_summary(self) -> None:
        self._summary.setText(self._views[self._choice.value() or "seen"].summary)


def create(editor: Editor) -> Panel:
    return PixelsPanel(editor)
