"""The preview of a table: how it reads now, and what each change does to that."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from tutor.data.dataset import Dataset
from tutor.data.table.choices import Choices, Option, Reference, TableQuestion
from tutor.data.table.columns import Column, Table, find
from tutor.data.table.reading import read_table, table_columns
from tutor.data.table.roles import unused
from tutor.errors import TutorError
from tutor.files import convert
from tutor.training.experiment import Experiment
from tutor.training.overrides import overridden
from tutor.watching import Job

BY_COLUMN = ("label", "features", "ignore", "keep", "text", "positive", "task")
"""Keys that lose their meaning once the columns are found anew."""
RESHAPING = {"sheet", "separator", "transpose", "header"}


@dataclass
class TableReading:
    """One attempt. Whatever it reached before a problem can still be shown."""

    choices: Choices
    table: Table | None = None
    dataset: Dataset | None = None
    problem: TutorError | None = None


def _read(path: Path, choices: Choices) -> TableReading:
    reading = TableReading(choices)
    try:
        reading.table = table_columns(path, choices)
        reading.dataset = read_table(path, choices)
    except TutorError as error:
        error.file = ""  # the screen's title names it
        reading.problem = error
    return reading


class Preview:
    def __init__(self, name: str, overrides: Mapping[str, Any] | None = None) -> None:
        self.path, self.overrides = Path(name), dict(overrides or {})
        self.history: list[dict[str, Any]] = []
        self._job = self._reading_job()

    def reload(self) -> None:
        self.abandon()
        self._job = self._reading_job()

    def _reading_job(self) -> Job[TableReading]:
        raw = overridden({"data": {"file": str(self.path)}}, self.overrides)
        data = convert({"model": "logistic", **raw}, Experiment).data
        return Job(partial(_read, self.path, msgspec.convert(data, Choices, from_attributes=True)))

    def abandon(self) -> None:
        self._job.abandon()

    @property
    def reading(self) -> TableReading:
        return self._job.result()

    @property
    def columns(self) -> list[Column]:
        return self.reading.table.columns if self.reading.table else []

    @property
    def options(self) -> tuple[Option, ...]:
        problem = self.reading.problem
        return problem.options if isinstance(problem, TableQuestion) else ()

    @property
    def settings(self) -> list[Option]:
        """The --set options that give this reading on the command line."""
        keys = (key for key in Choices.__struct_fields__ if f"data.{key}" in self.overrides)
        return [Option("", key, self.overrides[f"data.{key}"]) for key in keys]

    def role(self, column: Column) -> str:
        """ "label", "feature" or "unused". While there is a problem, only as far as it is known."""
        table, dataset = self.reading.table, self.reading.dataset
        if dataset:
            is_label = column.name == dataset.label or column in self._named("label")
            is_used = column.name in dataset.sources
        else:
            is_label, wanted = column in self._named("label"), self._named("features")
            is_used = column in wanted if wanted else not (table and unused(table, column))
            is_used = is_used and column not in self._named("ignore")
        return "label" if is_label else "feature" if is_used else "unused"

    def change(self, **keys: Any) -> None:
        """Set keys of [data]. None, or an empty list, removes one."""
        if RESHAPING & set(keys):
            keys = dict.fromkeys(BY_COLUMN) | keys
        self.history.append(self.overrides)
        merged = self.overrides | {f"data.{key}": value for key, value in keys.items()}
        self.overrides = {key: value for key, value in merged.items() if value not in (None, [])}
        self.reload()

    def undo(self) -> None:
        if self.history:
            self.overrides = self.history.pop()
            self.reload()

    def answer(self, option: Option) -> None:
        stale = {"positive": None, "task": None} if option.key == "label" else {}
        self.change(**stale, **{option.key: option.value})

    def make_label(self, column: Column) -> None:
        if self.role(column) != "label":
            ignore = self._without("ignore", column)
            self.change(label=column.reference, ignore=ignore, positive=None, task=None)

    def toggle_feature(self, column: Column) -> None:
        role, table = self.role(column), self.reading.table
        if role == "label":
            raise TutorError("preview.is_label")
        keys = self._same_label()
        if role == "feature":
            self.change(**keys, ignore=[*self._without("ignore", column), column.reference])
            return
        if self._named("features") or (table and unused(table, column)):
            used = (c for c in self.columns if c == column or self.role(c) == "feature")
            keys["features"] = [other.reference for other in used]
        self.change(**keys, ignore=self._without("ignore", column))

    def toggle_text(self, column: Column) -> None:
        """Between numbers and categories: for the label, between regression and classes."""
        dataset, is_forced = self.reading.dataset, column in self._named("text")
        if column.words and not is_forced:
            raise TutorError("preview.is_words", name=column.name)
        if dataset and column.name == dataset.label and not is_forced:
            self.change(task="values" if dataset.classes else "classes", positive=None)
        else:
            text = self._without("text", column) + ([column.reference] if not is_forced else [])
            self.change(**self._same_label(), text=text)

    def next_positive(self) -> None:
        """Of two classes, the other. Of more, each in turn against the rest, then all again."""
        dataset = self.reading.dataset
        if not (dataset and dataset.classes):
            raise TutorError("preview.no_classes")
        labels = [column for column in self.columns if self.role(column) == "label"]
        names = [c.name for c in labels] if labels[1:] else labels[0].spelled(labels[0].levels)
        if len(dataset.classes) > 2 or dataset.classes[0] in names:
            self.change(positive=dataset.classes[0])
        else:
            later = names[names.index(dataset.classes[1]) + 1 :]
            self.change(positive=later[0] if later else None)

    def toggle_header(self) -> None:
        self.change(header=not (self.reading.table and self.reading.table.has_header))

    def toggle_transpose(self) -> None:
        self.change(transpose=not self.reading.choices.transpose, header=None)

    def _same_label(self) -> dict[str, Any]:
        """Fewer candidates must not move a label that the reader chose."""
        labels = [column for column in self.columns if self.role(column) == "label"]
        references = [column.reference for column in labels]
        return {"label": references if labels[1:] else references[0]} if labels else {}

    def _named(self, key: str) -> list[Column]:
        try:
            return find(self.columns, getattr(self.reading.choices, key), key)
        except TutorError:  # it is on screen as the problem
            return []

    def _without(self, key: str, column: Column) -> list[Reference]:
        return [other.reference for other in self._named(key) if other != column]
