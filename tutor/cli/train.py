"""tutor train"""

import shutil
import signal
from argparse import ArgumentParser, Namespace

from tutor.cli.bar import progress_bar
from tutor.cli.common import INTERRUPTED, add_count, add_format, emit, emit_json
from tutor.cli.experiments import MOST_STEPS, add_experiment, open_named
from tutor.i18n import t
from tutor.progress.store import Store
from tutor.reports.train import result_json, result_text
from tutor.training.run import Run
from tutor.training.verdict import verdict
from tutor.watching import report


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser)
    add_count(parser, "--steps", 0, MOST_STEPS, t("cli.train_steps"))
    add_format(parser)


def run(arguments: Namespace, store: Store) -> int:
    training, _ = open_named(arguments, solve=True)
    _train(training, arguments.steps)
    meaning = verdict(training)
    if arguments.format == "json":
        emit_json(result_json(training, meaning))
    else:
        width = max(40, min(shutil.get_terminal_size().columns, 100))
        emit(result_text(training, meaning, width))
    return 0 if training.stopped else INTERRUPTED


def _train(training: Run, steps: int | None) -> None:
    """Ctrl-C is noted and acted on between steps, so that the result is of a whole step."""
    interrupts = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    try:
        with progress_bar(t("cli.training")):
            for share in training.progress(steps):
                report(share)
                if interrupts:
                    return
    finally:
        signal.signal(signal.SIGINT, usual)
