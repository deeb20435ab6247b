"""A derive page: lines that appear one by one, each with its rule."""

from functools import partial

from rich.cells import cell_len

from tutor.course.pages.derive import DeriveActivity, Gap
from tutor.i18n import t
from tutor.text.prose import hanging
from tutor.text.rows import Row, Span, fit, inked, wrap
from tutor.ui.keys import Key
from tutor.ui.lesson.choice import option_keys
from tutor.ui.lesson.page import PageView

NARROWEST_RULE = 30


class View(PageView[DeriveActivity]):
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
