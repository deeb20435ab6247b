"""A progress bar on standard error, for work that turns out to take a while."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from tutor.watching import watched

PATIENCE = 0.4  # seconds before the bar appears
FRAME = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """It fills as the work reports. Until the first report it only shows that time is passing."""
    if not sys.stderr.isatty():
        yield
        return
    is_over, latest = Event(), list[float]()

    def hear(share: float) -> None:
        latest[:] = [share]

    def show() -> None:
        if is_over.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            while not is_over.wait(FRAME):
                if latest:
                    bar.update(task, total=1, completed=min(latest[0], 0.99))

    painter = Thread(target=show, daemon=True)
    painter.start()
    try:
        with watched(hear):
            yield
    finally:
        is_over.set()
        painter.join()
