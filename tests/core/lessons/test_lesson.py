import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core import editing
from playground.core.data.dataset import Dataset
from playground.core.errors import Refusal
from playground.core.learning.settings import Settings
from playground.core.lessons import authoring, goals, pages
from playground.core.lessons.lesson import MAX_ANSWERS, Goal, Page, Setup, current_page, is_complete
from playground.core.lessons.marking import answer_document, marks
from playground.core.lessons.questions import with_answer
from playground.formats import native
from tests.lessons import (
    CALORIES,
    CALORIES_FIELD,
    CARRY,
    CHOICE,
    GOAL,
    GUESS,
    NUMBER,
    ROWS,
    TIME,
    WEIGHT,
    WORDS,
    sample_lesson,
)


def reopened(document):
    return native.decode(native.encode(document))


def answer(document, place, *texts):
    document = pages.turned_to(document, place)
    for text in texts:
        document = replace(document, progress=with_answer(document.progress, current_page(document), text))
    return document


def solve(document, place, weight):
    document = pages.turned_to(document, place).with_values({WEIGHT: weight})
    return replace(document, progress=goals.with_solution(document, current_page(document)))


def verdict(document):
    return goals.judge(document, current_page(document))


def test_pages_store_only_what_changes():
    stored = sample_lesson().lesson.pages
    assert not stored[GUESS].setup.parts
    assert stored[CHOICE].setup.parts.keys() == {"network", "inputs"}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, ROWS), st.integers(-9, 9), st.booleans()), max_size=12))
def test_each_page_keeps_its_own_work_through_turning_and_saving(visits):
    document, weights = sample_lesson(), {}
    for place, weight, save in visits:
        document = pages.turned_to(document, place)
        assert document.value(WEIGHT) == weights.get(place, 2)
        assert document.start_value(WEIGHT) == 2
        assert len(document.structure.fields) == (2 if place == CHOICE else 1)
        document = document.with_values({WEIGHT: weight})
        weights[place] = weight
        if save:
            assert reopened(document) == document
            document = reopened(document)


def test_a_page_that_carries_on_takes_new_work_but_survives_a_look_back():
    document = pages.turned_to(pages.turned_to(sample_lesson(), ROWS).with_values({WEIGHT: 4}), CARRY)
    assert document.value(WEIGHT) == 4
    document = pages.turned_to(pages.turned_to(document.with_values({WEIGHT: 7}), ROWS), CARRY)
    assert document.value(WEIGHT) == 7
    document = pages.turned_to(pages.turned_to(document, ROWS).with_values({WEIGHT: 5}), CARRY)
    assert document.value(WEIGHT) == 5


def test_rebuilding_the_network_on_one_page_leaves_the_others_whole():
    document = sample_lesson()
    network = editing.remove(editing.add_output(document.network), [CALORIES])
    document = pages.turned_to(document.with_network(network).pruned(), GOAL)
    assert verdict(document.with_values({WEIGHT: 3})).met
    assert pages.turned_to(reopened(document), 0).network == network


def test_a_deleted_output_is_named_and_never_meets_a_goal():
    document = pages.turned_to(sample_lesson(), ROWS)
    result = verdict(document.with_network(editing.remove(editing.add_output(document.network), [CALORIES])))
    assert not result.met and "Calories is gone" in result.problem


def test_changing_what_is_locked_meets_no_goal():
    result = verdict(pages.turned_to(sample_lesson(), GOAL).with_values({TIME: 45}))
    assert not result.met and "Inputs" in result.problem


def test_rows_are_the_pages_own():
    document = pages.turned_to(sample_lesson(), ROWS)
    easier = replace(document, data=Dataset({TIME: [1.0], CALORIES_FIELD: [2.0]}))
    assert verdict(easier) == goals.Verdict(False, "0 of 3 right, on the page’s own rows")
    assert verdict(document.with_values({WEIGHT: 5})) == goals.Verdict(True, "3 of 3 right")


def test_loss_is_counted_the_pages_way():
    document = pages.turned_to(sample_lesson(), ROWS).with_values({WEIGHT: 4})
    loss = (1 + 4 + 9) / 3 / 2
    document = replace(document, settings=Settings(halved=False, over_rows="sum"))
    for bound, met in ((loss + 1e-6, True), (loss - 1e-6, False)):
        assert goals.judge(document, replace(current_page(document), goal=Goal("loss", bound))).met == met


def test_accuracy_counts_the_test_rows_only():
    x = np.linspace(-1, 1, 40)
    data = Dataset({TIME: x, CALORIES_FIELD: x > 0}, test_share=0.25)
    document = replace(sample_lesson(), data=data).with_values({WEIGHT: 1})
    right = sum((x[row] >= 0.5) == (x[row] > 0) for row in data.split()[1])
    page = Page(1, goal=Goal("accuracy", 1), setup=Setup.of(document))
    assert right < 10
    assert goals.judge(document, page) == goals.Verdict(False, f"Now {10 * right}% ({right} of 10)")
    assert goals.judge(document.with_values({WEIGHT: 99}), page).met


@pytest.mark.parametrize(
    ("kind", "weight", "met"),
    [
        ("above", 3, True),
        ("above", 2.9, False),
        ("above", 1e308, False),
        ("below", 3, True),
        ("below", 4, False),
    ],
)
def test_bounds_on_an_output(kind, weight, met):
    document = pages.turned_to(sample_lesson(), GOAL).with_values({WEIGHT: weight})
    assert goals.judge(document, replace(current_page(document), goal=Goal(kind, 90, CALORIES))).met == met


def test_the_first_try_outlasts_any_number_of_others():
    document = answer(sample_lesson(), NUMBER, *map(str, range(50)), "0.31")
    work = document.progress.on(current_page(document))
    assert (work.answers[0], work.answers[-1], len(work.answers), work.done) == (
        "0",
        "0.31",
        MAX_ANSWERS,
        True,
    )


def test_a_lesson_is_complete_when_every_page_is_done():
    document = answer(answer(sample_lesson(), GUESS, "1.0"), CHOICE, "Up", "Down & out")
    document = solve(solve(answer(answer(document, NUMBER, "0.3"), WORDS, "Because"), GOAL, 3), ROWS, 5)
    assert not is_complete(document)
    assert is_complete(reopened(pages.turned_to(document, CARRY)))


def test_marks_come_from_the_teachers_lesson_and_not_from_ticks():
    teacher = sample_lesson()
    page = teacher.lesson.whole_pages[GOAL]
    forged = authoring.change_page(teacher, replace(page, goal=Goal("output", 60, CALORIES)))
    forged = solve(answer(answer(forged, GUESS, "50.0"), CHOICE, "Down & out", "Up"), GOAL, 2)
    outcomes = [mark.outcome for mark in marks(teacher, reopened(forged))]
    assert outcomes == ["seen", "answered", "wrong", "wrong", *["not seen"] * 4]


def test_a_solution_counts_after_the_pupil_has_played_on():
    teacher = sample_lesson()
    pupil = pages.turned_to(solve(teacher, GOAL, 3).with_values({WEIGHT: -1}), 0)
    assert marks(teacher, pupil)[GOAL].outcome == "right"
    assert answer_document(teacher, pupil, GOAL).value(WEIGHT) == 3


def test_reordering_and_deleting_leave_each_page_its_own_screen():
    document = pages.turned_to(sample_lesson(), CHOICE)
    before = {page.id: page for page in document.lesson.whole_pages}
    for _ in range(5):
        document = authoring.move_page(document, -1)
    assert [page.id for page in document.lesson.pages][:4] == [4, 1, 2, 3]
    for changed in (document, authoring.delete_page(document)):
        assert all(page == before[page.id] for page in reopened(changed).lesson.whole_pages)


def test_a_handout_opens_on_page_one_with_no_answers():
    handout = authoring.handout(solve(answer(sample_lesson(), GUESS, "1.0"), GOAL, 3))
    assert (handout.lesson.handout, handout.progress.work, handout.progress.page) == (True, {}, 1)
    assert handout.value(WEIGHT) == 2


@pytest.mark.parametrize(
    ("place", "damage"),
    [
        (0, {"id": 2}),
        (0, {"text": "x" * 601}),
        (0, {"setup": {"offsets": {"3": [1e30, 0]}}}),
        (CHOICE, {"question": {"kind": "choice", "choices": ["a", "b"], "answer": 2}}),
        (CHOICE, {"goal": {"kind": "rows"}}),
        (GOAL, {"goal": {"kind": "output", "within": -1}}),
        (GOAL, {"goal": {"kind": "fame"}}),
    ],
)
def test_damaged_pages_are_refused(place, damage):
    raw = json.loads(native.encode(sample_lesson()))
    raw["lesson"]["pages"][place] |= damage
    with pytest.raises(Refusal):
        native.decode(json.dumps(raw).encode())


def test_stale_references_in_a_page_do_no_harm():
    raw = json.loads(native.encode(sample_lesson()))
    raw["lesson"]["pages"][GOAL] |= {
        "goal": {"kind": "output", "output": 99},
        "view": {"selection": [98], "locked": [[97, 96]]},
        "setup": {"inputs": {"95": 1}, "targets": {"94": 1}},
    }
    document = pages.turned_to(native.decode(json.dumps(raw).encode()), GOAL)
    assert not document.view.selection and "does not have" in verdict(document).problem


def test_only_answers_and_changes_are_worth_saving():
    saved = sample_lesson()
    read = pages.turned_to(pages.turned_to(saved, CHOICE), ROWS)
    assert pages.only_turned(saved, read)
    assert not pages.only_turned(saved, pages.turned_to(read.with_values({TIME: 1}), 0))
    assert not pages.only_turned(saved, answer(read, GUESS, "1.0"))


def test_a_table_that_no_page_sets_is_stored_once():
    document = pages.turned_to(sample_lesson(), ROWS)
    whole = [replace(page, setup=replace(page.setup, data=None)) for page in document.lesson.whole_pages]
    document = pages.from_the_top(replace(document, lesson=document.lesson.with_pages(whole)))
    for place in range(len(whole)):
        document = pages.turned_to(document, place)
    assert len(document.data) == 3 and native.encode(document).count(b'"columns"') == 1
