"""Choosing a table or an experiment file."""

import os
from pathlib import Path

from rich.filesize import decimal

from tutor.errors import TutorError
from tutor.i18n import t
from tutor.lab.folders import Folder
from tutor.text.rows import Row, Span, box, pad, wrap
from tutor.ui.app import TutorApp
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.bars import title_bar
from tutor.ui.widgets.scroller import Chooser


class PickerPane(Pane):
    def __init__(self, app: TutorApp, start: Path | None = None) -> None:
        super().__init__(app)
        self.chooser, self.problem = Chooser(), None
        try:
            self.folder = Folder(start or Path.cwd())
        except OSError:  # the working folder has been deleted
            self.folder = Folder(Path.home())
        try:
            self._enter(self.folder.path)
        except TutorError as error:
            self.problem = error

    def draw(self, width: int, height: int) -> list[Row]:
        items, inside = self.folder.items, width - 2
        about = t("picker.about" if any(not item.is_folder for item in items) else "picker.none")
        words = str(self.problem) if self.problem and not items else about
        below = [[Span(" "), *row] for row in wrap(words, inside, "dim")]
        room = height - 1 - len(below)
        rows = self.chooser.view(
            len(items), lambda index: self._row(index, inside - 2), inside, room - 2, self._open
        )
        place = str(self.folder.path)
        place = place if len(place) < inside // 2 else "…" + place[-inside // 2 + 6 :]
        frame = box(rows, width, room, place, self.chooser.footer())
        return [title_bar(t("picker.title"), "", width), *frame, *below]

    def _row(self, index: int, width: int) -> Row:
        name, is_folder = self.folder.items[index]
        if is_folder:
            above = t("picker.parent") if name == ".." else ""
            return [Span(name + os.sep, "accent"), Span(f"  {above}", "dim")]
        try:
            size = decimal((self.folder.path / name).stat().st_size)
            size = size.replace("bytes", "B").replace("byte", "B")
        except OSError:
            size = ""
        return [Span(pad(name, width - 12)), Span(pad(size, 11, right=True), "dim")]

    def keys(self) -> list[Key]:
        shown = t("picker.usable" if self.folder.shows_all else "picker.all")
        return [
            Key("enter right", t("keys.open"), self._open),
            *self.chooser.keys(),
            Key("left backspace", t("picker.up"), lambda: self._enter(self.folder.path.parent)),
            Key("t", t("picker.type"), self._ask_path),
            Key("a", shown, self._toggle_all),
            Key("~", t("picker.home"), lambda: self._go(self.folder.typed("~")), shown=False),
        ]

    def _ask_path(self) -> None:
        self.app.ask(t("picker.path"), lambda text: self._go(self.folder.typed(text)))

    def _toggle_all(self) -> None:
        self.folder.toggle_all()
        self.chooser = Chooser(self.folder.position(""))

    def _enter(self, path: Path) -> None:
        left = self.folder.path
        self.folder.enter(path)
        came_from = left.name if left.parent == self.folder.path else ""
        self.chooser = Chooser(self.folder.position(came_from))

    def _open(self) -> None:
        if self.folder.items:
            self._go(self.folder.path / self.folder.items[self.chooser.chosen].name)

    def _go(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112
            self._enter(path)
            return
        from tutor.training.opening import is_table
        from tutor.ui.screens.table import TablePane, show_lab

        if is_table(str(path)):
            self.app.open(TablePane(self.app, str(path)))
        else:
            show_lab(self.app, str(path), {})
