"""A run's loss so far, found from its checkpoints when someone looks."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tutor.models import Array
from tutor.training.measure import Evaluator, Score, some
from tutor.training.run import THINNING, Run
from tutor.training.setup import Setup
from tutor.training.step import State


@dataclass(frozen=True)
class Series:
    kind: str
    """train, test or pinned."""
    steps: Array
    losses: Array

    def before(self, step: int) -> "Series":
        """Without its last point, if that is the result of this step."""
        end = -1 if self.steps[-1] == step and self.kind != "pinned" else None
        return Series(self.kind, self.steps[:end], self.losses[:end])


@lru_cache(maxsize=8)
def evaluators(setup: Setup) -> dict[str, Evaluator]:
    """Evaluators on few enough rows that a step is drawn as fast for a large table as a small one."""
    most = 400 if setup.is_large else 1000
    sets = {"train": setup.samples.train, "test": setup.samples.test}
    return {kind: Evaluator(setup, some(rows, most)) for kind, rows in sets.items() if len(rows)}


def scores(setup: Setup, parameters: Array) -> dict[str, Score]:
    """On each of the evaluators."""
    return _scores(setup, parameters.tobytes())


@lru_cache(maxsize=4)  # the loss curve's last point and the panel's title ask for the same
def _scores(setup: Setup, parameters: bytes) -> dict[str, Score]:
    return {
        kind: evaluator.score(np.frombuffer(parameters))
        for kind, evaluator in evaluators(setup).items()
    }


def states_so_far(run: Run, most: int) -> list[State]:
    """At most about `most` evenly spaced checkpoints, and the present state."""
    count, stride = bisect_right(run.checkpoints, run.step, key=lambda state: state.step), 1
    while count > most * stride:
        stride *= THINNING
    states = run.checkpoints[:count:stride]
    is_current = (states[-1].step, states[-1].events) == (run.step, run.applied)
    return states if is_current else [*states, run.state()]


def loss_curves(run: Run) -> list[Series]:
    work = len(evaluators(run.setup)["train"].rows) * len(run.parameters)
    states = states_so_far(run, max(24, min(300, 6_000_000 // work)))
    if run.step == 0:
        states = states[-1:]
    states[-1].losses.update((k, s.loss) for k, s in scores(run.setup, run.parameters).items())
    for state in states:
        if not state.losses:
            for kind, evaluator in evaluators(run.setups[state.events]).items():
                state.losses[kind] = evaluator.loss(state.parameters)
    steps = np.array([state.step for state in states], dtype=float)
    return [
        Series(kind, steps, np.array([state.losses.get(kind, np.nan) for state in states]))
        for kind in evaluators(run.setup)
    ]
