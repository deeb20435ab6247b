"""The pane for each kind of page."""

from contextlib import suppress
from functools import partial

from rich.cells import cell_len

from tutor.course.activities import (
    FRAMES,
    Activity,
    Choice,
    Derivation,
    Exercise,
    Goal,
    Prediction,
)
from tutor.course.plan import Gap, LabPage, PredictPage
from tutor.i18n import t
from tutor.text.prose import Follow, hanging
from tutor.text.rows import Row, Span, fit, inked, wrap
from tutor.ui.app import TutorApp
from tutor.ui.lesson.illustrated import IllustratedPane
from tutor.ui.lesson.page import GoalPane, PagePane
from tutor.ui.pane import Key, Pane
from tutor.ui.screens.lesson_hosts import ExercisePane, GuidedLabPane
from tutor.watching import Pending

FRAME_DELAY = 0.04
NARROWEST_RULE = 30
MOVING_KEYS = 4


class FigurePane(GoalPane, IllustratedPane[Goal]):
    @property
    def leading_keys(self) -> int:
        return MOVING_KEYS + len(self.goal_keys())

    def keys(self) -> list[Key]:
        moving, others = self.knob_keys()[:MOVING_KEYS], self.knob_keys()[MOVING_KEYS:]
        return [*moving, *self.goal_keys(), *others, *self.text_keys()]

    def tick_delay(self) -> float | None:
        figure = self.activity.figure
        return FRAME_DELAY if self.activity.is_check_due or (figure and figure.chores()) else None

    def tick(self) -> None:
        assert self.activity.figure
        if self.activity.is_check_due:
            self.activity.check()
        with suppress(Pending):
            for chore in self.activity.figure.chores()[:1]:
                chore()


def option_keys(activity: Choice | Derivation, count: int, label: str) -> list[Key]:
    numbers = (
        Key(str(n + 1), t("lesson.by_number"), partial(activity.pick, n), shown=False)
        for n in range(count)
    )
    return [
        Key("up", t("keys.choose"), partial(activity.move, -1)),
        Key("down", t("keys.choose"), partial(activity.move, 1)),
        Key("enter", label, partial(activity.pick, activity.cursor)),
        *numbers,
    ]


class ChoicePane(IllustratedPane[Choice]):
    @property
    def is_adjustable(self) -> bool:
        return self.activity.is_done

    def text(self, width: int) -> list[Row]:
        activity = self.activity
        rows = [*self.opening(width), []]
        if activity.is_done:
            return [*rows, *self.answered(width, activity.tried[-1])]
        for option in range(len(activity.each("option"))):
            rows += self.option(option, width)
        if activity.tried:
            rows += [[], *self.explanation(activity.tried[-1], width)]
        return [*rows, *self.hint(width)]

    def option(self, option: int, width: int) -> list[Row]:
        activity = self.activity
        words = self.words(activity.each("option")[option], width - 7)
        words = [row[1:] if row and row[0].text.isspace() else row for row in words]  # no indent
        is_chosen = option == activity.cursor and not activity.is_done
        mark = Span("▶ " if is_chosen else "  ", "accent")
        if option in activity.tried and option != activity.right:
            mark = Span("✗ ", "bad bold")
        elif activity.is_done and option == activity.right:
            mark = Span("✓ ", "good bold")
        first, *rest = hanging(Span(f"[{option + 1}]  ", "accent bold"), words or [[Span("")]])
        rows = [[mark, *first], *([Span("  "), *row] for row in rest)]
        if activity.is_done:
            return rows
        pick = partial(activity.pick, option)
        return [inked(fit(row, width), "chosen" if is_chosen else "", pick) for row in rows]

    def explanation(self, option: int, width: int) -> list[Row]:
        ink = "good" if option == self.activity.right else "bad"
        return self.marked(Span("┃ ", ink), self.activity.each("why")[option], width, every=True)

    def answered(self, width: int, last: int) -> list[Row]:
        rows: list[Row] = []
        for option in dict.fromkeys((last, self.activity.right)):
            rows += [*self.option(option, width), *self.explanation(option, width), []]
        return [*rows, *self.words(self.activity.words("then"), width)]

    def keys(self) -> list[Key]:
        activity = self.activity
        if activity.is_done:
            return [*self.knob_keys(), *self.text_keys()]
        label = t("lesson.predict" if isinstance(activity, Prediction) else "lesson.answer")
        options = option_keys(activity, len(activity.each("option")), label)
        return [*options, *self.hint_keys(), *self.text_keys()]


class PredictPane(ChoicePane):
    activity: Prediction

    @property
    def is_covered(self) -> bool:
        page = self.activity.page
        return isinstance(page, PredictPage) and page.cover and not self.activity.is_done

    @property
    def is_adjustable(self) -> bool:
        return self.activity.is_done and not self.activity.is_playing

    def text(self, width: int) -> list[Row]:
        if not self.activity.is_playing:
            return super().text(width)
        guess = self.words(self.activity.each("option")[self.activity.cursor], width - 2)
        watch = [Span(t("lesson.watch"), "dim")]
        return [*self.opening(width), [], *hanging(Span("▶ ", "accent"), guess), watch]

    def keys(self) -> list[Key]:
        if not self.activity.is_playing:
            return super().keys()
        return [Key("space enter", t("lesson.skip_ahead"), partial(self.activity.play, FRAMES))]

    def tick_delay(self) -> float | None:
        return FRAME_DELAY if self.activity.is_playing else None

    def tick(self) -> None:
        self.activity.play()


class DerivePane(PagePane[Derivation]):
    def text(self, width: int) -> list[Row]:
        activity = self.activity
        lines = [self._completed(line) for line in activity.page.lines]
        column = max(map(cell_len, lines)) + 4
        rows = [*self.opening(width), []]
        for index, line in enumerate(lines[: activity.shown]):
            is_latest = index == activity.shown - 1 and not (activity.gap or activity.is_done)
            formula = [
                Span("▶ " if is_latest else "  ", "accent"),
                Span(line, "maths bold" if is_latest else "maths"),
            ]
            rule, ink = activity.each("why")[index], "" if is_latest else "dim"
            if width - column >= NARROWEST_RULE:
                first, *rest = self.words(rule, width - column, ink) or [[]]
                rows += [[*fit(formula, column), *first], *([Span(" " * column), *r] for r in rest)]
            else:
                rows += wrap(formula, width, hang=6)
                rows += hanging(Span(" " * 8), self.words(rule, width - 8, ink))
            rows.append([])
        if activity.gap:
            return [*rows, *self._gap(activity.gap, width), *self.hint(width)]
        if activity.is_done:
            return [*rows, *self.marked(Span("✓ ", "good bold"), activity.words("then"), width)]
        prompt = t("lesson.next_line" if activity.shown else "lesson.first_line")
        return [*rows, [Span(f"  {prompt}", "faint", activity.advance)]]

    def _completed(self, line: str | Gap) -> str:
        text = (
            line.line.replace("?", line.options[line.answer - 1]) if isinstance(line, Gap) else line
        )
        return self.activity.scene.fill(text)

    def _gap(self, gap: Gap, width: int) -> list[Row]:
        activity, fill = self.activity, self.activity.scene.fill
        before, after = fill(gap.line).split("?")
        line = [
            Span("▶ ", "accent"),
            Span(before, "maths bold"),
            Span(" ? ", "warn bold reverse"),
            Span(after, "maths bold"),
        ]
        rows = [*wrap(line, width, hang=6), []]
        for number, option in enumerate(gap.options):
            mark = Span("    ✗ ", "bad bold") if number == activity.missed else Span(" " * 6)
            if number == activity.cursor != activity.missed:
                mark = Span("    ▶ ", "accent")
            row = fit(
                [mark, Span(f"[{number + 1}]  ", "accent bold"), Span(fill(option), "maths")], width
            )
            ink = "chosen" if number == activity.cursor else ""
            rows.append(inked(row, ink, partial(activity.pick, number)))
        return [
            *rows,
            [],
            *self.marked(Span("┃ ", "bad"), activity.explanation(), width, every=True),
        ]

    def keys(self) -> list[Key]:
        activity = self.activity
        if activity.gap:
            options = option_keys(activity, len(activity.gap.options), t("lesson.answer"))
            return [*options, *self.hint_keys(), *self.text_keys()]
        onward = [Key("space right enter down", t("lesson.line"), activity.advance)]
        return [*(() if activity.is_done else onward), *self.text_keys()]


def page_pane(app: TutorApp, activity: Activity, follow: Follow) -> Pane:
    match activity:
        case Prediction():
            return PredictPane(app, activity, follow)
        case Choice():
            return ChoicePane(app, activity, follow)
        case Derivation():
            return DerivePane(app, activity, follow)
        case Exercise():
            return ExercisePane(app, activity, follow)
    kind = GuidedLabPane if isinstance(activity.page, LabPage) else FigurePane
    return kind(app, activity, follow)
