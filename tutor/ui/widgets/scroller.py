"""A view of more rows than fit, and a list with one item chosen."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.i18n import t
from tutor.text.rows import Row, Span, fit, inked, window
from tutor.ui.pane import Key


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

    def __init__(self, chosen: int = 0) -> None:
        self.chosen, self.count, self.shown = chosen, chosen + 1, range(0)

    def view(
        self,
        count: int,
        item: Callable[[int], Row],
        width: int,
        height: int,
        pick: Callable[[], object] | None = None,
        marked: bool = True,
    ) -> list[Row]:
        """Each row starts with two cells for the ▶. Clicking the chosen item calls `pick`."""
        rows = []
        for index in self.scroll(count, height):
            is_chosen = marked and index == self.chosen
            row = fit([Span("▶ " if is_chosen else "  ", "accent"), *item(index)], width)
            action = pick if is_chosen and pick else partial(self.choose, index)
            rows.append(inked(row, "chosen" if is_chosen else "", action))
        return rows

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

    def footer(self) -> str:
        return f"{self.chosen + 1}/{self.count}" if len(self.shown) < self.count else ""

    def keys(self, label: str = "") -> list[Key]:
        label, page = label or t("keys.choose"), max(1, len(self.shown) - 1)
        return [
            Key("up", label, partial(self.move, -1)),
            Key("down", label, partial(self.move, 1)),
            Key("pageup", t("keys.page"), partial(self.move, -page), shown=False),
            Key("pagedown", t("keys.page"), partial(self.move, page), shown=False),
        ]
