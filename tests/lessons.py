"""A small lesson with every kind of page, for tests of playing, handing out and reviewing."""

from dataclasses import replace

from playground.core.assembly import dense
from playground.core.data.dataset import Dataset
from playground.core.document import Document
from playground.core.editing import add_input
from playground.core.lessons import pages
from playground.core.lessons.lesson import Goal, Lesson, Page, Question, Setup
from playground.core.view import View

TIME, CALORIES_FIELD, TIME_NODE, CALORIES = 1, 2, 3, 4
WEIGHT = (TIME_NODE, CALORIES)
READ, GUESS, GOAL, CHOICE, NUMBER, WORDS, ROWS, CARRY = range(8)


def sample_lesson():
    small = Document.of(dense([[[2.0]]], inputs=["Time"], outputs=["Calories"]), {TIME: 30}, title="Sample")
    setup = Setup.of(small)
    grown = Setup.of(small.with_network(add_input(small.network)))
    rows = replace(setup, data=Dataset({TIME: [1.0, 2.0, 3.0], CALORIES_FIELD: [5.0, 10.0, 15.0]}))
    whole = [
        Page(1, "Read <b>this</b>.", setup=setup),
        Page(2, "Guess.", question=Question("guess", CALORIES, explanation="30 × 2."), setup=setup),
        Page(
            3,
            "Reach 90.",
            hint="Try 3.",
            goal=Goal("output", 90, CALORIES),
            view=View(locked=frozenset({"inputs", "structure"})),
            setup=setup,
        ),
        Page(4, "Choose.", question=Question("choice", choices=("Up", "Down & out"), answer=1), setup=grown),
        Page(5, "Work it out.", question=Question("number", answer=0.3, within=0.01), setup=setup),
        Page(6, "Why?", question=Question("words"), setup=setup),
        Page(7, "Fit the rows.", goal=Goal("rows"), setup=rows),
        Page(8, "Look at yours.", carries_on=True, setup=rows),
    ]
    return pages.from_the_top(replace(small, lesson=Lesson("sample").with_pages(whole)))
