"""Figures from books and well-known worked examples."""

import numpy as np
import pytest
from pytest import approx

from tests.experiments import run_of
from tutor.reports.train import result_json
from tutor.training.opening import open_run
from tutor.training.verdict import verdict
from tutor.worked.sheet import sheet_of

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def lines_of(run):
    sheet = sheet_of(run.next_step())
    return {sheet.notation.id(name): sheet.value(name) for name in sheet.names}


def result_of(run, steps=None):
    run.finish(steps)
    return result_json(run, verdict(run))


def test_mazurs_step_by_step_backpropagation():
    layers = [
        {"weights": [[0.15, 0.2], [0.25, 0.3]], "biases": [0.35, 0.35]},
        {"weights": [[0.4, 0.45], [0.5, 0.55]], "biases": [0.6, 0.6]},
    ]
    run = run_of("network", [[0.05, 0.1]], [[0.01, 0.99]], layers, rate=0.5, freeze_offsets=True)
    lines = lines_of(run)
    found = [lines[name] for name in ("a2_1", "a2_2", "E", "delta2_1")]
    assert found == approx([0.75136507, 0.772928465, 0.298371109, 0.138498562], abs=1e-8)
    run.advance()
    hidden = [0.149780716, 0.19956143, 0.35, 0.24975114, 0.29950229, 0.35]
    output = [0.35891648, 0.408666186, 0.6, 0.51130127, 0.561370121, 0.6]
    assert run.parameters == approx(hidden + output, abs=1e-8)


def test_the_textbook_xor_step_with_thresholds():
    layers = [
        {"weights": [[0.5, 0.4], [0.9, 1]], "thresholds": [0.8, -0.1]},
        {"weights": [[-1.2, 1.1]], "thresholds": [0.3]},
    ]
    run = run_of("network", [[1, 1]], [0], layers)
    lines = lines_of(run)
    found = [lines[name] for name in ("b_1", "b_2", "yhat_1", "g_1", "e_1", "e_2")]
    assert found == approx([0.525, 0.8808, 0.5097, -0.1274, 0.0381, -0.0147], abs=6e-5)
    run.advance()
    after = [0.5038, 0.4038, 0.7962, 0.8985, 0.9985, -0.0985, -1.2067, 1.0888, 0.3127]
    assert run.parameters == approx(after, abs=6e-5)


def test_li_hangs_example_2_1_takes_seven_updates():
    top = {"notation": "bias"}
    run = run_of("perceptron", [[3, 3], [4, 3], [1, 1]], [1, 1, -1], top=top, rate=1, rule="margin")
    assert (run.finish(), run.parameters.tolist(), run.updates) == ("converged", [1, 1, -3], 7)


def test_the_textbook_and_table_with_sums_on_the_threshold():
    layer = {"weights": [[0.3, -0.1]], "thresholds": [0.2]}
    run = run_of("perceptron", CORNERS, [0, 0, 0, 1], [layer], freeze_offsets=True)
    assert run.finish() == "converged"
    assert run.parameters == approx([0.1, 0.1, 0.2])


def test_zhous_figure_5_5_wires_xor():
    layers = [
        {"activation": "step", "weights": [[1, -1], [-1, 1]], "thresholds": [0.5, 0.5]},
        {"activation": "step", "weights": [[1, 1]], "thresholds": [0.5]},
    ]
    assert result_of(run_of("network", CORNERS, [0, 1, 1, 0], layers), 0)["accuracy"] == 1


def test_jurafsky_and_martins_gradient_step():
    run = run_of("logistic", [[3, 2]], [1])
    assert [lines_of(run)[name] for name in ("grad_1", "grad_2", "grad_bias")] == [-1.5, -1, -0.5]
    run.advance()
    assert run.parameters == approx([0.15, 0.1, 0.05])


@pytest.mark.parametrize("optimizer", ["newton", "sgd"])
def test_zhous_exercise_3_3_on_the_watermelons(optimizer):
    run = open_run("watermelon", {"train.optimizer": optimizer})
    result = result_of(run)
    assert result["stopped"] == "converged"
    assert (result["loss"], result["accuracy"]) == approx((0.510804, 12 / 17), abs=1e-6)
    assert run.parameters == approx([3.15833, 12.521196, -4.428865], abs=1e-4)


def test_wikipedias_hours_of_study():
    quarters = [2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 22]
    passed = [int(digit) for digit in "00000010101010111111"]
    run = run_of("logistic", [q / 4 for q in quarters], passed, optimizer="newton")
    run.finish()
    assert run.parameters == approx([1.5046, -4.0777], abs=6e-5)


def test_the_estimates_of_a_coin_and_of_zhous_good_melons():
    assert result_of(run_of("bernoulli", [1] * 49 + [0] * 31), 0)["estimates"] == {"p": 0.6125}
    density = open_run("watermelon").setup.x[:8, 0].tolist()
    estimates = result_of(run_of("gaussian", density), 0)["estimates"]
    assert estimates == approx({"mean": 0.57375, "variance": 0.014608}, abs=1e-6)


def test_the_variance_of_close_values_keeps_its_digits():
    x = (1e7 + np.array([0.2, 0.1, 0.3, 0.1, 0.3])).tolist()
    assert result_of(run_of("gaussian", x), 0)["estimates"]["variance"] == approx(0.008, abs=1e-8)
