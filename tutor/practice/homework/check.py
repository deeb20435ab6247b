"""Marking a student's own assignment: any of its lines, for any of its steps, or its end."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from tutor.errors import TutorError, suggestion
from tutor.i18n import Message
from tutor.practice.answers import Reading
from tutor.practice.conventions import CONVENTIONS, Convention
from tutor.practice.homework.assumptions import assumptions
from tutor.practice.homework.file import FINAL, Answer, Homework
from tutor.practice.homework.line_ids import LineIds, folded
from tutor.practice.marking.closeness import fits
from tutor.practice.marking.definitions import mark_generously
from tutor.practice.marking.feedback import explain
from tutor.practice.marking.mark import Mark
from tutor.practice.marking.replay import Place, Sheets, Work
from tutor.practice.mistakes import MISTAKES
from tutor.training.overrides import changed
from tutor.training.run import REASONS, Run
from tutor.training.setup import Setup
from tutor.worked.names import PHASES, Name, Role
from tutor.worked.notation import Family
from tutor.worked.sheet import Sheet, sheet_of

TRACEABLE = 500  # products in one step through which a slip is followed
CHAINED = 250  # and in all the steps up to the last one answered
CHAINED_TO_END = 150
RERUN_STEPS = 3000
RERUN_SIZE = 5000  # products in an epoch
COUNTS = {"epochs": "epochs", "epoch": "epochs", "updates": "updates", "steps": "steps"}


@dataclass(frozen=True)
class Marked:
    answer: Answer
    mark: Mark
    model: str
    sheet: Sheet | None = None
    name: Name | None = None

    @property
    def page(self) -> str | None:
        """The lesson page that teaches its mistake."""
        return MISTAKES[self.mark.mistake].page_for(self.model) if self.mark.mistake else None

    @property
    def message(self) -> str:
        reading = self.answer.reading
        if isinstance(reading, TutorError):
            return str(reading)
        return explain(self.mark, reading.text, with_numbers=False)


@dataclass(frozen=True)
class Report:
    assumed: list[Message]
    lines: list[Marked]
    """In the order of working."""
    limits: list[Message]
    """What the check could not do."""

    @property
    def is_right(self) -> bool:
        return all(line.mark.verdict == "correct" for line in self.lines)

    @property
    def firsts(self) -> list[tuple[Marked, Mark]]:
        """Each slip or convention, with the line where it first shows."""
        found: dict[str, tuple[Marked, Mark]] = {}
        for line in self.lines:
            for mark in filter(None, (line.mark, line.mark.second)):
                if mark.verdict == "wrong":
                    unnamed = "final" if mark.note == "final" else line.answer.key
                    found.setdefault(mark.mistake or unnamed, (line, mark))
        return list(found.values())

    @property
    def slips(self) -> list[Marked]:
        """The first line of each. Another course's convention is not a slip."""
        return [line for line, mark in self.firsts if not mark.course]


def check(homework: Homework) -> Report:
    checker = Checker(homework)
    lines = checker.lines()
    # A convention that no single line can show may still account for the whole sheet.
    faults = [line for line in lines if line.mark.verdict == "wrong"]
    has_final = any(line.answer.step == FINAL for line in faults)
    setup = checker.run.setups[0]
    is_small = len(setup.x) * len(setup.start) <= RERUN_SIZE
    if is_small and (has_final or (faults and not faults[0].mark.course)):
        # One with edits would have been named on the lines of a step.
        unseen = (each for each in CONVENTIONS if has_final or not each.slip.edits)
        for convention in unseen:
            if _is_right_under(convention, setup, homework):
                lines = [_as_convention(line, convention, setup) for line in lines]
                break
    return Report(assumptions(setup), lines, [*homework.notes, *checker.limits])


def _is_right_under(convention: Convention, setup: Setup, homework: Homework) -> bool:
    if not (convention.applies(setup) and (keys := convention.keys(setup))):
        return False
    try:
        other = replace(homework, experiment=changed(homework.experiment, keys))
        return Checker(other, most_steps=RERUN_STEPS).is_all_near()
    except TutorError:
        return False


def _as_convention(line: Marked, convention: Convention, setup: Setup) -> Marked:
    if line.mark.verdict not in ("wrong", "follows"):
        return line
    course = convention.course(setup)
    return replace(
        line, mark=Mark("wrong", line.mark.expected, "again", convention.slip, course=course)
    )


class Checker:
    def __init__(self, homework: Homework, most_steps: int | None = None) -> None:
        self.homework, self.run = homework, Run(homework.experiment)
        self.limits: list[Message] = []
        self.model, self._most_steps = homework.experiment.model, most_steps
        self._sheets: dict[int, Sheet] = {}
        self._ids: dict[object, LineIds] = {}
        self._counts: dict[str, int] = {}
        self._end, self._has_idle_epoch = 0, False
        self.size = self.sheet(1).lines.size
        self.places: dict[Place, Answer] = {}
        self.finals: dict[Place, Answer] = {}
        answers = sorted(homework.answers, key=lambda answer: answer.step or math.inf)
        self.counts = [a for a in answers if a.step == FINAL and folded(a.id) in COUNTS]
        finals = [answer for answer in answers if answer.step == FINAL]
        # The estimates are exact, so they do not wait for gradient descent to reach them.
        self._ends_in_estimates = all(map(self._estimates, finals))
        if finals and self._ends_in_estimates:
            self._end = 1
        elif finals:
            self._finish()
        meanings = [(each, self._meanings(each)) for each in answers if each not in self.counts]
        for answer, names in sorted(meanings, key=lambda pair: len(pair[1])):
            self._file(answer, names)

    def sheet(self, step: int) -> Sheet:
        if step not in self._sheets:
            self.run.goto(step - 1)
            if self.run.step != step - 1:
                raise TutorError("check.diverged", place=f"answers.{step}", step=self.run.step + 1)
            self._sheets[step] = sheet_of(self.run.next_step())
        return self._sheets[step]

    def ids(self, step: int) -> LineIds:
        sheet = self.sheet(step)
        key = sheet.notation, len(sheet.step.rows), sheet.step.state.events
        rows = sheet.step.rows.tobytes() if sheet.notation.family == Family.LOGISTIC else b""
        if (key, rows) not in self._ids:
            self._ids[key, rows] = LineIds(sheet)
        return self._ids[key, rows]

    # Which line each answer is for

    def _estimates(self, answer: Answer) -> list[Name]:
        return [name for name in self.ids(1).find(answer.id) if name.role in PHASES["estimate"]]

    def _meanings(self, answer: Answer) -> list[Name]:
        if answer.step == FINAL and self._ends_in_estimates:
            return self._estimates(answer)
        step = answer.step or self._end
        names = self.ids(step).find(answer.id)
        if answer.step == FINAL:
            names = [name for name in names if name.role in (Role.NEW, *PHASES["estimate"])]
        if not names:
            raise self._unknown(answer, step)
        return names

    def _file(self, answer: Answer, names: list[Name]) -> None:
        """Of two honest readings of a key, the one nearer to the answer is taken."""
        is_final, step = answer.step == FINAL, answer.step or self._end
        sheet = self.sheet(step)
        value = answer.reading.value if isinstance(answer.reading, Reading) else 0.0
        filed = self.finals if is_final else self.places
        free = [name for name in names if Place(step, name) not in filed]
        if not free:
            other = filed[Place(step, names[0])].key
            raise TutorError("check.twice", place=f"answers.{answer.key}", other=other)
        name = min(free, key=lambda name: abs(sheet.value(name) - value))
        start = self.homework.experiment.start
        has_start = start.p or (start.mean is not None and (start.sigma or start.variance))
        if name.role in (Role.LIKELIHOOD, Role.LOG_LIKELIHOOD, Role.DENSITY) and not has_start:
            raise TutorError(f"check.no_start.{self.model}", place=f"answers.{answer.key}")
        filed[Place(step, name)] = answer

    def _unknown(self, answer: Answer, step: int) -> TutorError:
        place, ids, setup = f"answers.{answer.key[:60]}", self.ids(step).ids, self.run.setups[0]
        if answer.step == FINAL:
            known = [
                *(key for key, name in ids.items() if name.role == Role.NEW),
                "epochs",
                "updates",
            ]
            return TutorError(
                "check.unknown_final", place=place, remedy=suggestion(answer.id, known[-30:])
            )
        if setup.batch < len(setup.samples.train) <= 100:
            whole = Run(changed(self.homework.experiment, {"train.batch": "all"}))
            if LineIds(sheet_of(whole.next_step())).find(answer.id):
                return TutorError("check.other_sample", place=place, count=setup.batch)
        if here := self.ids(step).from_other_notation(answer.id):
            return TutorError(f"check.other_notation.{setup.notation}", place=place, id=here)
        plain = [key for key, name in ids.items() if name.role not in (Role.GRAD, Role.CHANGE)]
        is_plain = not answer.id.lower().startswith(("grad", "d"))
        near = sorted(plain if is_plain else ids, key=lambda key: key[0] != answer.id[:1].lower())
        return TutorError(
            "check.unknown_line", place=place, remedy=suggestion(answer.id[:60], near[:24])
        )

    def _finish(self) -> None:
        run = self.run
        run.goto(0)
        most = self._most_steps
        stopped = run.finish() if most is None else run.advance(most, REASONS)
        if not stopped:
            raise TutorError("check.no_end", place="answers.final", reason="limit")
        if stopped == "diverged" or not run.step:
            raise TutorError("check.no_end", place="answers.final", reason=stopped)
        if stopped != "converged":
            self.limits.append(Message("check.stopped", reason=stopped, steps=run.step))
        updates = run.updates if run.setup.is_perceptron else run.step
        self._counts = {"epochs": run.epoch, "updates": updates, "steps": run.step}
        self._end = run.step
        self._has_idle_epoch = run.setup.is_perceptron and stopped == "converged"
        if self._has_idle_epoch and not run.setup.train.l2 and run.setup.train.optimizer == "sgd":
            # The truth stays put from here, while a run with a slip in it may still be moving.
            self._end = max(run.step, min(3 * run.step, CHAINED_TO_END // self.size))

    # Marking

    def _chain(self, places: Collection[Place], budget: int) -> Sheets:
        steps = sorted({place.step for place in places})
        if steps[-1] * self.size <= budget:
            steps = list(range(1, steps[-1] + 1))
        live = None
        if self.size > TRACEABLE:
            roles = {Role.NEW: (Role.CHANGE, Role.GRAD), Role.CHANGE: (Role.GRAD,)}
            near = (Place(s, n.to(role)) for s, n in places for role in roles.get(n.role, ()))
            live = {*places, *near}
        if (live or len(steps) < steps[-1]) and not self.limits:
            self.limits.append(Message("check.too_large"))
        return Sheets({step: self.sheet(step) for step in steps}, live)

    def _typed(self, answers: dict[Place, Answer]) -> dict[Place, Reading]:
        readings = ((place, answers[place].reading) for place in self._in_order(answers))
        return {place: reading for place, reading in readings if isinstance(reading, Reading)}

    def _in_order(self, places: Iterable[Place]) -> list[Place]:
        return sorted(
            places, key=lambda place: (place.step, self.ids(place.step).order[place.name])
        )

    def _marked(
        self, answers: dict[Place, Answer], earlier: dict[Place, Answer], budget: int
    ) -> list[Marked]:
        if not answers:
            return []
        everything = earlier | answers
        marks = mark_generously(self._chain(everything, budget), self._typed(everything))
        wrong = [marks[p].mistake for p in answers if p in marks and marks[p].verdict == "wrong"]
        # So many steps lead to the end that a rule must give all of it to be believed.
        is_explained = len(answers) > 1 and len(set(wrong)) == 1 and None not in wrong
        lines = []
        for place in self._in_order(answers):
            sheet, answer = self.sheet(place.step), answers[place]
            if not math.isfinite(sheet.value(place.name)):
                raise TutorError("check.diverged", place=f"answers.{answer.key}", step=place.step)
            mark = marks.get(place) or Mark("unreadable", sheet.value(place.name))
            if answer.step != FINAL:
                lines.append(Marked(answer, mark, self.model, sheet, place.name))
                continue
            if mark.verdict == "wrong" and place.name.role == Role.NEW and not is_explained:
                mark = Mark("wrong", mark.expected, "final")
            lines.append(Marked(answer, mark, self.model))
        return lines

    def _count(self, answer: Answer) -> Marked:
        kind = COUNTS[folded(answer.id)]
        true, reading = self._counts[kind], answer.reading
        if not isinstance(reading, Reading):
            return Marked(answer, Mark("unreadable", true), self.model)
        if kind == "epochs" and self._has_idle_epoch and reading.value == true - 1:
            return Marked(answer, Mark("correct", true, "last_epoch"), self.model)
        mark = Mark("correct", true) if reading.value == true else Mark("wrong", true, "final")
        return Marked(answer, mark, self.model)

    def lines(self) -> list[Marked]:
        before_end = {
            place: answer for place, answer in self.places.items() if place.step <= self._end
        }
        return [
            *self._marked(self.places, {}, CHAINED),
            *self._marked(self.finals, before_end, CHAINED_TO_END),
            *map(self._count, self.counts),
        ]

    def is_all_near(self) -> bool:
        """Whether every answer is right, without asking why one is not."""
        for answers in filter(None, (self.places, self.finals)):
            truth = Work(self._chain(answers, CHAINED_TO_END))
            for place, reading in self._typed(answers).items():
                # One decimal would fit almost any other run.
                if not fits(replace(reading, unit=min(reading.unit, 0.01)), truth[place]):
                    return False
        return all(self._count(answer).mark.verdict != "wrong" for answer in self.counts)
