"""A lesson's live figure: one or two framed panels, side by side."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tutor.course.figures import Figure, ModelFigure
from tutor.i18n import t
from tutor.plots import figure_curves as curves
from tutor.plots import figure_likelihoods as likelihoods
from tutor.plots import figure_tables as tables
from tutor.plots.boundary import data_plot
from tutor.plots.figure_tables import Panel, centred
from tutor.plots.hidden import hidden_plot
from tutor.plots.regions import Plot, legend_rows
from tutor.text.rows import Row, Span, as_row, beside, box


def _framed(plot: Plot, width: int) -> Panel:
    """As much of the legend as fits in the frame's lower edge."""
    return Panel(plot.rows, plot.title, next(iter(legend_rows(plot, width - 4)), []))


def _boundary(figure: ModelFigure, knob: str, width: int, height: int) -> Panel:
    plot = data_plot(figure.setup, figure.parameters, width, height)
    # No earlier boundary is drawn here, so the legend has none to explain.
    marks = tuple(item for item in plot.legend if item[0].ink != "faint")
    return _framed(replace(plot, legend=marks), width)


def _hidden(figure: ModelFigure, knob: str, width: int, height: int) -> Panel:
    return _framed(hidden_plot(figure.setup, figure.parameters, width, height), width)


# Each is given the kind of figure that course/figures.py allows it.
PANELS: dict[str, Callable[[Any, str, int, int], Panel]] = {
    "boundary": _boundary,
    "hidden": _hidden,
    "curve": curves.activation,
    "derivative": curves.derivative,
    "slope": curves.slope,
    "shares": curves.shares,
    "loss": curves.losses,
    "table": tables.truth_table,
    "costs": tables.costs,
    "outputs": tables.outputs,
    "check": tables.gradient_check,
    "tosses": likelihoods.tosses,
    "likelihood": likelihoods.likelihood,
    "log-likelihood": likelihoods.log_likelihood,
    "bell": likelihoods.bell,
    "surface": likelihoods.surface,
}


@np.errstate(all="ignore")
def figure_rows(
    figure: Figure, knob: str, width: int, height: int, covered: bool = False
) -> list[Row]:
    names = figure.page.panels
    widths = [width] if len(names) == 1 else [width - width // 2, width // 2]
    boxes: list[list[Row]] = []
    for name, size in zip(names, widths, strict=True):
        panel = PANELS[name](figure, knob, size - 2, height - 2)
        if covered and len(boxes) == len(names) - 1:
            panel = Panel(
                centred([[Span("?".center(size - 2), "warn bold")]], height - 2),
                t("figures.covered"),
            )
        boxes.append(box(panel.rows, size, height, panel.title, as_row(panel.legend, "dim")))
    return beside(*boxes)
