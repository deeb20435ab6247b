"""An expression tree as text or LaTeX, with symbols or with numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tutor.text.numbers import latex_number, number
from tutor.worked.expression import TWO, Call, Const, Expr, Neg, Part, PartKind, Product, Ref, Sum
from tutor.worked.functions import FUNCTIONS
from tutor.worked.names import Name

SUM, PRODUCT, ATOM = 1, 2, 3  # how tightly a piece of text binds
GAP = Const(math.nan, "…")
CONSTANTS_IN_LATEX = {"½": r"\tfrac{1}{2}", "π": r"\pi ", "…": r"\cdots "}


LONGEST_FRACTION = 100  # characters of LaTeX: a stacked fraction cannot be broken over lines


@dataclass(frozen=True)
class Printer:
    leaf: Callable[[Name], str]
    numeric: bool
    """Whether leaves are numbers, which need a × between them."""
    latex: bool = False
    most: int | None = None
    """A longer sum is cut to this many terms, with … before the last."""

    def __call__(self, expr: Expr) -> str:
        return self._print(expr)[0]

    @property
    def _minus(self) -> str:
        return "-" if self.latex else "−"

    def _print(self, expr: Expr) -> tuple[str, int]:
        match expr:
            case Ref(name):
                return self._atom(self.leaf(name))
            case Const(value, ""):
                return self._atom(latex_number(value) if self.latex else number(value))
            case Const(_, text):
                return (CONSTANTS_IN_LATEX[text] if self.latex else text), ATOM
            case Part(_, inner):
                return self._print(inner)
            case Neg(inner):
                return self._minus + self._bound(inner, PRODUCT), SUM
            case Sum([only]) | Product([only]):
                return self._print(only)
            case Sum(items):
                return self._sum(items), SUM
            case Product(items):
                return self._product(items), PRODUCT
        assert isinstance(expr, Call)
        return self._call(expr)

    def _atom(self, text: str) -> tuple[str, int]:
        marks = (r"{\times}" if self.latex else "e") if self.numeric else "/"  # 1e-8, ∂E/∂w
        return text, SUM if text.startswith(self._minus) else PRODUCT if marks in text else ATOM

    def _bound(self, expr: Expr, needed: int) -> str:
        text, binds = self._print(expr)
        return text if binds >= needed else f"({text})"

    def _shortened(self, items: Sequence[Expr], most: int | None) -> Sequence[Expr]:
        if most is None or len(items) <= most + 1:
            return items
        return [*items[: most - 1], GAP, items[-1]]

    def _sum(self, items: Sequence[Expr]) -> str:
        pieces: list[str] = []
        for item in self._shortened(items, self.most):
            is_weighted_sum = isinstance(item, Part) and item.kind == PartKind.WEIGHTED_SUM
            while isinstance(item, Part):
                item = item.inner
            if not pieces:
                is_group = isinstance(item, Sum) and len(item.items) > 1 and not is_weighted_sum
                pieces.append(self._bound(item, PRODUCT) if is_group else self(item))
            elif isinstance(item, Neg):
                pieces.append(f" {self._minus} {self._bound(item.inner, PRODUCT)}")
            else:
                pieces.append(f" + {self._bound(item, PRODUCT)}")
        return "".join(pieces)

    def _product(self, items: Sequence[Expr]) -> str:
        cross, dot = (r" \times ", r" \cdot ") if self.latex else (" × ", "·")
        text, marks = "", "/…" if self.latex else "/…^"
        for item in self._shortened(items, self.most and max(self.most, 4)):
            factor = self._bound(item, PRODUCT)
            if not text or (text in ("½", r"\tfrac{1}{2}") and factor[0] == "("):
                joint = ""
            elif self.numeric:
                joint = cross
            else:
                is_word = factor.lstrip("\\").startswith(
                    ("ln", "exp", "math", "sgn", "∂", "partial", "…")
                )
                is_apart = is_word or factor[0].isdigit() or any(mark in text for mark in marks)
                joint = (
                    dot
                    if is_apart or (text[-1] == ")" and factor[0] != "(")
                    else (" " if self.latex else "")
                )
            text += joint + factor
        return text

    def _call(self, expr: Call) -> tuple[str, int]:
        if expr.function == "divide":
            top, bottom = expr.items
            if self.latex and len(self(top)) + len(self(bottom)) < LONGEST_FRACTION:
                return rf"\frac{{{self(top)}}}{{{self(bottom)}}}", PRODUCT
            slash = " / " if self.numeric else "/"
            return self._bound(top, PRODUCT) + slash + self._bound(bottom, ATOM), PRODUCT
        if expr.function == "power":
            base, exponent = self._bound(expr.items[0], ATOM), expr.items[1]
            if self.latex:
                return f"{{{base}}}^{{{self(exponent)}}}", ATOM
            return base + ("²" if exponent == TWO else f"^{self._bound(exponent, ATOM)}"), ATOM
        summed = {"softmax": expr.items[1:], "logsumexp": expr.items}.get(expr.function, ())
        total = self._sum([Call("exp", [item]) for item in summed])
        function = FUNCTIONS[expr.function]
        form = function.latex if self.latex else function.text
        text = form.format(self(expr.items[0]), total=total)
        return text, PRODUCT if expr.function == "softmax" else ATOM
