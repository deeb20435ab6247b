"""What the kinds of page share: their words, their hints, and where the figure goes."""

from typing import Any, Generic, TypeVar

from tutor.course.lesson import Lesson
from tutor.course.page import Activity
from tutor.i18n import language, t
from tutor.text.prose import Follow, hanging, prose
from tutor.text.rows import Row, Span, beside, block, width_of
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.lesson.figure_area import FigureArea
from tutor.ui.pane import Pane
from tutor.ui.screens.reading import ReadingScreen

A = TypeVar("A", bound=Activity[Any])
MEASURE = 100  # the longest line that is comfortable to read
SIDE_BY_SIDE, SIDE_COLUMN = 140, 58
SHORTEST_FIGURE, USUAL_WORDS = 10, 9
TALL, ROOM_TO_GROW = 30, 4
FRAME_DELAY = 0.04


class PageView(Pane, Generic[A]):
    def __init__(self, app: TutorApp, activity: A, follow: Follow, lesson: Lesson) -> None:
        super().__init__(app)
        self.activity, self.follow, self.lesson = activity, follow, lesson
        self.area = FigureArea(app, activity, activity.figure) if activity.figure else None
        self._reserved: tuple[object, int] = (None, 0)
        self.is_cut = False
        """Whether the words did not all fit when last drawn."""

    @property
    def leading_keys(self) -> int:
        """How many of the page's keys come before "skip" in the key bar."""
        return len(self.keys())

    @property
    def is_adjustable(self) -> bool:
        return True

    @property
    def is_covered(self) -> bool:
        """Whether the figure's last panel is hidden."""
        return False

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
        rows: list[Row] = []
        if self.activity.page is self.lesson.pages[0] and self.lesson.script.outcomes:
            outcomes = "".join(f"- {outcome}\n" for outcome in self.lesson.script.outcomes)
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
        self.app.open(WholeTextScreen(self))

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
        """The words, with any figure below them, or on a wide screen beside them."""
        if not (area := self.area):
            return self.column(width, height, max(1, (width - MEASURE) // 2))
        if width >= max(SIDE_BY_SIDE, 4 * height):
            words = block(self.column(SIDE_COLUMN, height, 2), SIDE_COLUMN, height)
            room = width - SIDE_COLUMN
            figure = area.draw(room, height, self.is_adjustable, self.is_covered)
            return beside(words, block(figure, room, height))
        most = height - SHORTEST_FIGURE - len(area.knob_rows(width, self.is_adjustable))
        room = self._room_for_words(width, height, most)
        figure = area.draw(width, height - room, self.is_adjustable, self.is_covered)
        return [*block(self.column(width, room), width, room), *figure]

    def _room_for_words(self, width: int, height: int, most: int) -> int:
        """They start with room to grow and never give any back, so the figure holds still."""
        text = self.text(min(width - 2, MEASURE))
        key, room = self._reserved
        if key != (width, height, language()):
            room = len(text) + ROOM_TO_GROW if height > TALL else USUAL_WORDS
        room = min(most, max(room, len(text) if height > TALL else sum(map(bool, text))))
        self._reserved = (width, height, language()), room
        return room


class WholeTextScreen(ReadingScreen):
    def __init__(self, view: PageView[Any]) -> None:
        super().__init__(view.app)
        self.view = view

    def heading(self) -> str:
        return str(self.view.activity.surroundings.text().title)

    def text(self, width: int) -> list[Row]:
        return self.view.text(min(width, MEASURE))
