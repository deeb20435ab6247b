"""The lines that turn a gradient into new parameters, which every model shares."""

from collections.abc import Callable, Iterator
from functools import cached_property

from tutor.models import Array
from tutor.training.optimizers import Newton, SafeDescent
from tutor.training.step import Step
from tutor.worked.expression import (
    ZERO,
    Const,
    Expr,
    Lazy,
    Part,
    PartKind,
    Ref,
    Sum,
    call,
    product,
)
from tutor.worked.names import Name, Role
from tutor.worked.notation import Notation

RATE = Part(PartKind.RATE, Ref(Name(Role.RATE)))
SETTINGS = (Role.L1, Role.L2, Role.MOMENTUM, Role.BETA1, Role.BETA2, Role.EPSILON)


class UpdateLines:
    """The formulas of one step. A subclass adds a model's own lines, up to its gradient."""

    def __init__(self, step: Step) -> None:
        self.step, self.setup, self.train = step, step.setup, step.setup.train
        self.count = len(step.rows)
        self.notation = Notation.of(self.setup, self.count)
        self._builders = self.builders()

    def builders(self) -> dict[Role, Callable[[Name], Expr]]:
        """What builds the formula of each role that is worked out."""
        return {
            Role.M: self.m_line,
            Role.V: self.v_line,
            Role.CHANGE: self.change_line,
            Role.NEW: self.new_line,
        }

    def formula(self, name: Name) -> Expr | None:
        """None for a quantity that is given."""
        build = self._builders.get(name.role)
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
        if name.role == Role.RATE:
            return (
                float(optimizer.rates[name.unit - 1])
                if isinstance(optimizer, SafeDescent)
                else self.setup.rate
            )
        if name.role in SETTINGS:
            return float(getattr(self.train, name.role))
        if name.role == Role.T:
            return optimizer.steps
        if isinstance(optimizer, Newton) and name.role in (Role.SHARE, Role.INVERSE):
            return (
                optimizer.share
                if name.role == Role.SHARE
                else float(optimizer.inverse[name.unit - 1, name.source - 1])
            )
        return float(self._arrays[name.role][self.setup.index(*name.parameter)])

    @cached_property
    def _arrays(self) -> dict[Role, Array]:
        step = self.step
        arrays = {
            Role.OLD: step.before,
            Role.GRAD: step.gradient,
            Role.NEW: step.after,
            Role.CHANGE: step.after - step.before,
        }
        roles = (Role.LAST,) if self.train.optimizer == "momentum" else (Role.OLD_M, Role.OLD_V)
        arrays |= dict(zip(roles, step.state.memory, strict=False))
        return arrays | dict(zip((Role.M, Role.V), step.optimizer.memory, strict=False))

    def parameters(self, layer: int, *roles: Role) -> Lazy[Name]:
        """A layer's names in these roles: neuron by neuron, the offset last."""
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
            yield from (self.parameters(layer, Role.GRAD) for layer in layers)
        yield from self.curvature_groups()
        roles = [Role.CHANGE, Role.NEW]
        if self.train.optimizer == "adam":
            roles = [Role.M, Role.V, *roles]
        yield from (self.parameters(layer, *roles) for layer in layers)

    def curvature_groups(self) -> Iterator[Lazy[Name]]:
        yield from ()

    def is_frozen(self, name: Name) -> bool:
        return self.train.freeze_offsets and not name.source

    def reduced(self, term: Callable[[int], Expr]) -> Expr:
        """The sum, or the mean, of a term for each sample."""
        total = Sum(Lazy(self.count, term))
        return Part(PartKind.REDUCE, total / Const(self.count) if self.step.divisor > 1 else total)

    def penalised(self, name: Name) -> Expr:
        """The gradient that the optimiser is given."""
        terms: list[Expr] = [Ref(name.to(Role.GRAD))]
        old = Ref(name.to(Role.OLD))
        if name.source and self.train.l2:
            terms.append(Part(PartKind.PENALTY, Ref(Name(Role.L2)) * old))
        if name.source and self.train.l1:
            terms.append(Part(PartKind.PENALTY, Ref(Name(Role.L1)) * call("sgn", old)))
        return ZERO if self.is_frozen(name) else Sum(terms)

    def descent(self, name: Name) -> Expr:
        has_own_rate = self.setup.adapts_rate and len(self.step.before) > 1
        rate = Part(PartKind.RATE, Ref(Name(Role.RATE, unit=name.unit))) if has_own_rate else RATE
        return -(rate * self.penalised(name))

    def change_line(self, name: Name) -> Expr:
        if self.is_frozen(name):
            return ZERO
        match self.train.optimizer:
            case "momentum":
                carried = Part(
                    PartKind.MOMENTUM, Ref(Name(Role.MOMENTUM)) * Ref(name.to(Role.LAST))
                )
                return self.descent(name) + carried
            case "adam":
                m, v = (
                    Ref(name.to(role)) / (1 - Ref(Name(decay)) ** Ref(Name(Role.T)))
                    for role, decay in ((Role.M, Role.BETA1), (Role.V, Role.BETA2))
                )
                return -(RATE * (m / (call("sqrt", v) + Ref(Name(Role.EPSILON)))))
            case "newton":
                return self._newton(name)
        return self.descent(name)

    def _newton(self, name: Name) -> Expr:
        row, width = self.setup.index(*name.parameter) + 1, self.setup.sizes[0] + 1

        def term(column: int) -> Expr:
            other = Name(Role.GRAD, 1, (column - 1) // width + 1, column % width)
            return Ref(Name(Role.INVERSE, 0, row, column)) * self.penalised(other)

        share = None if self.engine_value(Name(Role.SHARE)) == 1 else Ref(Name(Role.SHARE))
        return -product(share, Sum(Lazy(len(self.step.before), term)))

    def _running_mean(self, decay: Role, old: Name, latest: Expr) -> Expr:
        kept = Ref(Name(decay))
        return kept * Ref(old) + (1 - kept) * latest

    def m_line(self, name: Name) -> Expr:
        return self._running_mean(Role.BETA1, name.to(Role.OLD_M), self.penalised(name))

    def v_line(self, name: Name) -> Expr:
        return self._running_mean(Role.BETA2, name.to(Role.OLD_V), self.penalised(name) ** 2)

    def new_line(self, name: Name) -> Expr:
        return Ref(name.to(Role.OLD)) + Part(PartKind.CHANGE, Ref(name.to(Role.CHANGE)))
