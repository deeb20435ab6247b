"""The pages that hold another pane under a few words: a guided lab, and an exercise."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from tutor.course.activities import Exercise, Goal
from tutor.course.plan import LabPage
from tutor.i18n import t
from tutor.text.rows import Action, Row, Span, block
from tutor.ui.lesson.page import A, GoalPane, PagePane
from tutor.ui.pane import Entry, Key, Pane

if TYPE_CHECKING:
    from tutor.lab.session import Lab
    from tutor.ui.lab.pane import LabPane


class HostPane(PagePane[A]):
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


class GuidedLabPane(GoalPane, HostPane[Goal]):
    GUEST_ROWS = 17

    @cached_property
    def lab(self) -> "Lab":
        from tutor.lab.session import Lab

        return Lab(self.activity.scene.run)

    @cached_property
    def guest(self) -> "LabPane":
        from tutor.ui.lab.pane import LabPane

        page = self.activity.page
        assert isinstance(page, LabPage)
        return LabPane(self.app, self.lab, view=page.view, embedded=True, reveal=page.reveal)

    def draw(self, width: int, height: int) -> list[Row]:
        self._check()
        return super().draw(width, height)

    def keys(self) -> list[Key]:
        """The goal is looked at after every key, as several may come between two drawings."""
        first, *rest = (
            replace(k, action=partial(self._press, k.action)) for k in self.guest.keys()
        )
        return [first, *self.goal_keys(), *self.text_keys(), *rest]

    def status(self) -> str:
        return self.guest.status()

    def _press(self, action: Action) -> None:
        action()
        self._check()

    def _check(self) -> None:
        self.activity.scene.run = self.lab.run
        self.activity.check()

    def show_solution(self) -> None:
        super().show_solution()
        for name in ("lab", "guest"):  # made anew, around the solved run
            self.__dict__.pop(name, None)


class ExercisePane(HostPane[Exercise]):
    GUEST_ROWS = 19

    @cached_property
    def guest(self) -> Pane:
        from tutor.ui.screens.quiz import QuizPane

        return QuizPane(self.app, self.activity.quiz(self.app.store))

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
