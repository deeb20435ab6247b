"""The lines that turn a gradient into new parameters, which every model shares."""

from collections.abc import Callable, Iterator
from functools import cached_property

from tutor.models import Array
from tutor.training.optimizers import Newton, SafeDescent
from tutor.training.step import Step
from tutor.worked.expression import (
    ONE,
    ZERO,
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
    over,
    power,
    times,
)
from tutor.worked.names import Name
from tutor.worked.notation import Notation

RATE = Part("rate", Ref(Name("rate")))
SETTINGS = ("l1", "l2", "momentum", "beta1", "beta2", "epsilon")


class UpdateLines:
    """The formulas of one step. A subclass adds a model's own lines, up to its gradient.

    A method called `role_line` builds the formula of each name in that role.
    """

    def __init__(self, step: Step) -> None:
        self.step, self.setup, self.train = step, step.setup, step.setup.train
        self.count = len(step.rows)
        self.notation = Notation.of(self.setup, self.count)

    def formula(self, name: Name) -> Expr | None:
        """None for a quantity that is given."""
        build: Callable[[Name], Expr] | None = getattr(self, f"{name.role}_line", None)
        return build(name) if build else None

    def line_groups(self, everything: bool) -> Iterator[Lazy[Name] | list[Name]]:
        """The lines in the order of working. Without `everything`, those worth showing."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """Roughly how many products the whole step takes."""
        return self.count * len(self.step.before)

    def engine_value(self, name: Name) -> float:
        """What the engine has for a quantity. The given ones have no other source."""
        optimizer = self.step.optimizer
        if name.role == "rate":
            return (
                float(optimizer.rates[name.unit - 1])
                if isinstance(optimizer, SafeDescent)
                else self.setup.rate
            )
        if name.role in SETTINGS:
            return float(getattr(self.train, name.role))
        if name.role == "t":
            return optimizer.steps
        if isinstance(optimizer, Newton) and name.role in ("share", "inverse"):
            return (
                optimizer.share
                if name.role == "share"
                else float(optimizer.inverse[name.unit - 1, name.source - 1])
            )
        return float(self._arrays[name.role][self.setup.index(*name[1:4])])

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        step = self.step
        arrays = {
            "old": step.before,
            "grad": step.gradient,
            "new": step.after,
            "change": step.after - step.before,
        }
        roles = ("last",) if self.train.optimizer == "momentum" else ("old_m", "old_v")
        arrays |= dict(zip(roles, step.state.memory, strict=False))
        return arrays | dict(zip("mv", step.optimizer.memory, strict=False))

    def parameters(self, role: str, layer: int, per_parameter: tuple[str, ...] = ()) -> Lazy[Name]:
        """A layer's names in a role, or in several: neuron by neuron, the offset last."""
        roles = per_parameter or (role,)
        inputs, units = self.setup.sizes[layer - 1 : layer + 1]
        width = inputs + (not self.train.freeze_offsets)

        def name(number: int) -> Name:
            position, which = divmod(number - 1, len(roles))
            unit, source = divmod(position, width)
            return Name(roles[which], layer, unit + 1, (source + 1) % (inputs + 1))

        return Lazy(units * width * len(roles), name)

    def update_groups(self, with_gradients: bool) -> Iterator[Lazy[Name]]:
        layers = range(len(self.setup.sizes) - 1, 0, -1)
        if with_gradients:
            yield from (self.parameters("grad", layer) for layer in layers)
        yield from self.curvature_groups()
        roles = ("m", "v") * (self.train.optimizer == "adam") + ("change", "new")
        yield from (self.parameters("", layer, roles) for layer in layers)

    def curvature_groups(self) -> Iterator[Lazy[Name]]:
        yield from ()

    def is_frozen(self, name: Name) -> bool:
        return self.train.freeze_offsets and not name.source

    def reduced(self, term: Callable[[int], Expr]) -> Expr:
        """The sum, or the mean, of a term for each sample."""
        total = Sum(Lazy(self.count, term))
        return Part("reduce", over(total, Const(self.count)) if self.step.divisor > 1 else total)

    def penalised(self, name: Name) -> Expr:
        """The gradient that the optimiser is given."""
        terms: list[Expr] = [Ref(name.to("grad"))]
        old = Ref(name.to("old"))
        if name.source and self.train.l2:
            terms.append(Part("penalty", times(Ref(Name("l2")), old)))
        if name.source and self.train.l1:
            terms.append(Part("penalty", times(Ref(Name("l1")), call("sgn", old))))
        return ZERO if self.is_frozen(name) else Sum(terms)

    def descent(self, name: Name) -> Expr:
        has_own_rate = self.setup.adapts_rate and len(self.step.before) > 1
        rate = Part("rate", Ref(Name("rate", unit=name.unit))) if has_own_rate else RATE
        return Neg(times(rate, self.penalised(name)))

    def change_line(self, name: Name) -> Expr:
        if self.is_frozen(name):
            return ZERO
        match self.train.optimizer:
            case "momentum":
                carried = Part("momentum", times(Ref(Name("momentum")), Ref(name.to("last"))))
                return add(self.descent(name), carried)
            case "adam":
                m, v = (
                    over(Ref(name.to(role)), minus(ONE, power(Ref(Name(decay)), Ref(Name("t")))))
                    for role, decay in (("m", "beta1"), ("v", "beta2"))
                )
                return Neg(times(RATE, over(m, add(call("sqrt", v), Ref(Name("epsilon"))))))
            case "newton":
                return self._newton(name)
        return self.descent(name)

    def _newton(self, name: Name) -> Expr:
        row, width = self.setup.index(*name[1:4]) + 1, self.setup.sizes[0] + 1

        def term(column: int) -> Expr:
            other = Name("grad", 1, (column - 1) // width + 1, column % width)
            return times(Ref(Name("inverse", 0, row, column)), self.penalised(other))

        share = None if self.engine_value(Name("share")) == 1 else Ref(Name("share"))
        return Neg(times(share, Sum(Lazy(len(self.step.before), term))))

    def _running_mean(self, decay: str, old: Name, latest: Expr) -> Expr:
        kept = Ref(Name(decay))
        return add(times(kept, Ref(old)), times(minus(ONE, kept), latest))

    def m_line(self, name: Name) -> Expr:
        return self._running_mean("beta1", name.to("old_m"), self.penalised(name))

    def v_line(self, name: Name) -> Expr:
        return self._running_mean("beta2", name.to("old_v"), power(self.penalised(name)))

    def new_line(self, name: Name) -> Expr:
        return add(Ref(name.to("old")), Part("change", Ref(name.to("change"))))
