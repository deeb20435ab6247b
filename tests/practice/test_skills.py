import itertools

import numpy as np
import pytest
from sklearn.svm import SVC

from tests.practice.trials import NUMERIC, Tally, sit
from tutor.i18n import set_language, t
from tutor.practice.exercises import wording
from tutor.practice.exercises.fairness import exposed
from tutor.practice.exercises.quiz import Quiz
from tutor.practice.mistakes import MISTAKES, SLIPS
from tutor.practice.skills import LEVELS, SKILLS
from tutor.practice.skills.drawing import signal, step_exercise
from tutor.practice.skills.judging import separating_plane
from tutor.worked.names import Name

CURRICULUM = """sign-flipped ascent threshold-as-bias no-offset no-rate no-input-factor
change-for-weight no-sigmoid-slope no-hidden-slope extra-sigmoid-slope sigmoid-twice slope-of-input
exponent-sign updated-weights one-path no-weight-factor gradient-for-weight transposed lost-half
sum-or-mean sequential-update log10 likelihood-as-loss minus-not-distributed lost-inner-minus
added-likelihoods variance-n-minus-1 sigma-for-variance plus-minus-labels tie-at-zero
update-when-right loss-as-count boundary-slope"""


@pytest.fixture(scope="module")
def tallies():
    found = {skill.id: Tally() for skill in NUMERIC}
    for skill, level, seed in itertools.product(NUMERIC, LEVELS, range(3)):
        sit(skill, level, seed, found[skill.id])
    for seed in range(3, 10):  # a sample that is already right is drawn one time in five
        sit(SKILLS["perceptron-step"], 2, seed, found["perceptron-step"])
    return found


@pytest.mark.parametrize("skill", [skill.id for skill in NUMERIC])
def test_right_and_rounded_work_passes_and_each_mistake_is_named(tallies, skill):
    tally = tallies[skill]
    assert [failure for failure in tally.failures if failure[0] != "unnamed"] == []
    assert tally["named"] >= 9


def test_every_mistake_of_the_curriculum_is_met_and_named(tallies):
    assert set(CURRICULUM.split()) <= set().union(*(tally.named for tally in tallies.values()))


def test_a_random_wrong_number_is_almost_never_named(tallies):
    unnamed, tried = (
        sum(t[key] for t in tallies.values()) for key in ("unnamed", ("unnamed", "all"))
    )
    assert unnamed / tried > 0.98


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("skill", SKILLS)
def test_every_exercise_can_be_hinted_and_solved(skill, language):
    set_language(language)
    for level in LEVELS:
        quiz = Quiz(SKILLS[skill].exercise(level, 7))
        assert wording.prompt(quiz.exercise)
        for question in quiz.exercise.questions:
            assert all(quiz.hints()) and wording.question_text(quiz.exercise, question)
            quiz.submit(quiz.solution())
            assert quiz.feedback.tone == "good" and quiz.feedback.words()
        assert quiz.correct


def test_every_mistake_has_its_words():
    for slip in SLIPS:
        assert t(f"mistakes.{slip.mistake}.{slip.text}") and str(MISTAKES[slip.mistake].title)


def test_a_seed_gives_one_exercise_and_other_seeds_give_others():
    drawn = [SKILLS["logistic-step"].exercise(2, seed).experiment for seed in (1, 1, 2, 3)]
    assert drawn[0] == drawn[1] != drawn[2] != drawn[3]


@pytest.mark.parametrize(
    ("x", "rate", "is_fair"), [(2, 0.3, True), (1, 0.3, False), (2, 1, False), (0.3, 0.3, False)]
)
def test_a_draw_that_hides_a_mistake_is_thrown_away(x, rate, is_fair):
    keys = {"model": "perceptron", "data": {"x": [[x]], "y": [0]}, "train": {"rate": rate}}
    keys["layers"] = [{"weights": [[0.7]], "thresholds": [0.1]}]
    exercise = step_exercise(keys, [], [signal("out"), Name("change", 1, 1, 1)])
    assert (exposed(exercise, ["no-rate", "no-input-factor"]) is not None) == is_fair


def test_a_usual_mistake_makes_the_draws_that_expose_it_commoner():
    def ties(favour):
        drawn = (SKILLS["neuron-output"].exercise(2, seed, favour) for seed in range(30))
        return sum(each.sheet.value(signal("net")) == 0 for each in drawn)

    assert ties([]) < 16 and ties(["tie-at-zero"]) > 22


def test_104_of_the_256_functions_of_three_inputs_are_separable():
    corners = list(itertools.product((0, 1), repeat=3))
    tables = list(itertools.product((0, 1), repeat=8))[1:-1]
    assert (
        sum(bool(separating_plane(dict(zip(corners, y, strict=True)))) for y in tables) + 2 == 104
    )


def test_separability_on_the_grid_agrees_with_a_hard_margin_classifier():
    for seed in range(25):
        exercise = SKILLS["separable"].exercise(2, seed)
        x, y = (np.array(exercise.experiment["data"][key]) for key in "xy")
        separates = SVC(kernel="linear", C=1e4).fit(x, y).score(x, y) == 1
        assert separates == (exercise.questions[0].right == "yes")
