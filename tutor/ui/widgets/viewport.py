"""Which of more rows than fit are in view, inside a pane."""

from collections.abc import Sequence
from functools import partial

from tutor.i18n import t
from tutor.text.rows import Row, window
from tutor.ui.keys import Key


class Scroller:
    def __init__(self) -> None:
        self.top = self._height = self._count = 0

    def view(self, rows: Sequence[Row], height: int) -> list[Row]:
        self._height, self._count = height, len(rows)
        self.move(0)
        return list(rows[self.top : self.top + height])

    def move(self, rows: int) -> None:
        self.top = max(0, min(self.top + rows, self._count - self._height))

    def footer(self) -> str:
        """For the frame around the view: whether there is more."""
        is_more = self.top + self._height < self._count
        return t("keys.more_below") if is_more else t("keys.more_above") if self.top else ""

    def keys(self) -> list[Key]:
        shown, page = self._count > self._height, max(1, self._height - 1)
        return [
            Key("up", t("keys.scroll"), partial(self.move, -1), shown),
            Key("down", t("keys.scroll"), partial(self.move, 1), shown),
            Key("pageup", t("keys.page"), partial(self.move, -page), shown=False),
            Key("pagedown", t("keys.page"), partial(self.move, page), shown=False),
        ]


class Chooser:
    """Only the items in view are drawn, so the list may be of any length."""

    def __init__(self) -> None:
        self.chosen, self.count, self.shown = 0, 1, range(0)

    def scroll(self, count: int, height: int) -> range:
        """The items in view, once the list has moved to show the chosen one."""
        self.count = count
        self.move(0)
        self.shown = window(count, height, self.chosen, self.shown.start)
        return self.shown

    def choose(self, index: int) -> None:
        self.chosen = max(0, min(index, self.count - 1))

    def move(self, items: int) -> None:
        self.choose(self.chosen + items)

    def keys(self, label: str) -> list[Key]:
        page = max(1, len(self.shown) - 1)
        return [
            Key("up", label, partial(self.move, -1)),
            Key("down", label, partial(self.move, 1)),
            Key("pageup", t("keys.page"), partial(self.move, -page), shown=False),
            Key("pagedown", t("keys.page"), partial(self.move, page), shown=False),
        ]
