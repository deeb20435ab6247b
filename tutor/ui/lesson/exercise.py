"""An exercise page: a quiz, under a few words."""

from functools import cached_property

from tutor.course.pages.exercise import ExerciseActivity
from tutor.i18n import t
from tutor.text.rows import Row, Span
from tutor.ui.keys import Key
from tutor.ui.lesson.host import HostView
from tutor.ui.pane import Pane
from tutor.ui.screens.quiz import QuizPane


class View(HostView[ExerciseActivity]):
    GUEST_ROWS = 19

    @cached_property
    def guest(self) -> Pane:
        return QuizPane(self.app, self.activity.quiz)

    def text(self, width: int) -> list[Row]:
        if self.activity.was_given_up:
            return self.marked(Span("▶ ", "warn bold"), t("lesson.given_up"), width)
        return super().text(width)

    def keys(self) -> list[Key]:
        again = Key("r", t("lesson.another"), self._draw_another)
        return ([again] if self.activity.was_given_up else []) + super().keys()

    def _draw_another(self) -> None:
        self.activity.draw_another()
        del self.guest
