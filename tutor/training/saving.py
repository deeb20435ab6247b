"""Writing a run back out as an experiment file."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from tutor.errors import TutorError
from tutor.files import TOML_LIMIT
from tutor.models.likelihoods import Coin, Gaussian
from tutor.training.experiment import Experiment, Layer, Start
from tutor.training.run import Run

LIST_OF_NUMBERS = re.compile(r"\[\n(?: +[-+\d.e]+,\n)+ *\]")


def to_toml(experiment: Experiment) -> str:
    import tomli_w

    keys: dict[str, Any] = msgspec.to_builtins(experiment)
    if experiment.is_likelihood:  # its default depends on the other keys
        keys.setdefault("train", {})["rate"] = experiment.train.rate
    text = tomli_w.dumps({key: value for key, value in keys.items() if value != {}})
    return LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[0].split()[1:-1])[:-1]}]", text)


def setup_of(run: Run) -> Experiment:
    """The experiment that replays this run, with the edits that lie ahead as well as behind."""
    replayed = structs.replace(run.setups[0].experiment, events=list(run.events))
    last = run.setups[-1]
    is_all_at_start = all(event.step == 0 for event in run.events)
    if is_all_at_start and np.array_equal(Run(replayed).parameters, last.start):
        return last.experiment
    return replayed


def trained(run: Run) -> Experiment:
    """The experiment that starts from this run's present parameters."""
    setup, model = run.setup, run.setup.build(run.parameters)
    if isinstance(model, Coin | Gaussian):
        return structs.replace(setup.experiment, start=Start(**model.values()))
    key = "thresholds" if setup.notation == "threshold" else "biases"
    layers = [
        {"activation": name, "weights": layer[:, :-1].tolist(), key: layer[:, -1].tolist()}
        for name, layer in zip(setup.activations, setup.layers(run.parameters), strict=True)
    ]
    return structs.replace(setup.experiment, layers=msgspec.convert(layers, list[Layer]))


def destination(typed: str) -> Path:
    """Always a .toml file, so that saving can never replace a table."""
    name = typed.strip().strip("\"'")
    if not name:
        raise TutorError("settings.no_name")
    return Path(os.path.expanduser(name if name.lower().endswith(".toml") else f"{name}.toml"))  # noqa: PTH111 (never raises)


def save(experiment: Experiment, path: Path) -> None:
    """Write the file whole or not at all, with any table named relative to it."""
    try:
        if table := experiment.data.file:
            source, folder = Path(table).resolve(), path.resolve().parent
            relative = (
                Path(os.path.relpath(source, folder)) if source.anchor == folder.anchor else source
            )
            experiment = structs.replace(
                experiment, data=structs.replace(experiment.data, file=relative.as_posix())
            )
        content = to_toml(experiment).encode("utf-8")
        if len(content) > TOML_LIMIT:
            raise TutorError("settings.too_large", file=path)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise TutorError(
            "settings.not_saved", file=path, cause=getattr(error, "strerror", error)
        ) from None
