"""A framed page of text that scrolls."""

from tutor.i18n import t
from tutor.text.rows import Row, Span, box
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.scroller import Scroller


class ReadingPane(Pane):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.scroller = Scroller()

    def title(self) -> str:
        raise NotImplementedError

    def text(self, width: int) -> list[Row]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Row]:
        rows = [[Span(" "), *row] for row in self.scroller.view(self.text(width - 4), height - 2)]
        return box(rows, width, height, self.title(), self.scroller.footer())

    def keys(self) -> list[Key]:
        return [*self.scroller.keys(), Key("enter", t("keys.back"), self.app.close, shown=False)]
