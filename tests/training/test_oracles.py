"""Training, held against scikit-learn, exact fractions and the optimisers' own papers."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor

from tests.experiments import run_of
from tutor.training.setup import in_own_units

PEER_NAMES = {"sigmoid": "logistic"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("seed", range(12))
def test_a_network_trains_as_scikit_learns_does(seed, optimizer):
    rng = np.random.default_rng(seed)
    hidden = rng.integers(2, 6, rng.integers(1, 4)).tolist()
    function, classes = ["sigmoid", "tanh", "relu"][seed % 3], [0, 2, 3, 2][seed % 4]
    x, batch, l2 = (
        rng.normal(size=(12, 3)),
        int(rng.choice([1, 3, 12])),
        float(rng.choice([0, 0.02])),
    )
    y = np.arange(12) % classes if classes else rng.normal(size=(12, 2))
    layers = [{"units": units, "activation": function} for units in hidden]
    layers.append({"activation": {0: "identity", 2: "sigmoid", 3: "softmax"}[classes]})
    top = {"notation": "bias", "loss": "cross-entropy" if classes else "squared"}
    train = {"rate": 0.02, "batch": batch, "reduce": "mean", "l2": l2, "epsilon": 1e-30}
    run = run_of(
        "network", x.tolist(), y.tolist(), layers, top=top, optimizer=optimizer, seed=seed, **train
    )

    peer = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=hidden,
        activation=PEER_NAMES.get(function, function),
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0.9 if optimizer == "momentum" else 0,
        nesterovs_momentum=False,
        epsilon=1e-30,  # it adds ε before correcting the mean square, so ε is kept out of it
        alpha=l2 * batch,
        batch_size=batch,
        learning_rate_init=0.02,
        shuffle=False,
        max_iter=1,
    ).fit(x, y)
    first = run.setup.layers(run.parameters)
    peer.coefs_, peer.intercepts_ = (
        [w[:, :-1].T.copy() for w in first],
        [w[:, -1].copy() for w in first],
    )
    del peer._optimizer
    for _ in range(3):
        peer.partial_fit(x, y)

    run.advance(3 * 12 // batch)
    for ours, weights, biases in zip(
        run.setup.layers(run.parameters), peer.coefs_, peer.intercepts_, strict=True
    ):
        assert ours == pytest.approx(np.column_stack([weights.T, biases]), abs=1e-8)


def test_adams_first_two_steps_follow_its_paper():
    layer = {"activation": "identity", "weights": [[1]], "biases": [0]}
    run = run_of(
        "network", [[1]], [[3]], [layer], optimizer="adam", epsilon=0.5, freeze_offsets=True
    )
    w, m, v = 1.0, 0.0, 0.0
    for step in (1, 2):
        m, v = 0.9 * m + 0.1 * (w - 3), 0.999 * v + 0.001 * (w - 3) ** 2
        w -= 0.1 * m / (1 - 0.9**step) / ((v / (1 - 0.999**step)) ** 0.5 + 0.5)
    run.advance(2)
    assert run.parameters.tolist() == pytest.approx([w, 0])


def test_penalties_are_added_once_a_step_and_never_to_an_offset():
    layer = {"activation": "identity", "weights": [[2, -4]], "biases": [5]}
    run = run_of("network", [[0, 0], [0, 0]], [[5], [5]], [layer], batch="all", l1=0.5, l2=0.25)
    run.advance()
    assert run.parameters == pytest.approx([2 - 0.1 * (0.5 + 0.5), -4 + 0.1 * (1 + 0.5), 5])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0.0, 2.0])
def test_newton_finds_scikit_learns_logistic_fit(classes, l2):
    rng = np.random.default_rng(classes)
    x, y = rng.normal(size=(60, 3)) * [1, 100, 0.01], rng.integers(0, classes, 60)
    run = run_of("logistic", x.tolist(), y.tolist(), optimizer="newton", l2=l2)
    assert run.finish() == "converged"
    peer = LogisticRegression(
        C=1 / l2 if l2 else 1e20, solver="newton-cg", tol=1e-13, max_iter=2000
    ).fit(x, y)
    ours = run.rules.evaluator.outputs(run.parameters)
    assert ours[-1] == pytest.approx(peer.predict_proba(x)[:, -1], abs=1e-5)


def test_standardised_linear_regression_reports_weights_in_the_datas_units():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 2)) * [1e4, 1e-3] + 7, rng.normal(size=30) * 1e9
    layers, top = [{"activation": "identity"}], {"notation": "bias"}
    run = run_of(
        "network", x.tolist(), y.tolist(), layers, data={"scale": True}, top=top, optimizer="newton"
    )
    assert run.finish() == "converged"
    peer = LinearRegression(tol=1e-15).fit(x, y)
    assert in_own_units(run.setup, run.parameters) == pytest.approx(
        [*peer.coef_, peer.intercept_], rel=1e-6
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_perceptron_agrees_with_exact_fractions(seed):
    rng = np.random.default_rng(seed)
    x, y, tenths = (
        rng.integers(-2, 3, (4, 2)).tolist(),
        rng.integers(0, 2, 4).tolist(),
        rng.integers(-4, 5, 3).tolist(),
    )
    w = [Fraction(k, 10) for k in tenths]
    for row, label in list(zip(x, y, strict=True)) * 8:
        inputs = [*row, -1]
        error = label - (sum(a * b for a, b in zip(w, inputs, strict=True)) >= 0)
        w = [a + Fraction(error * b, 10) for a, b in zip(w, inputs, strict=True)]
    layer = {"weights": [[k / 10 for k in tenths[:2]]], "thresholds": [tenths[2] / 10]}
    run = run_of("perceptron", x, y, [layer])
    run.advance(32)
    assert run.parameters == pytest.approx([float(value) for value in w], abs=1e-12)
