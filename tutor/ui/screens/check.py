"""The homework form: the assignment, then the student's lines, each marked as it is entered."""

import os
from functools import partial

from rich.cells import cell_len

from tutor.errors import TutorError
from tutor.files import save_text, toml_path
from tutor.i18n import Message, t
from tutor.practice.answers import is_parser_loaded, load_parser, read_number
from tutor.practice.homework.check import Marked, Report
from tutor.practice.homework.fields import Field, option_text
from tutor.practice.homework.form import Blank, Form
from tutor.practice.mistakes import MISTAKES
from tutor.reports import check as report
from tutor.reports.check_template import homework_file, meaning
from tutor.text.rows import Row, Span, box, fit, inked, pad, safe, width_of, wrap
from tutor.ui.app import TutorApp
from tutor.ui.pane import Entry, Key, Pane, field
from tutor.ui.widgets.bars import progress_bar, title_bar
from tutor.ui.widgets.scroller import Chooser

LABEL, VALUE = 24, 28
REMARK_ROWS = 6
FRAME = 0.03  # seconds


class CheckPane(Pane):
    def __init__(self, app: TutorApp) -> None:
        super().__init__(app)
        self.form, self.chooser = Form(app.store), Chooser()
        self.reveals = False
        self._changes_of_draft = 0

    @property
    def row(self) -> Field | Blank:
        rows = self.form.rows
        return rows[min(self.chooser.chosen, len(rows) - 1)]

    def draw(self, width: int, height: int) -> list[Row]:
        form, rows = self.form, self.form.rows
        below = REMARK_ROWS + (height > 30) * 2
        shown = self.chooser.scroll(len(rows), height - 3 - below)
        lines = [self._line(rows[index], index, width - 2) for index in shown]
        facts = []
        if form.other_drafts:
            facts.append(t("check.form.others", count=form.other_drafts))
        if form.report:
            right = sum(line.mark.verdict == "correct" for line in form.report.lines)
            facts.append(t("check.form.status", right=right, count=len(form.report.lines)))
        title = t("check.form.answers" if isinstance(self.row, Blank) else "check.form.problem")
        return [
            title_bar(t("check.title"), " · ".join(facts), width),
            *box(lines, width, height - 1 - below, title, self.chooser.footer()),
            *([Span(" "), *row] for row in self._remarks(width - 2)[:below]),
        ]

    def _line(self, row: Field | Blank, index: int, width: int) -> Row:
        is_chosen, text, sheet = (
            index == self.chooser.chosen,
            safe(self.form.text(row)),
            self.form.sheet,
        )
        if isinstance(row, Field):
            label = Span(pad(row.label, LABEL), "bold" if is_chosen else "")
        else:
            symbol = sheet.notation.text(row.name) if sheet and row.name else ""
            both = f"{pad(symbol, 10)} {row.id}" if cell_len(symbol) <= 10 else symbol
            label = Span(pad(both if cell_len(both) < LABEL else symbol, LABEL), "maths")
        line = [Span("▶ " if is_chosen else "  ", "accent"), label]
        if isinstance(row, Field) and row.options:
            line += self._options(row, index, width - LABEL - 2)
            return inked(fit(line, width), "", partial(self._go, index))
        size = VALUE if isinstance(row, Blank) else min(60, width - LABEL - 3)
        marked = self.form.marked(row) if isinstance(row, Blank) else None
        after = [Span(" "), report.verdict(marked)] if marked else []
        if is_chosen:
            return [*line, field(size), *after]
        value = Span(pad(text, size)) if text else Span(pad("…", size), "faint")
        return inked(fit([*line, value, *after], width), "", partial(self._go, index))

    def _options(self, row: Field, index: int, width: int) -> Row:
        def choose(option: str) -> None:
            self.form.write(row, option)
            self._go(index)

        now, spans = self.form.text(row), []
        for option in row.options:
            words, ink = (
                (f"[{option_text(option)}]", "accent bold")
                if option == now
                else (f" {option_text(option)} ", "dim")
            )
            spans.append(Span(words, ink, partial(choose, option)))
        if width_of(spans) <= width:
            return spans
        before, after = (
            Span(mark, "accent", partial(self.form.turn, row, by))
            for mark, by in (("◀ ", -1), (" ▶", 1))
        )
        return [before, spans[row.options.index(now)], after]

    def _remarks(self, width: int) -> list[Row]:
        form, row = self.form, self.row
        if isinstance(row, Field):
            rows = wrap(t(f"check.help.{row.kind}"), width, "dim")
        else:
            words = (
                meaning(form.sheet, row.name)
                if form.sheet and row.name
                else t(f"check.line.{row.id}")
            )
            rows = [fit([Span(words, "dim"), *self._reading(form.text(row))], width)]
        if form.problem:
            return rows + wrap(f"! {form.problem}", width, "warn", hang=2)
        if form.is_marking:
            return [*rows, [Span(t("check.marking") + " "), *progress_bar(form.share_marked, 30)]]
        if not form.report:
            return rows + wrap(t("check.form.begin"), width)
        line = self._discussed(form.report)
        if line is None:
            return (
                rows
                + wrap(report.conclusion(form.report), width, "good")
                + wrap(report.assumed(form.report), width, "dim")
            )
        words = report.revealed(line) if self.reveals else line.message
        sign = report.verdict(line)
        rows += wrap(
            f"{sign.text[0]} {line.answer.key}{t('common.colon')}{words}", width, sign.ink, hang=2
        )
        if line.page and line.mark.mistake:
            words = t("quiz.page", title=MISTAKES[line.mark.mistake].title)
            link = Span(words, "accent underline", partial(self._open_page, line.page))
            rows.append([Span("  "), link])
        return rows

    def _discussed(self, marks: Report) -> Marked | None:
        """The chosen line, or the one just entered, if there is a word to say; else the first fault."""
        faults = [line for line in marks.lines if line.mark.verdict != "correct"]
        here, above = (
            self.form.marked(row) if isinstance(row, Blank) else None
            for row in (self.row, self.form.rows[self.form.rows.index(self.row) - 1])
        )
        if here and (here.mark.note or here in faults):
            return here
        if above and above.mark.verdict not in ("correct", "follows"):
            return above
        return next(iter(marks.slips or faults), None)

    @staticmethod
    def _reading(text: str) -> Row:
        try:
            return (
                [Span("   " + t("quiz.reads", reading=read_number(text).text))]
                if text.strip()
                else []
            )
        except TutorError as error:
            return [Span(f"   {error}", "warn")]

    def entry(self) -> Entry | None:
        form, row = self.form, self.row
        if isinstance(row, Field) and row.options:
            return None

        def submit(text: str) -> None:
            form.write(row, text)
            self._move(1)

        place = (
            form.model,
            form.section if isinstance(row, Blank) else "",
            row.id,
            self._changes_of_draft,
        )
        return Entry((type(row), place), submit, form.text(row), partial(form.write, row))

    def _go(self, index: int) -> None:
        self.form.settle()
        self.chooser.count = len(self.form.rows)
        self.chooser.choose(index)

    def tick_delay(self) -> float | None:
        return FRAME if self.form.is_marking or not is_parser_loaded() else None

    def tick(self) -> None:
        load_parser()
        self.form.collect_marks()

    def _move(self, by: int) -> None:
        self._go(self.chooser.chosen + by)

    def _open_page(self, page: str) -> None:
        from tutor.ui.lesson.pane import open_page

        open_page(self.app, page)

    def _reveal(self) -> None:
        self.form.settle()
        self.reveals = not self.reveals

    def _clear(self) -> None:
        self._changes_of_draft += 1
        self.form.clear()
        self.app.say(Message("check.form.cleared"))

    def _go_to_earlier(self) -> None:
        self._changes_of_draft += 1
        self.form.go_to_earlier()

    def _save(self, name: str) -> None:
        form = self.form
        form.settle()
        if form.experiment is None:
            raise form.problem or TutorError("check.no_answers")
        if os.path.lexists(path := toml_path(name)):
            raise TutorError("check.form.exists", file=path)
        save_text(path, homework_file(form.experiment, form.answers() or None) + "\n")
        self.app.say(t("check.form.saved", file=path), "good")

    def keys(self) -> list[Key]:
        row, page = self.row, max(1, len(self.chooser.shown) - 1)
        keys = [Key("enter", t("check.form.next"), partial(self._move, 1))]
        if isinstance(row, Field) and row.options:
            keys += [
                Key("left", t("check.form.change"), partial(self.form.turn, row, -1)),
                Key("right space", t("check.form.change"), partial(self.form.turn, row, 1)),
            ]
        save = partial(self.app.ask, t("check.form.save_as"), self._save, "homework.toml")
        keys += [
            Key("up shift+tab", t("check.form.move"), partial(self._move, -1)),
            Key("down tab", t("check.form.move"), partial(self._move, 1)),
            Key("pageup", t("keys.page"), partial(self._move, -page), shown=False),
            Key("pagedown", t("keys.page"), partial(self._move, page), shown=False),
            Key(
                "ctrl+r",
                t("check.form.hide" if self.reveals else "check.form.reveal"),
                self._reveal,
                bool(self.form.report),
            ),
            Key("ctrl+t", t("check.form.save"), save, help=t("check.form.save_help")),
            Key("ctrl+n", t("check.form.clear"), self._clear, shown=False),
            Key("ctrl+z", t("check.form.earlier"), self._go_to_earlier, shown=False),
        ]
        slips = self.form.report.slips if self.form.report else []
        if taught := next((line.page for line in slips if line.page), None):
            opening = partial(self._open_page, taught)
            keys.append(Key("ctrl+o", t("quiz.keys.page"), opening, help=t("quiz.keys.page_help")))
        return keys
