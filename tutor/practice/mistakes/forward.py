"""Mistakes in the forward pass: offsets, activations, and weights read the wrong way round."""

from collections.abc import Callable

from tutor.models.activations import SLOPED
from tutor.practice.edits import (
    WHOLE,
    Edit,
    Mistake,
    Site,
    Slip,
    drop,
    find,
    negate,
    refs,
    role,
    uphill,
    zero,
)
from tutor.worked.expression import (
    Call,
    Expr,
    PartKind,
    Ref,
    call,
)
from tutor.worked.names import Name, Role


def _is_offset_change(site: Site) -> bool:
    return site.role is Role.CHANGE and site.is_offset


def _is_offset_gradient(site: Site) -> bool:
    return site.role is Role.GRAD and site.is_offset


ADDED, MOVED_AS_BIAS = Edit(PartKind.OFFSET, negate), Edit(WHOLE, uphill, _is_offset_change)
THRESHOLD_AS_BIAS = Mistake(
    "threshold-as-bias",
    "z = w·x + θ, or Δθ = ηg",
    "perceptron/dummy-input",
    Slip(ADDED),
    Slip(MOVED_AS_BIAS, text="update"),
    Slip(ADDED, MOVED_AS_BIAS),
    Slip(Edit(WHOLE, negate, _is_offset_gradient), text="update"),
)

LEFT_OUT = Edit(PartKind.OFFSET, drop)
NO_OFFSET = Mistake(
    "no-offset",
    "z = w·x",
    "perceptron/dummy-input",
    Slip(LEFT_OUT),
    Slip(LEFT_OUT, Edit(WHOLE, zero, _is_offset_change)),
)


def _mirrored(expr: Expr, site: Site) -> Expr:
    match expr:
        case Call("sigmoid", [z]):
            return 1 / (1 + call("exp", z))
    return expr


EXPONENT_SIGN = Mistake(
    "exponent-sign",
    "ŷ = 1/(1 + eᶻ)",
    "activations/sigmoid",
    Slip(Edit(PartKind.ACTIVATION, _mirrored)),
)


def _unsquashed(expr: Expr, site: Site) -> Expr:
    return expr.items[0] if isinstance(expr, Call) and expr.function in SLOPED else expr


NO_ACTIVATION = Mistake(
    "no-activation", "ŷ = z", "feed-forward/forward", Slip(Edit(PartKind.ACTIVATION, _unsquashed))
)


def _sigmoid_for_softmax(expr: Expr, site: Site) -> Expr:
    match expr:
        case Call("softmax", [z, *_]):
            return call("sigmoid", z)
    return expr


SOFTMAX_AS_SIGMOID = Mistake(
    "softmax-as-sigmoid",
    "ŷⱼ = σ(zⱼ)",
    "approximation/softmax",
    Slip(Edit(PartKind.ACTIVATION, _sigmoid_for_softmax)),
)


def _swapped(name: Name, site: Site) -> Name:
    if not (site.is_network and name.source):
        return name
    inputs, units = site.network.sizes[name.layer - 1 : name.layer + 1]
    fits = name.source <= units and name.unit <= inputs
    return name._replace(unit=name.source, source=name.unit) if fits else name


def _swapped_line(expr: Expr, site: Site) -> Expr:
    other = _swapped(site.name, site)
    if other == site.name:
        return expr
    formula = site.sheet.formula(other) or expr
    # A change that is written from its gradient follows that gradient's own slip.
    return expr if site.role is Role.CHANGE and find(formula, Role.GRAD) else formula


SWAPPED_WEIGHTS = refs(Role.OLD, lambda name, site: Ref(_swapped(name, site)))


def _read_by_columns(layer: int) -> Slip:
    """A square table of weights taken the other way round: in this layer, or with 0 in all."""

    def square(shift: int, *roles: Role) -> Callable[[Site], bool]:
        def test(site: Site) -> bool:
            at = site.name.layer + shift
            if not (site.is_network and site.role in roles and layer in (0, at)):
                return False
            return site.network.sizes[at - 1] == site.network.sizes[at]

        return test

    return Slip(
        Edit(PartKind.WEIGHTED_SUM, SWAPPED_WEIGHTS, square(0, Role.NET)),
        Edit(PartKind.BACK_WEIGHT, SWAPPED_WEIGHTS, square(1, Role.ERROR)),
        Edit(WHOLE, _swapped_line, square(0, Role.GRAD, Role.CHANGE)),
    )


TRANSPOSED = Mistake(
    "transposed",
    "w₂₁ for w₁₂",
    "feed-forward/forward",
    *map(_read_by_columns, (0, 1, 2)),
    Slip(Edit(PartKind.BACK_WEIGHT, SWAPPED_WEIGHTS, lambda site: site.is_network)),
    Slip(Edit(WHOLE, _swapped_line, role(Role.GRAD, Role.CHANGE))),
    Slip(Edit(WHOLE, _swapped_line, role(Role.NEW))),
)
