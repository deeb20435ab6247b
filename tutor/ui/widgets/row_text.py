"""Rows as text that can be selected and clicked, and a frame in which they scroll."""

from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tutor.i18n import t
from tutor.text.rows import Row, safe, span_at
from tutor.ui.keys import Key
from tutor.ui.palette import Palette

if TYPE_CHECKING:
    from tutor.ui.app import TutorApp


def label_frame(widget: Widget, title: str, footer: str = "") -> None:
    """A plain string would be read as markup."""
    for edge, text in (("border_title", title), ("border_subtitle", footer)):
        label = Content(safe(text))
        if (getattr(widget, edge) or "") != label.markup:  # each change repaints the widget
            setattr(widget, edge, label or None)


class RowText(Static):
    app: "TutorApp"
    rows: list[Row] = []  # noqa: RUF012
    _palette: Palette | None = None

    def show(self, rows: list[Row]) -> None:
        old, self.rows, palette = self.rows, rows, self.app.widget_palette
        if palette is self._palette and _looks(rows) == _looks(old):
            return
        self._palette = palette
        lines = (
            Content.assemble(*((safe(text), palette.overlay(ink)) for text, ink, _ in row))
            for row in rows
        )
        is_as_tall_as_its_rows = self.styles.height is None or self.styles.height.is_auto
        self.update(
            Content("\n").join(lines), layout=is_as_tall_as_its_rows and len(rows) != len(old)
        )

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place and place.y < len(self.rows):
            span = span_at(self.rows[place.y], place.x)
            if span and span.action:
                self.app.top.obey(span.action)


def _looks(rows: list[Row]) -> list[list[tuple[str, str]]]:
    return [[span[:2] for span in row] for row in rows]


class ScrollingText(VerticalScroll):
    MARGINS = 5
    """The cells that its frame, padding and scrollbar take from its width."""

    def __init__(self, id: str | None = None) -> None:
        self.text = RowText()
        super().__init__(self.text, id=id)

    def show(self, rows: list[Row], title: str, footer: str = "") -> None:
        self.text.show(rows)
        label_frame(self, title, footer)

    def keys(self, shown: bool) -> list[Key]:
        scroll = partial(self.scroll_relative, None, animate=False, immediate=True)
        return [
            Key("up", t("keys.scroll"), partial(scroll, -1), shown),
            Key("down", t("keys.scroll"), partial(scroll, 1), shown),
            Key("pageup", t("keys.page"), self.action_page_up, shown=False),
            Key("pagedown", t("keys.page"), self.action_page_down, shown=False),
        ]
