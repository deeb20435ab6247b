"""The formulas of a step of any network, from a lone neuron up.

Their named parts: weighted-sum, offset, activation, half, log, log-likelihood, second-term,
slope, error, paths, back-weight, input, rate, reduce, penalty, momentum and change.
"""

from collections.abc import Iterator
from functools import cached_property, partial

from tutor.models import Array, newton
from tutor.training.step import Step
from tutor.worked.expression import (
    HALF,
    ONE,
    ZERO,
    Call,
    Const,
    Expr,
    Lazy,
    Neg,
    Part,
    Ref,
    Sum,
    add,
    call,
    minus,
    power,
    signed,
    times,
)
from tutor.worked.names import Name
from tutor.worked.update_lines import RATE, UpdateLines

SHOWN_SAMPLES = 20
SATURATED = 6.0  # beyond this net input, four decimals of ŷ are too few to take a logarithm of


def ln(expr: Expr) -> Expr:
    return Part("log", call("ln", expr))


def log_chance(y: Expr, y_hat: Expr) -> Expr:
    """y ln ŷ + (1 − y) ln(1 − ŷ)."""
    second = Part("second-term", times(minus(ONE, y), ln(minus(ONE, y_hat))))
    return add(times(y, ln(y_hat)), second)


class NetworkLines(UpdateLines):
    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.sizes, self.depth = self.setup.sizes, len(self.setup.activations)
        family = self.notation.family
        self.offset_apart = family == "book"
        """The book's α and β leave the threshold out."""
        self.has_errors = family != "logistic" and not self.setup.is_perceptron
        self.sign = -1 if family in ("book", "neuron") else 1
        """∂E/∂z over this notation's error: the book's g and e are negative gradients."""

    def line_groups(self, everything: bool) -> Iterator[Lazy[Name] | list[Name]]:
        count = self.count if everything else min(self.count, SHOWN_SAMPLES)
        layers = range(1, self.depth + 1)
        forward = [
            (role, layer, unit) for layer in layers for role, unit in self._forward_order(layer)
        ]
        errors = [
            ("error", layer, unit + 1)
            for layer in reversed(layers)
            for unit in range(self.sizes[layer])
        ]

        def for_each_sample(places: list[tuple[str, int, int]], number: int) -> Name:
            sample, which = divmod(number - 1, len(places))
            return Name(*places[which], 0, sample + 1)

        yield Lazy(count * len(forward), partial(for_each_sample, forward))
        if self._has_sample_losses:
            yield Lazy(count, lambda sample: Name("loss", sample=sample))
        yield [Name("loss")]
        if self.has_errors:
            yield Lazy(count * len(errors), partial(for_each_sample, errors))
        yield from self.update_groups(everything or not self._is_direct)

    def _forward_order(self, layer: int) -> list[tuple[str, int]]:
        order = [(role, unit + 1) for unit in range(self.sizes[layer]) for role in ("net", "out")]
        return sorted(order) if self.setup.activations[layer - 1] == "softmax" else order

    def curvature_groups(self) -> Iterator[Lazy[Name]]:
        if self.train.optimizer == "newton" and self.sizes[-1] == 1:
            width = self.sizes[0] + 1
            yield Lazy(
                width**2, lambda n: Name("hessian", 0, (n - 1) // width + 1, (n - 1) % width + 1)
            )

    @property
    def _has_sample_losses(self) -> bool:
        return self.count > 1 and self.notation.family in ("book", "layers")

    @property
    def _is_direct(self) -> bool:
        """Whether a change is written from the error, as in the book, with no gradient line."""
        train = self.train
        return (
            self.sign < 0 and train.optimizer in ("sgd", "momentum") and not (train.l1 or train.l2)
        )

    def engine_value(self, name: Name) -> float:
        role, layer, unit, source, sample = name
        step, at = self.step, (unit - 1, sample - 1)
        match role:
            case "x":
                return float(step.x[source - 1, sample - 1])
            case "y":
                return float(step.y[at])
            case "net":
                offset = self.engine_value(Name("old", layer, unit)) if self.offset_apart else 0.0
                return float(step.nets[layer - 1][at]) + offset
            case "out":
                return float(step.outputs[layer - 1][at])
            case "error":
                return self.sign * float(step.deltas[layer - 1][at])
            case "loss":
                return float(step.losses[sample - 1]) if sample else step.loss
            case "hessian":
                return float(self._hessian[unit - 1, source - 1])
        return super().engine_value(name)

    @cached_property
    def _hessian(self) -> Array:
        network = self.setup.network(self.step.before)
        network.forward(self.step.x)
        return newton.hessian(network, self.setup.experiment.loss_scale) / self.step.divisor

    # Forward

    def input(self, layer: int, source: int, sample: int) -> Expr:
        if layer == 1:
            return Ref(Name("x", 0, 0, source, sample))
        return Ref(Name("out", layer - 1, source, 0, sample))

    def _offset(self, name: Name) -> Expr:
        return Part("offset", signed(self.setup.dummy, Ref(Name("old", name.layer, name.unit))))

    def net_line(self, name: Name) -> Expr:
        _, layer, unit, _, sample = name

        def term(source: int) -> Expr:
            return times(Ref(Name("old", layer, unit, source)), self.input(layer, source, sample))

        weighted = Part("weighted-sum", Sum(Lazy(self.sizes[layer - 1], term)))
        return weighted if self.offset_apart else add(weighted, self._offset(name))

    def z(self, name: Name) -> Expr:
        """What the neuron's activation is applied to."""
        net = Ref(name.to("net"))
        return add(net, self._offset(name)) if self.offset_apart else net

    def _each_z(self, name: Name) -> list[Expr]:
        return [self.z(name._replace(unit=unit + 1)) for unit in range(self.sizes[name.layer])]

    def out_line(self, name: Name) -> Expr:
        function, z = self.setup.activations[name.layer - 1], self.z(name)
        if function in ("step", "sign"):
            function += str(self.setup.experiment.step_at_zero)
        others = self._each_z(name) if function == "softmax" else []
        return Part("activation", z if function == "identity" else call(function, z, *others))

    # Loss

    def _output(self, unit: int, sample: int) -> tuple[Name, Expr, Expr]:
        """An output neuron's name, its ŷ and its y."""
        name = Name("out", self.depth, unit, 0, sample)
        return name, Ref(name), Ref(Name("y", 0, unit, 0, sample))

    @cached_property
    def is_saturated(self) -> bool:
        z = self.step.nets[-1]
        return bool(
            abs(z - z.max(axis=0) if self.setup.activations[-1] == "softmax" else z).max()
            > SATURATED
        )

    def loss_line(self, name: Name) -> Expr:
        if name.sample:
            return self._sample_loss(name.sample)
        if self._has_sample_losses:
            return self.reduced(lambda sample: Ref(Name("loss", sample=sample)))
        if self.setup.loss == "cross-entropy" and not self.is_saturated:
            return Neg(Part("log-likelihood", self.reduced(self._log_likelihood)))
        return self.reduced(self._sample_loss)

    def _sample_loss(self, sample: int) -> Expr:
        outputs, scale = self.sizes[-1], self.setup.experiment.loss_scale
        if self.setup.is_perceptron:
            name = self._output(1, sample)[0]
            if self.setup.loss == "margin":
                return Neg(times(self._margin_error(name), self.z(name)))
            return times(minus(*self._output(1, sample)[1:]), self.z(name))
        if self.setup.loss == "squared":
            squares = Sum(Lazy(outputs, lambda unit: power(minus(*self._output(unit, sample)[1:]))))
            factor = {1: HALF, 2: None}.get(scale, Const(scale / 2))  # type: ignore[call-overload]
            return Part("half", times(factor, squares))
        if self.is_saturated:
            return Sum(Lazy(outputs, lambda unit: self._cost_from_z(unit, sample)))
        return Neg(Part("log-likelihood", self._log_likelihood(sample)))

    def _log_likelihood(self, sample: int) -> Expr:
        def term(unit: int) -> Expr:
            _, y_hat, y = self._output(unit, sample)
            if self.setup.activations[-1] == "softmax":
                return times(y, ln(y_hat))
            return log_chance(y, y_hat)

        return term(1) if self.sizes[-1] == 1 else Sum(Lazy(self.sizes[-1], term))

    def _cost_from_z(self, unit: int, sample: int) -> Expr:
        name, _, y = self._output(unit, sample)
        z = self.z(name)
        if self.setup.activations[-1] == "softmax":
            return times(y, Part("log", minus(Call("logsumexp", self._each_z(name)), z)))
        miss, false_alarm = (Part("log", call("softplus", side)) for side in (Neg(z), z))
        return add(times(y, miss), Part("second-term", times(minus(ONE, y), false_alarm)))

    # Backward

    def slope(self, name: Name) -> Expr | None:
        """f′ at a neuron, from its output. None for the identity, whose slope is 1."""
        out = Ref(name.to("out"))
        slopes = {
            "sigmoid": times(out, minus(ONE, out)),
            "tanh": minus(ONE, power(out)),
            "relu": call("positive", out),
            "step": ZERO,
            "sign": ZERO,
        }
        slope = slopes.get(self.setup.activations[name.layer - 1])
        return slope and Part("slope", slope)

    def miss(self, name: Name, sign: int) -> Expr:
        """ŷ − y, or with a negative sign y − ŷ."""
        _, y_hat, y = self._output(name.unit, name.sample)
        return Part("error", minus(y_hat, y) if sign > 0 else minus(y, y_hat))

    def _margin_error(self, name: Name) -> Expr:
        y = self._output(1, name.sample)[2]
        return times(y, call("not_positive", times(y, self.z(name))))

    def paths(self, name: Name) -> Expr:
        """The errors of the layer above, each through its weight from this neuron."""
        _, layer, unit, _, sample = name

        def path(above: int) -> Expr:
            weight = Part("back-weight", Ref(Name("old", layer + 1, above, unit)))
            return times(weight, Ref(Name("error", layer + 1, above, 0, sample)))

        return Part("paths", Sum(Lazy(self.sizes[layer + 1], path)))

    def error_line(self, name: Name) -> Expr:
        if name.layer < self.depth:
            return times(self.slope(name), self.paths(name))
        if self.setup.loss == "margin":
            return Part("error", self._margin_error(name))
        miss, scale = self.miss(name, self.sign), self.setup.experiment.loss_scale
        if self.setup.loss != "squared":
            return miss
        factor = None if scale == 1 else Const(scale)
        if self.setup.activations[-1] != "softmax":
            return times(factor, self.slope(name), miss)

        def share(unit: int) -> Expr:
            other = name._replace(unit=unit)
            return times(Ref(other.to("out")), self.miss(other, self.sign))

        return times(factor, Ref(name.to("out")), minus(miss, Sum(Lazy(self.sizes[-1], share))))

    def _pull(self, name: Name) -> tuple[float, Expr]:
        """Error times input, over the samples; and the sign that makes that the gradient."""
        _, layer, unit, source, _ = name

        def term(sample: int) -> Expr:
            error = Name("error", layer, unit, 0, sample)
            factor = Part("input", self.input(layer, source, sample)) if source else None
            return times(Ref(error) if self.has_errors else self.error_line(error), factor)

        return self.sign * (1 if source else self.setup.dummy), self.reduced(term)

    def grad_line(self, name: Name) -> Expr:
        return signed(*self._pull(name))

    def descent(self, name: Name) -> Expr:
        if not self._is_direct:
            return super().descent(name)
        sign, pull = self._pull(name)
        return signed(-sign, times(RATE, pull))

    def hessian_line(self, name: Name) -> Expr:
        scale = self.setup.experiment.loss_scale

        def term(sample: int) -> Expr:
            slope = self.slope(self._output(1, sample)[0])
            if self.setup.loss == "squared":
                slope = times(Const(scale), slope and power(slope))
            inputs = (
                self.input(1, source, sample)
                if source <= self.sizes[0]
                else Const(self.setup.dummy)
                for source in (name.unit, name.source)
            )
            return times(slope, *inputs)

        return self.reduced(term)
