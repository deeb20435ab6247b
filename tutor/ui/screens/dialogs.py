"""Questions over another screen: a list of things to do, or a line to type."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import ModalScreen

from tutor.errors import TutorError
from tutor.i18n import t
from tutor.text.rows import Action, Row, Span, as_row, fit, width_of
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.widget_screen import WidgetScreen
from tutor.ui.widgets.row_list import RowList
from tutor.ui.widgets.row_text import RowText, label_frame
from tutor.ui.widgets.text_field import TextField

SHORTEST_FIELD = 20


class Dialog(WidgetScreen, ModalScreen[None], inherit_bindings=False):
    def answer(self, action: Action) -> None:
        """Close, and act on the screen behind."""
        self.app.close()
        self.app.top.obey(action)


class Menu(Dialog):
    def __init__(
        self, app: TutorApp, question: object, items: Sequence[tuple[object, Action]]
    ) -> None:
        super().__init__(app)
        self.question, self.items = question, items
        self.list = RowList(lambda index, width: as_row(str(items[index][0])), self._pick)
        self.list.fill(len(items), 0)

    def body(self) -> ComposeResult:
        yield self.list

    def fill(self, width: int, height: int) -> None:
        self.list.show()
        label_frame(self.list, str(self.question))

    def keys(self) -> list[Key]:
        return [*self.list.keys(), Key("enter", t("keys.ok"), self._pick)]

    def _pick(self) -> None:
        self.answer(self.items[self.list.chosen][1])


class Prompt(Dialog):
    def __init__(
        self, app: TutorApp, label: object, submit: Callable[[str], object], text: str = ""
    ) -> None:
        super().__init__(app)
        self.label, self.submit = label, submit
        self._label, self._said, self._input = RowText(), RowText(id="said"), TextField(text)
        self.first_focus = self._input

    def body(self) -> ComposeResult:
        yield self._said
        yield Horizontal(self._label, self._input, id="line")

    def fill(self, width: int, height: int) -> None:
        label = [Span(f" {self.label} ", "accent bold")]
        self._label.styles.width = size = min(width_of(label), width - SHORTEST_FIELD)
        self._label.show([fit(label, size)])
        self._said.display = self.notice is not None
        self._said.show(super().foot(width, height)[:-1])

    def foot(self, width: int, height: int) -> list[Row]:
        """A notice goes above the field, which it would otherwise cover."""
        return super().foot(width, height)[-1:]

    def keys(self) -> list[Key]:
        return [
            Key("enter", t("keys.ok"), partial(self.answer, self._submit)),
            Key("escape", t("keys.cancel"), self.app.close),
        ]

    def _submit(self) -> None:
        app, text = self.app, self._input.text
        try:
            self.submit(text)
        except TutorError as error:
            app.ask(self.label, self.submit, text)
            app.say(error, "bad")
