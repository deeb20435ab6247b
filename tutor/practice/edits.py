"""The means of writing a mistake: edits to the named parts of a sheet's formulas."""

from collections.abc import Callable
from dataclasses import dataclass

from tutor.worked.expression import (
    ONE,
    TWO,
    ZERO,
    Call,
    Const,
    Expr,
    Neg,
    Part,
    Product,
    Ref,
    Sum,
    minus,
    nodes,
    over,
    rewrite,
    times,
)
from tutor.worked.names import Name
from tutor.worked.network_lines import NetworkLines
from tutor.worked.sheet import BaseSheet, Sheet

NOTHING = Const(1, "1")  # stands where a factor or a term was left out, until it is tidied away
WHOLE = ""


class Site:
    """The line that is being edited. On a sheet that is not a step, layer 2 is the output."""

    def __init__(self, name: Name, sheet: BaseSheet) -> None:
        self.name, self.role, self.sheet = name, name.role, sheet
        self.setup = sheet.step.setup if isinstance(sheet, Sheet) else None
        lines = sheet.lines if isinstance(sheet, Sheet) else None
        self.is_network = isinstance(lines, NetworkLines)
        self.is_hidden = 0 < name.layer < (len(self.setup.activations) if self.setup else 2)
        self.is_offset = not name.source and (self.is_network or not self.setup)
        self.loss = self.setup.loss if self.setup else ""
        self.is_perceptron = self.loss in ("error", "margin")
        self.output = self.setup.activations[-1] if self.setup and self.is_network else ""
        self.scale = self.setup.experiment.loss_scale if self.setup else 1.0

    @property
    def network(self) -> NetworkLines:
        assert isinstance(self.sheet, Sheet)
        assert isinstance(self.sheet.lines, NetworkLines)
        return self.sheet.lines


Make = Callable[[Expr, Site], Expr]
When = Callable[[Site], object]


@dataclass(frozen=True, eq=False)
class Edit:
    part: str
    """The kind of part that it replaces, or WHOLE for the line's formula."""
    make: Make
    when: When = lambda line: True

    def apply(self, expr: Expr, line: Site) -> Expr:
        def replace(node: Expr) -> Expr:
            if isinstance(node, Part) and node.kind == self.part:
                return Part(node.kind, self.make(node.inner, line))
            return node

        edited = rewrite(expr, replace) if self.part else self.make(expr, line)
        return rewrite(edited, _tidied)


@dataclass(frozen=True, eq=False)
class Slip:
    """One way of making a mistake."""

    mistake: str
    text: str
    """Its explanation's key, under the mistake's own in mistakes.toml."""
    edits: tuple[Edit, ...]
    course: Callable[[Site], tuple[str, str]] | None = None
    """Where some courses work this way: the key of that in words, and the setting for it."""
    is_rare: bool = False
    """Whether any other mistake that gives the same numbers is the likelier."""


def _tidied(node: Expr) -> Expr:
    match node:
        case Ref() | Const():
            return node
        case Part(_, inner) if inner == NOTHING:
            return NOTHING
        case Neg(Neg(inner) | Part(_, Neg(inner))):
            return inner
        case Sum(items) | Product(items) if NOTHING in items:
            kept = [item for item in items if item != NOTHING]
            if isinstance(node, Sum):
                return Sum(kept) if kept else ZERO
            return Product(kept) if kept else ONE
    return node


def drop(expr: Expr, line: Site) -> Expr:
    return NOTHING


def zero(expr: Expr, line: Site) -> Expr:
    return ZERO


def negate(expr: Expr, line: Site) -> Expr:
    match expr:
        case Sum([left, Neg(right)]):
            return minus(right, left)
    return Neg(expr)


def double(expr: Expr, line: Site) -> Expr:
    return times(TWO, expr)


def halve(expr: Expr, line: Site) -> Expr:
    return over(expr, TWO)


def role(*roles: str) -> When:
    return lambda line: line.role in roles


def refs(kind: str, make: Callable[[Name, Site], Expr]) -> Make:
    """Replaces each quantity in this role."""

    def edit(expr: Expr, line: Site) -> Expr:
        return rewrite(
            expr, lambda n: make(n.name, line) if isinstance(n, Ref) and n.name.role == kind else n
        )

    return edit


def calls(renamed: dict[str, str]) -> Make:
    """Replaces functions by others."""

    def rename(node: Expr) -> Expr:
        if isinstance(node, Call) and node.function in renamed:
            return Call(renamed[node.function], node.items)
        return node

    return lambda expr, line: rewrite(expr, rename)


def find(expr: Expr, kind: str) -> Ref | None:
    """The first quantity in this role."""
    return next((n for n in nodes(expr) if isinstance(n, Ref) and n.name.role == kind), None)
