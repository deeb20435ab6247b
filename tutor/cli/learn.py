"""`tutor learn`: open a lesson."""

from argparse import ArgumentParser, Namespace

from tutor.cli.common import launch, require_terminal
from tutor.course import record
from tutor.course.catalogue import find
from tutor.i18n import t
from tutor.progress.store import Store


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", nargs="?", metavar="LESSON|FOLDER", help=t("course.which"))


def run(arguments: Namespace, store: Store) -> int:
    from tutor.course.lesson import load

    listing = find(arguments.lesson) if arguments.lesson else record.up_next(store).listing
    load(listing)  # a faulty lesson is reported even where there is no terminal
    require_terminal()
    from tutor.ui.lesson.pane import LessonPane

    return launch(lambda app: LessonPane(app, listing), store)
