"""tutor lab"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tutor.cli.bar import progress_bar
from tutor.cli.common import launch, require_terminal
from tutor.cli.experiments import add_experiment
from tutor.i18n import t
from tutor.lab.session import open_lab
from tutor.progress.store import Store
from tutor.training.opening import is_table
from tutor.training.overrides import parse_overrides


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser, optional=True)


def run(arguments: Namespace, store: Store) -> int:
    name, overrides = arguments.experiment, parse_overrides(arguments.set)
    if name is None:
        from tutor.ui.screens.labs import LabListScreen

        return launch(lambda app: LabListScreen(app, overrides), store)
    if is_table(name) and Path(name).is_file():
        require_terminal()
        from tutor.ui.screens.table import TableScreen

        return launch(lambda app: TableScreen(app, name, overrides), store)
    with progress_bar(t("table.reading")):
        lab = open_lab(name, overrides)
    from tutor.ui.lab.pane import LabPane

    return launch(lambda app: LabPane(app, lab), store)
