"""A live figure, usually with a goal to reach by its knobs."""

from collections.abc import Iterator

from msgspec import field

from tutor.course.page import GoalActivity, Illustrated, Surroundings, lint_goal
from tutor.course.scene import Scene
from tutor.course.script import PageText
from tutor.errors import TutorError


class FigurePage(Illustrated, frozen=True, kw_only=True, tag="figure"):
    parts = ("task", "hint", "then")

    goal: list[str] = field(default_factory=list)

    def begin(self, surroundings: Surroundings) -> "GoalActivity[FigurePage]":
        return GoalActivity(self, surroundings, self.goal)

    def needed_keys(self) -> Iterator[str]:
        yield from ("panels", *super().needed_keys())
        if self.goal or self.solution:
            yield from ("goal", "solution")

    def part_counts(self, text: PageText) -> dict[str, int]:
        return {"task": 1} if self.goal else {}

    def lint(self, scene: Scene) -> None:
        super().lint(scene)
        if not (figure := scene.figure):
            return
        if self.goal:
            lint_goal(self.goal, scene)
        if not figure.knobs:
            raise TutorError("files.missing_key", place="knobs")
        for name, value in self.solution.items():
            if name not in figure.knobs or figure.within(name, value) != value:
                raise TutorError("course.out_of_reach", place=f"solution.{name}")


PAGE = FigurePage
