"""A pane: what one screen draws and which keys it takes. Panes may hold other panes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.text.rows import Action, Row, Span

if TYPE_CHECKING:
    from tutor.ui.app import TutorApp


@dataclass(frozen=True)
class Key:
    """The key bar, the help and the command palette are all made from these."""

    keys: str
    """Characters or Textual's key names, separated by spaces: "space right", "?", "ctrl+t"."""
    label: str
    """A word or two in the current language. Neighbours with one label share a place in the bar."""
    action: Action
    shown: bool = True
    """Whether it is in the key bar, room allowing; earlier keys have the first claim."""
    help: str = ""
    """A fuller description than the label."""


@dataclass(frozen=True)
class Entry:
    """A text field. It appears where the pane draws `field(width)`, and takes all typing keys."""

    id: object
    """While this stays equal, the field keeps what has been typed; otherwise it shows `value`."""
    submit: Callable[[str], object]
    value: str = ""
    change: Callable[[str], object] | None = None


def field(width: int) -> Span:
    return Span(" " * width, "field")


class Pane:
    """It is drawn again after every key, click and tick. A TutorError in one becomes a notice."""

    is_question = False

    def __init__(self, app: "TutorApp") -> None:
        self.app = app

    def update(self) -> None:
        """Catch up with what an action has changed. This comes before `draw`, which only draws."""

    def draw(self, width: int, height: int) -> list[Row]:
        """At most `height` rows. A screen gives at least 80 × 23."""
        raise NotImplementedError

    def keys(self) -> list[Key]:
        """The keys that work now. Of two for one key the first wins, so "escape" can be taken."""
        return []

    def entry(self) -> Entry | None:
        return None

    @property
    def has_unsaved_work(self) -> bool:
        """If so, the pane also has the two methods below."""
        return False

    def ask_before_leaving(self, leave: Action) -> None:
        raise NotImplementedError

    def rescue(self, folder: Path) -> object:
        """Save the work where there is no time to ask, and say where it is."""
        raise NotImplementedError

    def click(self, x: int, y: int) -> None:
        """A click on a span that has no action."""

    def scroll(self, x: int, y: int, rows: int) -> None:
        """The mouse wheel. By default it presses ↑ or ↓."""
        name = "down" if rows > 0 else "up"
        if key := next((key for key in self.keys() if name in key.keys.split()), None):
            key.action()

    def tick_delay(self) -> float | None:
        """Seconds until `tick` is wanted, or None to stay idle."""
        return None

    def tick(self) -> None:
        """One frame of an animation."""
