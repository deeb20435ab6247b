"""The samples as the last hidden layer sees them, with the output's straight boundary."""

import numpy as np

from tutor.i18n import t
from tutor.models import Array, Indices
from tutor.models.activations import ACTIVATIONS
from tutor.models.network import with_dummy
from tutor.plots import regions
from tutor.plots.boundary import MOST_BRACKETS, NO_ROWS, drawn_rows
from tutor.plots.chart import Chart, span_of
from tutor.plots.plane import Plane, plane_of
from tutor.plots.plot import Plot, entry
from tutor.training.setup import Setup
from tutor.worked.names import Name, Role
from tutor.worked.notation import Notation


@np.errstate(all="ignore")
def hidden_plot(
    setup: Setup, parameters: Array, width: int, height: int, current: Indices = NO_ROWS
) -> Plot:
    """The model must have a hidden layer."""
    (rows, labels, held_out), network = drawn_rows(setup), setup.network(parameters)
    current = current if len(current) <= MOST_BRACKETS and len(current) < len(rows) else NO_ROWS
    network.forward(setup.x[np.append(rows, current)].T)
    seen, output = np.nan_to_num(network.layers[-2].a.T).clip(-1e100, 1e100), network.output
    units, depth = seen.shape[1], len(network.layers)
    if units <= 2:
        plane = plane_of(seen, (0, 1)) if units == 2 else _along(seen, np.ones(1))
        names = [
            Notation.of(setup).text(Name(Role.OUT, depth - 1, unit)) for unit in (1, 2)[:units]
        ]
        across, up = (*names, "")[:2]
    elif regions.is_multiclass(setup):
        plane = plane_of(seen, None, standardise=False)
        across, up = plane.names(())
    else:
        plane = _along(seen, output.w[0, :-1])
        across = t("plots.along_weights")
        up = t("plots.widest")
    f = ACTIVATIONS[setup.activations[-2]]
    fixed = (f.low, f.high) if units == 2 and np.isfinite(f.high - f.low) else None
    x, y = (span_of(fixed or values, 0.1) for values in plane.places.T)
    chart = Chart(width, height, x, y, across, margin=4)
    grid = chart.grid
    nets = output.w @ with_dummy(plane.points(*regions.corners(chart)).T, setup.dummy)
    outputs = output.f.apply(nets)
    grid.tints = regions.shade(setup, outputs, grid.height)
    grid.lay(regions.outline(setup, nets, outputs, grid.width, grid.height), "line")
    xs, ys = plane.places.T
    regions.draw_samples(chart, xs[: len(rows)], ys[: len(rows)], labels, held_out)
    regions.draw_current(chart, xs[len(rows) :], ys[len(rows) :], regions.labels_of(setup, current))
    marks = [*regions.class_legend(setup), entry("⠒⠒", t("plots.output_edge"), "line")]
    marks += regions.sample_legend(setup, chart, current)
    return Plot(
        chart.rows(),
        t("plots.hidden", up=up) if up else t("plots.hidden_line"),
        tuple(marks),
        chart,
    )


def _along(seen: Array, weights: Array) -> Plane:
    """Across: the output's weights, so its boundary is exact. Up: the widest spread of the rest."""
    size = np.linalg.norm(weights)
    across = weights / size if 0 < size < np.inf else np.eye(len(weights))[0]
    rest = seen - np.outer(seen @ across, across)
    up = plane_of(rest, None, standardise=False).basis[0] if len(weights) > 1 else np.zeros(1)
    basis = np.array([across, up - (up @ across) * across])
    return Plane(None, seen @ basis.T, np.zeros(len(weights)), basis)
