"""What gives a wrong number: a mistake on every line or on one, two mistakes, or a line left out."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

from tutor.practice.answers import Reading
from tutor.practice.edits import Slip
from tutor.practice.marking.closeness import FINE, SPREAD, differ, fits, gap, is_exactly, tolerance
from tutor.practice.marking.replay import Applied, Place, Value, Work
from tutor.practice.mistakes import MISTAKES, SLIPS

WITNESSES = 20  # of the right lines, and of the others, that a rule is held against
SHARP = 1 / 200  # a match this narrow, for its distance from the truth, is no accident
DEEP_SEARCHES = 4  # wrong lines of one sheet for which every earlier line is tried singly
MOST_EARLIER = 80
MOST_STRAIN = 3
DOUBTS = 3  # other lines that speak against a rule, from which it is not believed
PAIR_BUDGET = 4000  # lines worked, on one sheet, in search of two mistakes that meet
PAIR_COST = 4  # of rewriting a line for a pair, in lines worked
MOST_PAIRED = 15  # slips; of more, only each mistake's commonest is paired
PAIR_CHANCE = 1 / 100  # the most chance, by a rough estimate, that a pair is met by accident
PAIR_WITNESSES = 2
ORIGIN_BUDGET = 24  # untyped lines, on one sheet, that are tried as the origin of the wrong ones
SECANT_STEPS = 5


@dataclass(frozen=True)
class Origin:
    """A value for a line that was not typed, which gives several of the wrong lines."""

    place: Place
    value: Value
    explains: int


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

    def outweighs(self, origin: Origin) -> bool:
        """Among so many rules, one is likely to come near any value that bad arithmetic gives."""
        return self.explains - self.breaks - self.misses + self.is_sharp > origin.explains


class MistakeSearch:
    def __init__(self, truth: Work, typed: Mapping[Place, Reading], prefer: Sequence[str]) -> None:
        """Where mistakes agree, those in `prefer` are named. If it has any, only they are paired."""
        self.truth, self.sheets, self.typed = truth, truth.sheets, typed
        self.prefer = prefer
        self._searches, self._pair_budget, self._origins = DEEP_SEARCHES, PAIR_BUDGET, ORIGIN_BUDGET
        self._works: dict[tuple[Work, Applied], Work] = {}
        self._right = {place for place in typed if fits(typed[place], truth[place])}

    @cached_property
    def slips(self) -> list[Slip]:
        possible = filter(self.sheets.applies, SLIPS)
        return sorted(possible, key=lambda slip: slip.mistake not in self.prefer)

    def _with(self, base: Work, applied: Applied) -> Work:
        if (base, applied) not in self._works:
            self._works[base, applied] = base.plus(applied)
        return self._works[base, applied]

    def suspect(self, slip: Slip) -> None:
        """A slip that has been made once is the likeliest from then on."""
        self.slips.sort(key=lambda other: other is not slip)

    def rivals(self, base: Work, place: Place) -> list[Value]:
        """What each mistake, made everywhere, would give on this line instead."""
        values = (self._with(base, Applied(slip)).line(place) for slip in self.slips)
        return [value for value in values if differ(value, base.line(place))]

    def findings(self, base: Work, place: Place, wrong: Mapping[Place, Value]) -> list[Suspect]:
        """The rules that give this line, the best first. `wrong` holds the wrong lines before it."""
        reading, sheets, own = self.typed[place], self.sheets, base.line(place)
        if gap(reading, own.value) <= reading.slack + tolerance(reading, own):
            # Rounded arithmetic gets the benefit of the doubt.
            reading = replace(reading, slack=0.0)

        def matches(applied: Applied) -> bool:
            value = self._with(base, applied).line(place)
            return differ(value, base.line(place)) and self._gives(reading, value)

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
        weighed = [self._weigh(before, base, place, each) for each in found]
        credible = [each for each in weighed if self._is_credible(each, place)]
        return sorted(credible, key=lambda each: (each.score, each.strain))

    def pair(self, base: Work, place: Place, wrong: Mapping[Place, Value]) -> Suspect | None:
        """Two mistakes, both made everywhere, that give this line only together."""
        reading, own = self.typed[place], base.line(place)
        lines = PAIR_COST + len(self.sheets.ancestors(place, base.pins))
        slips = [slip for slip in self.slips if not self.prefer or slip.mistake in self.prefer]
        alike = self._by_value(base, place, slips)
        if len(alike) > MOST_PAIRED:
            commonest = (slip for slip in slips if slip is MISTAKES[slip.mistake].slips[0])
            alike = self._by_value(base, place, commonest)
        tried = list(combinations(alike.values(), 2))
        if len(tried) * lines > self._pair_budget:
            return None
        self._pair_budget -= len(tried) * lines

        def together(first: Applied, second: Applied) -> Value:
            return self._with(self._with(base, first), second).line(place)

        def matches(first: Applied, second: Applied) -> bool:
            value = together(first, second)
            is_new = f"{value.value:.9g}" not in alike and differ(value, own)
            is_close = gap(reading, value.value) <= reading.unit + reading.slack + value.noise / 2
            return is_new and is_close and self._gives(reading, value)

        # With this line pinned, those that merely follow from it are no witnesses.
        before = Work(self.sheets, {**wrong, place: Value(reading.value, own.noise)}, base.slips)
        found = [
            self._weigh(before, base, place, first, second)
            for firsts, seconds in tried
            if matches(firsts[0], seconds[0])
            for first, second in product(firsts, seconds)
            if first.slip.mistake != second.slip.mistake and matches(first, second)
        ]
        # The chance of an accident is judged by how thickly pairs lie around the number.
        reach = gap(reading, own.value) / 3
        values = {round(together(firsts[0], seconds[0]).value, 6) for firsts, seconds in tried}
        crowd = sum(gap(reading, value) <= reach for value in values)
        is_sharp = crowd * (reading.unit + reading.slack) <= PAIR_CHANCE * reach
        credible = [
            each
            for each in found
            if not each.breaks
            and (is_sharp or (each.explains >= PAIR_WITNESSES and not each.misses))
        ]
        return min(credible, key=lambda each: (each.score, each.strain), default=None)

    def _by_value(
        self, base: Work, place: Place, slips: Iterable[Slip]
    ) -> dict[str, list[Applied]]:
        """The slips that alter a line, grouped by what they make of it."""
        alike: dict[str, list[Applied]] = {}
        for applied in map(Applied, slips):
            if differ(value := self._with(base, applied).line(place), base.line(place)):
                alike.setdefault(f"{value.value:.9g}", []).append(applied)
        return alike

    def origin(self, base: Work, place: Place, wrong: Mapping[Place, Value]) -> Origin | None:
        """The untyped line, if any, one value of which gives every typed line that it leads to."""
        right, others = self._witnesses(place, wrong)
        if not others or self.sheets.line(place).is_perceptron:
            return None
        before, found = Work(self.sheets, dict(wrong), base.slips), []
        earlier = self.sheets.ancestors(place, base.pins)[1:]
        for at in [at for at in earlier if at.name.role in ("out", "error")][: self._origins]:
            self._origins -= 1
            if (value := self._solved(before, at, place)) is None:
                continue
            work = Work(self.sheets, {**wrong, at: value}, base.slips)
            explains = 0
            for other in (*others, *right):
                if differ(work[other], before[other]):
                    if not fits(self.typed[other], work[other]):
                        break
                    explains += other not in self._right
            else:
                found += [Origin(at, value, explains)] * bool(explains)
                if explains == len(others):
                    break
        return max(found, key=lambda origin: origin.explains, default=None)

    def _solved(self, before: Work, at: Place, place: Place) -> Value | None:
        """The value at one line that gives what was typed at a later one, by the secant method."""
        reading, own = self.typed[place], before.line(place)

        def miss(value: float) -> float:
            work = Work(self.sheets, {**before.pins, at: Value(value)}, before.slips)
            return work.line(place).value - reading.value

        start = before[at].value
        last, last_miss, value = start, own.value - reading.value, start + 1e-3
        for _ in range(SECANT_STEPS):
            missed = miss(value)
            if (
                value == last
                or not 1e-9 < abs(slope := (missed - last_miss) / (value - last)) < math.inf
            ):
                return None
            if abs(missed) <= FINE / 20:
                doubt = (tolerance(reading, own) + reading.slack) / abs(slope)
                return Value(value, doubt / SPREAD) if doubt < abs(value - start) / 2 else None
            last, last_miss, value = value, missed, value - missed / slope
        return None

    def _witnesses(
        self, place: Place, pinned: Collection[Place]
    ) -> tuple[list[Place], list[Place]]:
        """Some of the right lines, and some of the wrong ones that are still to be explained."""
        rest = [other for other in self.typed if other != place]
        right = [other for other in rest if other in self._right]
        others = [other for other in rest if other not in self._right and other not in pinned]
        return _spread(right), _spread(others)

    @staticmethod
    def _gives(reading: Reading, value: Value) -> bool:
        """One figure would fit far too many rules."""
        if is_exactly(reading, value.value):
            return True
        is_telling = reading.figures >= 2 or (reading.unit < FINE and reading.figures > 0)
        allowed = tolerance(reading, value) + reading.slack
        return is_telling and gap(reading, value.value) <= min(allowed, abs(value.value) / 2)

    def _weigh(
        self, before: Work, base: Work, place: Place, first: Applied, second: Applied | None = None
    ) -> Suspect:
        work, result = before.plus(first), self._with(base, first)
        if second:
            work, result = work.plus(second), self._with(result, second)
        right, others = self._witnesses(place, before.pins)
        breaks = explains = misses = strain = 0
        for other in (*right, *others):
            reading = self.typed[other]
            strain += int(
                min(MOST_STRAIN, gap(reading, work[other].value) / (2 * reading.unit or FINE))
            )
            if not differ(work[other], before[other]):
                continue
            agrees = fits(reading, work[other])
            if other in self._right:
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
