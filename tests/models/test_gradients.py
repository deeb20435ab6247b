import math

import numpy as np
import pytest

from tests.experiments import random_run, run_of
from tutor.models import newton


def by_nudging(function, point, nudge=1e-6):
    steps = np.eye(len(point)) * nudge
    return np.array([function(point + s) - function(point - s) for s in steps]) / (2 * nudge)


@pytest.mark.parametrize("seed", range(80))
def test_the_gradient_agrees_with_finite_differences(seed):
    run = random_run(seed, smooth=True)
    setup, step = run.setup, run.next_step()
    expected = by_nudging(lambda p: setup.build(p).losses(step.x, step.y).sum(), step.before)
    assert step.gradient * step.divisor == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("y", [[0, 1, 1, 0, 1], [0, 1, 2, 0, 1]])
def test_the_hessian_is_the_derivative_of_the_gradient(y):
    x = np.random.default_rng(0).normal(size=(5, 2)).tolist()
    run = run_of("logistic", x, y, init="random")
    network = run.setup.network()
    network.forward(run.setup.x.T)
    expected = by_nudging(run.rules.evaluator.gradient, run.parameters)
    assert newton.hessian(network) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("z", "y", "expected"),
    [(1000, 0, 1000), (-1000, 1, 1000), (40, 1, math.exp(-40)), (-40, 0, math.exp(-40))],
)
def test_cross_entropy_is_exact_where_the_sigmoid_saturates(z, y, expected):
    step = run_of("logistic", [[1]], [y], [{"weights": [[z]]}]).next_step()
    assert step.loss == pytest.approx(expected, rel=1e-12, abs=0)


def test_softmax_cross_entropy_is_exact_for_huge_net_inputs():
    layer = {"activation": "softmax", "weights": [[2000], [0], [-2000]]}
    step = run_of("logistic", [[1]], [[0, 0, 1]], [layer]).next_step()
    assert step.loss == 4000
    assert step.gradient.tolist() == [1, 1, 0, 0, -1, -1]
