"""A page's live figure: one or two framed panels, and under them its knobs."""

from functools import partial
from typing import TYPE_CHECKING, Any

from tutor.course.page import Activity
from tutor.i18n import t
from tutor.text.rows import Row, Span, beside, box, inked, spread, width_of
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.widgets.bars import progress_rows
from tutor.watching import Pending

if TYPE_CHECKING:
    from tutor.figures.kinds import Figure


FAR = 5  # notches


class FigureArea:
    def __init__(self, app: TutorApp, activity: Activity[Any], figure: "Figure") -> None:
        self.app, self.activity, self.figure = app, activity, figure

    def draw(self, width: int, height: int, is_adjustable: bool, is_covered: bool) -> list[Row]:
        knobs = self.knob_rows(width, is_adjustable)
        tall = min(height - len(knobs), width // 3)
        try:
            return [*panel_rows(self.figure, width, tall, is_covered), *knobs]
        except Pending as pending:
            return [*progress_rows(t("lesson.training"), pending.share, width, tall), *knobs]

    def knob_rows(self, width: int, is_adjustable: bool) -> list[Row]:
        from tutor.text.numbers import number

        figure = self.figure
        rows: list[Row] = [[]]
        for index, name in enumerate(figure.knobs):
            is_chosen = is_adjustable and name == figure.knob
            value = f" {figure.caption(name) or number(figure.settings[name]):>4}"
            left, right = (
                Span(
                    arrow if is_adjustable else " ",
                    "accent bold" if is_chosen else "faint",
                    partial(self._click, index, notches) if is_adjustable else None,
                )
                for arrow, notches in (("◀", -1), ("▶", 1))
            )
            item = [
                Span(f" {figure.label(name)} ", "maths bold"),
                left,
                Span(f"{value} ", "bold" if is_chosen else ""),
                right,
                Span(" "),
            ]
            if is_adjustable:
                item = inked(item, "chosen" if is_chosen else "", partial(self._click, index, 0))
            if rows[-1] and width_of(rows[-1] + item) >= width:
                rows.append([])
            rows[-1] += [Span(" "), *item]
        return [spread(row, [], width) for row in rows if row]

    def _click(self, index: int, notches: int) -> None:
        self.figure.knob_index = index
        if notches:
            self.activity.nudge(notches)

    def _choose(self, by: int) -> None:
        self.figure.knob_index += by

    def moving_keys(self) -> list[Key]:
        nudge, several = self.activity.nudge, len(self.figure.knobs) > 1
        if not self.figure.knobs:
            return []
        return [
            Key("left", t("lesson.adjust"), partial(nudge, -1)),
            Key("right", t("lesson.adjust"), partial(nudge, 1)),
            Key("up shift+tab", t("lesson.knob"), partial(self._choose, -1), several),
            Key("down tab", t("lesson.knob"), partial(self._choose, 1), several),
        ]

    def other_keys(self) -> list[Key]:
        nudge, far = self.activity.nudge, t("lesson.adjust_far")
        if not self.figure.knobs:
            return []
        return [
            Key("=", t("lesson.type"), self._ask, help=t("lesson.type_help")),
            Key("r", t("lesson.reset"), self.figure.reset),
            Key("shift+left pagedown", far, partial(nudge, -FAR), shown=False),
            Key("shift+right pageup", far, partial(nudge, FAR), shown=False),
        ]

    def _ask(self) -> None:
        from tutor.practice.answers import read_number

        activity, figure = self.activity, self.figure
        label, now = figure.label(figure.knob), f"{figure.settings[figure.knob]:g}"
        self.app.ask(f"{label} =", lambda text: activity.type_knob(read_number(text).value), now)


def panel_rows(figure: "Figure", width: int, height: int, is_covered: bool = False) -> list[Row]:
    """Each panel has as much of its legend as fits in the frame's lower edge."""
    from tutor.plots import pictures
    from tutor.plots.plot import legend_rows

    names, panels = figure.keys.panels, []
    widths = [width] if len(names) == 1 else [width - width // 2, width // 2]
    for name, size in zip(names, widths, strict=True):
        plot = pictures.draw(name.lower(), figure, size - 2, height - 2)
        legend = next(iter(legend_rows(plot, size - 6)), [])
        panels.append(box(plot.rows, size, height, plot.title, legend))
    if is_covered:
        panels[-1] = _cover(widths[-1], height)
    return beside(*panels)


def _cover(width: int, height: int) -> list[Row]:
    mark = [Span("?".center(width - 2), "warn bold")]
    return box([*[[]] * ((height - 3) // 2), mark], width, height, t("figures.covered"))
