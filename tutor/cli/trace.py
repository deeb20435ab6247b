"""tutor trace"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from tutor.cli.common import add_count, add_format, emit, json_text, notify
from tutor.cli.experiments import MOST_STEPS, add_experiment, open_named
from tutor.cli.output import write
from tutor.errors import TutorError
from tutor.i18n import t
from tutor.progress.store import Store
from tutor.reports.trace import FORMATS, step_json
from tutor.training.run import Run
from tutor.training.verdict import verdict
from tutor.worked.sheet import Sheet, sheet_of

MOST_TERMS = 2_000_000  # in one step


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser)
    add_count(parser, "--steps", 0, MOST_STEPS, t("cli.trace_steps"), default=1)
    add_format(parser, "markdown", "latex", "csv")


def run(arguments: Namespace, store: Store) -> int:
    training, title = open_named(arguments)
    edits = sum(event.step < arguments.steps for event in training.events)
    setups = training.setups[training.applied : max(training.applied, edits) + 1]
    if max(setup.batch * len(setup.start) for setup in setups) > MOST_TERMS:
        raise TutorError("report.too_many_terms", file=arguments.experiment, most=MOST_TERMS)
    sheets = _sheets(training, arguments.steps)
    if arguments.format == "json":  # written step by step, so that memory does not grow
        write('{"steps":[')
        for number, sheet in enumerate(sheets):
            write(("," if number else "") + json_text(step_json(sheet)))
        write(f'],"stopped":{json_text(training.stopped or "limit")}}}\n')
    else:
        for text in FORMATS[arguments.format](title, training.setup, sheets):
            emit(text)
    if training.stopped:
        notify(verdict(training))
    return 0


def _sheets(training: Run, steps: int) -> Iterator[Sheet]:
    for _ in range(steps):
        if training.advance() or not (step := training.last_step()):
            return
        yield sheet_of(step)
