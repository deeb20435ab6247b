"""The formulas for a coin and a Gaussian.

L, LL and the estimates are of all the training data, and a sample is numbered by its place there.
J and its gradient are of the step's samples. Named parts: likelihood, log, reduce, spread, divisor.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from tutor.models.likelihoods import Coin, Gaussian
from tutor.training.step import Step
from tutor.worked.expression import (
    HALF,
    ONE,
    TWO,
    Const,
    Expr,
    Lazy,
    Neg,
    Part,
    Product,
    Ref,
    Sum,
    add,
    call,
    minus,
    over,
    power,
    times,
)
from tutor.worked.names import Name
from tutor.worked.network_lines import SATURATED, SHOWN_SAMPLES, ln
from tutor.worked.update_lines import UpdateLines

N, HEADS, NOW = Ref(Name("n")), Ref(Name("heads")), Ref(Name("now"))
FIRST = Ref(Name("old", 1, 1))  # the coin’s z, or the Gaussian’s μ
TWO_PI = times(TWO, Const(math.pi, "π"))


def x(sample: int) -> Expr:
    return Ref(Name("x", sample=sample))


class LikelihoodLines(UpdateLines):
    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.rows = self.setup.samples.train
        self.values = self.setup.x[self.rows].T
        self.places = np.searchsorted(self.rows, step.rows) + 1

    @property
    def size(self) -> int:
        return len(self.rows)

    def over_step(self, term: Callable[[Expr], Expr]) -> Expr:
        return self.reduced(lambda k: term(x(int(self.places[k - 1]))))

    def engine_value(self, name: Name) -> float:
        if name.role == "x":
            return float(self.values[0, name.sample - 1])
        if name.role == "density":
            return math.exp(min(-self._losses[name.sample - 1], 709))
        return self._totals[name.role] if name.role in self._totals else super().engine_value(name)

    @cached_property
    @np.errstate(all="ignore")
    def _losses(self) -> list[float]:
        return list(self.setup.build(self.step.before).losses(self.values, self.values).tolist())

    @cached_property
    @np.errstate(all="ignore")
    def _totals(self) -> dict[str, float]:
        model, log_l = self.setup.build(self.step.before), -sum(self._losses)
        assert isinstance(model, Coin | Gaussian)
        estimates = model.estimates(self.values[0])
        return estimates | {
            "n": len(self.rows),
            "heads": float(self.values.sum()),
            "now": list(model.values().values())[-1],
            "loss": self.step.loss,
            "L": float(np.exp(log_l)),
            "logL": log_l,
            "p_hat": estimates.get("p", math.nan),
            "sigma": math.sqrt(estimates.get("variance", 0)),
        }


class CoinLines(LikelihoodLines):
    def line_groups(self, everything: bool) -> Iterator[Lazy[Name] | list[Name]]:
        yield [Name("L"), Name("logL"), Name("loss")]
        yield from self.update_groups(with_gradients=True)
        yield [Name("p_hat")]

    def _log_chance(self, heads: Expr, tosses: Expr) -> Expr:
        ln_p, ln_rest = ln(NOW), ln(minus(ONE, NOW))
        if abs(self.step.before[0]) > SATURATED:
            ln_p, ln_rest = (Part("log", Neg(call("softplus", z))) for z in (Neg(FIRST), FIRST))
        return add(times(heads, ln_p), times(minus(tosses, heads), ln_rest))

    def L_line(self, name: Name) -> Expr:
        return Part("likelihood", times(power(NOW, HEADS), power(minus(ONE, NOW), minus(N, HEADS))))

    def logL_line(self, name: Name) -> Expr:
        return self._log_chance(HEADS, N)

    def loss_line(self, name: Name) -> Expr:
        return Neg(Part("log-likelihood", self.over_step(lambda toss: self._log_chance(toss, ONE))))

    def grad_line(self, name: Name) -> Expr:
        return self.over_step(lambda toss: Part("error", minus(NOW, toss)))

    def p_hat_line(self, name: Name) -> Expr:
        return over(HEADS, N)


class GaussianLines(LikelihoodLines):
    def line_groups(self, everything: bool) -> Iterator[Lazy[Name] | list[Name]]:
        count = self.size if everything else min(self.size, SHOWN_SAMPLES)
        yield Lazy(count, lambda sample: Name("density", sample=sample))
        yield [Name("L"), Name("logL"), Name("loss")]
        yield from self.update_groups(with_gradients=True)
        yield [Name("mean"), Name("variance"), Name("sigma")]

    def _exponent(self, value: Expr) -> Expr:
        return over(power(minus(value, FIRST)), times(TWO, Part("spread", power(NOW))))

    def _cost(self, value: Expr) -> Expr:
        return add(call("ln", NOW), times(HALF, call("ln", TWO_PI)), self._exponent(value))

    def density_line(self, name: Name) -> Expr:
        height = call("exp", Neg(self._exponent(x(name.sample))))
        return over(height, times(Part("spread", NOW), call("sqrt", TWO_PI)))

    def L_line(self, name: Name) -> Expr:
        return Part(
            "likelihood", Product(Lazy(self.size, lambda i: Ref(Name("density", sample=i))))
        )

    def logL_line(self, name: Name) -> Expr:
        if max(map(abs, self._losses)) < 700:
            return Sum(Lazy(self.size, lambda i: ln(Ref(Name("density", sample=i)))))
        return Part("log", Neg(Sum(Lazy(self.size, lambda i: self._cost(x(i))))))  # p underflows

    def loss_line(self, name: Name) -> Expr:
        return Part("log", self.over_step(self._cost))

    def grad_line(self, name: Name) -> Expr:
        if name.unit == 1:
            return self.over_step(lambda value: over(minus(FIRST, value), power(NOW)))
        return self.over_step(
            lambda value: minus(ONE, over(power(minus(value, FIRST)), power(NOW)))
        )

    def mean_line(self, name: Name) -> Expr:
        return over(Sum(Lazy(self.size, x)), N)

    def variance_line(self, name: Name) -> Expr:
        squares = Sum(Lazy(self.size, lambda i: power(minus(x(i), Ref(Name("mean"))))))
        return over(squares, Part("divisor", N))

    def sigma_line(self, name: Name) -> Expr:
        return call("sqrt", Ref(Name("variance")))
