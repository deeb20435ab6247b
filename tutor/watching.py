"""Long work: how far it has come, and how a screen waits for it without freezing.

The work calls `report`, and knows nothing of who is watching. A command shows a bar. A screen is
`impatient`: a `Job` then goes on in a thread, and raises `Pending` until its result is there.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Thread
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")
AT_ONCE = 0.15  # seconds for which a new job is waited for, so that a short one shows no bar
FORGOTTEN = 2.0  # seconds without being asked for, after which a job is given up


class Pending(Exception):
    """The result is not there yet. Ask again."""

    def __init__(self, share: float) -> None:
        self.share = share


class Abandoned(Exception):
    """Nobody wants the result any more."""


@dataclass
class Waiting:
    pending: Pending | None = None
    """Set if any job was not ready, also where that was caught."""


_watcher: ContextVar[Callable[[float], object] | None] = ContextVar("watcher", default=None)
_waiting: ContextVar[Waiting | None] = ContextVar("waiting", default=None)


@contextmanager
def watched(watcher: Callable[[float], object]) -> Iterator[None]:
    """While this is open, `watcher` hears what share is done. It may raise, to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(share: float) -> None:
    if watcher := _watcher.get():
        watcher(share)


@contextmanager
def impatient() -> Iterator[Waiting]:
    token = _waiting.set(waiting := Waiting())
    try:
        yield waiting
    finally:
        _waiting.reset(token)


class Job(Generic[T]):
    """Work that starts when its result is first asked for. If it was given up, it starts again."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._results: list[T] = []
        self._error: Exception | None = None
        self._thread: Thread | None = None
        self._share = self._started = self._wanted_until = 0.0

    @property
    def is_running(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def result(self) -> T:
        waiting = _waiting.get()
        self._wanted_until = monotonic() + FORGOTTEN
        while not self._results:
            if self._error:
                raise self._error
            if not (waiting or self.is_running):
                self._results.append(self._work())
            else:
                self._wait(waiting)
        return self._results[0]

    def abandon(self) -> None:
        self._wanted_until = 0.0

    def _wait(self, waiting: Waiting | None) -> None:
        if not (self._thread and (self.is_running or self._results or self._error)):
            self._thread, self._started = Thread(target=self._carry_out, daemon=True), monotonic()
            self._thread.start()
        self._thread.join(max(0.0, self._started + AT_ONCE - monotonic()) if waiting else None)
        if waiting and self.is_running:
            waiting.pending = Pending(self._share)
            raise waiting.pending

    def _carry_out(self) -> None:
        _waiting.set(None)  # where threads inherit their context
        try:
            with watched(self._hear):
                self._results.append(self._work())
        except Abandoned:
            pass
        except Exception as error:
            self._error = error

    def _hear(self, share: float) -> None:
        if monotonic() > self._wanted_until:
            raise Abandoned
        self._share = share
