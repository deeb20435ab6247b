"""A page's live figure or run, and the numbers that its words and its goal draw from it."""

from functools import cached_property
from typing import TYPE_CHECKING

from tutor.course.conditions import Value, Values, filled, look_up
from tutor.course.lesson import Lesson
from tutor.course.plan import MAX_SOLUTION_STEPS, AnyPage, Illustrated, LabPage
from tutor.errors import TutorError, suggestion

if TYPE_CHECKING:
    from tutor.course.figures import Figure
    from tutor.training.run import Run

MOMENTS = ("start", "first", "solved")


class Scene:
    """numpy is imported only once a page needs a number."""

    def __init__(self, lesson: Lesson, page: AnyPage) -> None:
        self.lesson, self.page = lesson, page
        self._moments: dict[str, Values] = {}

    @cached_property
    def figure(self) -> "Figure | None":
        if not (isinstance(self.page, Illustrated) and self.page.panels):
            return None
        from tutor.course.figures import make_figure

        return make_figure(self.lesson, self.page)

    @cached_property
    def run(self) -> "Run":
        from tutor.training.run import Run

        return Run(self.lesson.experiment(self.page))

    def values(self) -> Values:
        from tutor.course.readings import run_readings

        return self.figure.values() if self.figure else run_readings(self.run)

    def solve(self) -> None:
        """Do what the stored solution says."""
        from tutor.training.overrides import dotted
        from tutor.training.run import REASONS, Run

        page = self.page
        if self.figure:
            self.figure.reset()
            self.figure.set(self.figure.page.solution)
            return
        self.run = Run(self.lesson.experiment(page))  # free of the learner's own settings
        if isinstance(page, LabPage) and page.solution:
            self.run.change(dotted(page.solution))
        if isinstance(page, LabPage) and page.steps is not None:
            self.run.finish(page.steps)
        elif not self.run.advance(MAX_SOLUTION_STEPS, REASONS):
            raise TutorError("course.no_stop", place="solution", most=MAX_SOLUTION_STEPS)

    def at(self, moment: str) -> Values:
        """The values at the start, in the first step's worked lines, or once solved."""
        if moment not in MOMENTS:
            raise TutorError("course.no_value", name=moment, remedy=suggestion(moment, MOMENTS))
        if moment not in self._moments:
            from tutor.course.readings import first_step_readings

            fresh = Scene(self.lesson, self.page)
            if moment == "solved":
                fresh.solve()
            is_first = moment == "first"
            self._moments[moment] = first_step_readings(fresh.run) if is_first else fresh.values()
        return self._moments[moment]

    def value(self, name: str, now: Values | None = None) -> Value:
        if not (self.page.experiment or self.figure):
            raise TutorError("course.no_values", name=name)
        moment, _, name = name.rpartition(".")
        return look_up(self.at(moment) if moment else now or self.values(), name)

    def fill(self, text: str, now: Values | None = None) -> str:
        return filled(text, lambda name: self.value(name, now))
