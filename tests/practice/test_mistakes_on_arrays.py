"""A mistake rewrites a formula and holds no numbers, so one line can stand for a whole layer."""

import numpy as np
import pytest

from tests.experiments import run_of
from tutor.practice.edits import Site
from tutor.practice.mistakes import MISTAKES
from tutor.worked.expression import Const, Part, PartKind, rewrite
from tutor.worked.functions import evaluate
from tutor.worked.names import Name, Role
from tutor.worked.sheet import sheet_of

RNG = np.random.default_rng(0)
B, W, G = RNG.random((64, 200)), RNG.normal(size=(10, 64)), RNG.normal(size=(10, 200))
BY_ROLE = {Role.OUT: B, Role.OLD: W[:, :, None], Role.ERROR: G[:, None]}  # output, hidden, sample


def value_of(name):
    return BY_ROLE[name.role]


def summed_over_outputs(node):
    if isinstance(node, Part) and node.kind is PartKind.PATHS:
        return Const(evaluate(node, value_of).sum(axis=0), "")
    return node


@pytest.mark.parametrize(
    ("mistake", "slip", "expected"),
    [
        ("no-hidden-slope", 0, W.T @ G),
        ("sign-flipped", 1, -B * (1 - B) * (W.T @ G)),
        ("no-weight-factor", 0, B * (1 - B) * G.sum(axis=0)),
    ],
)
def test_a_slip_in_the_hidden_error_gives_what_a_program_with_that_bug_gives(
    mistake, slip, expected
):
    sheet = sheet_of(run_of("network", [[1]], [1], [{"units": 1}, {}]).next_step())
    name = Name(Role.ERROR, layer=1, unit=1, sample=1)
    formula, site = sheet.formula(name), Site(name, sheet)
    for edit in MISTAKES[mistake].slips[slip].edits:
        formula = edit.apply(formula, site) if edit.when(site) else formula
    assert np.allclose(evaluate(rewrite(formula, summed_over_outputs), value_of), expected)
