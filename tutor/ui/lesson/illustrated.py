"""A page with a live figure: where the figure goes, and its knobs."""

from functools import partial

from tutor.i18n import language, t
from tutor.text.rows import Row, Span, beside, block, inked, spread, width_of
from tutor.ui.lesson.page import MEASURE, A, PagePane
from tutor.ui.pane import Key
from tutor.ui.widgets.bars import progress_rows
from tutor.watching import Pending

SIDE_BY_SIDE, SIDE_COLUMN = 140, 58
SHORTEST_FIGURE, USUAL_WORDS = 10, 9
TALL, ROOM_TO_GROW = 30, 4


class IllustratedPane(PagePane[A]):
    """The words, with the figure below them, or on a wide screen beside them."""

    _reserved: tuple[object, int] = (None, 0)

    @property
    def is_adjustable(self) -> bool:
        return True

    @property
    def is_covered(self) -> bool:
        return False

    def draw(self, width: int, height: int) -> list[Row]:
        if not self.activity.figure:
            return super().draw(width, height)
        if width >= max(SIDE_BY_SIDE, 4 * height):
            words = block(self.column(SIDE_COLUMN, height, 2), SIDE_COLUMN, height)
            room = width - SIDE_COLUMN
            return beside(words, block(self._figure(room, height), room, height))
        most = height - SHORTEST_FIGURE - len(self._knobs(width))
        text = self.text(min(width - 2, MEASURE))
        # The words start with room to grow and never give any back, so the figure holds still.
        key, room = self._reserved
        if key != (width, height, language()):
            room = len(text) + ROOM_TO_GROW if height > TALL else USUAL_WORDS
        room = min(most, max(room, len(text) if height > TALL else sum(map(bool, text))))
        self._reserved = (width, height, language()), room
        return [*block(self.column(width, room), width, room), *self._figure(width, height - room)]

    def _figure(self, width: int, height: int) -> list[Row]:
        from tutor.plots.figures import figure_rows

        assert self.activity.figure
        knobs = self._knobs(width)
        tall = min(height - len(knobs), width // 3)
        try:
            rows = figure_rows(
                self.activity.figure, self.activity.knob, width, tall, self.is_covered
            )
        except Pending as pending:
            rows = progress_rows(t("lesson.training"), pending.share, width, tall)
        return [*rows, *knobs]

    def _knobs(self, width: int) -> list[Row]:
        from tutor.text.numbers import number

        activity, figure = self.activity, self.activity.figure
        assert figure
        rows: list[Row] = [[]]
        for index, name in enumerate(figure.knobs):
            is_chosen = self.is_adjustable and name == activity.knob
            value = f" {figure.caption(name) or number(figure.settings[name]):>4}"
            left, right = (
                Span(
                    arrow if self.is_adjustable else " ",
                    "accent bold" if is_chosen else "faint",
                    partial(self._click, index, notches),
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
            item = inked(item, "chosen" if is_chosen else "", partial(self._click, index, 0))
            if rows[-1] and width_of(rows[-1] + item) >= width:
                rows.append([])
            rows[-1] += [Span(" "), *item]
        return [spread(row, [], width) for row in rows if row]

    def _click(self, index: int, notches: int) -> None:
        if self.is_adjustable:
            self.activity.choose_knob(index)
            if notches:
                self.activity.nudge(notches)

    def knob_keys(self) -> list[Key]:
        activity, figure = self.activity, self.activity.figure
        if not (figure and figure.knobs):
            return []
        several, index = len(figure.knobs) > 1, activity.knob_index
        return [
            Key("left", t("lesson.adjust"), partial(activity.nudge, -1)),
            Key("right", t("lesson.adjust"), partial(activity.nudge, 1)),
            Key(
                "up shift+tab", t("lesson.knob"), partial(activity.choose_knob, index - 1), several
            ),
            Key("down tab", t("lesson.knob"), partial(activity.choose_knob, index + 1), several),
            Key("=", t("lesson.type"), self._ask, help=t("lesson.type_help")),
            Key("r", t("lesson.reset"), figure.reset),
            Key(
                "shift+left pagedown",
                t("lesson.adjust_far"),
                partial(activity.nudge, -5),
                shown=False,
            ),
            Key(
                "shift+right pageup",
                t("lesson.adjust_far"),
                partial(activity.nudge, 5),
                shown=False,
            ),
        ]

    def _ask(self) -> None:
        from tutor.practice.answers import read_number

        activity, figure = self.activity, self.activity.figure
        assert figure
        label, now = figure.label(activity.knob), f"{figure.settings[activity.knob]:g}"
        self.app.ask(f"{label} =", lambda text: activity.type_knob(read_number(text).value), now)
