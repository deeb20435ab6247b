"""Looking through folders for a table or an experiment file."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from tutor.errors import TutorError

ENDINGS = (
    ".csv",
    ".tsv",
    ".txt",
    ".data",
    ".dat",
    ".arff",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".toml",
)


class Item(NamedTuple):
    name: str
    is_folder: bool


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.shows_all = path, False
        self.items: list[Item] = []

    def enter(self, path: Path) -> None:
        """List a folder: the way up, its folders, then its files. If it cannot be read, stay."""
        path = Path(os.path.normpath(path))
        try:
            with os.scandir(path) as entries:
                found = (Item(entry.name, os.path.isdir(entry)) for entry in entries)  # noqa: PTH112
                items = [item for item in found if self._is_shown(item)]
        except OSError as error:
            raise TutorError("picker.unreadable", file=path, cause=error.strerror) from None
        items.sort(key=lambda item: (not item.is_folder, _natural(item.name)))
        self.path, self.items = path, ([Item("..", True)] if path != path.parent else []) + items

    def toggle_all(self) -> None:
        self.shows_all = not self.shows_all
        self.enter(self.path)

    def position(self, name: str) -> int:
        """Where the item of this name is; failing that, the first after the way up."""
        names = [item.name for item in self.items]
        return names.index(name) if name in names else min(1, len(names) - 1)

    def typed(self, text: str) -> Path:
        """The path that was typed, pasted, or dropped on the terminal with quotes or backslashes."""
        bare = text.strip().removeprefix("& ").strip("\"'“”")
        for spelling in (text, bare, re.sub(r"\\(.)", r"\1", bare)):
            path = self.path / os.path.expanduser(spelling)  # noqa: PTH111
            if os.path.exists(path):  # noqa: PTH110
                return path
        raise TutorError("files.missing", file=bare)

    def _is_shown(self, item: Item) -> bool:
        is_hidden = item.name.startswith((".", "~$", "__pycache__"))  # ~$ is Excel's lock file
        is_wanted = item.is_folder or item.name.lower().endswith(ENDINGS)
        return self.shows_all or (is_wanted and not is_hidden)


def _natural(name: str) -> str:
    """So that week2 comes before week10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())
