"""The loss over two parameters, with the path that training took."""

from collections.abc import Callable

import numpy as np

from tutor.i18n import t
from tutor.models import Array
from tutor.plots.chart import Chart, Range, interpolation, marker, span_of, tints
from tutor.plots.contour import zero_lines
from tutor.plots.plot import Plot, entry
from tutor.plots.plotter import braille
from tutor.text.rows import Span


@np.errstate(all="ignore")
def surface_plot(
    loss_at: Callable[[float, float], float],
    path: Array,
    names: tuple[str, str],
    width: int,
    height: int,
    knots: tuple[int, int] = (15, 11),
) -> Plot:
    """`path` has a row for each point passed. The loss is found at `knots` and filled in between."""
    chart = Chart(width, height, _around(path[:, 0]), _around(path[:, 1]), names[0], margin=4)
    xs, ys = np.linspace(*chart.x, knots[0]), np.linspace(*chart.y[::-1], knots[1])
    losses = np.nan_to_num([[loss_at(x, y) for x in xs] for y in ys], nan=1e300, posinf=1e300)
    # By rank, so that a steep wall does not hide the valley.
    depth = np.searchsorted(np.sort(losses, axis=None), losses) / (losses.size - 1)
    grid = chart.grid
    grid.tints = tints(
        0, 1 - _stretch(grid.height, knots[1]) @ depth @ _stretch(grid.width, knots[0]).T
    )
    levels = np.quantile(losses, (0.15, 0.5))
    contours = [line for level in levels for line in zero_lines(losses - level, 2)]
    grid.lay(braille(contours, grid.width, grid.height), "dim")
    chart.curve(path[:, 0], path[:, 1], "class1")
    row, column = np.unravel_index(losses.argmin(), losses.shape)
    chart.marks(xs[[column]], ys[[row]], Span("×", "line bold"))
    chart.marks(path[-1:, 0], path[-1:, 1], marker(1))
    marks = (
        entry(marker(1), t("plots.now")),
        entry("⠒⠒", t("plots.path"), "class1"),
        entry("×", t("plots.lowest"), "line bold"),
        entry("⠒⠒", t("plots.level"), "dim"),
        entry("  ", t("plots.lower"), "shade-0-8"),
    )
    return Plot(chart.rows(), t("plots.surface", up=names[1]), marks, chart)


def _around(values: Array) -> Range:
    """Round limits with room to spare, which hold still while the path wanders a little."""
    low, high = span_of([values.min() - 1, values.max() + 1], 0.15)
    unit = float(2 ** np.floor(np.log2((high - low) / 4)))
    return float(np.floor(low / unit) * unit), float(np.ceil(high / unit) * unit)


def _stretch(cells: int, knots: int) -> Array:
    """From the knots to the centres of cells."""
    return interpolation((np.arange(cells) + 0.5) / cells, knots)
