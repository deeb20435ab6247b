"""`tutor lint`: check lesson files."""

from argparse import ArgumentParser, Namespace

from tutor.cli.bar import progress_bar
from tutor.cli.common import add_format, emit, emit_json
from tutor.course.catalogue import builtin, catalogue, in_folder
from tutor.i18n import t
from tutor.progress.store import Store


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help=t("course.lint_folder"))
    add_format(parser)


def run(arguments: Namespace, store: Store) -> int:
    from tutor.course.lint import broken_references, lint

    if name := arguments.folder:
        listings, faults = [ours] if (ours := builtin(name)) else in_folder(name), []
    else:
        listings, faults = list(catalogue()), broken_references()
    with progress_bar(t("cli.checking")):
        faults += [fault for listing in listings for fault in lint(listing)]
    if arguments.format == "json":
        found = [{"file": f.file, "place": f.place, "message": f.message} for f in faults]
        emit_json({"lessons": [listing.id for listing in listings], "faults": found})
    else:
        result = t("course.lint_result", lessons=len(listings), faults=len(faults))
        emit("\n".join([*map(str, faults), result]))
    return int(bool(faults))
