"""Experiments for tests: made from keys, or drawn at random from everything that is allowed."""

import numpy as np

from tutor.models.activations import ACTIVATIONS
from tutor.training.opening import from_keys
from tutor.training.run import Run


def run_of(model, x, y=None, layers=(), start=None, data=None, top=None, **train):
    keys = {"model": model, "data": {"x": x} | ({} if y is None else {"y": y}) | (data or {})}
    keys |= {"train": train, "layers": list(layers), "start": start or {}} | (top or {})
    return Run(from_keys(keys))


def random_run(seed, smooth=False):
    """Any model, loss, notation, batch, optimiser and penalty. `smooth` leaves out jumps and kinks."""
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    count, inputs = int(rng.integers(1, 7)), int(rng.integers(1, 4))
    x = rng.normal(size=(count, inputs)).round(2)
    labels = rng.integers(0, 2, count).tolist()
    train = {
        "rate": pick(0.05, 0.3),
        "batch": pick(1, 1, 2, "all"),
        "reduce": pick("sum", "mean"),
        "order": pick("given", "shuffled"),
        "optimizer": pick("sgd", "sgd", "momentum", "adam"),
        "seed": seed,
    }
    model = pick(
        "network", "network", "network", "logistic", "bernoulli", "gaussian", "neuron", "perceptron"
    )
    if model == "bernoulli":
        return run_of(model, labels, start={"p": pick(0.3, 0.9999)}, **train)
    if model == "gaussian":
        return run_of(model, x[:, 0].tolist(), start={"mean": 0.2, "sigma": 2}, **train)
    train |= {
        "l1": pick(0, 0, 0.01),
        "l2": pick(0, 0, 0.1),
        "freeze_offsets": pick(False, False, True),
    }
    train |= {"init": "random", "init_scale": pick(1, 1, 1 if smooth else 30)}
    top = {"notation": pick("threshold", "bias"), "step_at_zero": pick(0, 1)}
    if model == "neuron" or (model == "perceptron" and smooth):
        return run_of("neuron", x.tolist(), labels, [{"activation": "sigmoid"}], top=top, **train)
    if model == "perceptron":
        labels = [pick(label, label) * 2 - 1 for label in labels] if pick(0, 1) else labels
        return run_of(model, x.tolist(), labels, top=top, rule=pick("error", "margin"), **train)
    single = [each for each in ACTIVATIONS.values() if not each.is_joint]
    kinds = "sigmoid", *(each.name for each in single if not (smooth and each.has_corner))
    hidden = [
        {"units": int(rng.integers(1, 4)), "activation": pick(*kinds)}
        for _ in range(pick(0, 1, 1, 2, 3))
    ]
    hidden = [] if model == "logistic" else hidden
    output = pick("sigmoid", "softmax") if model == "logistic" else pick(*kinds, "softmax")
    if output == "softmax":
        y = np.eye(3)[rng.integers(0, 3, count)].tolist()
    else:
        y = labels if model == "logistic" else rng.random((count, pick(1, 2))).round(2).tolist()
    if model == "network":
        top |= {
            "loss": pick("squared", "cross-entropy")
            if output in ("sigmoid", "softmax")
            else "squared"
        }
        top |= {"loss_scale": pick(1, 2, 3)}
    is_curved = model == "logistic" or output in ("identity", "sigmoid")
    if not hidden and is_curved and train["init_scale"] == 1 and pick(0, 1):
        train |= {"optimizer": "newton", "l1": 0, "l2": 0.1}
    return run_of(model, x.tolist(), y, [*hidden, {"activation": output}], top=top, **train)
