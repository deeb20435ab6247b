"""Mistakes with a coin or a Gaussian."""

from tutor.practice.edits import WHOLE, Edit, Mistake, Site, Slip, refs, role
from tutor.training.setup import LossKind
from tutor.worked.expression import Call, Expr, Part, PartKind, Product, Ref, Sum, call
from tutor.worked.names import Role


def _added(each_toss: bool) -> Slip:
    def term(factor: Expr) -> Expr:
        match factor:
            case Call("power", [chance, count]) if each_toss:
                return count * chance
        return factor

    def make(expr: Expr, site: Site) -> Expr:
        return Sum([term(item) for item in expr.items]) if isinstance(expr, Product) else expr

    return Slip(Edit(PartKind.LIKELIHOOD, make))


ADDED_LIKELIHOODS = Mistake(
    "added-likelihoods", "L = Σᵢp(xᵢ)", "likelihood/product", *map(_added, (True, False))
)

# These three are only ever another course's convention.
BINOMIAL_FACTOR = Mistake("binomial-factor", "L = C(n, h)pʰ(1 − p)ⁿ⁻ʰ", "likelihood/product")
DROPPED_CONSTANT = Mistake("dropped-constant", "LL without −(n/2) ln 2π", "gaussian/density")
VARIANCE_N_MINUS_1 = Mistake("variance-n-minus-1", "σ̂² = Σᵢ(xᵢ − μ̂)²/(n − 1)", "gaussian/estimates")


def _unsquared(expr: Expr, site: Site) -> Expr:
    return expr.items[0] if isinstance(expr, Call) else expr


def _squared_in_front(expr: Expr, site: Site) -> Expr:
    return expr if isinstance(expr, Call | Part) else expr**2


def _has_spread(site: Site) -> bool:
    lines = (Role.DENSITY, Role.LOSS, Role.LOG_LIKELIHOOD)
    return site.loss is LossKind.LIKELIHOOD and site.role in lines


SIGMA_FOR_VARIANCE = Mistake(
    "sigma-for-variance",
    "σ for σ², or the reverse",
    "gaussian/density",
    Slip(Edit(WHOLE, refs(Role.NOW, lambda name, site: Ref(name) ** 2), role(Role.DENSITY))),
    Slip(
        Edit(WHOLE, refs(Role.NOW, lambda name, site: call("sqrt", Ref(name))), role(Role.DENSITY))
    ),
    Slip(Edit(PartKind.SPREAD, _unsquared, _has_spread)),
    Slip(Edit(PartKind.SPREAD, _squared_in_front, _has_spread)),
    Slip(Edit(WHOLE, lambda expr, site: call("sqrt", expr), role(Role.VARIANCE))),
    Slip(Edit(WHOLE, lambda expr, site: Ref(site.name.to(Role.VARIANCE)), role(Role.SIGMA))),
)
