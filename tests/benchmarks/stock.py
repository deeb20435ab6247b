"""The yardstick: the xor-cloud lab as Textual's stock widgets and plotext's own colours give it."""

import numpy as np
import plotext
from rich.text import Text
from textual.app import App
from textual.widgets import DataTable, Footer, Header, Static

from tutor.training.opening import open_run


def picture(widget, *signals):
    figure = plotext.figure
    figure.clear()
    figure.plot_size(*widget.size)
    for make in signals:
        figure.draw(make(figure))
    widget.update(Text.from_ansi(figure.build().string()))


class Stock(App):
    CSS = """
    Screen { layout: grid; grid-size: 2 2; grid-columns: 3fr 2fr }
    #map { row-span: 2 }
    Static, DataTable { height: 100% }
    """
    BINDINGS = (("space", "step", "Step"),)

    def compose(self):
        yield from (Header(), Static(id="map"), Static(id="loss"), DataTable(), Footer())

    def on_mount(self):
        plotext.terminal.limit(False, False)
        self.training, self.losses = open_run("xor-cloud"), []
        self.query_one(DataTable).add_columns("parameter", "value")
        self.call_after_refresh(self.action_step)

    def action_step(self):
        run, panel = self.training, self.query_one("#map")
        run.advance()
        self.losses.append(run.rules.evaluator.loss(run.parameters))
        cells = np.array(panel.size) - (6, 3)
        across, up = np.meshgrid(np.linspace(-3, 3, cells[0]), np.linspace(3, -3, cells[1]))
        inputs = run.setup.inputs(np.column_stack([across.ravel(), up.ravel()]))
        reds = (
            (255 * run.setup.network(run.parameters).forward(inputs))
            .astype(int)
            .reshape(across.shape)
        )
        colours = [[(red, 80, 255 - red) for red in row] for row in reds.tolist()]
        places, labels = (run.setup.data.x + 3) / 6 * (cells - 1), run.setup.y[:, 0]
        picture(
            panel,
            lambda figure: figure.heatmap(colours),
            lambda figure: figure.signal(*places[labels == 0].T.tolist(), marker="o"),
            lambda figure: figure.signal(*places[labels == 1].T.tolist(), marker="x"),
        )
        picture(self.query_one("#loss"), lambda f: f.signal(self.losses, marker="braille").lines())
        self.query_one(DataTable).clear().add_rows(enumerate(f"{p:+.4f}" for p in run.parameters))


if __name__ == "__main__":
    Stock().run()
