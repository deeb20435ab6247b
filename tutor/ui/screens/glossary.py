"""The glossary: symbols and terms in both languages."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from tutor.course.glossary import search
from tutor.i18n import t
from tutor.text.prose import prose
from tutor.text.rows import Row, Span, pad, width_of
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.widget_screen import WidgetScreen
from tutor.ui.widgets.row_list import RowList
from tutor.ui.widgets.row_text import RowText, label_frame
from tutor.ui.widgets.text_field import TextField


class GlossaryScreen(WidgetScreen):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.list, self.first_focus = RowList(self._item, self._open), TextField("", self._find)
        self.list.can_focus = False  # typing always searches
        self._label, self._meaning = RowText(), RowText(id="meaning", classes="framed")
        self._find("")

    def body(self) -> ComposeResult:
        assert self.first_focus
        yield Horizontal(self._label, self.first_focus, id="search")
        yield self.list
        yield self._meaning

    def _item(self, index: int, width: int) -> Row:
        term = self.found[index]
        name = Span(pad(term.name, min(40, (width - 14) // 2)))
        return [Span(pad(term.symbol, 13), "maths"), name, Span(term.other_name, "dim")]

    def fill(self, width: int, height: int) -> None:
        self.show_title(t("glossary.title"), t("glossary.example"))
        label = [Span(f" {t('glossary.find')} ", "accent bold")]
        self._label.styles.width = width_of(label)
        self._label.show([label])
        self.list.show()
        term = self.found[self.list.chosen] if self.found else None
        self._meaning.show(list(prose(term.meaning if term else t("glossary.nothing"), width - 4)))
        label_frame(self._meaning, term.name if term else "")

    def keys(self) -> list[Key]:
        return [*self.list.keys(), Key("enter", t("glossary.open"), self._open)]

    def _find(self, text: str) -> None:
        self.found = search(text)
        self.list.fill(len(self.found), 0)

    def _open(self) -> None:
        if self.found:
            self.app.go("page", self.found[self.list.chosen].page)
