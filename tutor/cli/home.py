"""`tutor`: the home screen."""

from argparse import ArgumentParser, Namespace

from tutor.cli.common import launch, require_terminal
from tutor.progress.store import Store


def configure(parser: ArgumentParser) -> None:
    pass


def run(arguments: Namespace, store: Store) -> int:
    require_terminal()
    from tutor.ui.screens.home import HomeScreen

    return launch(HomeScreen, store)
