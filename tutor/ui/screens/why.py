"""Why: one worked line in full, its chain rule, and a check by finite difference."""

from tutor.i18n import t
from tutor.text.numbers import significant
from tutor.text.rows import Row, Span, wrap
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.lab.worked_panel import spelt_out
from tutor.ui.screens.reading import ReadingScreen
from tutor.worked.sheet import Sheet
from tutor.worked.why import Check, why

SHORT, LONG = 6, 1000  # terms of a sum, before and after it is opened


class WhyScreen(ReadingScreen):
    def __init__(self, app: TutorApp, sheet: Sheet, index: int) -> None:
        super().__init__(app)
        self.sheet, self.index, self.most = sheet, index, SHORT

    def heading(self) -> str:
        return t("lab.why_title", symbol=self.sheet.notation.text(self.sheet.shown[self.index]))

    def update(self) -> None:
        name = self.sheet.shown[self.index]
        self.line, self.reasons = self.sheet.line(name, self.most), why(self.sheet, name, self.most)

    def text(self, width: int) -> list[Row]:
        line, reasons = self.line, self.reasons
        rows = [*spelt_out(line, width), [], *wrap(reasons.text, width)]
        if reasons.chain:
            rows += [
                [],
                *wrap(
                    [Span(t("lab.chain") + "  ", "bold"), Span(reasons.chain, "maths")],
                    width,
                    hang=2,
                ),
            ]
            rows += [
                [Span("  "), *row]
                for factor in reasons.factors
                for row in spelt_out(factor, width - 2)
            ]
        return rows + (_checked(reasons.check, width) if reasons.check else [])

    def keys(self) -> list[Key]:
        keys = [
            Key("left", t("lab.key.other_line"), lambda: self._move(-1)),
            Key("right", t("lab.key.other_line"), lambda: self._move(1)),
        ]
        is_cut = any("…" in each.formula for each in (self.line, *self.reasons.factors))
        if is_cut or self.most == LONG:
            keys.append(
                Key(
                    "o",
                    t("lab.key.open_sums" if self.most == SHORT else "lab.key.shorten_sums"),
                    self._toggle,
                )
            )
        return [*super().keys(), *keys]

    def _move(self, lines: int) -> None:
        self.index = max(0, min(self.index + lines, len(self.sheet.shown) - 1))
        self.page.scroll_home(animate=False)

    def _toggle(self) -> None:
        self.most = LONG if self.most == SHORT else SHORT


def _checked(check: Check, width: int) -> list[Row]:
    above, below = significant(check.above, 11), significant(check.below, 11)
    sums = f"({above} − {below}) / {significant(2 * check.nudge, 3)}"
    verdict = t(
        "lab.agrees" if check.agrees else "lab.differs",
        derivative=check.derivative,
        value=significant(check.by_formula, 5),
    )
    opening = t("lab.nudge", name=check.nudged, nudge=significant(check.nudge, 3))
    return [
        [],
        *wrap([Span(t("lab.check") + "  ", "bold"), Span(opening)], width, hang=2),
        *wrap(
            [Span(f"  {sums} = "), Span(significant(check.by_nudging, 5), "bold")], width, hang=2
        ),
        *wrap(f"  {verdict}", width, "good" if check.agrees else "warn", hang=2),
    ]
