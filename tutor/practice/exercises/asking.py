"""A few questions about any step of the lab, however large its model."""

import math

from tutor.i18n import Message
from tutor.practice.exercises.exercise import Exercise, Numeric
from tutor.practice.marking.replay import is_long
from tutor.worked.expression import ZERO
from tutor.worked.names import Name, Role
from tutor.worked.network_lines import NetworkLines
from tutor.worked.sheet import Sheet

MOST_TERMS = 5
MOST_GIVENS = 12
MOST_QUESTIONS = 5
LOOKED_AT = 8  # neurons or inputs, among which the one with most to show is chosen


def exercise_on(sheet: Sheet) -> Exercise:
    """One thread through the step: an output, its error, and a parameter that this moves."""
    lines = sheet.lines
    wanted = (
        _network_thread(sheet, lines) if isinstance(lines, NetworkLines) else _other_thread(sheet)
    )
    asked = [name for name in wanted if _is_workable(sheet, name)]
    if len(asked) < 2:  # any parameter's new value can be asked, given its change
        asked += [name for name in _first_parameters(sheet) if name not in asked][: 2 - len(asked)]
    if len(asked) > MOST_QUESTIONS:
        asked = [name for name in asked if name.role != Role.NEW][-MOST_QUESTIONS:]
    prompt = [Message("prompts.step", step=sheet.step.number)]
    return Exercise(prompt, [Numeric(name) for name in asked], sheet)


def _first_parameters(sheet: Sheet) -> list[Name]:
    return list(sheet.lines.parameters(len(sheet.step.setup.sizes) - 1, Role.NEW)[:2])


def _is_workable(sheet: Sheet, name: Name) -> bool:
    expr = sheet.expression(name)
    if expr is None or is_long(expr, MOST_TERMS):
        return False
    reads = sheet.reads(name)
    return len(reads) <= MOST_GIVENS and all(math.isfinite(sheet.value(n)) for n in (name, *reads))


def _largest(sheet: Sheet, names: list[Name]) -> Name:
    return max(names[:LOOKED_AT], key=lambda name: abs(sheet.lines.engine_value(name)))


def _update(sheet: Sheet, change: Name) -> list[Name]:
    if sheet.lines.train.optimizer == "adam":
        return [change.to(Role.GRAD), change.to(Role.M), change.to(Role.NEW)]
    has_gradient = not is_long(sheet.expression(change) or ZERO, MOST_TERMS) and any(
        name.role == Role.GRAD for name in sheet.reads(change)
    )
    return [*([change.to(Role.GRAD)] if has_gradient else []), change, change.to(Role.NEW)]


def _network_thread(sheet: Sheet, lines: NetworkLines) -> list[Name]:
    def neurons(layer: int) -> list[Name]:
        return [Name(Role.ERROR, layer, unit + 1, 0, 1) for unit in range(lines.sizes[layer])]

    def weight(neuron: Name) -> Name:
        sources = range(1, lines.sizes[neuron.layer - 1] + 1)
        return _largest(sheet, [Name(Role.CHANGE, neuron.layer, neuron.unit, at) for at in sources])

    top = _largest(sheet, neurons(lines.depth))
    if lines.depth == 1:
        errors = [top] if lines.has_errors else []
        return [top.to(Role.NET), top.to(Role.OUT), *errors, *_update(sheet, weight(top))]
    below = _largest(sheet, neurons(lines.depth - 1))
    return [top.to(Role.OUT), top, below, *_update(sheet, weight(below))[:2]]


def _other_thread(sheet: Sheet) -> list[Name]:
    change = Name(Role.CHANGE, 1, 1)
    return [Name(Role.LOSS), *_update(sheet, change)]
