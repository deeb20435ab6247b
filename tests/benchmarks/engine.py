"""Training beside scikit-learn's, and rewinding a long run."""

import resource
import warnings
from time import perf_counter

import numpy as np

from tutor.lab.session import Lab
from tutor.training.opening import from_keys, open_run
from tutor.training.run import Run


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def training():
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")
    shapes = [
        ((2, 4), "sigmoid"),
        ((4, 8), "tanh"),
        ((20, 16, 16), "relu"),
        ((10, 32, 32, 32), "tanh"),
    ]
    for (inputs, *hidden), function in [*shapes, ((2, *[64] * 6), "relu")]:
        rng, epochs = np.random.default_rng(inputs), 10
        x = rng.normal(size=(500, inputs))
        y = (x[:, 0] * x[:, 1] > 0).astype(int)
        keys = {
            "model": "network",
            "loss": "cross-entropy",
            "data": {"x": x.tolist(), "y": y.tolist()},
        }
        keys["train"] = {"rate": 0.01, "max_epochs": epochs, "target_loss": 0}
        keys["layers"] = [*({"units": units, "activation": function} for units in hidden), {}]
        peer = MLPClassifier(hidden, {"sigmoid": "logistic"}.get(function, function), solver="sgd")
        peer.set_params(batch_size=1, momentum=0, alpha=0, learning_rate_init=0.01, shuffle=False)
        peer.set_params(max_iter=epochs, n_iter_no_change=epochs + 1)
        pairs = [
            (seconds(Run(from_keys(keys)).finish), seconds(lambda: peer.fit(x, y)))
            for _ in range(3)
        ]
        ours, theirs = (500 * epochs / min(times) for times in zip(*pairs, strict=True))
        shape = "-".join(map(str, (inputs, *hidden, 1)))
        yield f"{shape} {function}", f"{ours:,.0f} updates/s, {ours / theirs:.1f}× scikit-learn"


def rewinding():
    for name in ("xor-cloud", "spiral"):
        lab = Lab(open_run(name))
        lab.run.finish(1_000_000)
        times = []
        for step in sorted(
            np.random.default_rng(0).integers(1, 1_000_000, 40).tolist(), reverse=True
        ):
            times.append(seconds(lambda: (lab.goto(step), lab.sheet, lab.curves())))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        usual, worst = np.median(times) * 1000, max(times) * 1000
        figures = f"median {usual:.0f} ms, worst {worst:.0f} ms, {megabytes:.0f} MB"
        yield f"{name}: to a step of 1,000,000", figures
