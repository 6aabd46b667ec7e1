"""Maps reuse their buffers, and a long grid goes through them in parts."""

import numpy as np
import pytest

import playground
from playground.core import engine


@pytest.mark.parametrize("count", [1, 1_152, 3_001])
def test_sketches_of_two_networks_keep_their_own_values(count):
    rows = np.random.default_rng(0).uniform(-2, 2, (count, 2))
    first = playground.dense([[[0.5, -1]]], activations=["tanh"])
    second = first.with_values(np.array([2.0, 0.25]))
    sketches = [engine.sketch(network, rows, slice(-1, None))[0] for network in (first, second)]
    assert sketches[0] == pytest.approx(np.tanh(rows @ [0.5, -1]), abs=1e-5)
    assert sketches[1] == pytest.approx(np.tanh(rows @ [2, 0.25]), abs=1e-5)
