"""Check my working: one number box that moves from blank to blank, and the marks."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox

from playground.core.errors import Refusal
from playground.core.explaining.checking import ADVICE, Answer, Verdict, mark, questions
from playground.core.explaining.forward import ALWAYS_SHOWN, covers
from playground.core.explaining.walk import Step
from playground.core.explaining.working import Equation, Number, Slot, Sum
from playground.gui.panels.arithmetic.content import Part
from playground.gui.panels.arithmetic.sheet import Sheet
from playground.gui.theme import fixed_font, look
from playground.gui.typeset.blocks import Zone
from playground.gui.widgets.hint import hide_hint, show_hint
from playground.gui.widgets.number_box import NumberBox, read_number

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Checker(QObject):
    marked = Signal()
    passed = Signal()  # Enter, with everything right.

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.answers: dict[Slot, Answer] = {}  # Kept from neuron to neuron, so that rounding carries over.
        self.verdicts: dict[Slot, Verdict] = {}
        self.asked: dict[Slot, Sum] = {}
        self.current: Slot | None = None
        self._sheet, self._equations = sheet, list[Equation]()
        self._step: Step | None = None
        self.box = NumberBox("Your answer", math.nan, optional=True)
        self.box.setParent(sheet.viewport())
        self.box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.hide()
        self.box.installEventFilter(self)
        sheet.moved.connect(self._place_box)

    @property
    def all_right(self) -> bool:
        return all(self.verdicts.get(slot) == "right" for slot in self.asked)

    def pose(self, step: Step | None) -> None:
        """Answers stay when the numbers change, and are marked again."""
        if step is None and self._step is None:
            return
        self._step = step
        if step is None:
            self.answers.clear()
        self._equations = step.equations if step else []
        self.asked = {}
        for each in questions(self._equations):
            unknown = (n.slot for n in each.numbers if n.slot and n.slot not in self.asked)
            slot = each.answer.slot
            if slot and slot.kind not in ALWAYS_SHOWN and not any(map(self._is_withheld, unknown)):
                self.asked[slot] = each
        self._mark()
        if self.current not in self.asked:
            self._open(self._next_blank())

    def parts(self) -> Sequence[Part]:
        """With the learner's numbers in place of those that they are asked for."""
        return [equation.with_numbers(self._own) for equation in self._equations]

    def status(self) -> tuple[str, bool]:
        """What to tell the learner, and whether it is about a slip."""
        for slot, verdict in self.verdicts.items():
            if verdict != "right":
                return f"{self._name(slot)}: {ADVICE[verdict]}", True
        if not self.asked:
            return "Nothing to work out here. Walk on.", False
        if self.all_right:
            return "✓ All right. Press Enter to go on.", False
        return f"{len(self.verdicts)} of {len(self.asked)} right. Type a number, then Enter.", False

    def rim(self, zone: Zone) -> str:
        verdict = self.verdicts.get(zone.slots[0]) if zone.slots and zone.slots[0] else None
        return {None: "outline", "right": "text"}.get(verdict, "danger")

    def go_to(self, slot: Slot | None) -> None:
        if self._take() and slot:
            self._open(slot)
            self.marked.emit()
        self.focus()

    def focus(self) -> None:
        if self.current:
            self._sheet.bring_into_view(self._is_current)
            self.box.setFocus()
            self.box.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self.current and self._step:
            self._take()
            self.marked.emit()
        if event.type() == QEvent.Type.Wheel:
            return True
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or not self.current:
            return False
        slots, key = list(self.asked), event.key()
        if key in _ENTER:
            was_right = self.all_right
            if self._take() and was_right and self.all_right:
                self.passed.emit()
            else:
                self.go_to(self._next_blank() if not self.all_right else self.current)
            return True
        forward, back = (Qt.Key.Key_Tab, Qt.Key.Key_Down), (Qt.Key.Key_Backtab, Qt.Key.Key_Up)
        at = slots.index(self.current) + (key in forward) - (key in back)
        if key in forward + back and 0 <= at < len(slots):
            self.go_to(slots[at])
            return True
        return key in (Qt.Key.Key_Up, Qt.Key.Key_Down)  # Stepping a guess would let a learner hunt.

    def _is_withheld(self, slot: Slot) -> bool:
        """By the teacher, whose cover stays on throughout."""
        return self._step is not None and covers(self._step.chosen, slot)

    def _own(self, number: Number) -> Number:
        """What is not asked for, such as 776 small terms added up, is given."""
        if number.slot and number.slot in self.asked and number.slot in self.answers:
            return number._replace(value=self.answers[number.slot].value)
        return number.behind(lambda slot: slot in self.asked or self._is_withheld(slot))

    def _take(self) -> bool:
        """Takes in what is in the box. False if it is no number."""
        if not self.current:
            return True
        text = self.box.text().strip()
        try:
            if text == self.box.property("opened with"):
                return True
            if text:
                self.answers[self.current] = Answer.typed(read_number(text), text)
            else:
                self.answers.pop(self.current, None)
        except Refusal as refusal:
            show_hint(self.box, str(refusal))
            return False
        hide_hint(self.box)
        self.box.setProperty("opened with", text)
        self._mark()
        return True

    def _mark(self) -> None:
        self.verdicts = mark(list(self.asked.values()), self.answers, look().digits)

    def _next_blank(self) -> Slot | None:
        """The first slip, or else the first blank."""
        slips = [slot for slot, verdict in self.verdicts.items() if verdict != "right"]
        return next(
            iter([*slips, *(slot for slot in self.asked if slot not in self.answers), *self.asked]), None
        )

    def _open(self, slot: Slot | None) -> None:
        self.current = None
        self.box.finish()
        self.box.setValue(self.answers[slot].value if slot and slot in self.answers else math.nan)
        self.box.setProperty("opened with", self.box.text())
        if slot:
            self.box.setAccessibleName(f"Your answer for {self._name(slot)}")
        self.current = slot
        self._place_box()

    def _name(self, slot: Slot) -> str:
        subjects = (each.subject for each in self._equations if each.result.slot == slot)
        return next(subjects, self.asked[slot].answer.name)

    def _is_current(self, zone: Zone) -> bool:
        return zone.look == "box" and zone.slots == (self.current,)

    def _place_box(self) -> None:
        if not self.current:
            if self.box.hasFocus():  # Otherwise the next keys would land in some other part of the window.
                self._sheet.setFocus()
            self.box.hide()
        elif zone := next(filter(self._is_current, self._sheet.page.zones()), None):
            area, slipped = self._sheet.on_screen(zone.area).toRect(), self.rim(zone) == "danger"
            self.box.setFont(fixed_font(self._sheet.style_used.size))
            self.box.setStyleSheet(
                _BOX.format(rim=getattr(look().colours, "danger" if slipped else "accent"))
            )
            self.box.setGeometry(area.adjusted(-1, -1, 1, 1))
            self.box.show()


_BOX = "QAbstractSpinBox {{ border: 2px solid {rim}; min-height: 0; padding: 0; font-weight: 400; }}"
