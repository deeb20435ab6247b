"""A framed page of text that scrolls."""

from textual.app import ComposeResult

from tutor.i18n import t
from tutor.text.rows import Row
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.widget_screen import WidgetScreen
from tutor.ui.widgets.row_text import ScrollingText


class ReadingScreen(WidgetScreen):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.first_focus = self.page = ScrollingText()

    def heading(self) -> str:
        raise NotImplementedError

    def text(self, width: int) -> list[Row]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield self.page

    def fill(self, width: int, height: int) -> None:
        self.page.show(self.text(width - self.page.MARGINS), self.heading())

    def keys(self) -> list[Key]:
        overflows = len(self.page.text.rows) > self.app.size.height - 3
        return [
            *self.page.keys(overflows),
            Key("enter", t("keys.back"), self.app.close, shown=False),
        ]
