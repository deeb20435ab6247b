"""How far a long piece of work has come, for whoever is watching it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[float], object] | None] = ContextVar("watcher", default=None)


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
