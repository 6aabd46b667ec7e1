from dataclasses import replace

import numpy as np
import pytest

from playground.core.assembly import dense
from playground.core.data.dataset import Dataset
from playground.core.errors import Refusal

STRUCTURE = dense([[[1, 1]]]).structure
A, B = STRUCTURE.column


@pytest.mark.parametrize(("rows", "tests"), [(19, 0), (20, 2), (300, 30)])
def test_the_split_is_ninety_to_ten_from_twenty_rows(rows, tests):
    train, test = Dataset({A: np.zeros(rows)}).split()
    assert len(test) == tests
    assert sorted([*train, *test]) == list(range(rows))


def test_the_split_follows_its_seed_and_hardly_moves_for_one_row():
    data = Dataset({A: np.zeros(300)})
    test = set(data.split()[1])
    assert test != set(replace(data, seed=1).split()[1])
    for changed in data.with_row({A: 1}), replace(data, left_out=frozenset([min(test)])):
        assert len(test - set(changed.split()[1])) <= 1


def test_gaps_take_the_mean_of_the_training_rows_alone():
    train, test = Dataset({A: np.zeros(30)}).split()
    values = np.full(30, 4.0)
    values[test], values[train[0]] = 1000, np.nan
    assert Dataset({A: values}).row(train[0], STRUCTURE, {A: 0, B: 7}) == {A: pytest.approx(4), B: 7}


def test_names_and_left_out_marks_stay_with_their_rows():
    data = Dataset({A: [1, 2, 3]}, ("a", "b", "c"), frozenset([2])).with_row({B: 9}).without_rows([0])
    assert data == Dataset({A: [2, 3, np.nan], B: [np.nan, np.nan, 9]}, ("b", "c", ""), frozenset([1]))


@pytest.mark.parametrize(
    "fault", [{"test_share": 1}, {"seed": -1}, {"left_out": {5}}, {"labels": ("a", "b")}]
)
def test_damaged_data_is_refused(fault):
    with pytest.raises(Refusal):
        Dataset({A: [1]}, **fault)


def test_rows_for_training_only_are_never_tested():
    train, test = Dataset({A: np.zeros(300)}, train_only=frozenset(range(200))).without_rows([0]).split()
    assert (len(train), len(test)) == (289, 10)
    assert test.min() >= 199
