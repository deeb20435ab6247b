"""A lab page: the lab, under a task."""

from functools import cached_property

from tutor.course.page import GoalActivity
from tutor.course.pages.lab import LabPage
from tutor.lab.session import Lab
from tutor.text.rows import Row
from tutor.ui.keys import Key
from tutor.ui.lab.pane import LabPane
from tutor.ui.lesson.goal import goal_keys, goal_text
from tutor.ui.lesson.host import HostView


class View(HostView[GoalActivity[LabPage]]):
    GUEST_ROWS = 17

    @cached_property
    def guest(self) -> LabPane:
        page, lab = self.activity.page, Lab(self.activity.scene.run)
        return LabPane(self.app, lab, view=page.view.lower(), embedded=True, reveal=page.reveal)

    def text(self, width: int) -> list[Row]:
        return goal_text(self, width)

    def update(self) -> None:
        super().update()
        self.activity.scene.run = self.guest.lab.run
        self.activity.check()

    def keys(self) -> list[Key]:
        first, *rest = self.guest.keys()
        return [first, *goal_keys(self, self._show_solution), *self.text_keys(), *rest]

    def status(self) -> str:
        return self.guest.status()

    def _show_solution(self) -> None:
        self.activity.show_solution()
        del self.guest  # it is made anew, around the solved run
