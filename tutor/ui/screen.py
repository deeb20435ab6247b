"""The Textual screen that shows a pane: its rows, its text field, a notice and the key bar."""

import unicodedata
from asyncio import TimerHandle, get_running_loop
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.screen import Screen
from textual.widgets import Input
from textual.widgets.input import Selection

from tutor.errors import TutorError
from tutor.i18n import Message, t
from tutor.text.rows import Action, Row, Span, fit, inked, safe, width_of, wrap
from tutor.ui.pane import Entry, Key, Pane, field
from tutor.ui.widgets.bars import key_bar, progress_bar, usable
from tutor.ui.widgets.rows_view import RowsView
from tutor.watching import Pending, impatient

if TYPE_CHECKING:
    from tutor.ui.app import TutorApp

SMALLEST = (80, 24)
LONGEST_ENTRY = 1000
POLL = 0.05  # seconds between two looks at unfinished work
FROM_INPUT_METHOD = {"、": "/", "。": "."}
EDITS = {key: b.action for b in Binding.make_bindings(Input.BINDINGS) for key in b.key.split(",")}


class PaneScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    app: "TutorApp"

    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self.pane, self.rows_view = pane, RowsView()
        self.input = Input(compact=True, select_on_focus=False, max_length=LONGEST_ENTRY)
        self.input.cursor_blink = self.input.display = False
        self.notice: tuple[object, str] | None = None
        self.prompt: tuple[object, Entry] | None = None
        self._entry: Entry | None = None
        self._field: Region | None = None
        self._draw_is_due = False
        self._drawn: Pane | None = None
        self._tick: TimerHandle | None = None
        self._typed = ""
        self._owed: Action | None = None
        """An action that found its work unfinished. It is tried again until the next key."""
        self.pending: Pending | None = None

    def compose(self) -> ComposeResult:
        yield self.rows_view
        yield self.input

    @property
    def is_typing(self) -> bool:
        return self._entry is not None

    def keys(self) -> list[Key]:
        """The pane's keys, or a prompt's, without those that every screen has."""
        if not self.prompt:
            return self.pane.keys()
        return [
            Key("enter", t("keys.ok"), self._submit),
            Key("escape", t("keys.cancel"), self._cancel),
        ]

    def act(self, action: Action) -> None:
        """Do something on the learner's behalf, then draw."""
        self._guarded(action)
        self._guarded(self.pane.update)
        self._guarded(self._follow_entry)
        self.redraw()

    def obey(self, action: Action) -> None:
        """Act on a key or a click."""
        self.notice, self._owed = None, action
        self.act(self._try_owed)

    def _try_owed(self) -> None:
        action, self._owed = self._owed, None
        try:
            if action:
                action()
        except Pending:
            self._owed = action

    def redraw(self) -> None:
        """Draw once the keys that are waiting have been dealt with."""
        if not self._draw_is_due:
            self._draw_is_due = True
            self.call_later(self._guarded, self._draw)

    def _guarded(self, action: Action) -> None:
        with impatient() as waiting:
            try:
                action()
            except Pending:
                pass
            except TutorError as error:
                self.notice = error, "bad"
            except Exception as error:
                self.app.fail(error)
        if waiting.pending:
            self.pending = waiting.pending
            self._tick_after(POLL)

    def _tick_after(self, delay: float) -> None:
        if not self._tick:
            self._tick = get_running_loop().call_later(delay, self.call_later, self._on_tick)

    @property
    def _is_too_small(self) -> bool:
        return self.app.size.width < SMALLEST[0] or self.app.size.height < SMALLEST[1]

    def _is_in_sight(self) -> bool:
        """A pane takes input only when it can be seen, and may rely on having been drawn."""
        if self._drawn is not self.pane:
            self._guarded(self._draw)
        return not self._is_too_small

    def _draw(self) -> None:
        self._draw_is_due = False
        width, height = self.app.size
        with suppress(Pending):
            self.pane.update()
        self._follow_entry()
        if self._is_too_small:
            rows = wrap(t("keys.too_small", width=width, height=height), width, "warn")
            rows = (rows + [[]] * height)[:height]
        else:
            rows, self._drawn = self._rows(width, height), self.pane
        self.rows_view.show(rows, width, self.app.palette)
        self._place_input()
        delay = self.pane.tick_delay() if self.is_active and not self.prompt else None
        if delay is not None:
            self._tick_after(delay)

    def _rows(self, width: int, height: int) -> list[Row]:
        rows = (self.pane.draw(width, height - 1) + [[]] * height)[: height - 1]
        below: list[Row] = []
        if news := self.app.news():
            self.notice = news, "warn"
        if self.notice:
            message, ink = self.notice
            lines = wrap(str(message), width - 2, ink)[: height // 2]
            below = [inked(fit([Span(" "), *line], width), "bar") for line in lines]
        if self._owed and self.pending:
            bar = [Span(f" {t('keys.working')} "), *progress_bar(self.pending.share, 30)]
            below.append(inked(fit(bar, width), "bar"))
        if self.prompt:
            label = [Span(f" {self.prompt[0]} ", "accent bold")]
            label = fit(label, min(width_of(label), width - 20))
            below.append([*label, field(width - width_of(label) - 1)])
        rows[len(rows) - len(below) :] = below
        own = self.keys()
        taken = {name for key in own for name in key.keys.split()}
        always = [key for key in self.app.keys() if not taken & set(key.keys.split())]
        return [*rows, key_bar(own, always, width, typing=self._entry is not None)]

    def _on_tick(self) -> None:
        self._tick = None
        if not self.is_active:
            return
        if self.pending:
            self.pending = None
            self.act(self._try_owed)
        if not self.prompt and self.pane.tick_delay() is not None:
            self.act(self.pane.tick)

    def _follow_entry(self) -> None:
        entry = self.prompt[1] if self.prompt else self.pane.entry()
        if entry and (not self._entry or entry.id != self._entry.id):
            self.input.value = self._typed = safe(entry.value)
            self._select_text()
        self._entry = entry

    def _select_text(self) -> None:
        """Typing then replaces it, and an arrow key keeps it."""
        self.input.selection = Selection(0, len(self.input.value))

    def _place_input(self) -> None:
        region = self.rows_view.find("field") if self._entry else None
        if region != self._field:
            self._field, self.input.display = region, region is not None
            if region:
                self.input.styles.offset, self.input.styles.width = region.offset, region.width
        if (self.focused is self.input) != (region is not None):
            self.set_focus(self.input if region else None, scroll_visible=False)

    def ask(self, label: object, submit: Callable[[str], object], value: str = "") -> None:
        def accept(text: str) -> None:
            asked = self.prompt
            submit(text)  # an error leaves the prompt open
            if self.prompt is asked:
                self.prompt = None

        self.prompt = label, Entry(object(), accept, value)

    def _submit(self) -> None:
        if self._entry:
            self._select_text()
            self._entry.submit(safe(self.input.value))

    def _cancel(self) -> None:
        self.prompt = None

    async def take_key(self, event: events.Key) -> None:
        """Act on it now. Passed from queue to queue, a later key could overtake it."""
        typed = unicodedata.normalize("NFKC", event.character or "") if event.is_printable else ""
        name = (
            FROM_INPUT_METHOD.get(typed, typed)
            if typed.strip()
            else "space"
            if typed
            else event.key
        )
        own: list[Key] = []
        if self._is_in_sight():
            self._guarded(lambda: own.extend(self.keys()))
        typing = self._entry is not None and not self._is_too_small
        keys = (key for key in (*own, *self.app.keys()) if name in usable(key, typing))
        action = (
            self._submit if typing and name == "enter" else next((k.action for k in keys), None)
        )
        if action:
            self.obey(action)
        elif typing and typed:
            self.take_text(event.character or "")
        elif typing and name in EDITS:
            await self.input.run_action(EDITS[name])
            self._tell_of_change()
        elif not typed.isascii():
            self.app.say(Message("keys.input_method"))

    def take_text(self, text: str) -> None:
        if self._entry and not self._is_too_small:
            self.input.replace("".join(text.splitlines()[:1]), *sorted(self.input.selection))
            self._tell_of_change()

    def on_input_changed(self) -> None:
        self._tell_of_change()

    def _tell_of_change(self) -> None:
        if self._entry and self.input.value != self._typed:
            self._typed, change = self.input.value, self._entry.change
            self.obey(partial(change, safe(self._typed)) if change else self.redraw)

    def on_click(self, event: events.Click) -> None:
        x, y = event.screen_offset
        span = self.rows_view.span_at(x, y)
        is_in_bar = y == self.app.size.height - 1
        if (
            self._is_in_sight()
            and event.widget is not self.input
            and (is_in_bar or not self.prompt)
        ):
            self.obey((span and span.action) or partial(self.pane.click, x, y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll_pane(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll_pane(event, -1)

    def _scroll_pane(self, event: events.MouseEvent, rows: int) -> None:
        if self._is_in_sight():
            self.act(partial(self.pane.scroll, *event.screen_offset, rows))

    def on_resize(self) -> None:
        self._guarded(self._draw)

    def on_screen_resume(self) -> None:
        self._guarded(self._draw)
