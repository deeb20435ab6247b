"""The lab's panels, and how they share the screen."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.geometry import Region

from tutor.i18n import t
from tutor.lab.viewing import Viewing
from tutor.plots import pictures
from tutor.plots.chart import Chart
from tutor.plots.lab_pictures import LabMoment
from tutor.plots.loss import loss_plot
from tutor.plots.network import network_line, network_plot
from tutor.plots.plot import Frame, Plot
from tutor.text.numbers import number, percent
from tutor.text.rows import Row, Span, beside, box, width_of
from tutor.training.history import scores
from tutor.training.setup import Setup
from tutor.ui.lab.point_cursor import PointCursor
from tutor.ui.lab.weights_panel import MOST_LIT, WeightsPanel
from tutor.ui.lab.worked_panel import WorkedPanel
from tutor.ui.pane import Pane
from tutor.worked.names import Name, Role

WORKED_WIDTH, WEIGHTS_WIDTH = 80, 43
READABLE_SPEED = 200  # steps a second, above which the worked lines give their time to training


class Shares(NamedTuple):
    top: int
    """Rows for the plot, the weights and the loss."""
    strip: int
    """Rows for the network as one line."""
    bottom: int
    """Rows for the worked lines or the question."""
    graph: int
    """Columns for the drawn network, beside the worked lines."""


def _shares(setup: Setup, view: str, width: int, height: int, is_asking: bool) -> Shares:
    has_network = bool(setup.activations) and view != "network" and not is_asking
    is_small = len(setup.sizes) <= 4 and max(setup.sizes) <= 8
    strip = graph = 0
    if has_network and is_small and width >= WORKED_WIDTH + 36 and height >= 28:
        graph = min(60, (width - WORKED_WIDTH) * 2 // 3 + 10)
    elif has_network and height >= 22:
        strip = 3
    bottom = max(7, min(18, height * 3 // 8 - strip))
    if height >= 22 and not has_network:
        bottom += 2
    if is_asking:
        bottom = min(height - 6, max(bottom, 12))
    elif view == "network" and height < 28:
        bottom = 5
    return Shares(height - bottom - strip, strip, bottom, graph)


def _weights_height(count: int, height: int) -> int:
    """The weights' share of the side. The loss has the rest, if there is room for both."""
    if height < 9:
        return height
    most = min(max(height - 6, height * 3 // 5), height - 5)
    return count + 2 if count + 2 <= most else min(most, max(height // 2, height - 10))


class LabDisplay:
    def __init__(
        self, viewing: Viewing, explain: Callable[[], None], edit_weight: Callable[[], None]
    ) -> None:
        self.lab, self.viewing = viewing.lab, viewing
        self._explain, self._edit_weight = explain, edit_weight
        self.worked, self.weights = WorkedPanel(), WeightsPanel()
        self.on_weights = False
        self.cursor: PointCursor | None = None
        self.chart: Chart | None = None
        self.regions: dict[str, Region] = {}
        self._frames = Frame(), Frame()

    def update(self) -> None:
        setup, sheet = self.lab.run.setup, self.lab.sheet
        self.viewing.follow_setup()
        self.worked.follow(sheet)
        self.weights.follow(setup, sheet, self.worked.name(sheet))

    def draw(self, width: int, height: int, quiz: Pane | None) -> list[Row]:
        setup = self.lab.run.setup
        top, strip, bottom, graph = _shares(
            setup, self.viewing.view, width, height, quiz is not None
        )
        moment = self._moment(hidden=quiz is not None)
        rows = self._top(moment, width, top, is_asking=quiz is not None)
        self.regions["bottom"] = Region(0, top + strip, width, bottom)
        if quiz:
            title = t("lab.your_turn", step=self.lab.run.step + 1)
            return rows + box(quiz.draw(width - 2, bottom - 2), width, bottom, title, ink="accent")
        if strip:
            line = network_line(
                setup, moment.value, lambda name: "reads" if name in moment.lit else "", width - 2
            )
            rows += box([line], width, strip, self._network_title(), t("lab.more_keys"))
        worked = self._worked(width - graph, bottom)
        if not graph:
            return rows + worked

        def drawn(width: int, height: int) -> Plot:
            plot = network_plot(setup, moment.parameters, width, height, moment.value, moment.lit)
            return Plot(plot.rows, self._network_title(), plot.legend)

        return rows + beside(worked, self._frames[1].draw(setup.sizes, drawn, graph, bottom)[0])

    def _worked(self, width: int, height: int) -> list[Row]:
        lab = self.lab
        if lab.playback and lab.speed > READABLE_SPEED:
            return box([[], [Span("  " + t("lab.too_fast"), "dim")]], width, height)
        focused = not self.on_weights
        return self.worked.draw(
            lab.sheet, width, height, self.viewing.known_lines, focused, self._explain
        )

    def _moment(self, hidden: bool) -> LabMoment:
        lab, sheet = self.lab, self.lab.sheet
        line = self.worked.name(sheet)
        reads = [] if hidden else sheet.reads(line, most=MOST_LIT)
        is_midway = self.viewing.revealed is not None
        return LabMoment(
            lab.run,
            sheet.step.before if is_midway else lab.run.parameters,
            None if is_midway or hidden or lab.playback else lab.previous,
            lab.run.next_step().rows if hidden else sheet.step.rows,
            [curve.before(lab.run.step) for curve in lab.curves()] if is_midway else lab.curves(),
            lambda name: sheet.value(name) if self.viewing.is_known(name) else None,
            () if hidden else {*reads, line},
            self.viewing.axes,
            (self.viewing.surface[0], self.viewing.surface[1]),
        )

    def _network_title(self) -> str:
        sheet = self.lab.sheet
        shape = "-".join(map(str, sheet.step.setup.sizes))
        return t("lab.network_first" if len(sheet.step.rows) > 1 else "lab.network", shape=shape)

    def _top(self, moment: LabMoment, width: int, height: int, is_asking: bool) -> list[Row]:
        is_crowded = self.viewing.view == "network" and (
            width < 110 or len(moment.run.setup.sizes) > 5
        )
        side = 0 if is_crowded else max(WEIGHTS_WIDTH, min(52, width * 3 // 8))

        def picture(width: int, height: int) -> Plot:
            plot = pictures.draw(self.viewing.view, moment, width, height)
            return self.cursor.over(plot) if self.cursor else plot

        kind = self.viewing.view, moment.run.setup.sizes, self.viewing.axes, self.cursor
        main, plot = self._frames[0].draw(kind, picture, width - side, height)
        self.chart, self.regions = plot.chart, {}
        if self.chart:
            self.regions["plot"] = Region(
                1 + self.chart.left, 1, self.chart.grid.width, self.chart.grid.height
            )
        if not side:
            return main
        upper = _weights_height(len(moment.parameters), height)
        self.regions["weights"] = Region(width - side, 0, side, upper)
        right = self._weights(moment, side, upper, is_asking)
        return beside(
            main, right + (self._loss(moment, side, height - upper) if upper < height else [])
        )

    def _weights(self, moment: LabMoment, width: int, height: int, is_asking: bool) -> list[Row]:
        lab = self.lab

        def is_known(name: Name) -> bool:
            return not lab.has_stepped or self.viewing.is_known(name.to(Role.CHANGE))

        line = self.worked.name(lab.sheet)
        draw = partial(
            self.weights.draw,
            lab.run.setup,
            None if is_asking else lab.previous,
            lab.run.parameters,
        )
        return draw(is_known, line, moment.lit, width, height, self.on_weights, self._select_weight)

    def _select_weight(self, position: int) -> None:
        if self.on_weights and position == self.weights.chooser.chosen:
            self._edit_weight()
        self.on_weights = True
        self.weights.chooser.choose(position)

    def _loss(self, moment: LabMoment, width: int, height: int) -> list[Row]:
        setup, plot = moment.run.setup, loss_plot(moment.curves, width - 2, height - 2)
        scored = scores(setup, moment.parameters)
        train = scored["train"]
        title = [Span(f"{plot.title} {number(train.loss, fixed=True)}", "bold")]
        if train.count < len(setup.samples.train):
            title.append(Span(" " + t("lab.on_some", count=train.count), "dim"))
        footer: Row = []
        for curve, mark in zip(moment.curves, plot.legend, strict=False):
            footer += [Span(" " if footer else ""), *mark]
            if score := scored.get(curve.kind):
                figure = number(score.loss) if score.accuracy is None else percent(score.accuracy)
                footer.append(Span(f" {figure}"))
        if "test" not in scored and train.right is not None:
            footer += [
                Span("  " if footer else ""),
                Span(t("lab.right", right=train.right, count=train.count)),
            ]
        elif train.right is not None and width_of(footer) + 12 <= width:
            footer.insert(0, Span(t("lab.right_share"), "dim"))
        return box(plot.rows, width, height, title, footer)
