import numpy as np
import pytest
from sklearn.datasets import load_digits

import playground
from playground.core.learning.metrics import score
from playground.core.learning.training import fit, randomised
from tests.digits.held_out import HELD_OUT
from tests.digits.mouse import drawings, recognised
from tools.digits import example


@pytest.fixture(scope="module")
def digits():
    return playground.load("digits")


def test_it_reads_real_digits_that_it_was_not_trained_on(digits):
    scans, answers = load_digits(return_X_y=True)
    train, test = digits.data.split()
    rows = digits.data.inputs(digits.structure, digits.inputs)
    assert len(test) == 359 and np.array_equal(rows[test], scans[test])
    assert not {row.tobytes() for row in rows[test]} & {row.tobytes() for row in rows[train]}
    assert (digits.network.predict(scans[test]).argmax(axis=1) == answers[test]).mean() >= 0.95
    assert "CC BY 4.0" in digits.credit


def test_it_reads_held_out_drawings(digits):
    drawn = drawings(HELD_OUT, each=8, seed=2)
    right, sketches = recognised(digits, drawn), np.array([sketch for _, sketch, _ in drawn])
    assert right.mean() >= 0.9
    ones_with_a_base, open_fours = HELD_OUT[1][3:5], HELD_OUT[4][1:4]
    assert right[np.isin(sketches, ones_with_a_base)].mean() >= 0.9
    assert right[np.isin(sketches, open_fours)].mean() >= 0.9


def test_retrained_from_random_weights_it_still_reads_drawings(digits):
    scrambled = randomised(digits, digits.network.trainable)
    assert score(scrambled).test.accuracy < 0.3
    retrained = fit(scrambled)
    assert score(retrained).test.accuracy >= 0.94
    assert recognised(retrained, drawings(HELD_OUT, each=4, seed=3)).mean() >= 0.9


def test_the_file_holds_the_drawings_that_the_script_and_the_pad_make_today(digits, monkeypatch):
    monkeypatch.setattr(example, "DRAWINGS", 100)
    made = example.untrained()
    rows = made.data.inputs(made.structure, made.inputs)
    assert np.array_equal(rows, digits.data.inputs(digits.structure, digits.inputs)[: len(rows)])
