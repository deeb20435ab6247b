"""The mistakes that can be named. Each is a change to a sheet, so it works in every notation.

Where two give the same numbers, the earlier one here is named, unless it is marked as rare.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tutor.i18n import Message
from tutor.practice import workings as w
from tutor.practice.edits import (
    WHOLE,
    Edit,
    Site,
    Slip,
    calls,
    double,
    drop,
    halve,
    negate,
    refs,
    role,
    zero,
)
from tutor.worked.expression import ONE, Ref, add, call, minus, power


@dataclass(frozen=True)
class Mistake:
    id: str
    page: str
    slips: tuple[Slip, ...]

    @property
    def title(self) -> Message:
        return Message(f"mistakes.{self.id}.title")

    def page_for(self, model: str) -> str:
        page, mistakes = OWN_PAGES.get(model, ("", ()))
        return page if self.id in mistakes else self.page


MISTAKES: dict[str, Mistake] = {}
# Any model's update can go wrong in these ways, and a learner may not have reached the later models.
ANY_UPDATE = ("sign-flipped", "ascent", "no-rate", "no-input-factor", "not-updated")
OWN_PAGES = {
    "perceptron": ("perceptron/update", ANY_UPDATE),
    "logistic": ("gradient-descent/gradient", ("sign-flipped", "no-input-factor")),
}


def way(
    *edits: Edit,
    text: str = "why",
    course: tuple[str, str] | Callable[[Site], tuple[str, str]] | None = None,
    is_rare: bool = False,
) -> Slip:
    habit = (lambda line: course) if isinstance(course, tuple) else course
    return Slip("", text, edits, habit, is_rare)


def mistake(name: str, page: str, *ways: Slip) -> None:
    MISTAKES[name] = Mistake(name, page, tuple(replace(each, mistake=name) for each in ways))


def hidden(line: Site) -> bool:
    return line.is_hidden


def output(line: Site) -> bool:
    return not line.is_hidden


def offset_change(line: Site) -> bool:
    return line.role == "change" and line.is_offset


def squared(line: Site) -> bool:
    return line.loss in ("squared", "") and not line.is_hidden


def entropy(line: Site) -> bool:
    return line.loss == "cross-entropy" or line.role == "entropy-grad"


def perceptron(line: Site) -> bool:
    return line.is_perceptron


def gaussian_spread(line: Site) -> bool:
    return line.loss == "likelihood" and line.role in ("density", "loss", "logL")


# Conventions come first: work that is right in another course should be told so.
mistake(
    "tie-at-zero",
    "neuron/fire",
    way(
        Edit("activation", calls({"step1": "step0", "sign1": "sign0"})),
        course=("tie_low", "step_at_zero = 0"),
    ),
    way(
        Edit("activation", calls({"step0": "step1", "sign0": "sign1"})),
        text="high",
        course=("tie_high", "step_at_zero = 1"),
    ),
    way(Edit("error", w.strict_margin, lambda line: line.loss == "margin"), text="margin"),
)
mistake(
    "lost-half",
    "backprop/loss",
    way(
        Edit("half", w.without_half, lambda line: line.scale == 1),
        Edit("error", double, lambda line: squared(line) and line.scale == 1),
        course=("no_half", "loss_scale = 2"),
    ),
    way(
        Edit("half", halve, lambda line: line.scale == 2),
        Edit("error", halve, lambda line: squared(line) and line.scale == 2),
        text="extra",
        course=("half", "loss_scale = 1"),
    ),
    way(Edit("half", w.without_half, lambda line: line.scale == 1)),
    way(Edit("error", double, squared)),
)
mistake(
    "sum-or-mean",
    "gradient-descent/batch",
    way(Edit("reduce", w.other_reduction), course=w.reduction_course),
    way(Edit("reduce", w.other_reduction, role("loss"))),
    way(Edit("reduce", w.other_reduction, role("grad", "change"))),
    *(
        way(
            *(Edit(part, w.per_output(scale), w.has_outputs) for part in ("half", "error")),
            text="outputs",
            course=w.per_output_course(scale),
        )
        for scale in (2, 1)
    ),
)
mistake(
    "sign-flipped",
    "backprop/output-error",
    way(Edit("error", negate)),
    way(Edit("paths", negate), text="line"),
    way(Edit(WHOLE, negate, role("grad")), text="line", is_rare=True),
    way(Edit(WHOLE, negate, lambda line: line.is_perceptron and line.role == "loss"), text="loss"),
)
mistake(
    "ascent",
    "gradient-descent/update",
    way(Edit(WHOLE, w.uphill, role("change"))),
    way(Edit("change", negate), text="subtracted"),
)
ADDED = Edit("offset", negate)
MOVED_AS_BIAS = Edit(WHOLE, w.uphill, offset_change)
mistake(
    "threshold-as-bias",
    "perceptron/dummy-input",
    way(ADDED),
    way(MOVED_AS_BIAS, text="update"),
    way(ADDED, MOVED_AS_BIAS),
    way(Edit(WHOLE, negate, lambda line: line.role == "grad" and line.is_offset), text="update"),
)
LEFT_OUT, FROZEN = Edit("offset", drop), Edit(WHOLE, zero, offset_change)
mistake(
    "no-offset",
    "perceptron/dummy-input",
    way(FROZEN, text="update", course=("frozen", "train.freeze_offsets = true")),
    way(LEFT_OUT),
    way(LEFT_OUT, FROZEN),
)
mistake(
    "not-updated",
    "gradient-descent/update",
    way(Edit("change", drop, lambda line: not line.is_offset)),
)
mistake("no-rate", "gradient-descent/update", way(Edit("rate", drop)))
mistake(
    "no-input-factor",
    "backprop/updates",
    way(Edit("input", drop)),
    way(Edit("input", drop, hidden)),
    way(Edit("input", drop, output)),
)
mistake(
    "change-for-weight",
    "perceptron/update",
    way(Edit(WHOLE, lambda expr, line: Ref(line.name.to("change")), role("new"))),
    way(
        Edit(WHOLE, lambda expr, line: add(Ref(line.name.to("old")), expr), w.is_step_change),
        text="reverse",
    ),
)
mistake(
    "no-sigmoid-slope",
    "backprop/output-error",
    way(Edit("slope", drop, lambda line: line.role == "error" and not line.is_hidden)),
    way(Edit("slope", drop, w.has_both_slopes), text="both"),
)
mistake("no-hidden-slope", "backprop/hidden-error", way(Edit("slope", drop, hidden)))
mistake(
    "extra-sigmoid-slope", "gradient-descent/gradient", way(Edit("error", w.with_slope, entropy))
)
mistake(
    "sigmoid-twice",
    "activations/sigmoid-slope",
    *(way(Edit("slope", refs("out", w.squashed_again), at)) for at in (bool, output, hidden)),
)
mistake(
    "slope-of-input",
    "activations/sigmoid-slope",
    *(way(Edit("slope", refs("out", w.net_input), at)) for at in (bool, output, hidden)),
    way(Edit("slope", refs("out", lambda name, line: Ref(name.to("net"))))),
)
mistake("exponent-sign", "activations/sigmoid", way(Edit("activation", w.mirrored)))
mistake("no-activation", "feed-forward/forward", way(Edit("activation", w.unsquashed)))
mistake(
    "softmax-as-sigmoid", "approximation/softmax", way(Edit("activation", w.sigmoid_for_softmax))
)
mistake(
    "updated-weights",
    "backprop/hidden-error",
    way(Edit("back-weight", refs("old", lambda name, line: Ref(name.to("new"))), w.is_step)),
)
mistake(
    "one-path",
    "backprop/hidden-error",
    *(way(Edit("paths", w.one_path(which))) for which in (1, 2, 3, 0)),
)
mistake("no-weight-factor", "backprop/hidden-error", way(Edit("back-weight", drop)))
mistake(
    "gradient-for-weight",
    "backprop/hidden-error",
    *(way(Edit("back-weight", refs("old", w.gradient_of(sign)), w.is_step)) for sign in (1, -1)),
)
mistake(
    "transposed",
    "feed-forward/forward",
    *(way(*w.read_by_columns(layer)) for layer in (0, 1, 2)),
    way(Edit("back-weight", refs("old", w.swapped_weight), w.is_step)),
    way(Edit(WHOLE, w.swapped_line, lambda line: line.role in ("grad", "change"))),
    way(Edit(WHOLE, w.swapped_line, role("new"))),
)
mistake(
    "sequential-update",
    "gradient-descent/update",
    *(way(Edit(WHOLE, w.one_at_a_time(first), w.is_single_pull)) for first in (False, True)),
)
mistake(
    "log10",
    "likelihood/log",
    way(Edit("log", w.in_base(10))),
    way(Edit("log", w.in_base(2)), text="two"),
)
mistake(
    "likelihood-as-loss",
    "logistic/cross-entropy",
    way(Edit(WHOLE, negate, w.is_log_loss)),
    way(Edit(WHOLE, negate, role("logL")), text="reverse"),
)
SECOND_TERM = Edit(
    "error", w.second_term_flipped, lambda line: entropy(line) and line.output != "softmax"
)
mistake(
    "minus-not-distributed",
    "logistic/cross-entropy",
    way(Edit("second-term", negate)),
    way(Edit("second-term", negate), SECOND_TERM, is_rare=True),
)
mistake(
    "lost-inner-minus",
    "gradient-descent/log-derivatives",
    way(SECOND_TERM, Edit("inner-minus", negate)),
    way(Edit("slope", negate), text="exponent"),
)
mistake(
    "added-likelihoods",
    "likelihood/product",
    *(way(Edit("likelihood", w.added(each))) for each in (True, False)),
)
mistake(
    "binomial-factor",
    "likelihood/product",
    way(Edit(WHOLE, w.with_orders, w.is_coin_likelihood), course=("binomial", "")),
)
mistake(
    "dropped-constant",
    "gaussian/density",
    way(Edit(WHOLE, w.without_constant, w.is_gaussian_log), course=("constant", "")),
)
mistake(
    "variance-n-minus-1",
    "gaussian/estimates",
    way(Edit("divisor", lambda expr, line: minus(expr, ONE)), course=("unbiased", "")),
)
mistake(
    "sigma-for-variance",
    "gaussian/density",
    way(Edit(WHOLE, refs("now", lambda name, line: power(Ref(name))), w.is_density)),
    way(Edit(WHOLE, refs("now", lambda name, line: call("sqrt", Ref(name))), w.is_density)),
    way(Edit("spread", w.unsquared, gaussian_spread)),
    way(Edit("spread", w.squared_in_front, gaussian_spread)),
    way(Edit(WHOLE, lambda expr, line: call("sqrt", expr), role("variance"))),
    way(Edit(WHOLE, lambda expr, line: Ref(line.name.to("variance")), role("sigma"))),
)
mistake(
    "plus-minus-labels",
    "perceptron/update",
    way(
        Edit("activation", calls({"step1": "sign1", "step0": "sign0"})),
        Edit(WHOLE, refs("y", w.plus_minus), lambda line: line.output == "step"),
        course=("plus_minus", 'activation = "sign"'),
    ),
    way(
        Edit(WHOLE, w.by_other_rule, lambda line: line.output == "sign" and perceptron(line)),
        text="rule",
        course=w.rule_course,
    ),
    way(
        Edit("activation", calls({"sign1": "step1", "sign0": "step0"}), w.could_be_step),
        Edit(WHOLE, refs("y", w.zero_one), w.could_be_step),
        text="reverse",
        course=("zero_one", 'activation = "step"'),
    ),
    way(Edit(WHOLE, refs("y", w.plus_minus), w.has_zero_one_labels)),
)
mistake(
    "update-when-right",
    "perceptron/update",
    *(way(Edit("error", w.even_when_right(sign), perceptron)) for sign in (1, -1)),
)
mistake(
    "loss-as-count",
    "perceptron/loss",
    way(Edit("reduce", w.count_errors, lambda line: line.is_perceptron and line.role == "loss")),
)
mistake(
    "boundary-slope",
    "perceptron/boundary",
    way(Edit("ratio", negate)),
    way(Edit("ratio", w.inverted)),
    way(Edit("ratio", w.inverted), Edit("ratio", negate)),
)
mistake("batch-size", "gradient-descent/batch", way())  # found by running the steps again
mistake("no-momentum", "gradient-descent/update", way(Edit("momentum", drop)))
mistake("no-penalty", "training/diagnose", way(Edit("penalty", drop)))

SLIPS = [slip for each in MISTAKES.values() for slip in each.slips]
SLIPS.sort(key=lambda slip: slip.is_rare)
