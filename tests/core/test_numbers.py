import math
from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies

from playground.core.errors import Refusal
from playground.core.numbers import Stepper, format_number, parse_number, step_for

finite = strategies.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize("decimal_comma", [False, True])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.5", 0.5),
        ("0,5", 0.5),
        (",5", 0.5),
        ("5.", 5),
        ("1e-3", 0.001),
        ("1E−3", 0.001),
        ("1/3", 1 / 3),
        ("−2", -2),
        (" +7 ", 7),
        ("1.234", 1.234),
        ("0,123", 0.123),
        ("-0,123", -0.123),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("1\u202f234,5", 1234.5),
        ("1,5/3", 0.5),
    ],
)
def test_spellings(text, value, decimal_comma):
    assert parse_number(text, decimal_comma) == value


def test_only_the_locale_settles_a_comma_before_three_digits():
    assert parse_number("1,234", decimal_comma=True) == 1.234
    with pytest.raises(Refusal, match=r"1\.234 or 1234"):
        parse_number("1,234")


@pytest.mark.parametrize(
    "text", ["", "-", "nan", "inf", "1e999", "1/0", "1/2/3", "1_0", "0x10", "1.234,5", "1 2", "5%", "1/1e999"]
)
def test_refusals(text):
    with pytest.raises(Refusal):
        parse_number(text)


@settings(max_examples=1500)
@given(
    strategies.text("0123456789.,eE+-−/ '_", max_size=12) | strategies.text(max_size=8), strategies.booleans()
)
def test_any_text_gives_a_finite_number_or_a_refusal(text, decimal_comma):
    with suppress(Refusal):
        assert math.isfinite(parse_number(text, decimal_comma))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (235.10000000000002, "235.1"),
        (0.00407, "0.00407"),
        (-0.0, "0"),
        (-2.5, "−2.5"),
        (0.00005, "0.00005"),
        (1.5e-9, "1.5e−9"),
        (-232452292.6, "−232452293"),
        (1e30, "1e30"),
        (math.inf, "overflow"),
        (math.nan, "overflow"),
    ],
)
def test_numbers_read_as_a_person_writes_them(value, text):
    assert format_number(value) == text


@given(finite.filter(lambda value: abs(value) < 1e308))
def test_what_is_shown_can_be_typed_back(value):
    assert parse_number(format_number(value)) == pytest.approx(value, rel=5.1e-6, abs=0)


def test_steps_suit_the_value_cross_zero_and_retrace():
    assert [step_for(value) for value in (80, 6.2, 0.00407, 0)] == [1, 0.1, 0.0001, 0.1]
    stepper, value = Stepper(), 0.0
    for count in (1, 1, 1, -1, -1, -1):
        value = stepper.step(value, count)
    assert value == 0
    value = 1.0
    for _ in range(12):
        value = stepper.step(value, -1)
    assert value == -0.2
