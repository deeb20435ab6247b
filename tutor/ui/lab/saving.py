"""Asking where to save a lab, and whether to, before its edits are left behind."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tutor.files import is_yes, toml_path
from tutor.i18n import Message
from tutor.lab.session import Lab
from tutor.text.rows import Action
from tutor.training import saving
from tutor.training.experiment import Experiment
from tutor.training.run import Run
from tutor.ui.app import TutorApp
from tutor.ui.screens.dialogs import Menu


def ask_to_save(
    app: TutorApp, lab: Lab, experiment_of: Callable[[Run], Experiment], then: Action | None = None
) -> None:
    def save(path: Path) -> None:
        saving.save(experiment_of(lab.run), path)
        lab.let_edits_go()
        app.say(Message("settings.saved", path=path.resolve()), "good")
        if then:
            then()

    def named(text: str) -> None:
        path = toml_path(text)
        if os.path.lexists(path):
            question = Message("settings.overwrite", name=path.name)
            app.ask(question, lambda answer: save(path) if is_yes(answer) else None)
        else:
            save(path)

    app.ask(Message("settings.file_name"), named, "experiment.toml")


def ask_before_leaving(app: TutorApp, lab: Lab, leave: Action) -> None:
    def discard() -> None:
        lab.let_edits_go()
        leave()

    lab.pause()
    items: list[tuple[object, Action]] = [
        (Message("lab.leaving.save"), partial(ask_to_save, app, lab, saving.setup_of, leave)),
        (Message("lab.leaving.discard"), discard),
        (Message("lab.leaving.stay"), app.redraw),
    ]
    app.open(Menu(app, Message("lab.leaving.title"), items))
