"""A page that holds another pane under a few words."""

from functools import cached_property

from tutor.text.rows import Row, block
from tutor.ui.keys import Key
from tutor.ui.lesson.page import A, PageView
from tutor.ui.pane import Entry, Pane


class HostView(PageView[A]):
    GUEST_ROWS: int
    _above = 0

    @cached_property
    def guest(self) -> Pane:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Row]:
        room = height - self.GUEST_ROWS
        words = self.column(width, room)
        self._above = max(len(words), min(room, 8))
        return [*block(words, width, self._above), *self.guest.draw(width, height - self._above)]

    @property
    def leading_keys(self) -> int:
        return 2

    def keys(self) -> list[Key]:
        return [*self.guest.keys(), *self.text_keys()]

    def update(self) -> None:
        self.guest.update()

    def entry(self) -> Entry | None:
        return self.guest.entry()

    def click(self, x: int, y: int) -> None:
        self.guest.click(x, y - self._above)

    def scroll(self, x: int, y: int, rows: int) -> None:
        self.guest.scroll(x, y - self._above, rows)

    def tick_delay(self) -> float | None:
        return self.guest.tick_delay()

    def tick(self) -> None:
        self.guest.tick()
