"""The quiz: an exercise, a field for the answer, and what is made of it."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

from rich.cells import cell_len

from tutor.i18n import t
from tutor.practice.answers import load_parser
from tutor.practice.exercises import wording
from tutor.practice.exercises.asking import exercise_on
from tutor.practice.exercises.exercise import Choice, Derivation
from tutor.practice.exercises.quiz import Quiz
from tutor.reports.worksheet_table import columns_of
from tutor.text.rows import Row, Span, fit, spread, width_of, wrap
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.pane import Entry, Pane, field
from tutor.ui.widgets.viewport import Scroller
from tutor.worked.sheet import Sheet

TONES = {"good": ("✓", "good"), "bad": ("✗", "bad"), "warn": ("!", "warn"), "shown": ("→", "maths")}
ROOMY = 14  # rows from which the whole exercise is shown, and not just what one question needs
WIDEST = 110


def ask_pane(app: TutorApp, sheet: Sheet, on_done: Callable[[bool], object]) -> "QuizPane":
    return QuizPane(app, Quiz(exercise_on(sheet), on_done, app.store))


def flow(items: Iterable[Row], width: int) -> list[Row]:
    """Items side by side, none broken across rows."""
    rows: list[Row] = []
    for item in items:
        if rows and width_of(rows[-1]) + 3 + width_of(item) <= width:
            rows[-1] += [Span("   "), *item]
        else:
            rows.append(list(item))
    return rows


class QuizPane(Pane):
    def __init__(self, app: TutorApp, quiz: Quiz) -> None:
        super().__init__(app)
        self.quiz, self.scroller = quiz, Scroller()
        self._typed: tuple[object, str] = (None, "")
        self._hint_is_latest = False
        app.warm_up(load_parser)

    def draw(self, width: int, height: int) -> list[Row]:
        """The question and its field stay in sight; what does not fit around them scrolls."""
        room, is_roomy = min(width - 2, WIDEST), height >= ROOMY
        asking, remarks = self._asking(room), self._remarks(room, is_roomy)
        problem = self._problem(room, is_roomy)
        spare = height - len(asking) - 1
        if len(problem) + len(remarks) > spare and self.quiz.exercise.skill:
            problem = self._problem(room, is_roomy, with_prompt=not remarks)
        if len(problem) + len(remarks) > spare:
            rows = self.scroller.view([*remarks, *problem], spare)
            rows = [*rows, self._rule(room), *asking]
        else:
            self.scroller.view([], spare)
            rows = [*problem, self._rule(room), *asking, *remarks]
        return [[Span(" "), *row] for row in rows[-height:]]

    def _rule(self, width: int) -> Row:
        quiz, count = self.quiz, len(self.quiz.exercise.questions)
        labels = [
            self.scroller.footer(),
            f"{quiz.index + 1}/{count}" if count > 1 and (not quiz.finished) else "",
        ]
        label = "".join(f" {text} " for text in labels if text)
        return [Span("─" * (width - cell_len(label)), "border"), Span(label, "dim")]

    def _problem(self, width: int, is_roomy: bool, with_prompt: bool = True) -> list[Row]:
        quiz, exercise, sheet = self.quiz, self.quiz.exercise, self.quiz.exercise.sheet
        is_step = not exercise.skill
        rows = (
            wrap(wording.prompt(exercise), width)
            if with_prompt and (is_roomy or not is_step)
            else []
        )
        if rows:
            rows.append([])
        rows += columns_of(exercise.table)
        if sheet is None:
            return rows
        latest = quiz.index - 1 if quiz.finished else quiz.index
        groups = exercise.givens(exercise.asked[latest : latest + 1] if is_step else None)
        for group in [[*chain(*groups)]] if is_step else groups:
            rows += flow(([Span(wording.equation(sheet, name), "maths")] for name in group), width)
        found = []
        for question, answered in zip(exercise.questions, quiz.results, strict=False):
            assert not isinstance(question, Choice)
            is_formula = isinstance(question, Derivation)
            text = (
                wording.solution(exercise, question)[0]
                if is_formula
                else wording.equation(sheet, question.name)
            )
            mark, ink = TONES["good" if answered else "shown"]
            found.append([Span(f"{mark} ", ink), Span(text, "maths")])
        return rows + flow(found, width)

    def _asking(self, width: int) -> list[Row]:
        quiz, question = self.quiz, self.quiz.question
        if quiz.finished:
            key = "quiz.shown" if not quiz.correct else "quiz.mended" if quiz.slips else "quiz.done"
            return wrap(t(key), width, "good bold" if quiz.correct else "bold")
        rows = wrap(wording.question_text(quiz.exercise, question), width, "bold")
        label = "▶ "
        if isinstance(question, Choice):
            for position, option in enumerate(question.options.values(), 1):
                choose = partial(self._submit, str(position))
                rows.append(
                    [Span(f"  {position} ", "accent bold", choose), Span(str(option), "", choose)]
                )
        elif quiz.exercise.sheet:
            label += f"{quiz.exercise.sheet.notation.text(question.name)} = "
        size = 4 if isinstance(question, Choice) else 34
        entry = [Span(label, "accent bold"), field(size), Span(" ")]
        typed = self._typed[1] if self._typed[0] == self._entry_id else ""
        if not typed.strip():
            example = (
                "" if isinstance(question, Choice) else t(f"quiz.type.{type(question).__name__}")
            )
            return [*rows, fit([*entry, Span(example, "dim")], width)]
        words, is_read = quiz.reading(typed)
        reading = [
            Span(t("quiz.reads", reading=words) if is_read else words, "dim" if is_read else "warn")
        ]
        if width_of(entry + reading) <= width:
            return [*rows, entry + reading]
        value = [Span(words[words.rfind(" = ") :] if is_read and " = " in words else "", "dim")]
        is_long = width_of(reading) > width
        return [*rows, entry, spread(reading, value, width) if is_long else reading]

    def _remarks(self, width: int, is_roomy: bool) -> list[Row]:
        quiz, feedback = self.quiz, self.quiz.feedback
        said: list[Row] = []
        if feedback:
            mark, ink = TONES[feedback.tone]
            said = wrap(
                [Span(f"{mark} ", f"{ink} bold"), Span(feedback.words(), ink)], width, hang=2
            )
            if feedback.mistake and is_roomy:
                link = t("quiz.page", title=t(f"mistakes.{feedback.mistake}.title"))
                said.append([Span("  "), Span(link, "accent underline", self._open_page)])
        hinted: list[Row] = []
        if quiz.hints_shown:
            hints = quiz.hints()
            label = t("quiz.hint_number", number=quiz.hints_shown, count=len(hints))
            words = [Span(label, "accent"), Span(hints[quiz.hints_shown - 1])]
            hinted = wrap(words, width, hang=cell_len(label))
        if self._hint_is_latest and hinted:
            return hinted + said if is_roomy and quiz.tries else hinted
        return said + hinted if is_roomy else said

    @property
    def _entry_id(self) -> object:
        return id(self.quiz), self.quiz.index, self.quiz.tries

    def entry(self) -> Entry | None:
        return None if self.quiz.finished else Entry(self._entry_id, self._change)

    def _change(self, text: str) -> None:
        self._typed = self._entry_id, text

    def _check(self) -> None:
        """What cannot be read stays in the field, selected."""
        if field := self.app.top.field:
            field.select_text()
            self._submit(field.text)

    def _submit(self, text: str) -> None:
        self._do(partial(self.quiz.submit, text))

    def _do(self, action: Callable[[], object], is_hint: bool = False) -> None:
        self._hint_is_latest, self.scroller.top = is_hint, 0
        action()

    def _open_page(self) -> None:
        self.app.go("page", self.quiz.page)

    def keys(self) -> list[Key]:
        page = Key(
            "ctrl+o f7",
            t("quiz.keys.page"),
            self._open_page,
            not self.quiz.finished,
            t("quiz.keys.page_help"),
        )
        scrolling = self.scroller.keys() if self.scroller.footer() else []
        if self.quiz.finished:
            return [*scrolling, page]
        return [
            Key("enter", t("quiz.keys.check"), self._check),
            Key(
                "tab f5",
                t("quiz.keys.hint"),
                partial(self._do, self.quiz.hint, True),
                help=t("quiz.keys.hint_help"),
            ),
            Key(
                "ctrl+g f6",
                t("quiz.keys.show"),
                partial(self._do, self.quiz.give_up),
                help=t("quiz.keys.show_help"),
            ),
            *scrolling,
            page,
        ]
