"""The training settings, at the top of the inspector."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from playground.core.learning.losses import gives_chances, loss_formula
from playground.core.learning.obstacles import is_perceptron, movable
from playground.core.learning.samples import task_of
from playground.core.learning.settings import MOST_EPOCHS
from playground.gui.data_tools import DataTools
from playground.gui.editor import Change, Editor
from playground.gui.settings_form import SettingsForm
from playground.gui.widgets.basics import Choice, label
from playground.gui.widgets.number_box import NumberBox

_USUAL_PENALTY = 0.001
_PENALTIES = {"None": (), "L1": ("l1",), "L2": ("l2",), "L1 and L2": ("l1", "l2")}
_PERCEPTRON = "A step learns by the perceptron rule: add rate × (target − output) × input to each weight."
_NO_CHANCES = "Cross-entropy needs sigmoid, tanh or softmax outputs, so squared error is in use."
# For each setting: the part of a view that hides it, and its tip.
_SETTINGS = {
    "loss": ("train.loss", "How the errors are added up into one number"),
    "method": ("train.method", "How a gradient becomes a change of the weights"),
    "rate": ("train.rate", "How far each update moves the weights"),
    "batch": ("train.batch", "How many rows each update learns from. Empty means all of them."),
    "penalty": ("train.penalty", "Pulls the weights towards 0, which works against overfitting"),
    "l1": ("train.penalty", "Adds strength × the weight's sign to its gradient"),
    "l2": ("train.penalty", "Adds strength × the weight to its gradient"),
    "epochs": ("", "Play pauses after this many more epochs. Empty means never."),
    "shuffle": ("train.batch", "Each epoch meets the rows in a new order"),
    "halved": ("train.loss", "The half cancels the 2 in a square's slope"),
    "over_rows": ("train.loss", "Whether the rows' errors are averaged or added up"),
}


class Sidebar(SettingsForm):
    follows = Change.SETTINGS | Change.STRUCTURE | Change.MARKS | Change.DATA | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Training", "train.more")
        self._choices = {
            "loss": Choice("Loss", [("Squared", "squared"), ("Cross-entropy", "cross_entropy")]),
            "method": Choice("Method", [("Descent", "descent"), ("Momentum", "momentum"), ("Adam", "adam")]),
            "over_rows": Choice("Over the rows", [("Mean", "mean"), ("Sum", "sum")]),
        }
        self._boxes = {
            "rate": NumberBox("Learning rate", least=0),
            "batch": NumberBox("Batch", least=1, most=MOST_EPOCHS, whole=True, optional=True),
            "l1": NumberBox("L1 strength", least=0),
            "l2": NumberBox("L2 strength", least=0),
            "epochs": NumberBox("Epochs to play", least=1, most=MOST_EPOCHS, whole=True, optional=True),
        }
        self._boxes["batch"].lineEdit().setPlaceholderText("All rows")
        self._boxes["epochs"].lineEdit().setPlaceholderText("No limit")
        self._ticks = {
            "shuffle": QCheckBox("Shuffle each epoch"),
            "halved": QCheckBox("Halve the squared error"),
        }
        self._penalty, self._log = Choice("Penalty", _PENALTIES.items()), QCheckBox("Loss in powers of ten")
        self._note, self._formula = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._controls: dict[str, QWidget] = {
            "penalty": self._penalty,
            **self._choices,
            **self._boxes,
            **self._ticks,
        }
        for name, (_, tip) in _SETTINGS.items():
            self.add(self._controls[name], tip)
        self.form.addWidget(self._formula)
        self.add(self._log, "Shows how a small loss goes on falling")
        self.form.addWidget(self._note)
        self.form.addWidget(DataTools(editor))

        for name, choice in self._choices.items():
            choice.chosen.connect(partial(self._choose, name))
        for name, box in self._boxes.items():
            box.edited.connect(partial(self._type, name))
        for name, tick in self._ticks.items():
            tick.clicked.connect(partial(self._tick, name))
        self._penalty.chosen.connect(self._choose_penalty)
        self._log.clicked.connect(self._toggle_logarithm)

    def refresh(self, change: Change) -> None:
        self._note.setText(remark := self._remark())
        self._note.setVisible(bool(remark))
        document, view = self.editor.document, self.editor.view
        settings = document.settings
        for name, choice in self._choices.items():
            choice.set_value(getattr(settings, name))
        for name, box in self._boxes.items():
            box.setValue(math.nan if (value := getattr(settings, name)) is None else value)
        for name, tick in self._ticks.items():
            tick.setChecked(getattr(settings, name))
        self._log.setChecked(view.options.get("train.log") is True)
        self._formula.setText(f"Loss = {loss_formula(document.structure, settings)}")

        # A strength passes through 0 while 0.01 is typed, and its box must not vanish then.
        wanted = {name: bool(getattr(settings, name)) or box.hasFocus() for name, box in self._boxes.items()}
        self._penalty.set_value(tuple(name for name in ("l1", "l2") if wanted[name]))
        wanted |= dict.fromkeys(("shuffle", "halved", "over_rows"), self.more)
        wanted |= {
            "rate": True,
            "batch": not task_of(document).typed,
            "epochs": self.more or wanted["epochs"],
        }
        shown: dict[QWidget, bool] = {self._formula: self.more, self._log: self.more}
        for name, control in self._controls.items():
            shown[control] = wanted.get(name, True) and _SETTINGS[name][0] not in view.hidden
            control.setEnabled("settings" not in view.locked)
        self.show_controls(shown)

    def _remark(self) -> str:
        network, settings = self.editor.network, self.editor.document.settings
        if is_perceptron(network, movable(network, self.editor.view)):
            return _PERCEPTRON
        return (
            _NO_CHANCES if settings.loss == "cross_entropy" and not gives_chances(network.structure) else ""
        )

    def _change(self, gesture: object, **changes: Any) -> None:
        self.editor.edit(
            "Change training settings", lambda d: replace(d, settings=replace(d.settings, **changes)), gesture
        )

    def _choose(self, name: str, value: object) -> None:
        self._change(None, **{name: value})

    def _tick(self, name: str, *_: bool) -> None:
        self._choose(name, self._ticks[name].isChecked())

    def _type(self, name: str, value: float) -> None:
        box = self._boxes[name]
        self._change(box.gesture, **{name: None if math.isnan(value) else int(value) if box.whole else value})

    def _choose_penalty(self, names: tuple[str, ...]) -> None:
        old = self.editor.document.settings
        usual = old.l1 or old.l2 or _USUAL_PENALTY
        self._change(None, **{name: (getattr(old, name) or usual) * (name in names) for name in ("l1", "l2")})

    def _toggle_logarithm(self) -> None:
        self.editor.set_option("train.log", self._log.isChecked() or None)
