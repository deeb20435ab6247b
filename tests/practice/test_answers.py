import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError
from tutor.practice.answers import read_number
from tutor.practice.exercises.quiz import Quiz
from tutor.practice.skills import SKILLS

SIGMOID = 1 / (1 + math.exp(-0.3))


@pytest.mark.parametrize(
    ("typed", "value"),
    {
        "-3/4": -0.75, ".5*(1-.5)": 0.25, "1e-3": 0.001, "σ(0.3)": SIGMOID, "Sigmoid(.3)": SIGMOID,
        "−2 × 3": -6, "０．５０９７": 0.5097, "（１－０。２５）＊２": 1.5, "1/(1+e^-0.3)": SIGMOID,
        "0.5(1-0.25)(2)": 0.75, "½(0.3)²": 0.045, "1½": 1.5, "-2^2": -4, "2^3^2": 512, "2**-1": 0.5,
        "10⁻²": 0.01, "3.2×10^-7": 3.2e-7, "ln 2": math.log(2), "log(e)": 1, "lg(100)": 2, "√4": 2,
        "sqrt(2pi)": math.sqrt(2 * math.pi), "0,25": 0.25, "25%": 0.25, "g = 0.5*0.5 = 0.25": 0.25,
        r"\frac{1}{4}\times 2": 0.5, "[1+2]·3": 9, "8÷2-1": 3, "1-2-3": -4, "(-0.5)": -0.5, "+1.": 1,
    }.items(),
)  # fmt: skip
def test_arithmetic_is_read_as_people_type_it(typed, value):
    assert read_number(typed).value == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("typed", "unit", "figures"),
    [
        ("-1.2000", 1e-4, 5),
        ("0.0038", 1e-4, 2),
        ("3", 1, 1),
        ("2.30e-5", 1e-7, 3),
        ("0.100", 1e-3, 3),
    ],
)
def test_the_digits_typed_are_kept(typed, unit, figures):
    reading = read_number(typed)
    assert (reading.unit, reading.figures) == (pytest.approx(unit), figures)


@pytest.mark.parametrize(
    ("typed", "words"),
    {
        "9^9^9^9": "too large", "1e999": "too large", "exp(1000)": "too large", "1/0": "by zero",
        "0^-1": "by zero", "ln(0)": "no value", "(-8)^.5": "no value", "(" * 300: "too deeply",
        "(" * 149 + "1" + ")" * 149: "too deeply", "-" * 299 + "1": "too deeply", "1" * 301: "300",
        "1,234": "comma", "1 2": "between 1 and 2", "(1": "still open", "1)": "no “(”", "": "first",
        "1+": "at the end", "*2": "before “*”", "e1": "“e1”", "e_1": "“e_1”", "nan": "“nan”",
        "__import__('os').getcwd()": "not known", "1;2": "“;”",
    }.items(),
)  # fmt: skip
def test_what_has_no_value_gets_a_plain_message(typed, words):
    with pytest.raises(TutorError) as caught:
        read_number(typed)
    assert words in str(caught.value)


def test_the_reading_shows_how_it_was_grouped():
    assert read_number("1/2(1+1)").shown == "1 / 2 × (1 + 1) = 1"


PIECES = [*"0123456789..eE+-*/^()(),% =²½−√σπ\\{}x", "ln", "exp", "1e308", "tanh", "lg", "٣", "\0"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12))
def test_any_text_gives_a_finite_number_or_our_own_error(typed):
    try:
        reading = read_number(typed)
    except TutorError as error:
        assert str(error)
    else:
        assert math.isfinite(reading.value + reading.slack) and reading.figures >= 0


DERIVATION = SKILLS["derive-backprop"].exercise(3, 0)
WORDS = ["yhat", "y", "b_h", "eta", "g", "w1", "∂", "/d", "ŷⱼ", "θ"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(WORDS), max_size=8).map("".join))
def test_any_formula_gets_feedback(typed):
    quiz = Quiz(DERIVATION)
    quiz.submit(typed)
    assert quiz.feedback.words() and quiz.reading(typed)[0]
