"""What the kinds of page share: their words, their hints and their goals."""

from typing import Any, Generic, TypeVar

from tutor.course.activities import Goal, PageActivity
from tutor.i18n import t
from tutor.text.prose import Follow, hanging, prose
from tutor.text.rows import Row, Span, width_of
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.screens.reading import ReadingPane

A = TypeVar("A", bound=PageActivity[Any])
MEASURE = 100  # the longest line that is comfortable to read


class PagePane(Pane, Generic[A]):
    def __init__(self, app: TutorApp, activity: A, follow: Follow) -> None:
        super().__init__(app)
        self.activity, self.follow = activity, follow
        self.is_cut = False
        """Whether the words did not all fit when last drawn."""

    @property
    def leading_keys(self) -> int:
        """How many of the page's keys come before "skip" in the key bar."""
        return len(self.keys())

    def status(self) -> str:
        """What the title bar shows in place of the lesson's name."""
        return ""

    def text(self, width: int) -> list[Row]:
        """An empty row is a space that is given up where room is short."""
        return self.opening(width)

    def words(self, text: str, width: int, ink: str = "") -> list[Row]:
        return list(prose(self.activity.scene.fill(text), width, ink, self.follow))

    def marked(self, mark: Span, text: str, width: int, every: bool = False) -> list[Row]:
        rows = self.words(text, width - width_of([mark]))
        return [[mark, *row] for row in rows if row] if every else hanging(mark, rows)

    def opening(self, width: int) -> list[Row]:
        """The page's prose; on the first page, after what the lesson is for."""
        lesson, rows = self.activity.lesson, []
        if self.activity.page is lesson.pages[0] and lesson.script.outcomes:
            outcomes = "".join(f"- {outcome}\n" for outcome in lesson.script.outcomes)
            rows = [[Span(t("lesson.outcomes"), "accent bold")], *prose(outcomes, width), []]
        return rows + self.words(self.activity.words("prose"), width)

    def hint(self, width: int) -> list[Row]:
        hints, seen = self.activity.each("hint"), self.activity.hints_seen
        if not 0 < seen <= len(hints):
            return []
        label = Span(t("lesson.hint_number", number=seen, count=len(hints)), "warn")
        return [[], *self.marked(label, hints[seen - 1], width)]

    def hint_keys(self) -> list[Key]:
        return (
            [Key("h", t("lesson.hint"), self.activity.next_hint)] if self.activity.has_hint else []
        )

    def text_keys(self) -> list[Key]:
        return [Key("i f9", t("lesson.read_all"), self._read_all)] if self.is_cut else []

    def _read_all(self) -> None:
        self.app.open(WholeTextPane(self))

    def column(self, width: int, height: int, margin: int = 1) -> list[Row]:
        """The words, in at most `height` rows. If they must be cut, the latest stay."""
        rows = self.text(min(width - 2 * margin, MEASURE))
        while rows and not rows[-1]:
            rows.pop()
        rows = [row for row, before in zip(rows, [[], *rows], strict=False) if row or before]
        if len(rows) < height:
            rows.insert(0, [])
        spaces = [index for index, row in enumerate(rows) if not row]
        given_up = spaces[: max(0, len(rows) - height)]
        if len(given_up) > 1:  # some paragraphs spaced and some not would look like a mistake
            given_up = spaces[: max(len(given_up), len(spaces) - 1)]
        rows = [row for index, row in enumerate(rows) if index not in given_up]
        self.is_cut = len(rows) > height
        if self.is_cut:
            rows = [
                [Span(t("lesson.more"), "warn", self._read_all)],
                *rows[len(rows) - height + 1 :],
            ]
        return [[Span(" " * margin), *row] for row in rows]

    def draw(self, width: int, height: int) -> list[Row]:
        return self.column(width, height, max(1, (width - MEASURE) // 2))


class WholeTextPane(ReadingPane):
    def __init__(self, page: PagePane[Any]) -> None:
        super().__init__(page.app)
        self.page = page

    def title(self) -> str:
        activity = self.page.activity
        return str(activity.lesson.text(activity.page).title)

    def text(self, width: int) -> list[Row]:
        return self.page.text(min(width, MEASURE))


class GoalPane(PagePane[Goal]):
    """Prose, then the task and its latest hint, or once it is done the closing words."""

    def text(self, width: int) -> list[Row]:
        activity, rows = self.activity, [*self.opening(width), []]
        if activity.is_done:
            closing = activity.closing_words() or activity.words("task")
            return rows + self.marked(Span("✓ ", "good bold"), closing, width)
        task = self.words(activity.words("task"), width - 2, "bold")
        return [*rows, *hanging(Span("▶ ", "warn bold"), task), *self.hint(width)]

    def goal_keys(self) -> list[Key]:
        activity = self.activity
        if activity.is_done or not activity.page.goal:
            return []
        return self.hint_keys() or [Key("h", t("lesson.show_me"), self.show_solution)]

    def show_solution(self) -> None:
        self.activity.show_solution()
