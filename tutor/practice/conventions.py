"""Other courses' ways of writing the same work, and what the check assumed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tutor.i18n import Message, listed
from tutor.practice.answers import Reading
from tutor.practice.marking.closeness import fits
from tutor.practice.marking.mark import Mark, mark_lines
from tutor.practice.marking.replay import ROUNDING, Place, Sheets, Value, Work
from tutor.text.numbers import number
from tutor.training.setup import Setup, layer_specs
from tutor.worked.names import Name
from tutor.worked.sheet import Sheet

Typed = Mapping[Place, Reading]
Marks = dict[Place, Mark]


def _opposite(sheet: Sheet, name: Name, value: float) -> float | None:
    return -value if name.role == "error" else None


def _with_offset(sheet: Sheet, name: Name, value: float) -> float | None:
    is_apart = name.role == "net" and sheet.notation.family == "book"
    return value + sheet.value(Name("old", name.layer, name.unit)) if is_apart else None


def _with_penalty(sheet: Sheet, name: Name, value: float) -> float | None:
    if name.role != "grad" or not name.source or not (sheet.lines.train.l2 or sheet.lines.train.l1):
        return None
    return value - sheet.evaluate(sheet.lines.penalised(name)) + sheet.value(name)


def _zero_label(sheet: Sheet, name: Name, value: float) -> float | None:
    is_margin = name.role == "out" and sheet.step.setup.loss == "margin"
    return -1.0 if is_margin and not value else None


# Each turns a value as some course defines it into ours; None on the lines that it does not concern.
DEFINITIONS: dict[str, Callable[[Sheet, Name, float], float | None]] = {
    "opposite": _opposite,
    "with_offset": _with_offset,
    "with_penalty": _with_penalty,
    "zero_label": _zero_label,
}


def mark_generously(sheets: Sheets, typed: Typed) -> Marks:
    """A quantity that is defined another way throughout is accepted, with a note."""
    marks = mark_lines(sheets, typed)
    for note, convert in DEFINITIONS.items():
        converted = {}
        for place, reading in typed.items():
            sheet = sheets.sheets[place.step]
            assert isinstance(sheet, Sheet)
            if (value := convert(sheet, place.name, reading.value)) is not None:
                converted[place] = replace(reading, value=value)
        if not any(marks[place].verdict == "wrong" for place in converted):
            continue
        if not _is_promising(sheets, {**typed, **converted}, marks):
            continue
        other = mark_lines(sheets, {**typed, **converted})
        is_spoilt = any(marks[p].verdict == "correct" != other[p].verdict for p in converted)
        if is_spoilt or _faults(other) >= _faults(marks):
            continue
        if note != "opposite" or _is_only_a_definition(sheets, other):
            typed = {**typed, **converted}
            marks = other | {
                place: replace(other[place], note=note)
                for place in converted
                if other[place].verdict == "correct"
            }
    return marks


def _is_promising(sheets: Sheets, typed: Typed, marks: Marks) -> bool:
    """Whether any line that was not right now is, or follows. Marking afresh takes far longer."""
    truth, own = Work(sheets), Work(sheets, {p: Value(r.value, ROUNDING) for p, r in typed.items()})
    faults = (place for place in typed if marks[place].verdict != "correct")
    return any(fits(typed[place], work.line(place)) for place in faults for work in (truth, own))


def _faults(marks: Marks) -> tuple[int, int]:
    wrong = [mark for mark in marks.values() if mark.verdict == "wrong"]
    return sum(not mark.slip for mark in wrong), len(wrong)


def _is_only_a_definition(sheets: Sheets, marks: Marks) -> bool:
    """The weights must still go downhill. The book fixes g’s sign, so there they must show it."""
    updates = [mark for place, mark in marks.items() if place.name.role in ("change", "new")]
    if any(mark.mistake in ("sign-flipped", "ascent") for mark in marks.values()):
        return False
    sheet = next(iter(sheets.sheets.values()))
    assert isinstance(sheet, Sheet)
    return sheet.notation.family == "layers" or any(mark.verdict != "wrong" for mark in updates)


@dataclass(frozen=True)
class Rerun:
    """A convention that changes the course of a run, and so is tried by running it again."""

    mistake: str
    habit: str
    overrides: Mapping[str, Any]

    @property
    def course(self) -> tuple[str, str]:
        values = (
            (key, str(value).lower() if value is True else repr(value))
            for key, value in self.overrides.items()
        )
        return self.habit, ", ".join(f"{key} = {value}".replace("'", '"') for key, value in values)


def batch_reruns(setup: Setup) -> Iterator[Rerun]:
    if setup.batch < len(setup.samples.train):
        yield Rerun("batch-size", "batch", {"train.batch": "all"})
        yield Rerun("batch-size", "batch", {"train.batch": "all", "train.reduce": "mean"})
    if setup.batch > 1:
        yield Rerun("batch-size", "online", {"train.batch": 1})


def reruns(setup: Setup) -> Iterator[Rerun]:
    experiment, train = setup.experiment, setup.train
    if setup.is_perceptron:
        at_zero = 1 - experiment.step_at_zero
        yield Rerun("tie-at-zero", ("tie_low", "tie_high")[at_zero], {"step_at_zero": at_zero})
        if setup.activations == ("step",):
            yield Rerun("plus-minus-labels", "plus_minus", {"layers.0.activation": "sign"})
        rule = ("margin", "margin") if train.rule == "error" else ("error_rule", "error")
        yield Rerun("plus-minus-labels", rule[0], {"train.rule": rule[1]})
    if setup.loss == "squared" and experiment.loss_scale in (1, 2):
        is_halved = experiment.loss_scale == 1
        yield Rerun("lost-half", "no_half" if is_halved else "half", {"loss_scale": 1 + is_halved})
    if setup.batch > 1:
        other = "mean" if train.reduce == "sum" else "sum"
        yield Rerun("sum-or-mean", other, {"train.reduce": other})
    if not train.freeze_offsets:
        yield Rerun("no-offset", "frozen", {"train.freeze_offsets": True})
    yield from batch_reruns(setup)


def assumptions(setup: Setup) -> list[Message]:
    """Each thing on which courses differ, as this experiment has it."""
    experiment, train = setup.experiment, setup.train

    def said(key: str, **values: object) -> Message:
        return Message(f"check.assumed.{key}", **values)

    if experiment.is_likelihood:
        start = setup.build().values().items()  # type: ignore[attr-defined]
        point = listed(f"{key} = {number(value)}" for key, value in start)
        return [said(experiment.model), said("start", point=point), said("ln")]
    shape = "-".join(map(str, setup.sizes))
    found = [
        said(
            "model",
            model=Message(f"check.option.{experiment.model}"),
            shape=shape,
            activations=listed(setup.activations),
        )
    ]
    found.append(said(setup.notation))
    found.append(said("online") if setup.batch == 1 else said(train.reduce, count=setup.batch))
    if setup.loss == "squared":
        found.append(
            said(
                {1.0: "half", 2.0: "no_half"}.get(experiment.loss_scale, "scaled"),
                scale=number(experiment.loss_scale / 2),
            )
        )
    else:
        found.append(said(setup.loss))
    for jump in sorted({"step", "sign"} & set(setup.activations)):
        value = 1 if experiment.step_at_zero else 0 if jump == "step" else -1
        found.append(said("tie", function=jump, value=number(value)))
    found.append(said(train.optimizer, rate=number(setup.rate), momentum=number(train.momentum)))
    found += [
        said(key, value=number(getattr(train, key))) for key in ("l2", "l1") if getattr(train, key)
    ]
    found += [said("frozen")] * train.freeze_offsets + [said("shuffled")] * (train.order != "given")
    if any(layer.weights is None for layer in layer_specs(experiment)):
        found.append(said("random" if setup.start.any() else "zeros"))
    return found
