"""The part of the lesson editor that chooses a page's question or goal."""

from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from playground.core.controls import LOCKABLE
from playground.core.errors import Refusal
from playground.core.lessons.authoring import usual_locks
from playground.core.lessons.lesson import Goal, GoalKind, Page, Question, QuestionKind
from playground.core.structure import Structure
from playground.gui.lesson.text_box import TextBox
from playground.gui.widgets.basics import Choice, label
from playground.gui.widgets.number_box import NumberBox

KINDS = {
    "none": "Nothing: just read",
    "carry": "Carry on from the page before",
    "guess": "Guess a covered number",
    "choice": "Question: choose one",
    "number": "Question: a number",
    "words": "Question: in their own words",
    "output": "Goal: reach a value",
    "above": "Goal: at least a value",
    "below": "Goal: at most a value",
    "rows": "Goal: every row right",
    "accuracy": "Goal: test accuracy",
    "loss": "Goal: training loss",
    "test_loss": "Goal: test loss",
}
_VALUE_TITLES = {
    "number": "Answer",
    "output": "Value",
    "above": "At least",
    "below": "At most",
    "accuracy": "At least, %",
    "loss": "At most",
    "test_loss": "At most",
}
_FIRST_VALUES = {"accuracy": 0.9, "loss": 0.01, "test_loss": 0.01}
_MOST_NEURONS = 200


class TaskForm(QWidget):
    edited = Signal(object, object)  # The changed page, and the gesture that it belongs to.

    def __init__(self) -> None:
        super().__init__()
        self._page, self._first_output = Page(0), 0
        self._kind = Choice("Task", ((title, kind) for kind, title in KINDS.items()))
        self._output, self._right = Choice("Neuron"), Choice("Right choice")
        self._value, self._within = NumberBox("Wanted value"), NumberBox("Margin", least=0)
        self._choices = TextBox("Choices", "One choice on each line", lines=3)
        self._explanation = TextBox("Explanation", "An explanation, shown after the answer", lines=2)
        self._value_title, self._problem = label(), label(role="problem", wrap=True)
        self._locks = label(role="muted", wrap=True)
        self._locks.setAccessibleName("Locked on this page")
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(self._kind)
        form.addRow("Neuron", self._output)
        form.addRow(self._value_title, self._value)
        form.addRow("Give or take", self._within)
        form.addRow(self._choices)
        form.addRow(self._problem)
        form.addRow("Right", self._right)
        form.addRow(self._explanation)
        form.addRow(self._locks)
        self._kind.chosen.connect(self._choose_kind)
        self._output.chosen.connect(lambda node_id: self._change(None, output=node_id))
        self._right.chosen.connect(lambda place: self._change(None, answer=float(place)))
        self._value.edited.connect(self._change_value)
        self._within.edited.connect(lambda within: self._change(self._within.gesture, within=within))
        self._choices.edited.connect(self._change_choices)
        self._explanation.edited.connect(lambda text: self._change(self._explanation, explanation=text))

    def show_page(self, page: Page, structure: Structure) -> None:
        self._page, self._first_output = page, structure.outputs[0].id
        question, task = page.question, page.question or page.goal
        kind = task.kind if task else "carry" if page.carries_on else "none"
        self._kind.set_value(kind)
        neurons = [*structure.outputs, *structure.neurons[: -len(structure.outputs)]][:_MOST_NEURONS]
        self._output.set_options((structure.name(node.id), node.id) for node in neurons)
        if task:
            self._output.set_value(task.output)
            self._within.setValue(task.within)
        if page.goal:
            self._value.setValue(round(100 * page.goal.value, 10) if kind == "accuracy" else page.goal.value)
        if question:
            self._value.setValue(question.answer)
            self._explanation.set_text(question.explanation)
            self._right.set_options((choice, place) for place, choice in enumerate(question.choices))
            self._right.set_value(question.answer)
            if self._typed_choices() != question.choices:  # Blank lines stay while a list is typed.
                self._choices.set_text("\n".join(question.choices))
        self._value_title.setText(_VALUE_TITLES.get(kind, ""))
        locks = ", ".join(title.lower() for name, title in LOCKABLE.items() if name in page.view.locked)
        self._locks.setText(f"Locked for pupils: {locks}.")
        for widget, shown in (
            (self._output, kind == "guess" or bool(page.goal and page.goal.about_output)),
            (self._value, kind in _VALUE_TITLES),
            (self._within, kind in ("guess", "number", "output", "rows")),
            (self._choices, kind == "choice"),
            (self._problem, False),
            (self._right, kind == "choice"),
            (self._explanation, question is not None),
            (self._locks, bool(locks)),
        ):
            self._form.setRowVisible(widget, shown)

    def _choose_kind(self, kind: Any) -> None:
        old = self._page.question or self._page.goal
        if old and old.kind == kind:
            return
        output = old.output if old else self._first_output
        page = replace(self._page, question=None, goal=None, carries_on=kind == "carry")
        if kind in get_args(QuestionKind.__value__):
            page = replace(page, question=Question(kind, output, ("Yes", "No") if kind == "choice" else ()))
        elif kind in get_args(GoalKind.__value__):
            goal = Goal(kind, _FIRST_VALUES.get(kind, 0.0), output)
            page = replace(page, goal=goal)
            if page.view.locked in (frozenset(), usual_locks(self._page.goal or goal)):
                page = replace(page, view=replace(page.view, locked=usual_locks(goal)))
        self.edited.emit(page, None)

    def _change_value(self, value: float) -> None:
        if goal := self._page.goal:
            self._change(self._value.gesture, value=value / 100 if goal.kind == "accuracy" else value)
        else:
            self._change(self._value.gesture, answer=value)

    def _typed_choices(self) -> tuple[str, ...]:
        return tuple(line.strip() for line in self._choices.toPlainText().splitlines() if line.strip())

    def _change_choices(self) -> None:
        question = self._page.question
        if question is None or question.kind != "choice":
            return
        choices = self._typed_choices()
        right = question.choices[int(question.answer)]
        place = choices.index(right) if right in choices else min(question.answer, len(choices) - 1)
        self._change(self._choices, choices=choices, answer=float(place))

    def _change(self, gesture: object, **changes: Any) -> None:
        page = self._page
        try:
            if page.question:
                page = replace(page, question=replace(page.question, **changes))
            elif page.goal:
                page = replace(page, goal=replace(page.goal, **changes))
        except Refusal as refusal:
            self._problem.setText(str(refusal))
            self._form.setRowVisible(self._problem, True)
        else:
            self._form.setRowVisible(self._problem, False)
            self.edited.emit(page, gesture)
