"""An exercise: what is given, what is asked, and the worked lines between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from random import Random
from typing import Any

from tutor.i18n import Message
from tutor.practice.marking.replay import Place, Sheets
from tutor.worked.names import Name, Role
from tutor.worked.sheet import BaseSheet, Sheet


@dataclass(frozen=True)
class Numeric:
    name: Name


@dataclass(frozen=True)
class Derivation:
    """A formula to be typed, which is judged by its value at random points."""

    name: Name
    using: tuple[Name, ...]
    """The symbols that the question suggests."""
    spellings: Mapping[str, Name]
    """All that may be typed."""
    point: Callable[[Random], dict[Name, float]]
    hint: Message


@dataclass(frozen=True)
class Choice:
    id: str
    text: Message
    options: Mapping[str, Message]
    right: str
    hint: Message
    reason: Message


Question = Numeric | Derivation | Choice


@dataclass(frozen=True)
class Exercise:
    prompt: Sequence[Message]
    """Sentences."""
    questions: Sequence[Question]
    sheet: BaseSheet | None = None
    through: Sequence[Name] = ()
    """Lines that must be worked but are not asked. Any other that the questions read is given."""
    also_given: Sequence[Name] = ()
    """Quantities that the right working does not need, but a mistake would reach for."""
    experiment: Mapping[str, Any] | None = None
    table: Sequence[Sequence[object]] = ()
    hints: Mapping[Name, Message] = field(default_factory=dict)
    """In place of a step's own explanation of the line."""
    skill: str = ""
    level: int = 0
    mistakes: Sequence[str] = ()
    """Those that it was drawn to tell apart."""

    @property
    def asked(self) -> list[Name]:
        return [question.name for question in self.questions if isinstance(question, Numeric)]

    @property
    def model(self) -> str:
        if isinstance(self.sheet, Sheet):
            return self.sheet.step.setup.experiment.model
        return str(self.experiment["model"]) if self.experiment else ""

    @cached_property
    def sheets(self) -> Sheets:
        assert self.sheet
        live = {Place(1, name) for name in (*self.asked, *self.through)}
        return Sheets({1: self.sheet}, live, by_figures=not self.skill)

    def working(self, name: Name) -> list[Name]:
        """The lines to be worked for one question, ending with its own."""
        places = self.sheets.ancestors(Place(1, name), {Place(1, other) for other in self.asked})
        order = {line: index for index, line in enumerate((*self.through, name))}
        return sorted((place.name for place in places), key=order.__getitem__)

    def givens(self, asked: Sequence[Name] | None = None) -> list[list[Name]]:
        """What these questions need, by default all of them, in groups that belong together."""
        sheet, live = self.sheet, {*self.asked, *self.through}
        if sheet is None:
            return []
        lines = [line for name in asked or self.asked for line in self.working(name)]
        read = {name for line in lines for name in sheet.reads(line)} | set(self.also_given)
        names = sorted(
            read - live, key=lambda n: (_group(n), n.role != Role.X, n.role, n.source == 0, n)
        )
        return [list(group) for _, group in groupby(names, _group)]


def _group(name: Name) -> tuple[int, int]:
    if name.role in (Role.X, Role.Y):
        return 0, name.sample if name.source or name.unit else 0
    return (1, name.layer) if name.role == Role.OLD else (2, 0)
