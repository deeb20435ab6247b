"""The home screen. It must be ready at once, so it imports each other screen only when opened."""

from functools import partial
from importlib import import_module

from tutor.course import record
from tutor.course.catalogue import Listing, catalogue
from tutor.course.record import Standing
from tutor.i18n import t
from tutor.progress import review
from tutor.text.rows import Row, Span, beside, block, box, fit, inked, spread, wrap
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.bars import title_bar

TOOLS = {  # its key, and its pane
    "practice": ("p", "practice.PracticePane"),
    "labs": ("x", "labs.LabListPane"),
    "check": ("k", "check.CheckPane"),
    "file": ("o", "picker.PickerPane"),
}
WIDEST, TALLEST = 124, 37
EMBLEM = ("x₁ ○───●───╮        ", "     ╳     ●──► ŷ   ", "x₂ ○───●───╯        ")


def meter(share: float, width: int) -> Row:
    """Empty only at 0, and full only at 1."""
    full = min(max(round(share * width), share > 0), width - (share < 1))
    return [Span("━" * full, "good"), Span("┄" * (width - full), "faint")]


def with_maths(text: str, ink: str = "") -> Row:
    return [
        Span(piece, "maths" if n % 2 else ink) for n, piece in enumerate(text.split("`")) if piece
    ]


def _pages(standing: Standing) -> list[Row]:
    return [
        [
            Span("✓ ", "good") if name in standing.done else Span("· ", "faint"),
            Span(page.title, "dim"),
        ]
        for name, page in standing.listing.script.pages.items()
    ]


class HomePane(Pane):
    """Its items are: continue, each lesson, then each tool."""

    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.chosen = 0
        self.practice = review.Summary([], [])
        self.first_tool = 1 + len(catalogue())

    def draw(self, width: int, height: int) -> list[Row]:
        course = record.standings(self.app.store, list(catalogue()))
        onward = record.up_next(self.app.store)
        self.practice = review.summary(self.app.store)
        complete = sum(standing.is_complete for standing in course)
        status = t("home.complete", done=complete, count=len(course))
        bar = title_bar([Span("tutor", "accent bold"), Span(f"  {t('home.motto')}")], status, width)
        wide, tall = min(width, WIDEST), min(height - 1, TALLEST)
        left = wide // 2 + 2
        rows = self._banner(onward, wide, tall > 26)
        room = tall - len(rows)
        lessons = self._lessons(course, left, room)
        tools = self._tools(wide - left)
        about = self._about(course, onward, wide - left, room - len(tools))
        rows += beside(lessons, [*about, *tools])
        margin, above = Span(" " * ((width - wide) // 2)), (height - 1 - tall) // 2
        return [bar, *([] for _ in range(above)), *([margin, *row] for row in rows)]

    def _item(self, index: int, left: Row, right: Row, width: int) -> Row:
        is_chosen = index == self.chosen
        row = spread(
            [Span("▶ " if is_chosen else "  ", "accent"), *left], [*right, Span(" ")], width
        )
        return inked(row, "chosen" if is_chosen else "", partial(self._open, index))

    def _banner(self, onward: Standing, width: int, is_roomy: bool) -> list[Row]:
        listing = onward.listing
        verb = t(
            "home.continue" if onward.place or onward.done or listing.number != 1 else "home.start"
        )
        where = (
            t("home.lesson", number=listing.number, title=listing.title)
            if listing.number
            else listing.title
        )
        label = [Span(verb, "accent bold"), Span(f"  {where}", "bold")]
        note = t("home.promise")
        if onward.place:
            page = listing.script.pages[onward.place].title
            number = onward.pages.index(onward.place) + 1
            note = t("home.page", number=number, count=len(onward.pages), title=page)
        size = width - len(EMBLEM[0]) - 6
        words = [
            self._item(0, label, [], size),
            *([Span("  "), *row] for row in wrap(note, size - 2, "dim")),
        ]
        emblem = [[Span("   "), Span(line, "maths")] for line in EMBLEM]
        rows = beside(emblem, block(words, size, 3))
        rows = [[], *rows, []] if is_roomy else rows
        return box(rows, width, len(rows) + 2, ink="accent" if self.chosen == 0 else "border")

    def _lessons(self, course: list[Standing], width: int, height: int) -> list[Row]:
        rows: list[Row] = [[]]
        for standing in course:
            listing, done, count = standing.listing, len(standing.done), len(standing.pages)
            tally = (
                Span("     ✓", "good bold")
                if standing.is_complete
                else Span(f"{f'{done}/{count}':>6}", "dim")
            )
            name = [Span(f"{listing.number:>2}  ", "dim"), Span(listing.title)]
            gauge = meter(done / count, 5 if width < 50 else 14)
            rows.append(self._item(listing.number, name, [Span(" "), *gauge, tally], width - 2))
            if height > 2 * len(course) + 2:
                rows.append([])
        return box(rows, width, height, t("home.lessons"))

    def _tools(self, width: int) -> list[Row]:
        due = len(self.practice.due)
        rows = []
        for index, (name, (key, _)) in enumerate(TOOLS.items(), self.first_tool):
            label = [Span(f"{key}  ", "accent bold"), Span(t(f"home.tool.{name}"))]
            note = (
                [Span(t("home.due", count=due), "warn")] if name == "practice" and due > 0 else []
            )
            rows.append(self._item(index, label, note, width - 2))
        return box(rows, width, len(rows) + 2, t("home.tools"))

    def _about(
        self, course: list[Standing], onward: Standing, width: int, height: int
    ) -> list[Row]:
        inner = width - 4
        if self.chosen < self.first_tool:
            standing = course[self.chosen - 1] if self.chosen else onward
            script = standing.listing.script
            title, rows = script.title, [*wrap(with_maths(script.summary), inner), []]
            for outcome in script.outcomes:
                lines = wrap([Span("• ", "accent"), *with_maths(outcome, "dim")], inner, hang=2)
                rows += lines if len(rows) + len(lines) <= height - 2 else []
            if len(rows) + len(script.pages) < height - 2:
                rows += [[], *_pages(standing)]
        else:
            name = list(TOOLS)[self.chosen - self.first_tool]
            title = t(f"home.tool.{name}")
            rows = self._mastery(inner, height - 2) if name == "practice" else []
            rows = rows or wrap(t(f"home.about.{name}"), inner)
        return box([[Span(" "), *row] for row in rows], width, height, title)

    def _mastery(self, width: int, height: int) -> list[Row]:
        """The skills that are due or weakest, then the most frequent mistakes."""
        summary = self.practice
        slips = [
            spread([Span(t(f"mistakes.{name}.title"))], [Span(f" ×{count}", "dim")], width)
            for name, count in summary.mistakes[: height // 4]
        ]
        slips = [[Span(t("home.slips"), "bold")], *slips] if slips else []
        rows = []
        for skill in sorted(summary.skills, key=lambda s: (not s.is_due, s.mastery)):
            name = [
                Span("! " if skill.is_due else "  ", "warn"),
                Span(t(f"skills.{skill.skill}.title")),
            ]
            rows.append(spread(name, [Span(f" {skill.mastery:>4.0%}", "good")], width))
        heading = [fit([Span(t("home.mastery"), "bold")], width)] if rows else []
        return [*heading, *rows[: height - 1 - len(slips)], *slips]

    def keys(self) -> list[Key]:
        tools = enumerate(TOOLS.items(), self.first_tool)
        across = 1 if self.chosen >= self.first_tool else self.first_tool
        return [
            Key("enter space", t("keys.open"), lambda: self._open(self.chosen)),
            Key("up", t("keys.choose"), partial(self._choose, self.chosen - 1)),
            Key("down", t("keys.choose"), partial(self._choose, self.chosen + 1)),
            Key("tab left right", t("home.across"), partial(self._choose, across), shown=False),
            *(
                Key(key, t(f"home.tool.{name}"), partial(self._open, index), shown=False)
                for index, (name, (key, _)) in tools
            ),
            *(
                Key(key.keys, key.label, key.action)
                for key in self.app.keys()
                if key.keys[0] in "/l"
            ),
        ]

    def _choose(self, index: int) -> None:
        self.chosen = index % (self.first_tool + len(TOOLS))

    def _open(self, index: int) -> None:
        self.chosen = index
        if index >= self.first_tool:
            module, _, name = list(TOOLS.values())[index - self.first_tool][1].partition(".")
            self.app.open(getattr(import_module(f"tutor.ui.screens.{module}"), name)(self.app))
        else:
            self._learn(catalogue()[index - 1] if index else record.up_next(self.app.store).listing)

    def _learn(self, listing: Listing) -> None:
        from tutor.ui.lesson.pane import LessonPane

        self.app.open(LessonPane(self.app, listing))
