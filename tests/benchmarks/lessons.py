"""Turning pages, checking goals live, and reviewing a class."""

import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import playground
from playground.core.lessons import authoring, pages
from playground.formats import native, review
from tests.benchmarks.measuring import Figure, edit_ms, median_ms, settle, window_on


def measure():
    from playground.gui.lesson.turning import go_to_page

    for example, most in (("jogging", 50), ("spiral", 50), ("digits", 300)):
        with window_on(example) as window:
            places = cycle(range(len(window.document.lesson.pages)))

            def turn(window=window, places=places):
                go_to_page(window.editor, next(places))
                settle()

            yield Figure(f"Turn a page of {example}", median_ms(turn, 12), "ms", at_most=most)
    for example, place, most in (("jogging", 3, 5), ("spiral", 2, 16)):
        with window_on(example) as window:
            go_to_page(window.editor, place)
            settle()
            yield Figure(f"Edit on a goal page of {example}", edit_ms(window), "ms", at_most=most)
    for pupils in (30, 300):
        yield Figure(f"Review {pupils} copies of circle", _review_ms("circle", pupils), "ms")


def _review_ms(example, pupils):
    lesson = playground.load(example)
    copy = authoring.handout(lesson)
    for place in range(len(lesson.lesson.pages)):
        copy = pages.turned_to(copy, place)
        copy = copy.with_network(copy.network.with_values(copy.network.values * 1.1))
    data = native.encode(replace(copy, progress=replace(copy.progress, pupil="Pupil")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(pupils):
            (folder / f"{number}{native.SUFFIX}").write_bytes(data)
        return median_ms(lambda: [review.mark_copy(lesson, path) for path in review.copies_in(folder)], 3)
