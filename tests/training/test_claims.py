"""Each reason for a stop is a claim, held here against exact answers on problems of any scale."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from tests.driving import tutor
from tests.experiments import run_of
from tests.tables import lines, saved
from tutor.training.verdict import verdict

SCALES = [10.0**power for power in range(-12, 13, 3)]


def trained(folder, content, *settings, name="table.csv"):
    options = [part for setting in settings for part in ("--set", setting)]
    result = tutor("train", saved(folder, content, name), *options, "--format", "json")
    assert result.status == 0, result.err
    return result.json


def margin_rows(z, y):
    """A row for each sample and rival class: times the weights, it is the sample's margin."""
    x, classes = np.column_stack([z, np.ones(len(z))]), np.eye(y.max() + 1)
    pairs = [(i, k) for i in range(len(x)) for k in range(len(classes)) if k != y[i]]
    return np.array([np.kron(classes[y[i]] - classes[k], x[i]) for i, k in pairs])


def has_finite_fit(z, y):
    """By linear programming: no weights leave every margin at least 0 and one above it."""
    a = margin_rows(z, y)
    return -linprog(-a.sum(axis=0), -a, np.zeros(len(a)), bounds=(-1, 1)).fun < 1e-7


def is_separable(z, y):
    a = margin_rows(z, y)
    return linprog(np.zeros(a.shape[1]), -a, -np.ones(len(a)), bounds=(None, None)).success


def classes_problem(seed):
    """Small tables with a rare 0/1 column, so that all three outcomes are common."""
    rng = np.random.default_rng(seed)
    count, classes = rng.integers(12, 40), 2 + (seed % 4 == 0)
    z = np.column_stack([rng.normal(size=(count, 2)).round(2), np.arange(count) < 1 + seed % 3])
    scores = z[:, :2] @ rng.normal(size=(2, classes)) * rng.choice([0.3, 1, 30])
    y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
    y[-classes:] = range(classes) if len(set(y)) < classes else y[-classes:]
    return z, y, rng.choice(SCALES, 3)


@pytest.mark.parametrize("seed", range(60))
def test_a_table_of_classes_converges_only_if_it_has_a_finite_fit(seed, tmp_path):
    z, y, scales = classes_problem(seed)
    rows = [["a", "b", "c", "y"], *zip(*(z * scales).T, np.array(list("pqr"))[y], strict=True)]
    result = trained(tmp_path, lines(rows))
    if not has_finite_fit(z, y):
        assert result["stopped"] == "separable"
        assert result["message"].startswith("Separable" if is_separable(z, y) else "Partly")
        return
    best = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-12, max_iter=999).fit(z, y)
    assert result["stopped"] == "converged"
    assert result["loss"] == pytest.approx(-best.predict_log_proba(z)[range(len(y)), y].mean())


def test_those_problems_cover_every_outcome():
    problems = [classes_problem(seed)[:2] for seed in range(60)]
    outcomes = [(has_finite_fit(z, y), is_separable(z, y)) for z, y in problems]
    assert min(map(outcomes.count, [(True, False), (False, False), (False, True)])) >= 5


TUTORED = (
    "hours,tutored,pass\n1,0,0\n2,0,0\n3,0,1\n4,0,0\n5,0,1\n2,0,1\n4,0,1\n3,0,0\n5,0,0\n2,1,1\n"
)


@pytest.mark.parametrize("settings", [[], ["train.batch=all", "train.max_epochs=300"]])
def test_partly_separable_data_names_its_column(settings, tmp_path):
    result = trained(tmp_path, TUTORED, *settings)
    assert result["stopped"] == "separable"
    assert "for 1 of the 10 samples" in result["message"]
    assert "by tutored." in result["message"]


@pytest.mark.parametrize("seed", range(40))
def test_descent_that_claims_to_have_converged_is_at_the_best_line(seed):
    rng = np.random.default_rng(seed)
    z, (x_scale, y_scale) = rng.normal(size=12), rng.choice(SCALES, 2)
    x_scale, shift = (1.0, 0.0) if seed % 2 else (x_scale, rng.choice([0, 1e7]))
    target = 2 * z + 1 + rng.normal(size=12) * rng.choice([0.01, 1])
    x, y = ((z + shift) * x_scale).tolist(), (target * y_scale).tolist()
    layer = {"activation": "identity"}
    run = run_of("network", x, y, [layer], batch="all", reduce="mean", max_epochs=1500)
    stopped, is_stable = run.finish(), 0.1 * (np.mean(np.square(x)) + 1) < 2
    assert stopped == "converged" or not seed % 2
    assert (stopped == "diverged") != is_stable
    if stopped == "converged":
        assert run.parameters[0] == pytest.approx(np.polyfit(z, target, 1)[0] * y_scale / x_scale)


@pytest.mark.parametrize("x_scale", SCALES[::2])
@pytest.mark.parametrize("y_scale", SCALES[::2])
def test_a_table_of_measurements_gets_least_squares_in_any_units(x_scale, y_scale, tmp_path):
    z = np.random.default_rng(1).normal(size=(2, 15))
    slope, intercept = np.polyfit(z[0], 3 * z[0] + 5 + z[1], 1)
    rows = zip(z[0] * x_scale, (3 * z[0] + 5 + z[1]) * y_scale, strict=True)
    result = trained(tmp_path, lines(rows))
    (layer,) = result["layers"]
    assert (result["stopped"], result["causes"]) == ("converged", [])
    assert layer["weights"][0][0] * x_scale / y_scale == pytest.approx(slope)
    assert layer["biases"][0] / y_scale == pytest.approx(intercept)


def test_a_networks_own_target_does_not_depend_on_the_units():
    x = np.linspace(-1, 1, 9).tolist()
    layers = [{"units": 3, "activation": "tanh"}, {"activation": "identity"}]
    run = run_of("network", x, [1e-3 * v * v for v in x], layers, max_epochs=30)
    assert run.finish() == "limit"  # its loss is under 0.001, and far above the targets' variance


@pytest.mark.parametrize("seed", range(60))
def test_a_perceptron_converges_on_a_true_line_and_cycles_only_where_there_is_none(seed):
    rng = np.random.default_rng(seed)
    z = rng.permutation(np.indices((4, 4)).reshape(2, -1).T)[: rng.integers(4, 8)] - 1.0
    y = np.append([0, 1], rng.integers(0, 2, len(z) - 2))
    x = (z + rng.choice([0, 0, 2e7])) * rng.choice([*SCALES, 1e-4, 1e-5, 1, 1, 1])
    run = run_of("perceptron", x.tolist(), y.tolist(), max_epochs=300)
    stopped = run.finish()
    assert stopped in ("converged", "cycle", "limit")
    if stopped == "cycle":
        assert not is_separable(z, y)
    if stopped == "converged":
        terms = [list(map(Fraction, run.parameters * [*row, -1])) for row in x]
        assert [int(sum(row) >= -sum(map(abs, row)) / 10**12) for row in terms] == y.tolist()
    assert ("no-hidden-layer" in verdict(run).causes) != is_separable(z, y)


def test_dates_that_a_line_separates_do_not_cycle():
    run = run_of("perceptron", [20240101, 20240102], [0, 1], max_epochs=500)
    assert run.finish() == "limit"
    assert "data.scale" in str(verdict(run))


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(("count", "shift"), [(2, 0), (8, 5), (3000, 0), (5, 1e6)])
def test_descent_reaches_a_gaussians_estimates_by_default(scale, count, shift):
    z = np.random.default_rng(count).normal(size=count)
    run = run_of("gaussian", ((z + shift) * scale).tolist())
    assert run.finish() == "converged"
    assert (run.parameters[0] / scale - shift, np.exp(run.parameters[1]) / scale) == pytest.approx(
        (z.mean(), z.std()), abs=1e-6
    )


@pytest.mark.parametrize("start", [{"mean": 1e9, "sigma": 1e-6}, {"mean": -4, "sigma": 1e9}])
def test_a_gaussian_gets_there_from_far_away(start):
    run = run_of("gaussian", [2, 4, 9], start=start)
    assert (run.finish(), run.parameters[0]) == ("converged", pytest.approx(5))


def test_equal_samples_have_no_finite_maximum():
    run = run_of("gaussian", [0.1, 0.1, 0.1])
    run.finish()
    assert "no finite maximum" in str(verdict(run))


@pytest.mark.parametrize("train", ["", 'train = { batch = "all" }'])
@pytest.mark.parametrize(
    ("heads", "tosses"), [(1, 2), (70, 100), (700, 1000), (1, 20_000), (0, 5), (9, 9)]
)
def test_descent_reaches_a_coins_estimate_by_default(heads, tosses, train, tmp_path):
    text = f'model = "bernoulli"\ndata = {{ heads = {heads}, tosses = {tosses} }}\n{train}'
    result = trained(tmp_path, text, name="coin.toml")
    assert result["stopped"] == "converged"
    assert result["parameters"]["p"] == pytest.approx(heads / tosses, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    ("keys", "z"),
    [
        ("train = { rate = 0.2 }", 0.2 * (1 - 0.5)),  # the first toss alone
        ('train = { rate = 0.1, batch = "all" }', 0.1 * (3 - 2)),
        ("events = [{ step = 9, set = { 'train.rate' = 1 } }]", 0.1 * (1 - 0.5)),
    ],
)
def test_given_rates_and_saved_runs_keep_their_meaning(keys, z, tmp_path):
    path = saved(tmp_path, f'model = "bernoulli"\ndata.x = [1, 1, 0, 1]\n{keys}', "coin.toml")
    result = tutor("train", path, "--steps", 1, "--format", "json").json
    assert result["parameters"]["p"] == pytest.approx(1 / (1 + np.exp(-z)))


@pytest.mark.parametrize(
    "way", [[], ["train.batch=all"], ["train.rate=0.02"], ["train.momentum=0.5"]]
)
def test_a_tables_defaults_do_not_change_what_l2_means(way, tmp_path):
    rng = np.random.default_rng(2)
    x = rng.normal(size=(80, 2)) * [3, 0.5] + 4
    y = (x @ [0.5, -2] + 6 + rng.logistic(size=80) > 0).astype(int)
    result = trained(tmp_path, lines(zip(*x.T, y, strict=True)), "train.l2=2", *way)
    best = LogisticRegression(C=1 / 2, tol=1e-12).fit((x - x.mean(0)) / x.std(0), y)
    assert result["layers"][0]["weights"] == pytest.approx(best.coef_ / x.std(0), rel=1e-4)
