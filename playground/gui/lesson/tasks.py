"""The row of the lesson bar where a learner answers, guesses, or watches a goal."""

import math
import time
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from playground.core.lessons import goals
from playground.core.lessons.lesson import MAX_LABEL, MAX_TEXT, Page, Question, Work, current_page
from playground.core.lessons.pages import awaits_guess
from playground.core.lessons.questions import answered_number, is_close, revealed_number, settles, with_answer
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.lesson.parts import Flow, Paragraph, short_name
from playground.gui.lesson.turning import is_writing, set_progress
from playground.gui.theme import look, number_text
from playground.gui.widgets.basics import STRETCH, LiveLabel, button, column, label, row, set_property
from playground.gui.widgets.number_box import NumberBox

_SLOW_CHECK = 0.002  # Seconds. A quicker check follows every edit; a slower one gets a tenth of the time.
_TRAINING_PAUSE = 0.1


def create(editor: Editor, page: Page) -> QWidget:
    if page.question is None:
        return GoalTask(editor)
    kinds = {"guess": GuessTask, "choice": ChoiceTask, "number": NumberTask, "words": WordsTask}
    return kinds[page.question.kind](editor, page, page.question)


class NameTask(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._name = QLineEdit(maxLength=MAX_LABEL)
        self._name.setAccessibleName("Your name")
        self._name.returnPressed.connect(self._start)
        self.setLayout(
            row(label("Your name", "strong"), self._name, button("Start", self._start, primary=True), STRETCH)
        )

    def _start(self) -> None:
        editor = self._editor
        if name := " ".join(self._name.text().split()):
            set_progress(editor, replace(editor.document.progress, pupil=name))


class GoalTask(Follower):
    follows = Change.VALUES | Change.DATA | Change.SETTINGS | Change.LESSON | Change.COVER | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._wanted, self._state = LiveLabel(role="strong"), LiveLabel()
        self._wanted.setAccessibleName("Goal")
        self._state.setAccessibleName("Goal status")
        self.setLayout(column(self._wanted, self._state, spacing=0))
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._resume)
        self._stale = self._training = False

    def refresh(self, change: Change) -> None:
        self._training, self._stale = bool(change & Change.TRAINING), True
        if not self._pause.isActive():
            self._resume()

    def _resume(self) -> None:
        editor, page = self.editor, current_page(self.editor.document)
        if not self._stale or page is None or page.goal is None:
            return
        self._stale, began = False, time.thread_time()
        verdict = goals.judge(editor.document, page, look().digits)
        cost = time.thread_time() - began
        if self._training or cost > _SLOW_CHECK:
            self._pause.start(round(1000 * max(10 * cost, _TRAINING_PAUSE * self._training)))
        done, shown = editor.document.progress.on(page).done, verdict.now
        if editor.cover.any and not verdict.problem:
            shown = "Outputs are covered"
        mark = "✓ Reached. " if verdict.met else "✓ Reached earlier. " if done else ""
        self._wanted.setText(f"Goal: {goals.wording(editor.structure, page)}")
        self._state.setText(mark + (verdict.problem or shown))
        set_property(self._state, "role", "selected" if mark else "problem" if verdict.problem else "muted")
        if verdict.met and not done and not is_writing(editor):
            set_progress(editor, goals.with_solution(editor.document, page))


class _QuestionTask(Follower):
    follows = Change.LESSON | Change.LOOK

    def __init__(self, editor: Editor, page: Page, question: Question) -> None:
        super().__init__(editor)
        self.page, self.question = page, question
        self.feedback = Paragraph("Feedback", "selected", 4)

    @property
    def work(self) -> Work:
        return self.editor.document.progress.on(self.page)

    def answer(self, text: str) -> None:
        if is_writing(self.editor):
            self.editor.notify("To try the question, choose Preview.", problem=False)
            return
        was_done = self.work.done
        set_progress(self.editor, with_answer(self.editor.document.progress, self.page, text))
        if self.work.done and not was_done:
            self.editor.change_view(covered=frozenset(), locked=self.page.view.locked)

    def refresh(self, change: Change) -> None:
        answers = self.work.answers
        if not answers:
            self.feedback.set_text("")
        elif settles(self.question, answers[-1]):
            self.feedback.set_text(
                f"{self.praise(answers[-1])} {self.question.explanation}".strip(), "selected"
            )
        else:
            # The count shows that a second wrong answer was heard.
            again = f" ({len(answers)} tries)" if len(answers) > 1 else ""
            hint = ", or ask for a hint" if self.page.hint else ""
            self.feedback.set_text(f"✗ Not quite{again}. Have another go{hint}.", "problem")

    def praise(self, answer: str) -> str:
        return "✓ Right."


class ChoiceTask(_QuestionTask):
    def __init__(self, editor: Editor, page: Page, question: Question) -> None:
        super().__init__(editor, page, question)
        self._buttons = {choice: self._button(choice) for choice in question.choices}
        self._flow = Flow()
        self._flow.set_parts(list(self._buttons.values()))
        self.setLayout(column(self._flow, self.feedback, spacing=6))

    def refresh(self, change: Change) -> None:
        super().refresh(change)
        self._flow.arrange()
        for choice, each in self._buttons.items():
            each.setChecked(self.work.answers[-1:] == (choice,))

    def _button(self, choice: str) -> QPushButton:
        def choose() -> None:
            self.answer(choice)
            self.refresh(Change.LESSON)  # A second click must not clear the chosen button.

        result = button(choice, choose)
        result.setCheckable(True)
        return result


class NumberTask(_QuestionTask):
    prompt, action, reminder = "Your answer", "Check", "Type a number first."

    def __init__(self, editor: Editor, page: Page, question: Question) -> None:
        super().__init__(editor, page, question)
        latest = answered_number(self.work.answers[-1]) if self.work.answers else math.nan
        self.box = NumberBox(self.prompt, latest if math.isfinite(latest) else math.nan, optional=True)
        self.box.finished.connect(self._entered)
        self.entry, self.caption = QWidget(), label(self.prompt, "strong")
        self.entry.setLayout(row(self.caption, self.box, button(self.action, self.submit), STRETCH))
        self.setLayout(column(self.entry, self.feedback, spacing=6))

    def submit(self) -> None:
        self.box.finish()
        if math.isnan(self.box.value()):
            self.submit_nothing()
        else:
            self.answer(repr(self.box.value()))

    def submit_nothing(self) -> None:
        self.editor.notify(self.reminder, problem=False)
        self.box.setFocus()

    def _entered(self) -> None:
        if self.box.hasFocus() and not math.isnan(self.box.value()):  # Enter, rather than leaving the box.
            self.submit()


class GuessTask(NumberTask):
    follows = _QuestionTask.follows | Change.COVER
    prompt, action, reminder = "Your guess", "Reveal", "Type a guess first. A rough one is fine."

    def submit_nothing(self) -> None:
        if self.editor.presenting:
            self.answer("")
        else:
            super().submit_nothing()

    def answer(self, text: str) -> None:
        if not self.work.answers:
            super().answer(text)

    def refresh(self, change: Change) -> None:
        editor, output = self.editor, self.question.output
        waiting = awaits_guess(self.page, self.work) and not is_writing(editor)
        if waiting and output in editor.structure.place and not editor.cover.hides(output):
            self.answer("")  # Uncovered some other way, so a later guess would be no guess.
        super().refresh(change)
        self.entry.setVisible(not self.work.answers)
        if len(editor.structure.neurons) > 1 and output in editor.structure.place:
            self.caption.setText(f"{self.prompt} for “{short_name(editor.structure, output)}”")

    def praise(self, answer: str) -> str:
        guess, truth = answered_number(answer), revealed_number(self.editor.document, self.page)
        if math.isnan(guess):
            return f"It came to {number_text(truth)}."
        if is_close(guess, truth, self.question.within):
            return f"✓ You guessed {number_text(guess)}, and it came to {number_text(truth)}."
        return f"You guessed {number_text(guess)}, but it came to {number_text(truth)}."


class WordsTask(_QuestionTask):
    """Every keystroke is kept, so that neither saving nor turning the page can lose half a sentence."""

    def __init__(self, editor: Editor, page: Page, question: Question) -> None:
        super().__init__(editor, page, question)
        self._finished = bool(self.work.answers)
        box = QLineEdit(self.work.answers[-1] if self.work.answers else "", maxLength=MAX_TEXT)
        box.setAccessibleName("Your answer")
        box.textEdited.connect(self.answer)
        box.returnPressed.connect(self._finish)
        entry = row(label("Your answer", "strong"), box, button("Answer", self._finish))
        self.setLayout(column(entry, self.feedback, spacing=6))

    def refresh(self, change: Change) -> None:
        kept = self._finished and self.work.done
        self.feedback.set_text(f"✓ Kept. {self.question.explanation}".strip() if kept else "")

    def _finish(self) -> None:
        self._finished = True
        self.refresh(Change.LESSON)
