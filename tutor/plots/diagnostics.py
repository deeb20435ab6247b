"""The confusion matrix, and bars for the size of each layer's gradient."""

import math
from collections.abc import Sequence

import numpy as np

from tutor.i18n import t
from tutor.models import Indices
from tutor.plots.chart import SHADE_INKS, marker, tints
from tutor.plots.plot import Plot, entry
from tutor.text.numbers import number, percent
from tutor.text.rows import Row, Span, pad, wrap

DECADES = 8
LABEL = 14  # cells for the name of a class


def confusion_plot(
    counts: dict[str, Indices], names: Sequence[str], width: int, height: int
) -> Plot:
    """For each set of samples, a row for each true class and a column for each predicted one."""
    digits = max(len(str(matrix.max())) for matrix in counts.values())
    cell = max(5, digits + 2, min(16, (width - 2 - LABEL) // len(names)))
    label = min(LABEL, max(6, width - 2 - cell * len(names)))
    fitting = min(len(names), (width - 2 - label) // cell)
    tall = max(1, min(5, (height // len(counts) - 2) // len(names)))
    rows: list[Row] = []
    for kind, matrix in counts.items():
        heading = f"{t(f'plots.{kind}')} {percent(np.trace(matrix) / matrix.sum(), 1)}"
        marks = [Span(marker(k).text.center(cell), marker(k).ink) for k in range(fitting)]
        rows.append([Span(" " + pad(heading, label), "bold"), *marks])
        for true, name in enumerate(names):
            tiles = _tiles(matrix[true], true, cell)[:fitting]
            more = [Span(" …", "dim")] if fitting < len(names) else []
            blank = [Span(" " * (label + 1)), *(Span(" " * cell, tile.ink) for tile in tiles)]
            numbers = [Span(" "), marker(true), Span(" " + pad(name, label - 2)), *tiles, *more]
            rows += [numbers if line == tall // 2 else blank for line in range(tall)]
        if len(counts) * (len(names) + 2) <= height + 1:
            rows.append([])
    if len(rows) > height + 1:
        rows[height - 1 :] = [[Span(" …", "dim")]]
    return Plot(
        rows, t("plots.confusion"), (entry("↓", t("plots.true")), entry("→", t("plots.predicted")))
    )


def _tiles(counts: Indices, true: int, width: int) -> Row:
    """One true class's counts, each tinted by its share of them."""
    shades = tints(np.arange(len(counts)), counts / max(1, counts.sum()))
    tiles = []
    for said, count in enumerate(counts.tolist()):
        ink = "bold" if said == true else "bad" if count else "dim"
        tiles.append(Span(str(count).center(width), f"{SHADE_INKS[shades[said]]} {ink}"))
    return tiles


def gradient_plot(sizes: Sequence[float], notes: Sequence[object], width: int, height: int) -> Plot:
    rows: list[Row] = []
    for layer, size in enumerate(sizes, 1):
        room = width - 22
        share = min(1.0, max(0.0, (math.log10(size) + DECADES - 1) / DECADES)) if size > 0 else 0.0
        name = t("plots.output") if layer == len(sizes) else t("plots.layer", number=layer)
        bar = pad("▇" * max(size > 0, round(share * room)), room)
        rows.append(
            [Span(" " + pad(name, 9)), Span(bar, "accent"), Span(pad(number(size), 11, right=True))]
        )
    if len(rows) + 5 < height:
        rows.append([])
    for note in notes:
        rows += [[Span(" "), *row] for row in wrap(str(note), width - 2, "warn")]
    if not notes:
        rows += [[Span(" "), *row] for row in wrap(t("causes.well"), width - 2, "dim")]
    return Plot(rows, t("plots.gradients"), (entry("▇", t("plots.gradient_bar"), "accent"),))
