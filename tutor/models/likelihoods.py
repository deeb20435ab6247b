"""Maximum likelihood for a coin and a Gaussian (section 7.2).

The loss is −ln of the likelihood, so descending it climbs the likelihood. The samples are the
first row of x, and there is no target.
"""

import numpy as np

from tutor.models import Array
from tutor.models.activations import sigmoid


class Coin:
    """P(x) = pˣ(1 − p)¹⁻ˣ. The parameter is z = ln(p / (1 − p)), so p = σ(z) stays in (0, 1)."""

    def __init__(self, p: float = 0.5) -> None:
        self.parameters = np.array([np.log(p / (1 - p))])
        self.gradient = np.zeros(1)

    def values(self) -> dict[str, float]:
        return {"p": float(sigmoid(self.parameters)[0])}

    def losses(self, x: Array, y: Array) -> Array:
        z, heads = self.parameters[0], x[0]
        losses: Array = heads * np.logaddexp(0, -z) + (1 - heads) * np.logaddexp(0, z)
        return losses

    def backward(self, x: Array, y: Array) -> Array:
        errors: Array = sigmoid(self.parameters) - x[0]
        self.gradient[0] = errors.sum()
        return errors

    @staticmethod
    def log_likelihood(p: Array, heads: float, tosses: int) -> Array:
        """h ln p + (n − h) ln(1 − p), where 0 × ln 0 is 0."""
        terms = heads * np.log(p), (tosses - heads) * np.log1p(-p)
        return np.asarray(np.nansum(terms, axis=0))

    @staticmethod
    def estimates(samples: Array) -> dict[str, float]:
        """The likeliest p is the share of heads."""
        return {"p": float(samples.mean())}

    def has_reached(self, estimates: dict[str, float], count: int, tolerance: float) -> bool:
        best = estimates["p"]
        allowed = tolerance * max(min(best, 1 - best), 1 / count)
        return abs(self.values()["p"] - best) < allowed

    def safe_rates(self, estimates: dict[str, float]) -> Array:
        """A rate for the mean gradient that cannot overshoot: 1, or more for a very uneven coin.

        The loss curves by p(1 − p), and most where the way to the estimate is nearest to ½.
        """
        p = sorted([self.values()["p"], 0.5, estimates["p"]])[1]
        return np.array([max(1.0, 1 / (8 * max(p * (1 - p), 1e-300)))])


class Gaussian:
    """p(x) = exp(−(x − μ)² / 2σ²) / (σ√2π). The parameters are μ and ln σ, so σ stays above 0."""

    def __init__(self, mean: float = 0.0, sigma: float = 1.0) -> None:
        self.parameters = np.array([mean, np.log(sigma)])
        self.gradient = np.zeros(2)

    def values(self) -> dict[str, float]:
        return {"mean": float(self.parameters[0]), "sigma": float(np.exp(self.parameters[1]))}

    def losses(self, x: Array, y: Array) -> Array:
        mean, log_sigma = self.parameters
        distance = (x[0] - mean) / np.exp(log_sigma)
        losses: Array = log_sigma + np.log(2 * np.pi) / 2 + distance**2 / 2
        return losses

    def backward(self, x: Array, y: Array) -> Array:
        mean, sigma = self.parameters[0], np.exp(self.parameters[1])
        distance: Array = (x[0] - mean) / sigma
        self.gradient[0] = -distance.sum() / sigma
        self.gradient[1] = (1 - distance**2).sum()
        return distance

    def density(self, x: Array) -> Array:
        return np.exp(-self.losses(x[None], x[None]))

    @staticmethod
    def below_maximum(samples: Array, mean: Array, sigma: Array) -> Array:
        """How far LL is below its top. It depends on the samples only by their mean and variance."""
        ratio = max(samples.var(), 1e-12) / sigma**2
        miss = ((mean - samples.mean()) / sigma) ** 2
        return np.asarray(len(samples) / 2 * (ratio + miss - np.log(ratio) - 1))

    @staticmethod
    def estimates(samples: Array) -> dict[str, float]:
        """The mean, and the mean squared distance from it: over n, not n − 1  (7.12, 7.13)."""
        mean = samples[0] + (samples - samples[0]).mean()  # exact where all are equal
        return {"mean": float(mean), "variance": float(((samples - mean) ** 2).mean())}

    def has_reached(self, estimates: dict[str, float], count: int, tolerance: float) -> bool:
        now, mean, sigma = self.values(), estimates["mean"], estimates["variance"] ** 0.5
        allowed = tolerance * (sigma or abs(mean) or 1.0) + 4 * np.spacing(abs(mean))
        return bool(max(abs(now["mean"] - mean), abs(now["sigma"] - sigma)) < allowed)

    def safe_rates(self, estimates: dict[str, float]) -> Array:
        """Rates for the mean gradient that measure the samples in units of the present σ.

        Each is half of 1 over the loss's curvature: 1/σ² along μ, and along ln σ twice the mean
        of ((x − μ)/σ)², which is 2 at the estimates. So no step overshoots, in any units.
        """
        mean, variance = self.parameters[0], np.exp(2 * self.parameters[1])
        squares = (estimates["variance"] + (estimates["mean"] - mean) ** 2) / variance
        return np.array([variance / 2, 1 / (4 * max(1.0, squares))])
