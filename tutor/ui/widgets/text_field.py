"""A line of text that the learner types."""

from collections.abc import Callable

from textual.widgets import Input
from textual.widgets.input import Selection

from tutor.text.rows import safe

LONGEST_ENTRY = 1000


class TextField(Input):
    def __init__(self, text: str = "", on_change: Callable[[str], object] | None = None) -> None:
        super().__init__(compact=True, select_on_focus=False, max_length=LONGEST_ENTRY)
        self.cursor_blink, self.on_change = False, on_change
        self.put(text)

    @property
    def text(self) -> str:
        return safe(self.value)

    def put(self, text: str) -> None:
        self.value = self._told = safe(text)
        self.select_text()

    def select_text(self) -> None:
        """Typing then replaces it, and an arrow key keeps it."""
        self.selection = Selection(0, len(self.value))

    def take(self, text: str) -> None:
        self.replace(safe("".join(text.splitlines()[:1])), *sorted(self.selection))

    @property
    def has_news(self) -> bool:
        return self.value != self._told

    def tell(self) -> None:
        """Call `on_change` now. Textual's own message would come after later keys."""
        self._told = self.value
        if self.on_change:
            self.on_change(self.text)
