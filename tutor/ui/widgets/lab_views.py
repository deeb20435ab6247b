"""The pictures that can take the lab's main panel."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from tutor.i18n import t
from tutor.models import Array, Indices
from tutor.plots.boundary import data_plot
from tutor.plots.diagnostics import confusion_plot, gradient_plot
from tutor.plots.hidden import hidden_plot
from tutor.plots.loss import loss_plot
from tutor.plots.network import KnownValue, network_plot
from tutor.plots.plane import Axes
from tutor.plots.regions import Plot, class_names, is_multiclass, legend_rows
from tutor.plots.surface import surface_plot
from tutor.text.rows import Row, Span, block, box
from tutor.training.causes import warning_signs
from tutor.training.history import Series, evaluators, states_so_far
from tutor.training.measure import Evaluator, classes_of, some
from tutor.training.run import Run
from tutor.training.setup import Setup
from tutor.training.symptoms import Symptoms
from tutor.worked.names import Name
from tutor.worked.notation import Notation


@dataclass(frozen=True)
class Scene:
    """What the lab is showing at this moment."""

    run: Run
    parameters: Array
    previous: Array | None
    current: Indices
    curves: list[Series]
    value: KnownValue
    lit: Collection[Name]
    axes: Axes
    weights: tuple[Name, Name]


def _boundary(scene: Scene, width: int, height: int) -> Plot:
    setup = scene.run.setup
    return data_plot(
        setup, scene.parameters, width, height, scene.previous, scene.current, scene.axes
    )


def _network(scene: Scene, width: int, height: int) -> Plot:
    setup = scene.run.setup
    return network_plot(
        setup, scene.parameters, width, height, lit=scene.lit, maps=True, axes=scene.axes
    )


def _hidden(scene: Scene, width: int, height: int) -> Plot:
    return hidden_plot(scene.run.setup, scene.parameters, width, height, scene.current)


def _loss(scene: Scene, width: int, height: int) -> Plot:
    return loss_plot(scene.curves, width, height)


def _surface(scene: Scene, width: int, height: int) -> Plot:
    run, setup = scene.run, scene.run.setup
    is_large = len(scene.parameters) > 100
    evaluator = Evaluator(setup, some(setup.samples.train, 30 if is_large else 200))
    indices, trial = (
        [setup.index(*name.parameter) for name in scene.weights],
        scene.parameters.copy(),
    )

    def loss_at(across: float, up: float) -> float:
        trial[indices] = across, up
        return evaluator.loss(trial)

    states = [
        state for state in states_so_far(run, 60) if run.setups[state.events].sizes == setup.sizes
    ]
    path = np.array([state.parameters[indices] for state in states])
    across, up = map(Notation.of(setup).text, scene.weights)
    plot = surface_plot(loss_at, path, (across, up), width, height, (9, 7) if is_large else (13, 9))
    notes = [t("lab.others_fixed")] if len(trial) > 2 else []
    if len(evaluator.rows) < len(setup.samples.train):
        notes.append(t("lab.on_some", count=len(evaluator.rows)))
    return replace(plot, legend=(*plot.legend, *([Span(note, "dim")] for note in notes)))


def _gradients(scene: Scene, width: int, height: int) -> Plot:
    run = scene.run
    sizes = Symptoms(evaluators(run.setup)["train"], run.parameters).gradient_sizes()
    notes = [found.words for found in warning_signs(run, scene.curves)]
    return gradient_plot(sizes, notes, width, height)


def _confusion(scene: Scene, width: int, height: int) -> Plot:
    setup = scene.run.setup
    names, counts = class_names(setup), {}
    for kind, evaluator in evaluators(setup).items():
        true, said = (
            classes_of(setup, evaluator.y),
            classes_of(setup, evaluator.outputs(scene.parameters)),
        )
        counts[kind] = np.bincount(true * len(names) + said, minlength=len(names) ** 2).reshape(
            len(names), -1
        )
    plot = confusion_plot(counts, names, width, height)
    counted = sum(int(c.sum()) for c in counts.values())
    note = [[Span(t("lab.on_some", count=counted), "dim")]] if counted < len(setup.x) else []
    return replace(plot, legend=(*plot.legend, *note))


VIEWS: dict[str, tuple[Callable[[Scene, int, int], Plot], Callable[[Setup], object]]] = {
    "boundary": (_boundary, lambda setup: True),
    "network": (_network, lambda setup: setup.activations),
    "hidden": (_hidden, lambda setup: setup.activations[1:]),
    "loss": (_loss, lambda setup: True),
    "surface": (_surface, lambda setup: len(setup.start) > 1),
    "gradients": (_gradients, lambda setup: setup.activations),
    "confusion": (
        _confusion,
        lambda setup: setup.levels and (setup.y.shape[1] == 1 or is_multiclass(setup)),
    ),
}


def views_of(setup: Setup) -> list[str]:
    return [name for name, (_, suits) in VIEWS.items() if suits(setup)]


class Frame:
    """Frames a plot with its legend. Once the legend has needed a row it keeps it, so nothing jumps."""

    def __init__(self) -> None:
        self._kind: object = None
        self._legend_rows = 0

    def draw(
        self, kind: object, make: Callable[[int, int], Plot], width: int, height: int
    ) -> tuple[list[Row], Plot]:
        if (kind, width, height) != self._kind:
            self._kind, self._legend_rows = (kind, width, height), 0
        plot = make(width - 2, height - 2 - self._legend_rows)
        *inside, footer = legend_rows(plot, width - 6)[: max(1, height // 4)] or [[]]
        if len(inside) > self._legend_rows:
            self._legend_rows = len(inside)
            plot = make(width - 2, height - 2 - self._legend_rows)
        rows = block(plot.rows, width - 2, height - 2 - self._legend_rows)
        return box(
            rows + [[Span("  "), *row] for row in inside], width, height, plot.title, footer
        ), plot
