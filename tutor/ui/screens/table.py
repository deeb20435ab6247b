"""The preview of a table: how it was read, its columns, and any question about it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rich.cells import cell_len

from tutor.data.table.columns import Column
from tutor.data.table.numbers import FEW
from tutor.i18n import t
from tutor.lab.preview import Preview
from tutor.reports.reading import summary, warnings
from tutor.text.rows import Row, Span, box, inked, pad, wrap
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.screens.reading import ReadingPane
from tutor.ui.widgets.bars import progress_rows, title_bar
from tutor.ui.widgets.scroller import Chooser
from tutor.watching import Pending

ROLES = {"label": ("★", "warn bold"), "feature": ("✓", "good"), "unused": ("·", "dim")}
ROLE_WIDTH, KIND_WIDTH, CELL_WIDTH = 11, 20, 8


def show_lab(app: TutorApp, name: str, overrides: Mapping[str, Any]) -> None:
    from tutor.lab.session import open_lab
    from tutor.ui.lab.pane import LabPane

    app.open(LabPane(app, open_lab(name, overrides)))


class TablePane(Pane):
    def __init__(
        self, app: TutorApp, name: str, overrides: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(app)
        self.name, self.preview = name, Preview(name, overrides)
        self.chooser = Chooser()

    def _on_column(self, change: Callable[[Column], object], index: int | None = None) -> None:
        self.chooser.count = len(self.preview.columns)
        self.chooser.choose(self.chooser.chosen if index is None else index)
        change(self.preview.columns[self.chooser.chosen])

    def keys(self) -> list[Key]:
        try:
            preview, reading = self.preview, self.preview.reading
        except Pending:
            return [Key("escape", t("keys.cancel"), self._leave)]

        def key(name: str, words: str, action: Any, *given: object, shown: bool = True) -> Key:
            label, about = t(f"preview.key.{words}"), t(f"preview.help.{words}")
            return Key(name, label, partial(action, *given), shown, about)

        keys = [key("enter", "lab", show_lab, self.app, self.name, preview.overrides)]
        keys = keys if reading.dataset else []
        for number, option in enumerate(preview.options[:9], 1):
            keys.append(key(str(number), "answer", preview.answer, option))
        if preview.history and reading.problem:
            keys.append(key("u", "undo", preview.undo))
        if preview.columns:
            keys += [
                key("space", "feature", self._on_column, preview.toggle_feature),
                key("y", "label", self._on_column, preview.make_label),
            ]
            if reading.dataset and reading.dataset.classes:
                keys.append(key("p", "positive", preview.next_positive))
            keys += self.chooser.keys()
            keys.append(key("t", "text", self._on_column, preview.toggle_text))
        if preview.history and not reading.problem:
            keys.append(key("u", "undo", preview.undo))
        return [
            *keys,
            key("r", "reload", preview.reload),
            key("m", "more", self._read_all, shown=False),
            key("h", "header", preview.toggle_header, shown=bool(preview.columns)),
            key("x", "transpose", preview.toggle_transpose, shown=bool(preview.columns)),
        ]

    def _leave(self) -> None:
        self.preview.abandon()
        self.app.close()

    def _read_all(self) -> None:
        self.app.open(ReportPane(self.app, self.preview))

    def draw(self, width: int, height: int) -> list[Row]:
        title = title_bar(t("preview.title", name=self.preview.path.name), "", width)
        try:
            preview, columns = self.preview, self.preview.columns
        except Pending as pending:
            return [title, *progress_rows(t("table.reading"), pending.share, width, height - 1)]
        text = report(preview, width - 4, preview.answer)
        for_columns = min(len(columns), max(5, height - 6 - len(text))) + 3 if columns else 0
        room = min(len(text) + 2, height - 1 - for_columns)
        more = [Span("m", "accent bold"), Span(" " + t("preview.key.more"))]
        footer = inked(more, "", self._read_all) if len(text) > room - 2 else []
        ink = "warn" if preview.reading.problem else "border"
        top = box([[Span(" "), *row] for row in text], width, room, _heading(preview), footer, ink)
        return [title, *top, *(self._columns(width, height - 1 - room) if columns else [])]

    def _columns(self, width: int, height: int) -> list[Row]:
        columns = self.preview.columns
        names = max(8, min(width // 4, max(cell_len(column.name) for column in columns))) + 2
        sizes = {"number": 4, "name": names, "role": ROLE_WIDTH, "kind": KIND_WIDTH, "cells": 20}
        heads = "".join(pad(t(f"preview.head.{head}"), size) for head, size in sizes.items())

        def item(index: int) -> Row:
            column = columns[index]
            mark, ink = ROLES[role := self.preview.role(column)]
            toggle = partial(self._on_column, self.preview.toggle_feature, index)
            count = (width - 8 - names - ROLE_WIDTH - KIND_WIDTH) // (CELL_WIDTH + 1)
            cells = " ".join(pad(cell or "·", CELL_WIDTH) for cell in column.first_cells[:count])
            return [
                Span(pad(str(column.number), 4), "dim"),
                Span(pad(column.name, names - 1) + " ", "dim" if role == "unused" else "bold"),
                Span(pad(f"{mark} {t(f'preview.role.{role}')}", ROLE_WIDTH), ink, toggle),
                Span(pad(_kind(column), KIND_WIDTH - 1) + " ", "warn" if column.question else ""),
                Span(cells, "dim"),
            ]

        rows = self.chooser.view(len(columns), item, width - 2, height - 3)
        rows.insert(0, [Span("  " + heads, "dim")])
        return box(rows, width, height, t("preview.columns"), self.chooser.footer())


class ReportPane(ReadingPane):
    """The whole report, when the preview has no room for it."""

    def __init__(self, app: TutorApp, preview: Preview) -> None:
        super().__init__(app)
        self.preview = preview

    def title(self) -> str:
        return _heading(self.preview)

    def text(self, width: int) -> list[Row]:
        return report(self.preview, width, None)


def _heading(preview: Preview) -> str:
    state = "question" if preview.options else "problem" if preview.reading.problem else "read"
    return t(f"preview.heading.{state}")


def report(preview: Preview, width: int, answer: Callable[..., object] | None) -> list[Row]:
    """The problem and its answers, or else how the table was read."""
    problem, dataset = preview.reading.problem, preview.reading.dataset
    rows: list[Row] = []
    if problem:
        words = str(problem).partition("\n")[0]
        rows += wrap(words if words.startswith("data.") else words[0].upper() + words[1:], width)
    for number, option in enumerate(preview.options, 1):
        row = [Span(f"{number}  ", "accent bold"), Span(str(option.words), "bold")]
        action = partial(answer, option) if answer else None
        rows += [inked(line, "", action) for line in wrap(row, width, hang=3)]
    if dataset:
        inks = ("warn bold", warnings(dataset)), ("", summary(dataset)), ("dim", dataset.notes)
        rows += [
            row for ink, lines in inks for line in lines for row in wrap(str(line), width, ink)
        ]
        if preview.settings:
            command = t("preview.command", settings=" ".join(map(str, preview.settings)))
            rows += wrap(command, width, "dim")
    return rows


def _kind(column: Column) -> str:
    count, gaps = len(column.levels), len(column.values) - len(column.known)
    if column.question:
        return t("preview.kind.unclear")
    if not count:
        return t("table.ignored.empty")
    if column.words or count <= FEW:
        kind = t("preview.kind.words" if column.words else "preview.kind.few", count=count)
    else:
        kind = t("preview.kind.numbers")
    return t("preview.kind.gaps", kind=kind, count=gaps) if gaps else kind
