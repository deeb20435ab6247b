"""How each of the less simple mistakes rewrites a formula, and on which lines it can."""

import math
from collections.abc import Callable

from tutor.practice.edits import NOTHING, WHOLE, Edit, Make, Site, find, halve, negate, refs
from tutor.worked.expression import (
    HALF,
    ONE,
    TWO,
    Call,
    Const,
    Expr,
    Neg,
    Part,
    Product,
    Ref,
    Sum,
    add,
    call,
    minus,
    over,
    power,
    rewrite,
    signed,
    times,
)
from tutor.worked.likelihood_lines import TWO_PI, N
from tutor.worked.names import Name
from tutor.worked.sheet import Sheet

Course = tuple[str, str]
MOST_SEQUENTIAL = 12  # inputs; each one more repeats the whole forward pass


def is_step(line: Site) -> bool:
    return line.is_network


def is_step_change(line: Site) -> bool:
    return line.role == "change" and line.setup is not None


# The loss


def without_half(expr: Expr, line: Site) -> Expr:
    return rewrite(expr, lambda node: NOTHING if node == HALF else node)


def other_reduction(expr: Expr, line: Site) -> Expr:
    if isinstance(expr, Sum):
        return over(expr, Const(len(expr.items))) if len(expr.items) > 1 else expr
    return expr.items[0] if isinstance(expr, Call) else expr


def reduction_course(line: Site) -> Course:
    other = "sum" if line.setup and line.setup.train.reduce == "mean" else "mean"
    return other, f'train.reduce = "{other}"'


def has_outputs(line: Site) -> bool:
    return line.loss == "squared" and line.scale == 1 and line.network.sizes[-1] > 1


def per_output(scale: int) -> Make:
    return lambda expr, line: over(
        times(TWO if scale == 2 else None, expr), Const(line.network.sizes[-1])
    )


def per_output_course(scale: int) -> Callable[[Site], Course]:
    return lambda line: ("outputs", f"loss_scale = {scale / line.network.sizes[-1]:.10g}")


def is_log_loss(line: Site) -> bool:
    """A line that takes the logarithms itself, and does not just add up those that do."""
    if line.role != "loss" or line.loss not in ("cross-entropy", "likelihood", ""):
        return False
    formula = line.sheet.formula(line.name)
    return formula is not None and not find(formula, "loss")


def in_base(base: int) -> Make:
    return lambda expr, line: over(expr, call("ln", Const(base)))


def count_errors(expr: Expr, line: Site) -> Expr:
    errors = (Name("error", 1, 1, 0, sample + 1) for sample in range(line.network.count))
    return Sum([call("positive", power(line.network.error_line(error))) for error in errors])


# Activations and their slopes


def mirrored(expr: Expr, line: Site) -> Expr:
    match expr:
        case Call("sigmoid", [z]):
            return over(ONE, add(ONE, call("exp", z)))
    return expr


def unsquashed(expr: Expr, line: Site) -> Expr:
    match expr:
        case Call("sigmoid" | "tanh" | "relu", [z]):
            return z
    return expr


def sigmoid_for_softmax(expr: Expr, line: Site) -> Expr:
    match expr:
        case Call("softmax", [z, *_]):
            return call("sigmoid", z)
    return expr


def squashed_again(name: Name, line: Site) -> Expr:
    function = line.setup.activations[name.layer - 1] if line.setup else "sigmoid"
    return call(function, Ref(name)) if function in ("sigmoid", "tanh") else Ref(name)


def net_input(name: Name, line: Site) -> Expr:
    return line.network.z(name) if line.is_network else Ref(name.to("net"))


def has_both_slopes(line: Site) -> bool:
    is_deep = line.loss == "squared" and line.network.depth > 1
    return is_deep and line.output in ("sigmoid", "tanh")


def with_slope(expr: Expr, line: Site) -> Expr:
    y_hat = find(expr, "out")
    return times(y_hat, minus(ONE, y_hat), expr) if y_hat else expr


def second_term_flipped(expr: Expr, line: Site) -> Expr:
    """ŷ − y is −y(1 − ŷ) + (1 − y)ŷ. This gives the second of those a minus too."""
    y_hat, y = find(expr, "out"), find(expr, "y")
    if not (y_hat and y and isinstance(expr, Sum)):
        return expr
    both = add(times(y, minus(ONE, y_hat)), times(minus(ONE, y), y_hat))
    return Neg(both) if expr.items[0] == y_hat else both


# Sending the error back


def one_path(which: int) -> Make:
    """The path through output `which`; with 0, through the output of the neuron's own number."""

    def keep(expr: Expr, line: Site) -> Expr:
        paths, number = expr.items if isinstance(expr, Sum) else [], which or line.name.unit
        return paths[number - 1] if len(paths) >= max(2, number) else expr

    return keep


def gradient_of(sign: int) -> Callable[[Name, Site], Expr]:
    return lambda name, line: signed(sign, Ref(name.to("grad")))


def _swapped(name: Name, line: Site) -> Name:
    if not (line.is_network and name.source):
        return name
    inputs, units = line.network.sizes[name.layer - 1 : name.layer + 1]
    fits = name.source <= units and name.unit <= inputs
    return name._replace(unit=name.source, source=name.unit) if fits else name


def swapped_weight(name: Name, line: Site) -> Expr:
    return Ref(_swapped(name, line))


def swapped_line(expr: Expr, line: Site) -> Expr:
    other = _swapped(line.name, line)
    if other == line.name:
        return expr
    formula = line.sheet.formula(other) or expr
    # A change that is written from its gradient follows that gradient's own slip.
    return expr if line.role == "change" and find(formula, "grad") else formula


def read_by_columns(layer: int) -> list[Edit]:
    """A square table of weights taken the other way round: in this layer, or with 0 in all."""

    def square(shift: int, *roles: str) -> Callable[[Site], bool]:
        def test(line: Site) -> bool:
            at = line.name.layer + shift
            if not (line.is_network and line.role in roles and layer in (0, at)):
                return False
            return line.network.sizes[at - 1] == line.network.sizes[at]

        return test

    return [
        Edit("weighted-sum", refs("old", swapped_weight), square(0, "net")),
        Edit("back-weight", refs("old", swapped_weight), square(1, "error")),
        Edit(WHOLE, swapped_line, square(0, "grad", "change")),
    ]


# The update


def uphill(expr: Expr, line: Site) -> Expr:
    if line.setup and line.setup.train.optimizer == "momentum" and isinstance(expr, Sum):
        return add(Neg(expr.items[0]), *expr.items[1:])
    return negate(expr, line)


def is_single_pull(line: Site) -> bool:
    if not (line.is_network and line.role in ("grad", "change")):
        return False
    network = line.network
    is_small = network.depth == 1 and network.sizes[0] <= MOST_SEQUENTIAL
    return is_small and network.train.optimizer != "newton"


def one_at_a_time(offset_first: bool) -> Make:
    """The forward pass done again for each parameter, with those before it already moved."""

    def turn(name: Name) -> float:
        return name.source or (0 if offset_first else math.inf)

    def make(expr: Expr, line: Site) -> Expr:
        def again(node: Expr) -> Expr:
            if not isinstance(node, Ref):
                return node
            if node.name.role in ("error", "out", "net"):
                return rewrite(line.sheet.formula(node.name) or node, again)
            is_moved = node.name.role == "old" and turn(node.name) < turn(line.name)
            return Ref(node.name.to("new")) if is_moved else node

        edited = rewrite(expr, again)
        return edited if find(edited, "new") else expr

    return make


# The perceptron's labels


def plus_minus(name: Name, line: Site) -> Expr:
    return minus(times(TWO, Ref(name)), ONE)


def zero_one(name: Name, line: Site) -> Expr:
    return over(add(Ref(name), ONE), TWO)


def could_be_step(line: Site) -> bool:
    """The margin rule always reads its labels as ±1."""
    return line.output == "sign" and line.loss != "margin"


def has_zero_one_labels(line: Site) -> bool:
    return line.is_network and line.setup is not None and line.setup.levels == (0, 1)


def by_other_rule(expr: Expr, line: Site) -> Expr:
    """With labels ±1, y − ŷ is 2y on a mistake: twice the margin rule's step."""
    if line.role not in ("grad", "change", "loss") or find(expr, "grad"):
        return expr
    return halve(expr, line) if line.loss == "error" else times(TWO, expr)


def rule_course(line: Site) -> Course:
    if line.loss == "error":
        return "margin", 'train.rule = "margin"'
    return "error_rule", 'train.rule = "error"'


def strict_margin(expr: Expr, line: Site) -> Expr:
    def strict(node: Expr) -> Expr:
        match node:
            case Call("not_positive", [margin]):
                return call("step0", Neg(margin))
        return node

    return rewrite(expr, strict)


def even_when_right(sign: int) -> Make:
    def make(expr: Expr, line: Site) -> Expr:
        y = find(expr, "y")
        assert y
        side = y if line.output == "sign" else plus_minus(y.name, line)
        return add(expr, signed(sign, times(call("not_positive", power(expr)), side)))

    return make


def inverted(expr: Expr, line: Site) -> Expr:
    def flip(node: Expr) -> Expr:
        return over(*reversed(node.items)) if isinstance(node, Call) else node

    return rewrite(expr, flip)


# Likelihoods


def added(each_toss: bool) -> Make:
    def term(factor: Expr) -> Expr:
        match factor:
            case Call("power", [chance, count]) if each_toss:
                return times(count, chance)
        return factor

    def make(expr: Expr, line: Site) -> Expr:
        return Sum([term(item) for item in expr.items]) if isinstance(expr, Product) else expr

    return make


def _model(line: Site) -> str:
    return line.setup.experiment.model if line.setup else ""


def is_coin_likelihood(line: Site) -> bool:
    return _model(line) == "bernoulli" and line.role in ("L", "logL")


def with_orders(expr: Expr, line: Site) -> Expr:
    n, heads = (line.sheet.value(Name(role)) for role in ("n", "heads"))
    log_orders = math.lgamma(n + 1) - math.lgamma(heads + 1) - math.lgamma(n - heads + 1)
    if line.role == "logL":
        return add(Const(log_orders, "ln C(n, h)"), expr)
    return times(Const(math.exp(min(log_orders, 700)), "C(n, h)"), expr)


def is_gaussian_log(line: Site) -> bool:
    return _model(line) == "gaussian" and line.role == "logL"


def without_constant(expr: Expr, line: Site) -> Expr:
    return add(expr, times(HALF, N, call("ln", TWO_PI)))


def is_density(line: Site) -> bool:
    return isinstance(line.sheet, Sheet) and line.role == "density"


def unsquared(expr: Expr, line: Site) -> Expr:
    return expr.items[0] if isinstance(expr, Call) else expr


def squared_in_front(expr: Expr, line: Site) -> Expr:
    return expr if isinstance(expr, Call | Part) else power(expr)
