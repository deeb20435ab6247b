"""A figure page: knobs to turn, towards a goal."""

from contextlib import suppress

from tutor.text.rows import Row
from tutor.ui.keys import Key
from tutor.ui.lesson.goal import GoalView, goal_keys, goal_text
from tutor.ui.lesson.page import FRAME_DELAY
from tutor.watching import Pending


class View(GoalView):
    def text(self, width: int) -> list[Row]:
        return goal_text(self, width)

    def _first_keys(self) -> list[Key]:
        assert self.area
        return [*self.area.moving_keys(), *goal_keys(self, self.activity.show_solution)]

    @property
    def leading_keys(self) -> int:
        return len(self._first_keys())

    def keys(self) -> list[Key]:
        assert self.area
        return [*self._first_keys(), *self.area.other_keys(), *self.text_keys()]

    def tick_delay(self) -> float | None:
        figure = self.activity.figure
        return FRAME_DELAY if self.activity.is_check_due or (figure and figure.chores()) else None

    def tick(self) -> None:
        assert self.activity.figure
        if self.activity.is_check_due:
            self.activity.check()
        with suppress(Pending):
            if chores := self.activity.figure.chores():
                chores[0]()
