"""Using the program as a learner does: through its commands, and through Textual's Pilot."""

import asyncio
import io
import json
from contextlib import asynccontextmanager, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import wraps
from unittest.mock import MagicMock, patch

from textual import events
from textual._context import visible_screen_stack
from textual.screen import ModalScreen

from tutor.cli.main import main
from tutor.progress.store import Store
from tutor.ui.app import TutorApp


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def tutor(*arguments):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Result(status, out.getvalue(), err.getvalue())


class Learner:
    def __init__(self, pilot, waits):
        self.pilot, self.app = pilot, pilot.app
        self.waits = waits
        """Whether each key is followed by a wait for any long work."""

    @property
    def pane(self):
        """The pane in sight, or else the screen itself. A dialog does not count."""
        screen = next(s for s in reversed(self.app.screens) if not isinstance(s, ModalScreen))
        return getattr(screen, "pane", screen)

    @property
    def strips(self):
        """What Textual would paint, widgets and all. It has no public way to say."""
        visible_screen_stack.set(self.app._background_screens)
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    async def press(self, *keys):
        """Characters or key names. Pilot's own `press` sleeps, and drops full-width characters."""
        for key in keys:
            await self.press_at_once(key)

    async def press_at_once(self, *keys):
        """Keys that arrive together, with no time to draw in between."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key("space" if key == " " else key, character))
        await self.settle()

    async def type(self, text):
        """Replace what the text field holds, and press Enter."""
        assert self.app.top.field, f"no text field on:\n{self.text}"
        self.app.top.field.value = text
        await self.settle()
        await self.press("enter")

    async def click(self, words):
        """Click the first place where these words are on screen."""
        from rich.cells import cell_len

        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(cell_len(line[: line.index(words)]), y))
        await self.settle()

    async def turn_wheel(self, x, y, down):
        kind = events.MouseScrollDown if down else events.MouseScrollUp
        self.app.post_message(kind(None, x, y, 0, 0, 0, False, False, False, x, y))
        await self.settle()

    async def wait_until_still(self):
        """Textual lays widgets out on a timer, so some changes take a few frames to show."""
        frames = []
        while len(frames) < 4 or len(set(frames[-4:])) > 1:
            await self.pilot.pause(0.02)
            frames.append(self.text)

    async def settle(self):
        for _ in range(3):
            if self.app.is_running and not self.app._exit:
                await self.pilot.pause(0)
            await asyncio.sleep(0)
        while self.waits and self.app.is_running and not self.app._exit and self.app.top.pending:
            await asyncio.sleep(0.02)
            await self.pilot.pause(0)
            await self.pilot.pause(0)
        if self.app.crash:
            raise self.app.crash


@asynccontextmanager
async def learner(first, size=(80, 24), waits=True):
    """`async with learner(lambda app: SomePane(app)) as me: await me.press("space")`."""
    with closing(Store()) as store:
        async with TutorApp(first, store).run_test(size=size) as pilot:
            me = Learner(pilot, waits)
            await me.settle()
            yield me


def opened(command, size=(80, 24)):
    """The learner at the screen that a command opens: `async with opened("lab xor") as me`."""
    firsts = []
    with (
        patch("tutor.cli.common.has_terminal", return_value=True),
        patch("tutor.ui.app.TutorApp", lambda first, store: firsts.append(first) or MagicMock()),
    ):
        result = tutor(*(command.split() if isinstance(command, str) else command))
    assert firsts, result.err
    return learner(firsts[0], size)


def on_screen(test):
    """Lets an async test run under plain pytest."""

    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run
