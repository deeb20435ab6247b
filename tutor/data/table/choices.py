"""What the learner may say about how to read a table, and how the reader asks them to."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from tutor.errors import TutorError
from tutor.i18n import Message, listed

Reference = int | str
"""A column's name, or its number."""
References = tuple[Reference, ...] | Reference | None


class Choices(Struct, frozen=True, kw_only=True):
    """The keys of [data] that bear on a table. None leaves the matter to the reader."""

    sheet: Reference | None = None
    encoding: str | None = None
    separator: str | None = None
    transpose: bool | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    units: Literal["same", "multiples"] | None = None
    text: References = None
    missing: tuple[int | float | str, ...] | int | float | str | None = None
    label: References = None
    features: References = None
    ignore: References = None
    keep: References = None
    positive: bool | int | float | str | None = None
    task: Literal["classes", "values"] | None = None

    @property
    def source(self) -> "Source":
        return Source(self.sheet, self.encoding, self.separator, bool(self.transpose))


class Source(NamedTuple):
    """The choices that decide what the cells are."""

    sheet: Reference | None
    encoding: str | None
    separator: str | None
    transpose: bool


class Option(NamedTuple):
    """One answer to a question: set `key` of the choices to `value`."""

    words: object
    key: str
    value: Any

    def __str__(self) -> str:
        """The option as it is typed, in a form that sh, cmd and PowerShell all pass on unchanged."""
        items = self.value if isinstance(self.value, list) else [self.value]
        value = ",".join(str(v).lower() if isinstance(v, bool) else str(v) for v in items)
        setting = f"data.{self.key}={value}"
        if re.fullmatch(r"[\w.,=/+-]+", setting):
            return f"--set {setting}"
        if re.search(r'["$`!\\]', setting):  # only sh has quotes that protect these
            return "--set '" + setting.replace("'", "'\\''") + "'"
        return f'--set "{setting}"'


class TableQuestion(TutorError):
    """The table can be read in more than one way. The message ends with what settles it."""

    def __init__(
        self, key: str, options: Iterable[Option], /, *, place: object = "", **values: object
    ) -> None:
        super().__init__(key, place=place, **values)
        self.options = tuple(options)
        self.later: list[TableQuestion] = []
        """The other questions of the same round."""

    def also(self, options: Iterable[Option]) -> "TableQuestion":
        """The same question, with more answers."""
        key, values = self.message.key, self.message.values
        return TableQuestion(key, [*self.options, *options], place=self.place, **values)

    def __str__(self) -> str:
        answers = (f"  {option}   {option.words}" for option in self.options)
        return "\n".join([super().__str__(), *answers, *map(str, self.later)])


def ask(questions: Iterable[TableQuestion]) -> None:
    """Raise all of them as one, if there are any."""
    if found := list(questions):
        first = found[0].also(())  # a copy, as a column keeps its own
        first.later = found[1:]
        raise first


class Some:
    """The first few of some items, joined in the language of the moment."""

    def __init__(self, items: Iterable[object], most: int = 6) -> None:
        self.items, self.most = list(items), most

    def __str__(self) -> str:
        shown = [brief(str(item)) for item in self.items[: self.most]]
        return listed(shown) + ("…" if len(self.items) > self.most else "")


def as_list(given: object) -> list[object]:
    return [] if given is None else list(given) if isinstance(given, tuple | list) else [given]


def brief(text: str, most: int = 40) -> str:
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else text[: most - 1] + "…"


def at_row(number: int) -> Message:
    return Message("table.row", number=int(number))
