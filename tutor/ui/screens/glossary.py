"""The glossary: symbols and terms in both languages."""

from tutor.course.glossary import search
from tutor.i18n import t
from tutor.text.prose import prose
from tutor.text.rows import Row, Span, box, pad
from tutor.ui.app import TutorApp
from tutor.ui.pane import Entry, Key, Pane, field
from tutor.ui.widgets.bars import title_bar
from tutor.ui.widgets.scroller import Chooser

MEANING_ROWS = 6


class GlossaryPane(Pane):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.chooser, self.query = Chooser(), ""

    def draw(self, width: int, height: int) -> list[Row]:
        found, column = search(self.query), min(40, (width - 18) // 2)

        def item(index: int) -> Row:
            term = found[index]
            name = Span(pad(term.name, column))
            return [Span(pad(term.symbol, 13), "maths"), name, Span(term.other_name, "dim")]

        room = height - MEANING_ROWS - 4
        rows = self.chooser.view(len(found), item, width - 2, room, self._open)
        title, meaning = "", t("glossary.nothing")
        if found:
            title, meaning = found[self.chooser.chosen].name, found[self.chooser.chosen].meaning
        return [
            title_bar(t("glossary.title"), t("glossary.example"), width),
            [Span(f" {t('glossary.find')} ", "accent bold"), field(30)],
            *box(rows, width, room + 2, footer=self.chooser.footer()),
            *box(
                [[Span(" "), *row] for row in prose(meaning, width - 4)], width, MEANING_ROWS, title
            ),
        ]

    def entry(self) -> Entry:
        return Entry("find", lambda text: self._open(), self.query, self._find)

    def keys(self) -> list[Key]:
        return [*self.chooser.keys(), Key("enter", t("glossary.open"), self._open)]

    def _find(self, text: str) -> None:
        self.query = text
        self.chooser.choose(0)

    def _open(self) -> None:
        from tutor.ui.lesson.pane import open_page

        for term in search(self.query)[self.chooser.chosen :][:1]:
            open_page(self.app, term.page)
