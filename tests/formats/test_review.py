import csv
import io
from dataclasses import replace

import pytest

from playground.core.errors import Refusal
from playground.core.lessons import authoring, pages
from playground.core.lessons.lesson import current_page
from playground.core.lessons.questions import with_answer
from playground.formats import native, review
from tests.lessons import GOAL, GUESS, WEIGHT, WORDS, sample_lesson


def pupil_file(path, name, guess, words, weight):
    document = authoring.handout(sample_lesson())
    document = replace(document, progress=replace(document.progress, pupil=name))
    for place, text in ((GUESS, guess), (WORDS, words)):
        document = pages.turned_to(document, place)
        document = replace(document, progress=with_answer(document.progress, current_page(document), text))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(native.encode(pages.turned_to(document, GOAL).with_values({WEIGHT: weight})))


def test_the_csv_has_a_row_for_each_pupil_and_no_formula(tmp_path):
    pupil_file(tmp_path / "a.playground", "Zoë", "60.0", "It doubles, I think", 3)
    pupil_file(tmp_path / "b" / "b.playground", "=1+1", "-5.0", "@SUM(A1)", 1)
    lesson = sample_lesson()
    pupils = [review.mark_copy(lesson, path) for path in review.copies_in(tmp_path)]
    first, second = csv.DictReader(io.StringIO(review.review_csv(lesson, pupils)))
    wanted = ("Pupil", "Pages done", "Page 2 first answer", "Page 3 result", "Page 6 latest answer")
    assert [first[name] for name in wanted] == ["Zoë", "4", "60", "right", "It doubles, I think"]
    assert [second[name] for name in wanted] == ["'=1+1", "3", "-5", "wrong", "'@SUM(A1)"]


def test_the_blank_handout_is_passed_over_and_another_lesson_is_refused(tmp_path):
    lesson, path = sample_lesson(), tmp_path / "handout.playground"
    path.write_bytes(native.encode(authoring.handout(lesson)))
    assert review.mark_copy(lesson, path) is None
    with pytest.raises(Refusal, match="not a copy of this lesson"):
        review.mark_copy(replace(lesson, lesson=replace(lesson.lesson, id="other")), path)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"no \.playground files"):
        review.copies_in(tmp_path)
