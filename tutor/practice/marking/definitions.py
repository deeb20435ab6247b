"""Marking a sheet on which some quantity is defined another way throughout."""

from collections.abc import Mapping
from dataclasses import replace

from tutor.practice.answers import Reading
from tutor.practice.conventions import DEFINITIONS
from tutor.practice.marking.closeness import fits
from tutor.practice.marking.mark import Mark
from tutor.practice.marking.marker import mark_lines
from tutor.practice.marking.replay import ROUNDING, Place, Sheets, Value, Work
from tutor.worked.names import Role
from tutor.worked.notation import Family
from tutor.worked.sheet import Sheet

Typed = Mapping[Place, Reading]
Marks = dict[Place, Mark]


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
        is_spoilt = any(
            marks[p].verdict == "correct" and other[p].verdict != "correct" for p in converted
        )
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
    updates = [mark for place, mark in marks.items() if place.name.role in (Role.CHANGE, Role.NEW)]
    if any(mark.mistake in ("sign-flipped", "ascent") for mark in marks.values()):
        return False
    sheet = next(iter(sheets.sheets.values()))
    assert isinstance(sheet, Sheet)
    return sheet.notation.family == Family.LAYERS or any(
        mark.verdict != "wrong" for mark in updates
    )
