"""Practice: one exercise after another, and the list of skills to choose from."""

from textual.app import ComposeResult

from tutor.i18n import listed, t
from tutor.practice.exercises.quiz import Quiz
from tutor.practice.exercises.session import PracticeSession
from tutor.practice.skills import SKILLS
from tutor.progress import review
from tutor.text.rows import Row, Span, pad, wrap
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.pane import Entry, Pane
from tutor.ui.screens.quiz import QuizPane
from tutor.ui.widget_screen import WidgetScreen
from tutor.ui.widgets.bars import title_bar
from tutor.ui.widgets.row_list import RowList
from tutor.ui.widgets.row_text import RowText, label_frame

BAR = 10


class PracticePane(Pane):
    def __init__(self, app: TutorApp, skill: str | None = None, seed: int | None = None) -> None:
        super().__init__(app)
        self.session = PracticeSession(app.store, skill, seed)
        self.pane = QuizPane(app, self.session.quiz)

    def update(self) -> None:
        if self.pane.quiz is not self.session.quiz:
            self.pane = QuizPane(self.app, self.session.quiz)

    @property
    def quiz(self) -> Quiz:
        return self.session.quiz

    def draw(self, width: int, height: int) -> list[Row]:
        session, exercise = self.session, self.quiz.exercise
        record = session.record(exercise.skill)
        status = [t(f"quiz.reason.{session.reason}")] if session.reason else []
        status.append(t("quiz.level", level=exercise.level))
        status += [t("quiz.mastery", share=record.mastery)] if record else []
        if session.done:
            status.append(t("quiz.tally", right=session.right, done=session.done))
        title = title_bar(str(SKILLS[exercise.skill].title), " · ".join(status), width)
        gap: list[Row] = [[]] if height > 26 else []
        return [title, *gap, *self.pane.draw(width, height - 1 - len(gap))]

    def entry(self) -> Entry | None:
        return self.pane.entry()

    def keys(self) -> list[Key]:
        is_over = self.quiz.finished
        onward = Key(
            "enter space n" if is_over else "ctrl+n",
            t("quiz.keys.next"),
            self.session.advance,
            is_over,
        )
        others = [
            Key(
                "s ctrl+t",
                t("quiz.keys.skills"),
                self._choose_skill,
                help=t("quiz.keys.skills_help"),
            ),
            Key(
                "v ctrl+l",
                t("quiz.keys.level"),
                self.session.change_level,
                help=t("quiz.keys.level_help"),
            ),
        ]
        if is_over:
            return [onward, *others, *self.pane.keys()]
        *answering, page = self.pane.keys()
        if self.quiz.feedback and self.quiz.feedback.mistake:
            return [*answering, page, *others, onward]
        return [*answering, *others, page, onward]  # a narrow bar has room for only one more

    def _choose_skill(self) -> None:
        self.app.open(SkillsScreen(self.app, self))

    def serve(self, skill: str | None) -> None:
        self.session = PracticeSession(self.app.store, skill)


class SkillsScreen(WidgetScreen):
    """Every skill, with its mastery and when it is due."""

    def __init__(self, app: TutorApp, practice: PracticePane) -> None:
        super().__init__(app)
        self.practice, self.summary = practice, review.summary(app.store)
        self.skills = [None, *SKILLS]
        self.first_focus = self.list = RowList(self._item, self._pick)
        self.list.fill(len(self.skills), self.skills.index(practice.session.skill))
        self._usual = RowText(classes="remarks")

    def body(self) -> ComposeResult:
        yield self.list
        yield self._usual

    def _item(self, index: int, width: int) -> Row:
        skill = self.skills[index]
        if skill is None:
            return [Span(t("quiz.whatever_is_due", count=len(self.summary.due)), "bold")]
        row = [Span(pad(str(SKILLS[skill].title), 36))]
        record = next((each for each in self.summary.skills if each.skill == skill), None)
        if record is None:
            return [*row, Span(t("quiz.untried"), "dim")]
        full, day = round(record.mastery * BAR), record.due.astimezone().date()
        row += [
            Span("█" * full, "good"),
            Span("░" * (BAR - full), "faint"),
            Span(f" {record.mastery:4.0%}  "),
        ]
        return [
            *row,
            Span(t("quiz.due_now"), "warn")
            if record.is_due
            else Span(t("quiz.due_on", day=day), "dim"),
        ]

    def fill(self, width: int, height: int) -> None:
        made = [
            f"{t(f'mistakes.{mistake}.title')} ×{count}"
            for mistake, count in self.summary.mistakes[:3]
        ]
        below = wrap(t("quiz.usual", mistakes=listed(made)), width - 2, "warn") if made else []
        self._usual.display = bool(below)
        self._usual.show(below)
        self.list.show()
        label_frame(self.list, t("quiz.skills"))

    def _pick(self) -> None:
        self.practice.serve(self.skills[self.list.chosen])
        self.app.close()

    def keys(self) -> list[Key]:
        return [Key("enter", t("quiz.keys.practise"), self._pick), *self.list.keys()]
