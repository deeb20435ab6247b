"""Reading a table for a command, with a progress bar if it takes a while."""

from collections.abc import Mapping
from typing import Any

from tutor.cli.bar import progress_bar
from tutor.errors import TutorError
from tutor.i18n import t
from tutor.training.opening import open_experiment
from tutor.training.samples import load_dataset
from tutor.watching import watched


def load_with_progress(name: str, overrides: Mapping[str, Any] | None = None) -> None:
    """Read the table that `name` is or names, if any, so that opening its run does not wait."""
    with progress_bar(t("table.reading")) as report, watched(report):
        try:
            experiment = open_experiment(name, overrides)
            if experiment.data.file is not None:
                load_dataset(experiment.data, labelled=not experiment.is_likelihood)
        except TutorError as error:
            raise error.in_file(name) from None
