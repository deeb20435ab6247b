"""The keys of lesson.toml: what each page is, apart from its words."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

MAX_PAGES = 200
MAX_RUNS = 12
MAX_SOLUTION_STEPS = 50_000
KnobValue = Annotated[float, Meta(ge=-1e6, le=1e6)]
OptionNumber = Annotated[int, Meta(ge=1, le=9)]
PanelName = Literal[
    "boundary", "table", "costs", "hidden", "shares", "slope", "check", "outputs", "loss",
    "tosses", "likelihood", "log-likelihood", "bell", "surface", "curve", "derivative",
]  # fmt: skip
ViewName = Literal["boundary", "hidden", "network", "surface", "gradients", "confusion"]


class Knob(Struct, frozen=True, kw_only=True):
    label: str = ""
    low: KnobValue = -10
    high: KnobValue = 10
    step: Annotated[float, Meta(ge=1e-4, le=1e6)] = 0.5


class Page(Struct, frozen=True, kw_only=True, tag_field="kind"):
    id: Annotated[str, Meta(min_length=1)]
    experiment: str = ""
    """One of the lesson's own experiments, or a built-in lab."""
    set: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Illustrated(Page, frozen=True, kw_only=True):
    """A page that may have a figure: of an activation, of an experiment's weights, or of its runs."""

    panels: Annotated[list[PanelName], Meta(max_length=2)] = field(default_factory=list)
    activation: Literal["step", "sigmoid", "tanh", "relu"] | None = None
    runs: Annotated[dict[str, dict[str, Any]], Meta(max_length=MAX_RUNS)] = field(
        default_factory=dict
    )
    epochs: Annotated[int, Meta(ge=0, le=20_000)] = 0
    knobs: Annotated[list[str], Meta(max_length=12)] | None = None
    ranges: dict[str, Knob] = field(default_factory=dict)
    """By a knob's name, or under "all"."""
    start: dict[str, KnobValue] = field(default_factory=dict)
    solution: dict[str, KnobValue] = field(default_factory=dict)


class FigurePage(Illustrated, frozen=True, kw_only=True, tag="figure"):
    goal: list[str] = field(default_factory=list)


class ChoicePage(Illustrated, frozen=True, kw_only=True, tag="choice"):
    answer: OptionNumber
    when: list[str] = field(default_factory=list)
    """For each option, the condition under which it would be the right one."""


class PredictPage(ChoicePage, frozen=True, kw_only=True, tag="predict"):
    cover: bool = False
    """Hide the last panel until the learner has guessed, where it would give the answer away."""


class Gap(Struct, frozen=True, kw_only=True):
    """A line of a derivation in which the learner chooses what stands for the ?."""

    line: str
    options: Annotated[list[str], Meta(min_length=2, max_length=5)]
    answer: OptionNumber


class DerivePage(Page, frozen=True, kw_only=True, tag="derive"):
    lines: Annotated[list[str | Gap], Meta(min_length=1, max_length=50)]


class LabPage(Page, frozen=True, kw_only=True, tag="lab"):
    view: ViewName = "boundary"
    reveal: bool = False
    goal: Annotated[list[str], Meta(min_length=1)]
    solution: dict[str, Any] = field(default_factory=dict)
    steps: Annotated[int, Meta(ge=0, le=MAX_SOLUTION_STEPS)] | None = None
    """The solution is these changes, then this many steps, or else a run until it stops."""


class ExercisePage(Page, frozen=True, kw_only=True, tag="exercise"):
    skill: str
    level: Literal[1, 2, 3] = 1
    seed: Annotated[int, Meta(ge=0, le=1_000_000_000)] = 0


AnyPage = FigurePage | ChoicePage | PredictPage | DerivePage | LabPage | ExercisePage


class Plan(Struct, frozen=True, kw_only=True):
    pages: Annotated[list[AnyPage], Meta(min_length=1, max_length=MAX_PAGES)]
    experiments: dict[str, dict[str, Any]] = field(default_factory=dict)
