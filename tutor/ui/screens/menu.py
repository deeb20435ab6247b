"""A list of things to do, of which the learner picks one."""

from collections.abc import Sequence

from tutor.i18n import t
from tutor.text.rows import Action, Row, as_row, box
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.scroller import Chooser


class MenuPane(Pane):
    is_question = True

    def __init__(
        self, app: TutorApp, title: object, items: Sequence[tuple[object, Action]]
    ) -> None:
        super().__init__(app)
        self.title, self.items, self.chooser = title, items, Chooser()

    def draw(self, width: int, height: int) -> list[Row]:
        rows = self.chooser.view(
            len(self.items),
            lambda i: as_row(str(self.items[i][0])),
            width - 2,
            height - 3,
            self._pick,
        )
        return box([[], *rows], width, height, str(self.title), self.chooser.footer())

    def keys(self) -> list[Key]:
        return [*self.chooser.keys(), Key("enter", t("keys.ok"), self._pick)]

    def _pick(self) -> None:
        self.app.close()
        self.app.top.act(self.items[self.chooser.chosen][1])
