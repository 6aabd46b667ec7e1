"""The training settings and the data tools, at the top of the inspector."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QSizePolicy, QToolButton, QWidget

from playground.core.learning.losses import gives_chances, loss_formula
from playground.core.learning.obstacles import is_perceptron, movable
from playground.core.learning.samples import task_of
from playground.core.learning.settings import MOST_EPOCHS
from playground.gui.data_tools import DataTools
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.theme import px
from playground.gui.widgets.basics import STRETCH, Choice, button, column, heading, label, row, tip_text
from playground.gui.widgets.number_box import NumberBox

_USUAL_PENALTY = 0.001
_PENALTIES = {"None": (), "L1": ("l1",), "L2": ("l2",), "L1 and L2": ("l1", "l2")}


class Sidebar(Follower):
    follows = Change.SETTINGS | Change.WEIGHTS | Change.DATA | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._loss = Choice("Loss", [("Squared", "squared"), ("Cross-entropy", "cross_entropy")])
        self._method = Choice("Method", [("Descent", "descent"), ("Momentum", "momentum"), ("Adam", "adam")])
        self._penalty = Choice("Penalty", _PENALTIES.items())
        self._over_rows = Choice("Over the rows", [("Mean", "mean"), ("Sum", "sum")])
        self._boxes = {
            "rate": NumberBox("Learning rate", least=0),
            "batch": NumberBox("Batch", least=1, most=MOST_EPOCHS, whole=True, optional=True),
            "l1": NumberBox("L1 strength", least=0),
            "l2": NumberBox("L2 strength", least=0),
            "epochs": NumberBox("Epochs to play", least=1, most=MOST_EPOCHS, whole=True, optional=True),
        }
        self._boxes["batch"].lineEdit().setPlaceholderText("All rows")
        self._boxes["epochs"].lineEdit().setPlaceholderText("No limit")
        self._shuffle, self._halved = QCheckBox("Shuffle each epoch"), QCheckBox("Halve the squared error")
        self._log = QCheckBox("Loss in powers of ten")
        self._note, self._formula = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._more = QToolButton()
        self._more.setAccessibleName("More training settings")
        self._draw = button("Draw points", self._toggle_drawing, "Draw and erase rows of data on the map")
        self._draw.setCheckable(True)
        self._penalties: tuple[str, ...] = ()

        form = column(spacing=6)
        self._rows: dict[QWidget, tuple[QWidget, str]] = {}  # Each control's caption, and what hides it.
        for control, hidden_by, tip in (
            (self._loss, "loss", "How the errors are added up into one number"),
            (self._method, "method", "How a gradient becomes a change of the weights"),
            (self._boxes["rate"], "rate", "How far each update moves the weights"),
            (
                self._boxes["batch"],
                "batch",
                "How many rows each update learns from. Empty means all of them.",
            ),
            (self._penalty, "penalty", "Pulls the weights towards 0, which works against overfitting"),
            (self._boxes["l1"], "penalty", "Adds strength × the weight's sign to its gradient"),
            (self._boxes["l2"], "penalty", "Adds strength × the weight to its gradient"),
            (self._boxes["epochs"], "", "Play pauses after this many more epochs. Empty means never."),
            (self._over_rows, "loss", "Whether the rows' errors are averaged or added up"),
        ):
            self._rows[control] = label(control.accessibleName()), f"train.{hidden_by}"
            control.setToolTip(tip_text(tip))
            if control is not self._over_rows:
                form.addLayout(self._line(control))
        self._rare = QWidget()
        over_rows = self._line(self._over_rows)
        self._rare.setLayout(
            column(self._shuffle, self._halved, over_rows, self._formula, self._log, spacing=6)
        )
        top = row(heading("Training"), STRETCH, self._more)
        data = column(DataTools(editor), self._draw, margins=(0, 10, 0, 0), spacing=6)
        self.setLayout(column(top, form, self._note, self._rare, data, spacing=4))
        self._connect()

    def _line(self, control: QWidget) -> QBoxLayout:
        """The control takes what its caption leaves, up to the usual width."""
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = row(self._rows[control][0], STRETCH, control, spacing=4)
        line.setStretchFactor(control, 1000)
        return line

    def _connect(self) -> None:
        for name, choice in (("loss", self._loss), ("method", self._method), ("over_rows", self._over_rows)):
            choice.chosen.connect(lambda value, name=name: self._change(None, **{name: value}))
        for name, box in self._boxes.items():
            box.edited.connect(lambda value, name=name: self._type(name, value))
        for name, tick in (("shuffle", self._shuffle), ("halved", self._halved)):
            tick.clicked.connect(
                lambda on=False, name=name, tick=tick: self._change(None, **{name: tick.isChecked()})
            )
        for tick in (self._shuffle, self._halved, self._log):
            tick.setAccessibleName(tick.text())
        self._penalty.chosen.connect(self._choose_penalty)
        self._log.clicked.connect(self._toggle_logarithm)
        self._more.clicked.connect(self._toggle_more)

    def refresh(self, change: Change) -> None:
        if not change & Change.TRAINING or change & self.follows != Change.WEIGHTS:
            self._note.setText(self._remark())
            self._note.setVisible(bool(self._note.text()))
        if not change & ~(Change.WEIGHTS | Change.TRAINING):
            return
        document, view = self.editor.document, self.editor.view
        settings, structure = document.settings, document.structure
        # A strength passes through 0 while 0.01 is typed, and its box must not vanish then.
        typing = [name for name in self._penalties if self._boxes[name].hasFocus()]
        self._penalties = tuple(name for name in ("l1", "l2") if getattr(settings, name) or name in typing)
        self._penalty.set_value(self._penalties)
        for name, choice in (("loss", self._loss), ("method", self._method), ("over_rows", self._over_rows)):
            choice.set_value(getattr(settings, name))
        for name, box in self._boxes.items():
            value = getattr(settings, name)
            box.setValue(math.nan if value is None else value)
        for tick, ticked, hidden_by in (
            (self._shuffle, settings.shuffle, "train.batch"),
            (self._halved, settings.halved, "train.loss"),
        ):
            tick.setChecked(ticked)
            tick.setVisible(hidden_by not in view.hidden)
            tick.setEnabled("settings" not in view.locked)
        unused = [self._boxes[name] for name in ("l1", "l2") if name not in self._penalties]
        unused += [self._boxes["batch"]] * task_of(document).typed
        widest = max(caption.sizeHint().width() for caption, _ in self._rows.values())
        for control, (caption, hidden_by) in self._rows.items():
            caption.setMinimumWidth(0 if control is self._loss else widest)  # Cross-entropy needs the room.
            for part in (control, caption):
                part.setVisible(hidden_by not in view.hidden and control not in unused)
            control.setEnabled("settings" not in view.locked)
            control.setMinimumWidth(px(130 if control is self._loss else 96))
            control.setMaximumWidth(px(144))
        self._log.setChecked(view.options.get("train.log") is True)
        self._formula.setText(f"Loss = {loss_formula(structure, settings)}")
        self._rare.setVisible(more := view.options.get("train.more") is True)
        self._more.setText("Less" if more else "More")
        self._draw.setChecked(view.options.get("train.draw") is True)
        self._draw.setVisible(structure.image_shape is None)
        self._draw.setEnabled("data" not in view.locked)

    def _remark(self) -> str:
        network, settings = self.editor.network, self.editor.document.settings
        if is_perceptron(network, movable(network, self.editor.view)):
            return (
                "A step learns by the perceptron rule: add rate × (target − output) × input to each weight."
            )
        if settings.loss == "cross_entropy" and not gives_chances(network.structure):
            return "Cross-entropy needs sigmoid, tanh or softmax outputs, so squared error is in use."
        return ""

    def _change(self, gesture: object, **changes: Any) -> None:
        self.editor.edit(
            "Change training settings", lambda d: replace(d, settings=replace(d.settings, **changes)), gesture
        )

    def _type(self, name: str, value: float) -> None:
        box = self._boxes[name]
        self._change(box.gesture, **{name: None if math.isnan(value) else int(value) if box.whole else value})

    def _choose_penalty(self, names: tuple[str, ...]) -> None:
        old = self.editor.document.settings
        usual = old.l1 or old.l2 or _USUAL_PENALTY
        self._change(None, **{name: (getattr(old, name) or usual) * (name in names) for name in ("l1", "l2")})

    def _toggle(self, name: str) -> None:
        self.editor.set_option(name, None if self.editor.view.options.get(name) is True else True)

    def _toggle_more(self) -> None:
        self._toggle("train.more")

    def _toggle_logarithm(self) -> None:
        self._toggle("train.log")

    def _toggle_drawing(self) -> None:
        self._toggle("train.draw")
