"""A derivation that is uncovered a line at a time, with gaps to fill."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from tutor.course.page import Activity, OptionNumber, Page, Surroundings
from tutor.course.script import PageText
from tutor.errors import TutorError


class Gap(Struct, frozen=True, kw_only=True):
    """A line in which the learner chooses what stands for the ?."""

    line: str
    options: Annotated[list[str], Meta(min_length=2, max_length=5)]
    answer: OptionNumber


class DerivePage(Page, frozen=True, kw_only=True, tag="derive"):
    parts = ("why", "miss", "hint", "then")

    lines: Annotated[list[str | Gap], Meta(min_length=1, max_length=50)]

    def begin(self, surroundings: Surroundings) -> "DeriveActivity":
        return DeriveActivity(self, surroundings)

    def faults(self) -> Iterator[TutorError]:
        yield from super().faults()
        for line in self.lines:
            if isinstance(line, Gap) and (
                line.line.count("?") != 1 or line.answer > len(line.options)
            ):
                yield TutorError("course.bad_gap", place="lines", line=line.line)

    def part_counts(self, text: PageText) -> dict[str, int]:
        return {"why": len(self.lines), "miss": _wrong_options(self.lines)}

    def own_texts(self) -> list[str]:
        return [str(line) for line in self.lines]


def _wrong_options(lines: list[str | Gap]) -> int:
    return sum(len(line.options) - 1 for line in lines if isinstance(line, Gap))


class DeriveActivity(Activity[DerivePage]):
    shown = cursor = 0
    gap: Gap | None = None
    missed: int | None = None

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
        among_wrong = self.missed - 1 if self.missed >= self.gap.answer else self.missed
        return self.each("miss")[_wrong_options(self.page.lines[: self.shown]) + among_wrong]

    def _complete_line(self) -> None:
        self.shown, self.gap, self.missed = self.shown + 1, None, None
        if self.shown == len(self.page.lines):
            self.finish()


PAGE = DerivePage
