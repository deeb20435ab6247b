"""A homework file: an experiment, and the student's answers as they typed them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tutor.errors import TutorError
from tutor.files import parse_toml, read_text
from tutor.i18n import Message
from tutor.practice.answers import Reading, read_number
from tutor.training.experiment import Experiment
from tutor.training.idle import idle_keys, with_momentum
from tutor.training.opening import from_keys
from tutor.training.overrides import dotted
from tutor.training.run import Run

FINAL = 0  # in place of a step's number
LAST_STEP = 10_000
MOST_ANSWERS = 1000


@dataclass(frozen=True)
class Answer:
    key: str
    """As in the file, after its section: g_1, 2.w_1, final.epochs."""
    step: int
    id: str
    typed: str
    reading: Reading | TutorError


@dataclass(frozen=True)
class Homework:
    experiment: Experiment
    answers: list[Answer]
    notes: tuple[Message, ...] = ()
    """Of keys that have no effect."""


def open_homework(path: Path, overrides: Mapping[str, Any] | None = None) -> Homework:
    text = read_text(path)
    try:
        raw = parse_toml(text, path)
        momentum = {key: value for key, value in dotted(raw).items() if key == "train.momentum"}
        changes = with_momentum(raw, momentum | dict(overrides or {}))
        experiment = from_keys(raw, changes, path.parent)
        idle = idle_keys(Run(experiment).setups, raw, overrides or {})
        # Read again with floats as text, since −1.2000 says more than −1.2.
        digits = parse_toml(text, path, parse_float=lambda typed: typed.replace("_", ""))
        sections: Any = next(
            (value for key, value in digits.items() if key.lower() == "answers"), {}
        )
        return Homework(experiment, answers_in(sections), tuple(idle))
    except TutorError as error:
        raise (_unquoted(error, text) or error).in_file(path) from None


def _unquoted(error: TutorError, text: str) -> TutorError | None:
    """An answer that is not TOML only wants quotes."""
    line = str(error.message.values.get("line", ""))
    key, equals, value = map(str.strip, line.partition("#")[0].partition("="))
    is_answer = line in text.partition("[answers")[2] and equals and '"' not in value
    if error.message.key != "files.syntax" or not is_answer or not re.fullmatch(r"\w+", key, re.A):
        return None
    return TutorError("check.unquoted", place=error.place, line=f'{key} = "{value}"')


def answers_in(sections: Any) -> list[Answer]:
    """Blanks are left out."""
    answers = [
        each for each in _answers(sections if isinstance(sections, dict) else {}) if each.typed
    ]
    if not answers:
        raise TutorError("check.no_answers", place="answers")
    if len(answers) > MOST_ANSWERS:
        raise TutorError("check.too_many", place="answers", most=MOST_ANSWERS)
    return answers


def _answers(sections: dict[str, Any]) -> Iterator[Answer]:
    for key, value in sections.items():
        if isinstance(value, dict):
            step = step_number(key)
            yield from (
                _answer(f"{key}.{line}", step, line, typed) for line, typed in value.items()
            )
        else:
            yield _answer(key, 1, key, value)


def step_number(section: str) -> int:
    if section.lower() == "final":
        return FINAL
    found = re.fullmatch(r"(?:step[_ -]?)?([0-9]{1,9})", section.lower())
    if not found or not 1 <= int(found[1]) <= LAST_STEP:
        raise TutorError("check.section", place=f"answers.{section[:40]}", last=LAST_STEP)
    return int(found[1])


def _answer(key: str, step: int, line: str, value: Any) -> Answer:
    typed = str(value).strip()
    try:
        if type(value) not in (str, int):
            raise TutorError("answers.not_a_number")
        return Answer(key, step, line, typed, read_number(typed))
    except TutorError as error:
        return Answer(key, step, line, typed, error)
