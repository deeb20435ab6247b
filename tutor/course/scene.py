"""A page's live figure or run, and the numbers that its words and its goal draw from it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from tutor.course.conditions import Quantity, Values, filled, look_up
from tutor.course.lesson import Lesson
from tutor.course.plan import MAX_SOLUTION_STEPS, AnyPage, Illustrated, LabPage
from tutor.errors import TutorError, suggestion
from tutor.watching import Job, report

if TYPE_CHECKING:
    from tutor.course.figures import Figure
    from tutor.training.run import Run

MOMENTS = ("start", "first", "solved")


class Scene:
    """numpy is imported only once a page needs a number."""

    def __init__(self, lesson: Lesson, page: AnyPage) -> None:
        self.lesson, self.page = lesson, page
        self._moments: dict[str, Job[Values]] = {}
        self._solving = Job(self._solved_run)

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
        if self.figure:
            self.figure.reset()
            self.figure.set(self.figure.page.solution)
        else:
            self.run = self._solving.result()
            self._solving = Job(self._solved_run)  # the learner may go on with that one

    def _solved_run(self) -> "Run":
        from tutor.training.overrides import dotted
        from tutor.training.run import REASONS, Run

        page = self.page
        run = Run(self.lesson.experiment(page))  # free of the learner's own settings
        if isinstance(page, LabPage) and page.solution:
            run.change(dotted(page.solution))
        if isinstance(page, LabPage) and page.steps is not None:
            run.finish(page.steps)
            return run
        while not run.advance(run.stride, REASONS):
            if run.step >= MAX_SOLUTION_STEPS:
                raise TutorError("course.no_stop", place="solution", most=MAX_SOLUTION_STEPS)
            report(run.step / MAX_SOLUTION_STEPS)
        return run

    def at(self, moment: str) -> Values:
        """The values at the start, in the first step's worked lines, or once solved."""
        if moment not in MOMENTS:
            raise TutorError("course.no_value", name=moment, remedy=suggestion(moment, MOMENTS))
        return self._moments.setdefault(moment, Job(partial(self._values_at, moment))).result()

    def _values_at(self, moment: str) -> Values:
        from tutor.course.readings import first_step_readings

        fresh = Scene(self.lesson, self.page)
        if moment == "solved":
            fresh.solve()
        return first_step_readings(fresh.run) if moment == "first" else fresh.values()

    def value(self, name: str, now: Values | None = None) -> Quantity:
        if not (self.page.experiment or self.figure):
            raise TutorError("course.no_values", name=name)
        moment, _, name = name.rpartition(".")
        return look_up(self.at(moment) if moment else now or self.values(), name)

    def fill(self, text: str, now: Values | None = None) -> str:
        return filled(text, lambda name: self.value(name, now))
