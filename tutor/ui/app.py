"""The application: a stack of panes, and the keys that work on all of them."""

import gc
import signal
from asyncio import get_running_loop
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from rich.console import COLOR_SYSTEMS
from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.widget import AwaitMount

from tutor.errors import TutorError
from tutor.i18n import LANGUAGES, Message, language, set_language, t
from tutor.progress.store import Store
from tutor.ui import terminal
from tutor.ui.palette import Palette
from tutor.ui.pane import Key, Pane
from tutor.ui.screen import PaneScreen

THEMES = ("textual-dark", "textual-light")
_palette = cache(Palette)


class TutorApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "tutor"

    def __init__(self, first: Callable[["TutorApp"], Pane], store: Store) -> None:
        super().__init__()
        self.store = store
        self.crash: Exception | None = None
        self.parting_notes: list[object] = []
        """For the command to print, once the screen has been put back."""
        self._told_of_store = False
        self._news = [Message("keys.classic_console")] if terminal.is_classic_console() else []
        self._opening: AwaitMount | None = None
        self._is_leaving = False
        if (theme := store.preference("theme")) in THEMES:
            self.theme = theme
        self._first = first(self)

    def get_default_screen(self) -> Screen[None]:
        return PaneScreen(self._first)

    def news(self) -> object:
        """What is wrong with the store or the terminal: told once, as soon as it is known."""
        if self.store.problem and not self._told_of_store:
            self._told_of_store = True
            return self.store.problem
        return self._news.pop() if self._news else None

    async def on_event(self, event: events.Event) -> None:
        """Keys and pasted text go straight to the pane in sight, so they act in the order typed."""
        if isinstance(event, events.Key | events.Paste) and self._opening:
            opening, self._opening = self._opening, None
            await opening
        if not (
            isinstance(event, events.Key | events.Paste) and isinstance(self.screen, PaneScreen)
        ):
            await super().on_event(event)
        elif self._is_leaving:
            return
        elif isinstance(event, events.Paste):
            self.screen.take_text(event.text)
        elif event.key in (self.COMMAND_PALETTE_BINDING, "ctrl+q"):
            await super().on_event(event)
        else:
            await self.screen.take_key(event)

    @property
    def top(self) -> PaneScreen:
        return next(s for s in reversed(self.screen_stack) if isinstance(s, PaneScreen))

    @property
    def palette(self) -> Palette:
        system = (
            None if self.no_color else COLOR_SYSTEMS.get(self.console.color_system or "truecolor")
        )
        return _palette(self.current_theme.dark, system)

    def open(self, pane: Pane) -> None:
        self._opening = self.push_screen(PaneScreen(pane))

    def close(self) -> None:
        """Go back one screen; from the first, quit."""
        if self.top.pane.has_unsaved_work:
            self.top.pane.ask_before_leaving(self.close)
        elif len(self.screen_stack) > 1:
            self.pop_screen()
        else:
            self.leave()

    def ask_and_leave(self) -> None:
        """Asked twice in a row, it leaves without an answer."""
        unsaved = self._panes_with_unsaved_work()
        if unsaved and not self.top.pane.is_question:
            unsaved[-1].ask_before_leaving(self.ask_and_leave)
        else:
            self.leave()

    def leave(self, status: int = 0) -> None:
        """Quit at once. Work that is not saved goes into a folder beside the progress file."""
        if self._is_leaving:
            return
        self._is_leaving, folder = True, self.store.path.with_name("unsaved")
        try:
            for pane in self._panes_with_unsaved_work():
                with suppress(OSError):  # saving will say why
                    folder.mkdir(parents=True, exist_ok=True)
                self.parting_notes.append(pane.rescue(folder))
        except TutorError as error:
            self.parting_notes.append(error)
        finally:
            self.exit(return_code=status)

    async def action_quit(self) -> None:
        self.leave()

    def _panes_with_unsaved_work(self) -> list[Pane]:
        panes = (screen.pane for screen in self.screen_stack if isinstance(screen, PaneScreen))
        return [pane for pane in panes if pane.has_unsaved_work]

    def replace(self, pane: Pane) -> None:
        """Show another pane in place of the present one."""
        self.top.pane = pane
        self.redraw()

    def redraw(self) -> None:
        self.top.redraw()

    def say(self, message: object, ink: str = "warn") -> None:
        """Show a notice above the key bar until the next key."""
        self.top.notice = message, ink
        self.redraw()

    def ask(self, label: object, submit: Callable[[str], object], value: str = "") -> None:
        """Ask for a line of text. A TutorError from `submit` is shown, and the learner tries again."""
        self.top.ask(label, submit, value)
        self.redraw()

    def fail(self, error: Exception) -> None:
        """A fault of ours: leave the terminal as it was, and let the command report it."""
        self.crash = error
        self.leave(status=1)

    def keys(self) -> list[Key]:
        is_first = len(self.screen_stack) == 1
        return [
            Key("? f1", t("keys.help"), self._open_help),
            Key("/ f2", t("keys.glossary"), self._open_glossary, shown=False),
            Key("l f3", t("keys.language"), self._switch_language, shown=False),
            Key("f4", t("keys.theme"), self._switch_theme, shown=False),
            Key("escape", t("keys.back"), self.close, shown=not is_first),
            Key("q", t("keys.quit"), self.ask_and_leave, shown=is_first),
            Key("ctrl+c", t("keys.quit"), self.leave, shown=is_first and self.top.is_typing),
        ]

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from textual.markup import escape

        top = self.top
        for key in (*top.keys(), *self.keys()):
            yield SystemCommand(
                escape(key.help or key.label), escape(key.keys), partial(top.obey, key.action)
            )

    def _open_help(self) -> None:
        from tutor.ui.screens.help import HelpPane

        if not isinstance(self.top.pane, HelpPane):
            self.open(HelpPane(self, self.top.pane))

    def _open_glossary(self) -> None:
        from tutor.ui.screens.glossary import GlossaryPane

        if not isinstance(self.top.pane, GlossaryPane):
            self.open(GlossaryPane(self))

    def _switch_language(self) -> None:
        set_language(LANGUAGES[1 - LANGUAGES.index(language())])
        self.store.set_preference("language", language())

    def _switch_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark]
        self.store.set_preference("theme", self.theme)

    def on_mount(self) -> None:
        if not (self.is_headless or terminal.has_gone()):
            self.set_interval(1, self._watch_terminal)

    def _watch_terminal(self) -> None:
        if terminal.has_gone():
            self._end()

    def _on_signal(self, number: int, frame: object) -> None:
        get_running_loop().call_soon_threadsafe(self._end)

    def _end(self) -> None:
        if terminal.has_gone():
            terminal.let_go()
        self.leave()

    def run_to_end(self) -> None:
        """Run until the learner quits or the process is told to end; raise any fault of ours."""
        for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
            signal.signal(signal.Signals[name], self._on_signal)
        terminal.keep_input_method_text()
        gc.freeze()  # what was imported stays; walking it in a collection would drop a frame
        self.run()
        if crash := self.crash or self._exception:
            raise crash
