import csv
import io

import numpy as np
import pytest

from playground.formats.csv_out import csv_text


def test_numbers_keep_full_precision_and_gaps_are_empty():
    row = [0.1 + 0.2, np.float64(-3), np.int64(7), np.nan, None, 1e-300, -0.0]
    assert csv_text([row]) == "0.30000000000000004,-3,7,,,1e-300,0\n"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "a\r=1", "a;=1", "a,=1"])
def test_text_cannot_become_a_formula(text, separator):
    cells = [cell for row in csv.reader(io.StringIO(csv_text([[text]])), delimiter=separator) for cell in row]
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


def test_ordinary_text_survives():
    row = ['Braund, Mr. "Owen"', "Gabès", "two\nlines", "J-D"]
    assert list(csv.reader(io.StringIO(csv_text([row])))) == [row]
