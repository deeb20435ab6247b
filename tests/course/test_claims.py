"""What the lessons' words say will happen, against working done here without the engine."""

import re

import numpy as np
import pytest

from tests.course.test_figures import figure, page_at, scene
from tutor.course.catalogue import catalogue
from tutor.course.lesson import load
from tutor.practice.exercises.quiz import Quiz
from tutor.practice.skills import SKILLS

XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
DENSITY = [697, 774, 634, 608, 556, 403, 481, 437, 666, 243, 245, 343, 639, 657, 360, 593, 719]
SUGAR = [460, 376, 264, 318, 215, 237, 149, 211, 91, 267, 57, 99, 161, 198, 370, 42, 103]
MELONS = np.c_[np.ones(17), np.c_[DENSITY, SUGAR] / 1000], np.repeat([1, 0], [8, 9])


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def xor_loss(rate, epochs, batch=1):
    """The mean loss after (5.10) to (5.15), from lesson 11's starting weights."""
    v, gamma = np.array([[2.5, 1.4], [1.8, 2.0]]), np.array([0.8, 2.1])
    w, theta = np.array([1.6, -1.2]), 0.7
    for _ in range(epochs):
        for x, y in zip(XOR[0].reshape(-1, batch, 2), XOR[1].reshape(-1, batch), strict=True):
            b = sigmoid(x @ v - gamma)
            y_hat = sigmoid(b @ w - theta)
            g = y_hat * (1 - y_hat) * (y - y_hat)
            e = b * (1 - b) * np.outer(g, w)
            w, theta = w + rate * g @ b / batch, theta - rate * g.mean()
            v, gamma = v + rate * x.T @ e / batch, gamma - rate * e.mean(axis=0)
    return np.mean((sigmoid(sigmoid(XOR[0] @ v - gamma) @ w - theta) - XOR[1]) ** 2) / 2


def test_standard_bp_wins_the_race_with_accumulated_bp():
    shown = figure("training/accumulated", epoch=140)
    standard, accumulated = xor_loss(2, 140), xor_loss(2, 140, batch=4)
    assert (shown.number("loss_a"), shown.number("loss_b")) == pytest.approx(
        (standard, accumulated)
    )
    assert standard < 0.005 < accumulated


def test_the_small_rate_gets_there_in_the_end_and_the_large_one_sticks():
    shown = figure("training/rate", epoch=160)
    for name, rate in (("loss_a", 0.2), ("loss_b", 3), ("loss_c", 60)):
        assert shown.number(name) == pytest.approx(xor_loss(rate, 160), abs=1e-4)
    assert xor_loss(0.2, 1500) < 0.01 < 0.12 < xor_loss(60, 1500)


def test_two_good_melons_raise_every_parameter_and_the_mean_loss():
    x, y = MELONS
    start = theta = np.array([-1.5, 4, -2])
    for sample in range(2):
        theta = theta - 0.3 * (sigmoid(x[sample] @ theta) - y[sample]) * x[sample]
    before, after = (np.mean(np.log1p(np.exp(x @ t)) - y * (x @ t)) for t in (start, theta))
    assert (theta > start).all() and after > before
    assert scene("gradient-descent/update").value("solved.loss") == pytest.approx(after)


@pytest.mark.parametrize("page", ["converge", "newton"])
def test_both_descents_end_at_the_melons_maximum_likelihood(page):
    from sklearn.linear_model import LogisticRegression

    fit = LogisticRegression(C=np.inf, tol=1e-10).fit(MELONS[0][:, 1:], MELONS[1])
    values = scene(f"gradient-descent/{page}").at("solved")
    found = [values[name] for name in ("bias", "theta_1", "theta_2")]
    assert found == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-3)


@pytest.mark.parametrize(
    ("target", "answers"),
    [
        ("logistic/exercise", [-np.log((1 - 0.0759) * (1 - 0.8455) * 0.7503)]),
        (
            "gradient-descent/find-gradient",
            np.dot([0.8957 - 1, 0.3318], [[-3, 0.5, 1], [1.5, 2, 1]]),
        ),
        ("backprop/find-g", [0.3019 * (1 - 0.3019) * (0 - 0.3019)]),
        ("backprop/find-e", [0.2315 * (1 - 0.2315) * (1.7 * -0.1461 + 0.8 * 0.0586)]),
    ],
)
def test_an_answer_worked_from_the_rounded_numbers_on_the_page_is_right(target, answers):
    _, page = page_at(target)
    quiz = Quiz(SKILLS[page.skill].exercise(page.level, page.seed))
    for answer in answers:
        quiz.submit(f"{answer:.4f}")
    assert quiz.correct and not quiz.slips


def test_both_languages_cite_the_same_equations_figures_and_exercises():
    citation = re.compile(r"(?<![\d.−])[357]\.\d\d?(?![\d.]\d)")
    for lesson in map(load, catalogue()):
        for page in lesson.pages:
            english, chinese = (
                set(citation.findall("\n".join(script.pages[page.id].lines)))
                for script in lesson.scripts.values()
            )
            assert english == chinese, (lesson.listing.id, page.id)
