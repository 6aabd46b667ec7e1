"""The row of buttons, the speed slider, and the figures under them."""

import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from playground.core.learning.metrics import Score
from playground.core.numbers import format_number
from playground.core.wording import counted
from playground.gui.pace import FASTEST, SLOWEST
from playground.gui.theme import colours, look, px
from playground.gui.trainer import Trainer
from playground.gui.widgets.basics import STRETCH, Choice, LiveLabel, button, label, row, tip_text
from playground.gui.widgets.plot import pen
from playground.gui.widgets.slider import Slider

_NOTCHES = 50  # Ten to each tenfold of speed.
_FEWEST_FOR_PERCENT = 20  # 83% would hide that there are only six test rows.
VIEWS = (("Loss", "loss"), ("Results", "results"), ("Landscape", "landscape"))


class Controls(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer = trainer
        self._play = button("Play", self._toggle, "Start or pause training", primary=True)
        self._play.setCheckable(True)
        update = button("Update", trainer.one_update, "Learn from one batch of rows")
        epoch = button("Epoch", trainer.one_epoch, "Learn from every training row once")
        update.setAccessibleName("One update")
        epoch.setAccessibleName("One epoch")
        rewind = button("Rewind", trainer.rewind, "Rewind to the same starting weights")
        randomise = button("Randomise", trainer.randomise, "Start again from new random weights")
        self._buttons = [self._play, update, epoch, rewind, randomise]
        self._caption, self._pace = label("Speed", "muted"), LiveLabel(role="muted")
        self._speed = Slider("Training speed", 0, _NOTCHES)
        self._speed.setPageStep(5)
        self._speed.valueChanged.connect(self._set_speed)
        self.view = Choice("Show", VIEWS)
        self.view.setToolTip(tip_text("What to show beside the loss curve"))
        pacing = row(self._caption, self._speed, self._pace, STRETCH, self.view, spacing=6)
        self._halves = row(row(*self._buttons, spacing=6), pacing, spacing=6)
        self._halves.setStretchFactor(pacing, 1)
        self.setLayout(self._halves)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(300), super().minimumSizeHint().height())

    def restyle(self, width: int) -> None:
        """Lessons name the buttons, so in less room they keep their words: closer, and then on two lines."""
        padding, wraps = 12 if width >= px(720) else 5, width < px(550)
        for each in self._buttons:
            if each.styleSheet() != (sheet := f"QPushButton {{ padding: 0 {padding}px }}"):
                each.setStyleSheet(sheet)
        self._halves.setDirection(
            QBoxLayout.Direction.TopToBottom if wraps else QBoxLayout.Direction.LeftToRight
        )
        self._play.setMinimumWidth(px(48 + 2 * padding))
        self._caption.setContentsMargins(0 if wraps else px(6), 0, 0, 0)
        self._caption.setVisible(wraps or width >= px(660))
        self._pace.setVisible(width >= px(840))
        self._pace.setFixedWidth(px(118))
        self.view.setMinimumWidth(px(108))
        self._speed.setMaximumWidth(px(120))

    def show_state(self) -> None:
        trainer, speed = self._trainer, self._trainer.speed
        self._play.setChecked(trainer.playing)
        self._play.setText("Pause" if trainer.playing else "Play")
        if not self._speed.isSliderDown():
            self._speed.blockSignals(True)
            self._speed.setValue(round(_NOTCHES * math.log(speed / SLOWEST, FASTEST / SLOWEST)))
            self._speed.blockSignals(False)
        epochs = speed / trainer.per_epoch
        amount, unit = (epochs, "epoch") if epochs >= 1 and trainer.per_epoch > 1 else (speed, "update")
        amount = float(f"{amount:.2g}")
        pace = "Full speed" if speed >= FASTEST else f"{counted(amount, unit)}/s"
        self._pace.setText(pace)
        self._speed.setToolTip(tip_text(f"Speed: {pace}"))

    def _toggle(self) -> None:
        self._trainer.toggle()
        self.show_state()  # The click has pressed the button in, even if training could not start.

    def _set_speed(self, notch: int) -> None:
        speed = SLOWEST * (FASTEST / SLOWEST) ** (notch / _NOTCHES)
        self._trainer.editor.set_option("train.speed", float(f"{speed:.3g}"))


class _LineSample(QWidget):
    def __init__(self, dashed: bool) -> None:
        super().__init__()
        self._dashed = dashed
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(px(16), px(10))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            line = pen(QColor(colours().muted if self._dashed else colours().text), 2, self._dashed)
            line.setCapStyle(Qt.PenCapStyle.FlatCap)
            if self._dashed:
                line.setDashPattern([2, 1])
            painter.setPen(line)
            painter.drawLine(QPointF(0, self.height() / 2), QPointF(self.width(), self.height() / 2))


class Figures(QWidget):
    """The epoch, both losses, and accuracy or R². It is the loss curve's legend too."""

    def __init__(self) -> None:
        super().__init__()
        self._epoch, self._train, self._test, self._quality = (LiveLabel(role="strong") for _ in range(4))
        self._lines = _LineSample(dashed=False), _LineSample(dashed=True)
        layout = row(
            self._epoch, self._lines[0], self._train, self._lines[1], self._test, self._quality, spacing=5
        )
        for each, name, share in (
            (self._epoch, "Epoch", 10),
            (self._train, "Train loss", 11),
            (self._test, "Test loss", 11),
            (self._quality, "Accuracy", 15),
        ):
            each.setAccessibleName(name)
            layout.setStretchFactor(each, share)
        layout.addStretch()
        self.setLayout(layout)

    def restyle(self) -> None:
        for each in (self._epoch, self._train, self._test):
            each.setMaximumWidth(px(130))
        for line in self._lines:
            line.updateGeometry()

    def show_score(self, epochs: float, score: Score) -> None:
        digits = 3 if score.test else look().digits
        whole = epochs == int(epochs) or epochs >= 10
        self._epoch.setText(f"Epoch {int(epochs)}" if whole else f"Epoch {math.floor(100 * epochs) / 100:g}")
        for title, marks, text, line in (
            ("Train", score.train, self._train, self._lines[0]),
            ("Test", score.test, self._test, self._lines[1]),
        ):
            text.setText(
                f"{title} {'≈ ' * marks.estimated}{format_number(marks.loss, digits, whole_digits=6)}"
                if marks
                else ""
            )
            text.setVisible(marks is not None)
            line.setVisible(marks is not None)
        self._quality.setText(_quality(score))
        self._quality.setVisible(bool(self._quality.text()))


def _quality(score: Score) -> str:
    if (marks := score.judged) is None:
        return ""
    about = "≈ " * marks.estimated
    if (right := marks.right) is None:
        r2 = marks.r2
        return "" if r2 is None else f"{'Test ' if score.test else ''}R² {about}{format_number(r2, 3)}"
    if marks.rows < _FEWEST_FOR_PERCENT or not score.test:
        return f"{about}{right:,} of {marks.rows:,} {'tests ' * bool(score.test)}right"
    percent = min(int(100 * right / marks.rows + 0.5), 100 - (right < marks.rows))  # 100% means every row.
    return f"{about}{percent}% of tests right"
