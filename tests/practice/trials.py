"""Plain-Python students sit the exercises and hand in homework, for the tests and the benchmark."""

from collections import Counter
from random import Random

from tests.practice.student import Student
from tutor.practice.answers import read_number
from tutor.practice.homework.check import check
from tutor.practice.homework.file import Homework, answers_in
from tutor.practice.marking.marker import mark_lines
from tutor.practice.marking.replay import Place
from tutor.practice.skills import SKILLS
from tutor.training.opening import from_keys

NUMERIC = [skill for skill in SKILLS.values() if skill.exercise(1, 0).asked]


class Tally(Counter):
    def __init__(self):
        super().__init__()
        self.failures, self.named = [], set()

    def note(self, trial, holds, *details):
        self[trial, "all"] += 1
        self[trial] += bool(holds)
        if not holds:
            self.failures.append((trial, *details))

    def rate(self, trial):
        return self[trial] / self[trial, "all"]


def sit(skill, level, seed, tally):
    exercise, rng = skill.exercise(level, seed), Random(seed)
    sheet = exercise.sheet
    line_id = sheet.notation.id
    shown = {
        line_id(name): round(sheet.value(name), 4) for group in exercise.givens() for name in group
    }

    def work(student):
        by_hand = getattr(student, skill.id.replace("-", "_"), None)
        return by_hand(shown) if by_hand else student.work(exercise.experiment)

    def mark(name, text, earlier):
        place = Place(1, name)
        return mark_lines(exercise.sheets, earlier | {place: read_number(text)}, exercise.mistakes)[
            place
        ]

    truth, on_paper, earlier = work(Student()), work(Student(decimals=4, fixed=shown)), {}
    for name in exercise.asked:
        line, where = line_id(name), (skill.id, level, seed)
        true = truth[line]
        tally.note("right", mark(name, f"{true:.8f}", earlier).verdict == "correct", *where, line)
        rounded = f"{on_paper[line]:.4f}"
        tally.note("rounded", mark(name, rounded, earlier).verdict == "correct", *where, line)
        worked = {line_id(other) for other in exercise.working(name)}
        has_gradient = any(other.role == "change" for other in exercise.working(name))
        if has_gradient and not any(other.role == "grad" for other in exercise.asked):
            worked |= {key for key in truth if key.startswith("grad_")}
        fixed = {key: value for key, value in truth.items() if key not in worked}
        for mistake in skill.mistakes:
            wrong = work(Student(mistake, fixed=fixed))[line]
            if abs(wrong - true) > 1e-9:
                found = mark(name, f"{wrong:.4f}", earlier)
                is_named = mistake in (found.mistake, *found.also)
                tally.note("named", is_named, *where, line, mistake, wrong, true, found)
                tally.named |= {mistake} if is_named else set()
        old = sheet.value(name.to("old")) if name.role == "new" else 0
        guess = true + rng.choice((-1, 1)) * rng.uniform(0.1, 2) * max(abs(true - old), 0.01)
        found = mark(name, f"{guess:.4f}", earlier)
        tally.note("unnamed", not found.mistake, *where, line, guess, found.mistake)
        tally.note("refused", found.verdict != "correct", *where, line, guess, true)
        earlier[Place(1, name)] = read_number(rounded)


def network(rng, sizes, offsets):
    def draw(count, most=1.0):
        return [round(rng.uniform(0.1, most) * rng.choice((-1, 1)), 2) for _ in range(count)]

    return {
        "model": "network",
        "data": {"x": [draw(sizes[0], 1.5)], "y": [[rng.randint(0, 1) for _ in range(sizes[2])]]},
        "train": {"rate": rng.choice((0.1, 0.5, 0.9))},
        "layers": [
            {"weights": [draw(inputs) for _ in range(units)], offsets: draw(units)}
            for inputs, units in (sizes[:2], sizes[1:])
        ],
    }


def marks(keys, answers, decimals=4):
    def typed(lines):
        return {
            key: typed(value)
            if isinstance(value, dict)
            else value
            if isinstance(value, str)
            else f"{value:.{decimals}f}"
            for key, value in lines.items()
        }

    report = check(Homework(from_keys(keys), answers_in(typed(answers))))
    return {line.answer.key: line.mark for line in report.lines}


def weights_of(lines, offsets):
    stems = ("v_", "w_", "gamma", "theta") if offsets == "thresholds" else ("w", "b")
    return {key: value for key, value in lines.items() if key.startswith(stems)}


HOMEWORK_MISTAKES = [
    mistake for mistake in SKILLS["backprop-step"].mistakes if mistake != "not-updated"
]


def hand_in(seed, tally, mistakes=HOMEWORK_MISTAKES):
    """An assignment that nobody drew to be fair: whole, and as its final weights alone."""
    rng = Random(seed)
    offsets = ("thresholds", "biases")[seed % 2]
    keys = network(rng, rng.choice(((2, 2, 1), (2, 2, 2), (3, 2, 2), (2, 3, 2))), offsets)
    truth = Student().work(keys)
    for form, part in (("whole", dict), ("weights", lambda lines: weights_of(lines, offsets))):
        for decimals in (4, 3, 2):
            found = marks(keys, part(Student(decimals=decimals).work(keys)), decimals)
            allowed = ("correct",) if decimals == 4 else ("correct", "follows", "imprecise")
            faults = {key: mark for key, mark in found.items() if mark.verdict not in allowed}
            tally.note(f"{form} rounded to {decimals}", not faults, seed, faults)
        early = Student(decimals=2).work(keys)
        hasty = Student(
            fixed={k: v for k, v in early.items() if k.startswith(("b_", "yhat", "a1", "a2"))}
        )
        faults = {
            k: mark
            for k, mark in marks(keys, part(hasty.work(keys))).items()
            if mark.verdict == "wrong"
        }
        tally.note(
            f"{form} outputs rounded to 2",
            not faults,
            seed,
            {k: m.mistake for k, m in faults.items()},
        )
        for mistake in mistakes:
            lines = part(Student(mistake, decimals=4).work(keys))
            if any(abs(value - truth[key]) > 6e-4 for key, value in lines.items()):
                wrong = [mark for mark in marks(keys, lines).values() if mark.verdict == "wrong"]
                is_named = wrong and all(mistake in (mark.mistake, *mark.also) for mark in wrong)
                tally.note(
                    f"{form} named", is_named, seed, mistake, Counter(m.mistake for m in wrong)
                )
        lines = part(truth)
        for key in rng.sample(sorted(lines), 4):
            size = abs(truth.get(f"d{key}", truth[key]))
            guess = lines[key] + rng.choice((-1, 1)) * rng.uniform(0.1, 2) * max(size, 0.01)
            found = marks(keys, lines | {key: guess})[key]
            tally.note(f"{form} unnamed", not found.mistake, seed, key, found.mistake)


MEETING = ["no-sigmoid-slope", "no-hidden-slope", "sign-flipped", "no-rate", "no-input-factor"]


def hand_in_muddled(seed, tally):
    """Two mistakes at once; and bad arithmetic in a line that is then not handed in."""
    rng = Random(seed)
    offsets = ("thresholds", "biases")[seed % 2]
    keys = network(rng, rng.choice(((2, 2, 1), (2, 2, 2), (3, 2, 2), (2, 3, 2))), offsets)
    both = " ".join(rng.sample(MEETING, 2))
    lines = Student(both, decimals=4).work(keys)
    for form, part in (("whole", lines), ("weights", weights_of(lines, offsets))):
        wrong = [mark for mark in marks(keys, part).values() if mark.verdict == "wrong"]
        wrong += [mark.second for mark in wrong if mark.second]
        named = {name for mark in wrong for name in (mark.mistake, *mark.also)}
        tally.note(f"{form} two named", named >= set(both.split()), seed, both, named)
    truth = Student().work(keys)
    line = rng.choice([key for key in truth if key.startswith(("g_", "e_", "delta", "yhat", "a2"))])
    slip = truth[line] + rng.choice((-1, 1)) * rng.uniform(0.1, 0.5) * max(abs(truth[line]), 0.01)
    lines = Student(decimals=4, fixed={line: round(slip, 4)}).work(keys)
    found = marks(keys, weights_of(lines, offsets)).values()
    tally.note("untyped slip unnamed", not any(mark.mistake for mark in found), seed, line)
    tally.note("untyped slip traced", any(mark.origin for mark in found), seed, line)
