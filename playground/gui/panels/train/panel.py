"""The Train panel itself, which lays out the parts and keeps them on the present network."""

from bisect import bisect_right
from itertools import accumulate, chain

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from playground.core.learning.metrics import Marks, Score, joined, marking
from playground.core.learning.samples import task_of
from playground.core.sensitivity.varying import output_in_focus
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.panels import Panel
from playground.gui.panels.train.controls import VIEWS, Controls, Figures
from playground.gui.panels.train.errand import Errand
from playground.gui.panels.train.landscape import Landscape
from playground.gui.panels.train.loss_curve import LossCurve
from playground.gui.panels.train.map_view import MapView, has_map
from playground.gui.panels.train.results import AgainstActual, Confusion
from playground.gui.panels.train.sidebar import Sidebar
from playground.gui.theme import px
from playground.gui.trainer import trainer_for
from playground.gui.widgets.basics import STRETCH, button, column, label, row


class TrainPanel(Panel):
    follows = Panel.follows & ~(Change.LAYOUT | Change.LESSON | Change.COVER)

    def __init__(self, editor: Editor) -> None:
        self.trainer = trainer_for(editor)  # First, so that it hears of each change before the panel does.
        super().__init__(editor)
        self.beside, self.sidebar = MapView(editor), Sidebar(editor)
        self._controls, self._figures = Controls(self.trainer), Figures()
        self._curve, self._side = LossCurve(self.trainer), QStackedWidget()
        self._reason, self._remedy = label(role="muted", wrap=True), button("Put it right", self._put_right)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._blocked = QWidget()
        self._blocked.setLayout(column(STRETCH, self._reason, row(STRETCH, self._remedy, STRETCH), STRETCH))
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setRowStretch(1, 1)
        self._grid.addWidget(self._curve, 1, 0)
        self._grid.addWidget(self._blocked, 1, 0)
        self._side_views: dict[str, Confusion | AgainstActual | Landscape] = {
            "classes": Confusion(),
            "numbers": AgainstActual(),
            "landscape": Landscape(self.trainer),
        }
        for view in self._side_views.values():
            self._side.addWidget(view)
        self._arranged: tuple[object, ...] = ()
        self.setLayout(column(self._controls, self._grid, margins=(16, 10, 16, 4), spacing=8))
        self._arrange()

        self._exact: tuple[Score, Score] | None = None  # An estimate, and the full score that replaces it.
        self._pending: Score | None = None
        self._errand = Errand(self, self._finish_scoring)
        self._controls.view.chosen.connect(self._choose_view)
        self.trainer.changed.connect(self._follow_trainer)

    def shows_beside(self) -> bool:
        return has_map(self.editor)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(320), self._controls.sizeHint().height() + px(102))

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._errand.resume()
        self._follow_trainer()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._controls.restyle(self.width())
        self._arrange()
        self._follow_trainer()

    def refresh(self, change: Change) -> None:
        if change & Change.LOOK:
            self._controls.restyle(self.width())
            self._figures.restyle()
            self._curve.restyle()
            for view in self._side_views.values():
                view.restyle()
        if change not in Change.WEIGHTS | Change.TRAINING:
            self._controls.show_state()
            self._arrange()
        self._show_score()

    def _follow_trainer(self) -> None:
        if self.isVisible() and not any(change & Change.OPENED for change in self.editor.news):
            self._controls.show_state()
            self._show_score()

    def _view(self) -> str:
        chosen = self.editor.view.options.get("train.show")
        return next((name for _, name in VIEWS if name == chosen), "loss")

    def _arrange(self) -> None:
        problem, view = self.trainer.obstacle(), self._view()
        self._controls.view.set_value(view)
        self._reason.setText(problem.reason if problem else "")
        self._remedy.setText(problem.remedy[0] if problem and problem.remedy else "")
        self._remedy.setAccessibleName(self._remedy.text() or "Put it right")
        task, rows, _ = self.trainer.scorer.sample(self.editor.document)
        split, wide = view != "loss" and len(rows) > 0, self.width() >= px(520 if task.typed else 760)
        arranged = (problem is None, bool(problem and problem.remedy), split, wide)
        if arranged == self._arranged:
            return
        self._arranged = arranged
        self._grid.removeWidget(self._figures)
        self._grid.removeWidget(self._side)
        self._grid.addWidget(self._figures, 0, 0, 1, 1 if wide else 2)
        self._grid.addWidget(self._side, 0 if wide else 1, 1, 2 if wide else 1, 1)
        self._grid.setColumnStretch(0, 4 if wide else 3)
        self._grid.setColumnStretch(1, 3 if split else 0)
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._curve.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._side.setVisible(split)
        self._curve.setVisible(problem is None)
        self._blocked.setVisible(problem is not None)
        self._remedy.setVisible(bool(problem and problem.remedy))

    def _show_score(self) -> None:
        document = self.editor.document
        score, task = self.trainer.scorer.score(document), task_of(document)
        estimated = any(part.estimated for part in (score.train, score.test) if part)
        self._curve.show_score(score)
        if self._exact and self._exact[0] is score:
            score = self._exact[1]
        elif (pending := score if estimated and not self.trainer.playing else None) is not self._pending:
            self._pending, self._exact = pending, None
            parts = (marking(document.network, document.settings, task, r) for r in (task.train, task.test))
            self._errand.begin(chain.from_iterable(parts) if pending else None)
        self._figures.show_score(self.trainer.epochs, score)
        if self._side.isHidden():
            return
        results = "numbers" if task.kind == "numbers" else "classes"
        view = self._side_views["landscape" if self._view() == "landscape" else results]
        self._side.setCurrentWidget(view)
        view.show_score(score, output_in_focus(self.editor.structure, self.editor.view))

    def _finish_scoring(self, parts: list[Marks]) -> None:
        """Every row has been scored: first the training rows, then the test rows."""
        ends = list(accumulate(part.rows for part in parts))
        cut = bisect_right(ends, len(parts[0].task.train))
        if self._pending:
            self._exact = self._pending, Score(joined(parts[:cut]), joined(parts[cut:]))
            self._show_score()

    def _choose_view(self, name: str) -> None:
        self.editor.set_option("train.show", name)

    def _put_right(self) -> None:
        if problem := self.trainer.obstacle():
            self.trainer.remedy(problem)
