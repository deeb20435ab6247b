"""Choosing a table or an experiment file."""

import os
from pathlib import Path

from rich.filesize import decimal
from textual.app import ComposeResult

from tutor.errors import TutorError
from tutor.i18n import t
from tutor.lab.folders import Folder
from tutor.text.rows import Row, Span, pad, wrap
from tutor.ui.app import TutorApp
from tutor.ui.keys import Key
from tutor.ui.widget_screen import WidgetScreen
from tutor.ui.widgets.row_list import RowList
from tutor.ui.widgets.row_text import RowText, label_frame


class PickerScreen(WidgetScreen):
    def __init__(self, app: TutorApp, start: Path | None = None) -> None:
        super().__init__(app)
        self.first_focus = self.list = RowList(self._row, self._open)
        self._about, self.problem = RowText(classes="remarks"), None
        try:
            self.folder = Folder(start or Path.cwd())
        except OSError:  # the working folder has been deleted
            self.folder = Folder(Path.home())
        try:
            self._enter(self.folder.path)
        except TutorError as error:
            self.problem = error

    def body(self) -> ComposeResult:
        yield self.list
        yield self._about

    def fill(self, width: int, height: int) -> None:
        items, inside = self.folder.items, width - 2
        about = t("picker.about" if any(not item.is_folder for item in items) else "picker.none")
        place = str(self.folder.path)
        self.show_title(t("picker.title"))
        self.list.show()
        label_frame(
            self.list, place if len(place) < inside // 2 else "…" + place[-inside // 2 + 6 :]
        )
        self._about.show(
            wrap(str(self.problem) if self.problem and not items else about, inside, "dim")
        )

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
            *self.list.keys(),
            Key("left backspace", t("picker.up"), lambda: self._enter(self.folder.path.parent)),
            Key("t", t("picker.type"), self._ask_path),
            Key("a", shown, self._toggle_all),
            Key("~", t("picker.home"), lambda: self._go(self.folder.typed("~")), shown=False),
        ]

    def _ask_path(self) -> None:
        self.app.ask(t("picker.path"), lambda text: self._go(self.folder.typed(text)))

    def _toggle_all(self) -> None:
        self.folder.toggle_all()
        self.list.fill(len(self.folder.items), self.folder.position(""))

    def _enter(self, path: Path) -> None:
        left = self.folder.path
        self.folder.enter(path)
        came_from = left.name if left.parent == self.folder.path else ""
        self.list.fill(len(self.folder.items), self.folder.position(came_from))

    def _open(self) -> None:
        if self.folder.items:
            self._go(self.folder.path / self.folder.items[self.list.chosen].name)

    def _go(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112
            self._enter(path)
            return
        from tutor.training.opening import is_table

        self.app.go("table" if is_table(str(path)) else "lab", str(path))
