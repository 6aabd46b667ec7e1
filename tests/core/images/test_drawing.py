import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.core.images.drawing import Style, fitted_picture, plain_picture

SEVEN = [np.array([[0.0, 0.0], [60, 3], [21, 100]]), np.array([[20.0, 52], [63, 49]])]

points = st.tuples(st.floats(0, 30), st.floats(0, 30))
strokes = st.lists(st.lists(points, min_size=1, max_size=6).map(np.array), min_size=1, max_size=4)


@pytest.mark.parametrize("shape", [(8, 8), (28, 28)])
def test_size_and_place_do_not_matter(shape):
    moved = [0.25 * stroke + (300, -40) for stroke in SEVEN]
    assert fitted_picture(moved, shape) == pytest.approx(fitted_picture(SEVEN, shape), abs=0.07)


def test_a_small_picture_is_filled_and_a_large_one_has_a_margin():
    assert fitted_picture(SEVEN, (8, 8)).any(axis=1).all()
    inked = np.flatnonzero(fitted_picture(SEVEN, (28, 28)).any(axis=1))
    assert len(inked) in (20, 21) and inked[0] >= 3 and inked[-1] <= 25


def test_a_slanted_line_is_stood_up_and_stays_thin():
    picture = fitted_picture([np.array([[40.0, 0], [0, 100]])], (8, 8))
    assert np.flatnonzero(picture.any(axis=0)).tolist() == [3, 4]


def test_a_stray_click_is_ignored():
    clicked = [*SEVEN, np.array([[400.0, 400]])]
    assert np.array_equal(fitted_picture(clicked, (8, 8)), fitted_picture(SEVEN, (8, 8)))


def test_plain_ink_lands_where_it_was_drawn():
    picture = plain_picture([np.array([[0.0, 1.5], [5, 1.5]])], (3, 5))
    assert picture.tolist() == [[0] * 5, [1] * 5, [0] * 5]


def test_the_ink_of_a_line_is_its_length_times_the_pen():
    picture = plain_picture([np.array([[4.0, 4], [16, 20]])], (28, 28))
    pen = Style.of((28, 28)).pen
    assert picture.sum() == pytest.approx(20 * pen + np.pi * pen**2 / 4, rel=0.03)


@given(strokes, st.integers(1, 30), st.integers(1, 30))
def test_any_strokes_give_shares_of_ink(drawn, rows, columns):
    for picture in (fitted_picture(drawn, (rows, columns)), plain_picture(drawn, (rows, columns))):
        assert picture.shape == (rows, columns)
        assert ((picture >= 0) & (picture <= 1)).all()
    assert fitted_picture(drawn, (rows, columns)).any()
