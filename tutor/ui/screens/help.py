"""Help: every key of the screen behind it."""

from itertools import groupby

from tutor.i18n import t
from tutor.text.rows import Row, Span, pad, wrap
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key, caption
from tutor.ui.screens.reading import ReadingScreen

KEY_COLUMN = 16


class HelpScreen(ReadingScreen):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.subject = app.top

    def heading(self) -> str:
        return t("keys.help_title")

    def text(self, width: int) -> list[Row]:
        palette = Key("ctrl+p", t("keys.palette"), self.app.action_command_palette)
        rows: list[Row] = []
        for heading, keys in (
            ("here", self.subject.keys()),
            ("everywhere", [*self.app.keys(), palette]),
        ):
            rows.append([Span(t(f"keys.{heading}"), "bold")])
            for words, group in groupby(keys, lambda key: key.help or key.label):
                names = " ".join(caption(name) for key in group for name in key.names())
                row = [Span(pad(names, KEY_COLUMN - 1) + " ", "accent bold"), Span(words)]
                rows += wrap(row, width, hang=KEY_COLUMN)
            rows.append([])
        return rows + wrap(t("keys.clicks"), width, "dim")
