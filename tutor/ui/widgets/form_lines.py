"""The lines of a form, of any length. Only those in view have a text field."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.containers import VerticalScroll
from textual.widget import Widget

from tutor.text.rows import Row
from tutor.ui.widgets.row_text import RowText
from tutor.ui.widgets.text_field import TextField


@dataclass(frozen=True)
class Slot:
    """Where a line has its field, and what that holds."""

    id: object
    """While this stays equal, the field keeps its cursor."""
    column: int
    width: int
    text: str
    write: Callable[[str], object]


class FormLines(VerticalScroll, can_focus=False):
    def __init__(self, on_scroll: Callable[[], object]) -> None:
        self._length, self._text, self._on_scroll = Widget(), RowText(), on_scroll
        super().__init__(self._length, self._text)
        self._fields: dict[object, TextField] = {}
        self._lines: dict[Widget, int] = {}
        self._chosen = self._top = 0
        self.in_view = range(0)

    @property
    def focused_line(self) -> int | None:
        return self._lines.get(self.screen.focused) if self.screen.focused else None

    def lay_out(
        self, count: int, chosen: int, height: int, slot_of: Callable[[int], Slot | None]
    ) -> None:
        """A newly chosen line is brought into view, and its field takes the focus."""
        self._length.styles.height = count
        if chosen != self._chosen:
            self._chosen, self._top = chosen, min(max(self._top, chosen - height + 1), chosen)
        self._top = max(0, min(self._top, count - height))
        self.in_view = range(self._top, min(count, self._top + height))
        self._text.styles.offset = 0, self._top
        if self._top != round(self.scroll_y):
            self.call_after_refresh(
                lambda: self.scroll_to(y=self._top, animate=False, immediate=True)
            )
        old, self._fields, self._lines = self._fields, {}, {}
        focus = None
        for line in {*self.in_view, chosen}:
            if slot := slot_of(line):
                field = self._placed(old.pop(slot.id, None), slot, line)
                focus = field if line == chosen else focus
        if focus and focus is not self.screen.focused:
            focus.select_text()
        self.screen.set_focus(focus, scroll_visible=False)
        if old:
            self.remove_children(old.values())

    def _placed(self, field: TextField | None, slot: Slot, line: int) -> TextField:
        if field is None:
            field = TextField(slot.text)
            field.placeholder = "…"
            self.mount(field)
        elif field is not self.screen.focused and field.text != slot.text:
            field.put(slot.text)
        field.on_change = slot.write
        field.styles.offset, field.styles.width = (slot.column, line), slot.width
        self._fields[slot.id], self._lines[field] = field, line
        return field

    def show(self, rows: list[Row]) -> None:
        """One for each line in view."""
        self._text.show(rows)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if round(new_value) != self._top:
            self._top = round(new_value)
            self._on_scroll()
