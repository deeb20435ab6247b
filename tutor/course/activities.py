"""What the learner's actions do on each kind of page."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, TypeVar

from tutor.course.conditions import holds
from tutor.course.lesson import Lesson
from tutor.course.lint import check_skill
from tutor.course.plan import (
    AnyPage,
    ChoicePage,
    DerivePage,
    ExercisePage,
    FigurePage,
    Gap,
    LabPage,
    PredictPage,
)
from tutor.course.scene import Scene
from tutor.errors import TutorError
from tutor.progress import unfinished
from tutor.progress.store import Store
from tutor.progress.unfinished import Attempt
from tutor.watching import Pending

if TYPE_CHECKING:
    from tutor.practice.exercises.quiz import Quiz

P = TypeVar("P", bound=AnyPage)
FRAMES = 40
REDRAWS = 12


class PageActivity(Generic[P]):
    def __init__(self, lesson: Lesson, page: P, on_done: Callable[[str], None]) -> None:
        self.lesson, self.page, self._on_done = lesson, page, on_done
        self.scene = Scene(lesson, page)
        self.figure = self.scene.figure
        self.is_done = False
        self.hints_seen = self.knob_index = 0
        self.begin()

    def begin(self) -> None:
        """Set up what this kind of page needs."""

    def finish(self) -> None:
        if not self.is_done:
            self.is_done = True
            self._on_done(self.page.id)

    def words(self, part: str) -> str:
        return self.scene.fill(self.lesson.text(self.page).one(part))

    def each(self, part: str) -> list[str]:
        """Placeholders are not yet filled, as one in an answer may need a whole run."""
        return self.lesson.text(self.page).all(part)

    @property
    def has_hint(self) -> bool:
        return not self.is_done and self.hints_seen < len(self.each("hint"))

    def next_hint(self) -> None:
        self.hints_seen += 1

    @property
    def knob(self) -> str:
        names = list(self.figure.knobs) if self.figure else []
        return names[self.knob_index % len(names)] if names else ""

    def choose_knob(self, index: int) -> None:
        self.knob_index = index

    def nudge(self, notches: int) -> None:
        if figure := self.figure:
            self.set_knob(figure.settings[self.knob] + notches * figure.knobs[self.knob].step)

    def set_knob(self, value: float) -> None:
        assert self.figure
        self.figure.set({self.knob: value})

    def type_knob(self, value: float) -> None:
        assert self.figure
        knob = self.figure.knobs[self.knob]
        if not knob.low <= value <= knob.high:
            raise TutorError("course.knob_range", low=knob.low, high=knob.high)
        self.set_knob(value)


class Goal(PageActivity[FigurePage | LabPage]):
    """A figure or a lab, with something to achieve in it."""

    def begin(self) -> None:
        with suppress(Pending):
            holds(self.page.goal, self.scene.values())  # a faulty goal is reported as it opens
        self.is_check_due = False
        """Whether the goal is still to be looked at, once the figure has caught up."""
        self._outcome: dict[str, float | str] = {}

    def set_knob(self, value: float) -> None:
        super().set_knob(value)
        self.check()

    def check(self) -> None:
        """The values that met the goal are kept, as the closing words speak of them."""
        self.is_check_due = True
        with suppress(Pending):
            if not self.is_done and holds(self.page.goal, values := self.scene.values()):
                self._outcome = dict(values)
                self.finish()
            self.is_check_due = False

    def closing_words(self) -> str:
        return self.scene.fill(self.lesson.text(self.page).one("then"), self._outcome)

    def show_solution(self) -> None:
        self.scene.solve()
        self.check()


class Choice(PageActivity[ChoicePage]):
    """Wrong options may be tried until the right one is found."""

    def begin(self) -> None:
        self.cursor = 0
        self.tried: list[int] = []

    @property
    def right(self) -> int:
        return self.page.answer - 1

    def move(self, options: int) -> None:
        self.cursor = (self.cursor + options) % len(self.each("option"))

    def pick(self, option: int) -> None:
        self.cursor = option
        self.tried.append(option)
        if option == self.right:
            self.finish()


class Prediction(Choice):
    """One guess; then the figure moves to the solution, and shows what really happens."""

    frame = 0

    @property
    def is_playing(self) -> bool:
        return self.is_done and self.frame < FRAMES

    def pick(self, option: int) -> None:
        if not self.is_done:
            super().pick(option)
            self.finish()

    def play(self, frames: int = 1) -> None:
        assert self.figure
        self.frame = min(FRAMES, self.frame + frames)
        start, share = self.figure.start, self.frame / FRAMES
        ends = self.page.solution.items()
        self.figure.set({k: start[k] + share * (end - start[k]) for k, end in ends})


class Derivation(PageActivity[DerivePage]):
    def begin(self) -> None:
        self.shown = self.cursor = 0
        self.gap: Gap | None = None
        self.missed: int | None = None

    def advance(self) -> None:
        if self.gap or self.shown == len(self.page.lines):
            return
        if isinstance(line := self.page.lines[self.shown], Gap):
            self.gap, self.cursor = line, 0
        else:
            self._complete_line()

    def move(self, options: int) -> None:
        assert self.gap
        self.cursor = (self.cursor + options) % len(self.gap.options)

    def pick(self, option: int) -> None:
        if self.gap and option == self.gap.answer - 1:
            self._complete_line()
        else:
            self.cursor = self.missed = option

    def explanation(self) -> str:
        """Why the option last tried is wrong. Each wrong option of each gap has one, in order."""
        if not self.gap or self.missed is None:
            return ""
        before = self.page.lines[: self.shown]
        earlier = sum(len(line.options) - 1 for line in before if isinstance(line, Gap))
        return self.each("miss")[earlier + self.missed - (self.missed >= self.gap.answer)]

    def _complete_line(self) -> None:
        self.shown, self.gap, self.missed = self.shown + 1, None, None
        if self.shown == len(self.page.lines):
            self.finish()


class Exercise(PageActivity[ExercisePage]):
    """It is done only if the learner finds every answer."""

    def begin(self) -> None:
        check_skill(self.page)
        self.seed, self.was_given_up = self.page.seed, False

    def quiz(self, store: Store) -> "Quiz":
        from tutor.practice.exercises.quiz import Quiz

        slot = f"lesson/{self.lesson.listing.key}/{self.page.id}"
        left = unfinished.latest(store, [slot])
        if not left or (left.skill, left.level) != (self.page.skill, self.page.level):
            left = Attempt(slot, self.page.skill, self.page.level, self.seed)
        self.seed = left.seed
        return Quiz.of(left, self.answered, store)

    def answered(self, is_correct: bool) -> None:
        self.was_given_up = not is_correct
        if is_correct:
            self.finish()

    def draw_another(self) -> None:
        """New numbers, where possible under the same wording and so in the same notation."""
        from tutor.practice.exercises.wording import prompt
        from tutor.practice.skills import SKILLS

        def wording(seed: int) -> str:
            return prompt(SKILLS[self.page.skill].exercise(self.page.level, seed))

        seeds, wanted = range(self.seed + 1, self.seed + 1 + REDRAWS), wording(self.page.seed)
        self.seed = next((seed for seed in seeds if wording(seed) == wanted), seeds[0])
        self.was_given_up = False


Activity = Goal | Choice | Derivation | Exercise


def activity_for(lesson: Lesson, page: AnyPage, on_done: Callable[[str], None]) -> Activity:
    match page:
        case PredictPage():
            return Prediction(lesson, page, on_done)
        case ChoicePage():
            return Choice(lesson, page, on_done)
        case DerivePage():
            return Derivation(lesson, page, on_done)
        case ExercisePage():
            return Exercise(lesson, page, on_done)
    return Goal(lesson, page, on_done)
