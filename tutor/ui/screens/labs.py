"""The list of built-in labs, with a picture of the chosen one."""

from collections.abc import Mapping
from typing import Any

from tutor.i18n import t
from tutor.lab.session import open_lab
from tutor.plots.boundary import data_plot
from tutor.plots.plot import Frame
from tutor.text.rows import Row, as_row, beside, box
from tutor.training.labs import lab_names
from tutor.training.opening import open_run
from tutor.ui.app import TutorApp
from tutor.ui.lab.pane import LabPane
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.bars import title_bar
from tutor.ui.widgets.scroller import Chooser

LIST_WIDTH = 46


class LabListPane(Pane):
    def __init__(self, app: TutorApp, overrides: Mapping[str, Any] | None = None) -> None:
        super().__init__(app)
        self.overrides = overrides
        self.names = lab_names()
        self.chooser = Chooser()
        self.frame = Frame()

    def draw(self, width: int, height: int) -> list[Row]:
        rows = self.chooser.view(
            len(self.names),
            lambda i: as_row(t(f"labs.{self.names[i]}")),
            LIST_WIDTH - 2,
            height - 3,
            self._open,
        )
        name = self.names[self.chooser.chosen]
        setup = open_run(name).setup
        picture, _ = self.frame.draw(
            name, lambda w, h: data_plot(setup, setup.start, w, h), width - LIST_WIDTH, height - 1
        )
        listing = box(rows, LIST_WIDTH, height - 1, t("lab.labs"), self.chooser.footer())
        return [title_bar(t("lab.choose"), f"tutor lab {name}", width), *beside(listing, picture)]

    def keys(self) -> list[Key]:
        return [
            *self.chooser.keys(),
            Key("enter", t("keys.open"), self._open),
            Key("o", t("lab.key.own_file"), self._pick_file),
        ]

    def _open(self) -> None:
        name = self.names[self.chooser.chosen]
        self.app.open(LabPane(self.app, open_lab(name, self.overrides)))

    def _pick_file(self) -> None:
        from tutor.ui.screens.picker import PickerPane

        self.app.open(PickerPane(self.app))
