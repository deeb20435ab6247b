"""Which one mistake gives a wrong number, made on every line or on one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tutor.practice.answers import Reading
from tutor.practice.edits import Slip
from tutor.practice.marking.closeness import FINE, differ, fits, gap, is_exactly, tolerance
from tutor.practice.marking.replay import Applied, Place, Value, Work
from tutor.practice.mistakes import SLIPS

WITNESSES = 20  # of the right lines, and of the others, that a rule is held against
SHARP = 1 / 200  # a match this narrow, for its distance from the truth, is no accident
DEEP_SEARCHES = 4  # wrong lines of one sheet for which every earlier line is tried singly
MOST_EARLIER = 80
MOST_STRAIN = 3
DOUBTS = 3  # other lines that speak against a rule, from which it is not believed


@dataclass(frozen=True)
class Suspect:
    applied: Applied
    work: Work
    explains: int
    """How many of the learner's other wrong lines it gives too."""
    breaks: int
    """How many of their right lines it would have made wrong."""
    misses: int
    """How many of their other wrong lines it changes, but does not give."""
    strain: int
    """The digits by which it is out, beyond one on each line: this settles a tie."""
    is_sharp: bool
    """Whether it is too close a match to be an accident."""
    second: Applied | None = None
    """Another mistake, which it takes as well to give the line."""

    def is_at(self, place: Place) -> bool:
        """Whether it is a slip on this one line, or on those that lead only to it."""
        only = self.applied.only
        return only is not None and only.step == place.step and only.name[1:] == place.name[1:]

    @property
    def is_undisputed(self) -> bool:
        return 4 * (self.breaks + self.misses) <= self.explains

    @property
    def score(self) -> int:
        """The lower, the more of the sheet it explains."""
        return self.breaks - self.explains


class MistakeSearch:
    def __init__(self, truth: Work, typed: Mapping[Place, Reading], prefer: Sequence[str]) -> None:
        """Where mistakes agree, those in `prefer` are named. If it has any, only they are paired."""
        self.truth, self.sheets, self.typed = truth, truth.sheets, typed
        self.prefer = prefer
        self._searches = DEEP_SEARCHES
        self._works: dict[tuple[Work, Applied], Work] = {}
        self.right = {place for place in typed if fits(typed[place], truth[place])}

    @cached_property
    def slips(self) -> list[Slip]:
        possible = filter(self.sheets.applies, SLIPS)
        return sorted(possible, key=lambda slip: slip.mistake not in self.prefer)

    def work_with(self, base: Work, applied: Applied) -> Work:
        if (base, applied) not in self._works:
            self._works[base, applied] = base.plus(applied)
        return self._works[base, applied]

    def suspect(self, slip: Slip) -> None:
        """A slip that has been made once is the likeliest from then on."""
        self.slips.sort(key=lambda other: other is not slip)

    def rivals(self, base: Work, place: Place) -> list[Value]:
        """What each mistake, made everywhere, would give on this line instead."""
        values = (self.work_with(base, Applied(slip)).line(place) for slip in self.slips)
        return [value for value in values if differ(value, base.line(place))]

    def findings(self, base: Work, place: Place, wrong: Mapping[Place, Value]) -> list[Suspect]:
        """The rules that give this line, the best first. `wrong` holds the wrong lines before it."""
        reading, sheets, own = self.typed[place], self.sheets, base.line(place)
        if gap(reading, own.value) <= reading.slack + tolerance(reading, own):
            # Rounded arithmetic gets the benefit of the doubt.
            reading = replace(reading, slack=0.0)

        def matches(applied: Applied) -> bool:
            value = self.work_with(base, applied).line(place)
            return differ(value, base.line(place)) and self.gives(reading, value)

        def singly(slips: Sequence[Applied], places: Sequence[Place]) -> list[Applied]:
            return [
                Applied(each.slip, at)
                for each in slips
                for at in places
                if sheets.formula(at, (each.slip,)) is not sheets.formula(at)
            ]

        everywhere = [Applied(slip) for slip in self.slips]
        found = list(filter(matches, everywhere + singly(everywhere, [place])))
        earlier = sheets.ancestors(place, base.pins)[1:MOST_EARLIER]
        if found:
            found += filter(matches, singly([each for each in found if not each.only], earlier))
        elif self._searches:
            self._searches -= 1
            found = list(filter(matches, singly(everywhere, earlier)))
        if not found:
            return []
        before = Work(sheets, dict(wrong), base.slips)
        weighed = [self.weigh(before, base, place, each) for each in found]
        credible = [each for each in weighed if self._is_credible(each, place)]
        return sorted(credible, key=lambda each: (each.score, each.strain))

    def witnesses(self, place: Place, pinned: Collection[Place]) -> tuple[list[Place], list[Place]]:
        """Some of the right lines, and some of the wrong ones that are still to be explained."""
        rest = [other for other in self.typed if other != place]
        right = [other for other in rest if other in self.right]
        others = [other for other in rest if other not in self.right and other not in pinned]
        return _spread(right), _spread(others)

    @staticmethod
    def gives(reading: Reading, value: Value) -> bool:
        """One figure would fit far too many rules."""
        if is_exactly(reading, value.value):
            return True
        is_telling = reading.figures >= 2 or (reading.decimals >= 4 and reading.figures > 0)
        allowed = tolerance(reading, value) + reading.slack
        return is_telling and gap(reading, value.value) <= min(allowed, abs(value.value) / 2)

    def weigh(
        self, before: Work, base: Work, place: Place, first: Applied, second: Applied | None = None
    ) -> Suspect:
        work, result = before.plus(first), self.work_with(base, first)
        if second:
            work, result = work.plus(second), self.work_with(result, second)
        right, others = self.witnesses(place, before.pins)
        breaks = explains = misses = strain = 0
        for other in (*right, *others):
            reading = self.typed[other]
            strain += int(
                min(MOST_STRAIN, gap(reading, work[other].value) / (2 * reading.unit or FINE))
            )
            if not differ(work[other], before[other]):
                continue
            agrees = fits(reading, work[other])
            if other in self.right:
                breaks += not agrees
            else:
                explains, misses = explains + agrees, misses + (not agrees)
        reading, value = self.typed[place], result.line(place)
        # Small whole numbers coincide.
        is_sure = is_exactly(reading, value.value) and reading.figures > 2
        width = 0.0 if is_sure else tolerance(reading, value)
        is_sharp = width <= SHARP * gap(reading, base.line(place).value)
        return Suspect(first, result, explains, breaks, misses, strain, is_sharp, second)

    def _is_credible(self, finding: Suspect, place: Place) -> bool:
        """Among a hundred rules and as many lines, some will meet a wrong number by chance."""
        reading, value = self.typed[place], finding.work.line(place)
        if finding.explains > finding.misses / 3 or finding.is_sharp:
            return True
        only, doubts = finding.applied.only, finding.breaks + finding.misses
        if only is None:
            return doubts < DOUBTS
        is_close = gap(reading, value.value) <= reading.unit + reading.slack + value.noise / 2
        return finding.is_at(place) and is_close


def _spread(places: list[Place]) -> list[Place]:
    return places[:: len(places) // WITNESSES + 1]
