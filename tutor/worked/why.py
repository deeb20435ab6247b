"""Why a line is what it is: in words, by the chain rule, and by a finite difference."""

from dataclasses import dataclass

import numpy as np

from tutor.i18n import t
from tutor.training.setup import LossKind
from tutor.training.stops import FLAT
from tutor.worked.expression import ONE, Const, Expr, Ref, product, signed
from tutor.worked.names import Name, Role
from tutor.worked.network_lines import NetworkLines
from tutor.worked.notation import Family
from tutor.worked.sheet import Line, Sheet

NUDGE = 1e-5
DERIVATIVES = (Role.ERROR, Role.GRAD, Role.M, Role.V, Role.CHANGE, Role.NEW)


@dataclass(frozen=True)
class Check:
    """A derivative found twice: by the formulas, and by nudging a parameter each way."""

    derivative: str
    nudged: str
    nudge: float
    above: float
    below: float
    by_formula: float

    @property
    def by_nudging(self) -> float:
        return (self.above - self.below) / (2 * self.nudge)

    @property
    def agrees(self) -> bool:
        return abs(self.by_nudging - self.by_formula) <= 1e-4 * abs(self.by_formula) + 1e-9


@dataclass(frozen=True)
class Why:
    text: str
    chain: str
    """The derivative as a product of the factors below; empty where no chain rule is at work."""
    factors: list[Line]
    check: Check | None


def why(sheet: Sheet, name: Name, most: int | None = 6) -> Why:
    text = explanation(sheet, name)
    if name.role not in DERIVATIVES or sheet.step.setup.is_perceptron:
        return Why(text, "", [], None)
    chain, factors = "", []
    if isinstance(sheet.lines, NetworkLines):
        whole, links = _chain(sheet, sheet.lines, name)
        chain = f"{whole} = " + " · ".join(symbol for symbol, _ in links)
        for symbol, expr in [
            *links,
            (whole, product(*(Const(sheet.evaluate(e)) for _, e in links))),
        ]:
            formula = sheet.symbols(expr, most) if symbol != whole or len(links) == 1 else ""
            factors.append(
                Line("", symbol, formula, sheet.numbers(expr, most), sheet.evaluate(expr))
            )
        factors = factors[:1] if len(links) == 1 else factors
    return Why(text, chain, factors, _check(sheet, name))


def explanation(sheet: Sheet, name: Name) -> str:
    """A few sentences on what the line does."""
    setup, role, family = sheet.step.setup, name.role, sheet.notation.family
    is_output = name.layer == len(setup.sizes) - 1
    keys: list[str] = [role]
    match role:
        case Role.NET:
            keys = ["net_apart" if family == Family.BOOK else f"net_{setup.notation}"]
        case Role.OUT:
            keys = [f"out_{setup.activations[name.layer - 1]}"]
        case Role.LOSS:
            keys = [f"loss_{setup.loss}"]
        case Role.ERROR:
            keys = [f"error_{setup.loss}" if is_output else "error_hidden"]
            if family != Family.LAYERS:
                keys.append("error_sign")
        case Role.GRAD if setup.experiment.is_likelihood:
            keys = [f"grad_{family}"]
        case Role.GRAD:
            if not name.source:
                keys.append("dummy_" + setup.notation)
        case Role.CHANGE:
            is_rule = setup.is_perceptron and setup.train.optimizer == "sgd"
            keys = [f"change_{setup.loss if is_rule else setup.train.optimizer}"]
            if setup.adapts_rate:
                keys.append(f"auto_rate_{family}")
            if not name.source and bool(setup.sizes[0]):
                keys.append("dummy_" + setup.notation)
            keys += [key for key in ("l2", "l1") if name.source and getattr(setup.train, key)]
    if role in (Role.GRAD, Role.CHANGE) and len(sheet.step.rows) > 1:
        keys.append(f"batch_{setup.train.reduce}")
    return t("common.space").join(t(f"why.long.{key}") for key in keys)


def remark(sheet: Sheet, name: Name) -> str:
    """One short sentence on what the line's value means in this step."""
    setup, value, symbol = sheet.step.setup, sheet.value(name), sheet.notation.text(name)
    key, way = str(name.role), "up" if value > 0 else "down" if value < 0 else "still"
    match name.role:
        case Role.OUT if name.layer < len(setup.activations):
            key = "hidden"
        case Role.OUT if setup.is_perceptron:
            wrong = sheet.step.errors[0, name.sample - 1]
            is_tie = wrong and value == sheet.step.y[0, name.sample - 1]
            key = "on_line" if is_tie else "wrong" if wrong else "right"
        case Role.ERROR:
            assert isinstance(sheet.lines, NetworkLines)
            key = "error_" + (
                "still" if not value else "down" if value * sheet.lines.sign > 0 else "up"
            )
        case Role.CHANGE if setup.is_perceptron and not value:
            key = "no_input" if sheet.step.errors.any() else "no_update"
        case Role.GRAD if 0 < abs(value) < FLAT * len(sheet.step.rows):
            key = "grad_flat"
        case Role.GRAD | Role.CHANGE:
            key = f"{name.role}_{way}"
    parameter = sheet.notation.text(name.to(Role.OLD)) if name.role in DERIVATIVES[1:] else ""
    return t(f"why.short.{key}", symbol=symbol, parameter=parameter)


def _chain(sheet: Sheet, lines: NetworkLines, name: Name) -> tuple[str, list[tuple[str, Expr]]]:
    """The derivative of one sample's loss, and its links. For a parameter, the first sample's."""
    text, setup, sample = sheet.notation.text, lines.setup, name.sample or 1
    neuron = Name(Role.OUT, name.layer, name.unit, 0, sample)
    loss = text(Name(Role.LOSS, sample=sample if lines.count > 1 else 0))
    out, net, slope = text(neuron), text(neuron.to(Role.NET)), lines.slope(neuron) or ONE

    def ratio(top: str, bottom: str) -> str:
        return f"∂{top}/∂{bottom}"

    is_entropy = setup.loss == LossKind.CROSS_ENTROPY
    if name.layer < lines.depth:
        links = [
            (ratio(loss, out), signed(lines.sign, lines.paths(neuron))),
            (ratio(out, net), slope),
        ]
    elif setup.activations[-1] == "softmax" or (is_entropy and lines.is_saturated):
        links = [(ratio(loss, net), signed(lines.sign, lines.error_line(neuron.to(Role.ERROR))))]
    else:
        scale, miss = setup.experiment.loss_scale, lines.miss(neuron, 1)
        first = product(Const(scale) if scale != 1 else None, miss)
        if is_entropy:
            first = miss / (Ref(neuron) * (1 - Ref(neuron)))
        links = [(ratio(loss, out), first), (ratio(out, net), slope)]
    if name.role == Role.ERROR:
        return ratio(loss, net), links
    parameter = text(name.to(Role.OLD))
    if name.source:
        return ratio(loss, parameter), [
            *links,
            (ratio(net, parameter), lines.input(name.layer, name.source, sample)),
        ]
    # The book's α and β do not hold the threshold, but lowering it acts as raising them does.
    inside = f"({net} − {parameter})" if lines.offset_apart else net
    links = [(symbol.replace(f"∂{net}", f"∂{inside}"), expr) for symbol, expr in links]
    return ratio(loss, parameter), [
        *links,
        (ratio(inside, parameter), ONE if setup.dummy > 0 else -ONE),
    ]


@np.errstate(all="ignore")
def _check(sheet: Sheet, name: Name) -> Check:
    step, setup, text = sheet.step, sheet.step.setup, sheet.notation.text
    x, y, divisor, direction = step.x, step.y, step.divisor, 1.0
    if name.role == Role.ERROR:  # nudging the offset nudges this sample's net input
        assert isinstance(sheet.lines, NetworkLines)
        x, y = x[:, name.sample - 1, None], y[:, name.sample - 1, None]
        divisor, direction, nudged = 1, setup.dummy, text(name.to(Role.NET))
        loss = text(Name(Role.LOSS, sample=name.sample if len(step.rows) > 1 else 0))
        derivative, by_formula = f"∂{loss}/∂{nudged}", sheet.lines.sign * sheet.value(name)
    else:
        nudged, derivative = text(name.to(Role.OLD)), text(name.to(Role.GRAD))
        by_formula = sheet.value(name.to(Role.GRAD))

    def loss_at(shift: float) -> float:
        model = setup.build(step.before)
        model.parameters[setup.index(*name.parameter)] += shift * direction
        return float(model.losses(x, y).sum()) / divisor

    return Check(derivative, nudged, NUDGE, loss_at(NUDGE), loss_at(-NUDGE), by_formula)
