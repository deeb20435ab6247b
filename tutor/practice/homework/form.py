"""The homework form: its fields, its answer lines and their marks. What is typed is kept."""

from dataclasses import dataclass
from functools import partial

import msgspec

from tutor.errors import TutorError
from tutor.practice.homework.check import Marked, Report, check
from tutor.practice.homework.drafts import Draft, Drafts
from tutor.practice.homework.fields import MODELS, Field, choice, experiment_keys, fields
from tutor.practice.homework.file import FINAL, Homework, answers_in, step_number
from tutor.practice.homework.line_ids import LineIds
from tutor.progress.store import Store
from tutor.training.experiment import Experiment
from tutor.training.opening import from_keys
from tutor.training.run import Run
from tutor.watching import Job, Pending
from tutor.worked.names import Name, Role
from tutor.worked.sheet import Sheet, sheet_of

MODEL, STEP = choice("model", *MODELS), Field("step", "1")
LARGEST = 3000  # products in a step


@dataclass(frozen=True)
class Blank:
    """A line of working that may be filled in."""

    id: str
    name: Name | None = None


class Form:
    def __init__(self, store: Store) -> None:
        self._drafts = Drafts(store)
        self._marking: Job[Report] | None = None
        self.experiment: Experiment | None = None
        self.sheet: Sheet | None = None
        self.report: Report | None = None
        self.problem: TutorError | None = None
        self.blanks: list[Blank] = []
        self.section = "1"
        self._seen, self.share_marked = b"", 0.0
        self._ids: set[str] = set()
        self.settle()

    @property
    def model(self) -> str:
        return MODEL.text({MODEL.id: self._drafts.model})

    @property
    def page(self) -> Draft:
        return self._drafts.of(self.model)

    @property
    def other_drafts(self) -> int:
        return len(self._drafts.others(self.model))

    @property
    def rows(self) -> list[Field | Blank]:
        steps = [STEP] if self.model not in ("bernoulli", "gaussian") else []
        return [MODEL, *fields(self.model, self.page.texts), *steps, *self.blanks]

    def text(self, row: Field | Blank) -> str:
        if isinstance(row, Blank):
            return self.page.answers.get(self.section, {}).get(row.id, "")
        return self.model if row is MODEL else row.text(self.page.texts)

    def write(self, row: Field | Blank, text: str) -> None:
        """Nothing is marked until `settle`."""
        if isinstance(row, Blank):
            self.page.answers.setdefault(self.section, {})[row.id] = text
        elif row is MODEL:
            self._drafts.model = text
        else:
            self.page.texts[row.id] = text
        self._drafts.save(self.model)

    def turn(self, row: Field, by: int = 1) -> None:
        self.write(row, row.options[(row.options.index(self.text(row)) + by) % len(row.options)])
        self.settle()

    def clear(self) -> None:
        self._drafts.clear_answers(self.model)
        self.settle()

    def go_to_earlier(self) -> None:
        self._drafts.go_to_earlier(self.model)
        self.settle()

    def marked(self, blank: Blank) -> Marked | None:
        key = blank.id if self.section == "1" else f"{self.section}.{blank.id}"
        lines = self.report.lines if self.report else []
        return next((line for line in lines if line.answer.key == key), None)

    @property
    def _state(self) -> bytes:
        return msgspec.json.encode([self.model, self.page])

    def settle(self) -> None:
        """Mark what has been typed, if it has changed."""
        if self._state == self._seen:
            return
        if self._marking:
            self._marking.abandon()
        self._seen = self._state
        self.experiment = self.report = self.problem = self._marking = None
        try:
            self.experiment = from_keys(experiment_keys(self.model, self.page.texts))
            self._list_blanks(Run(self.experiment))
            if typed := self.answers():
                first = typed.pop("1", {})
                homework = Homework(self.experiment, answers_in(first | typed))
                self._marking = Job(partial(check, homework))
        except TutorError as error:
            self.problem = error
        self.collect_marks()

    @property
    def is_marking(self) -> bool:
        return self._marking is not None

    def collect_marks(self) -> None:
        """Take the report, if it is ready."""
        try:
            self.report = self._marking.result() if self._marking else self.report
        except Pending as pending:
            self.share_marked = pending.share
            return
        except TutorError as error:
            self.problem = error
        self._marking = None

    def answers(self) -> dict[str, dict[str, str]]:
        """By section. Answers to lines that the model no longer has are kept, but not marked."""
        sections = {
            section: {key: text for key, text in typed.items() if text.strip() and key in self._ids}
            for section, typed in sorted(self.page.answers.items(), key=lambda item: item[0] != "1")
        }
        return {section: typed for section, typed in sections.items() if typed}

    def _list_blanks(self, run: Run) -> None:
        self._ids = {"epochs", "updates"}
        step = step_number(self.text(STEP).strip() or "1")
        self.section = "final" if step == FINAL else str(step)
        if run.setup.batch * len(run.parameters) > LARGEST:
            raise TutorError("check.form.too_wide")
        run.goto(max(0, step - 1))
        self.sheet = sheet_of(run.next_step())
        ids = LineIds(self.sheet).ids
        self._ids |= set(ids)
        self.blanks = [
            Blank(key, name) for key, name in ids.items() if step != FINAL or name.role == Role.NEW
        ]
        if step == FINAL:
            self.blanks += [Blank("epochs"), Blank("updates")]
