"""What one look at a network shows to be in the way of its learning."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tutor.i18n import Message
from tutor.models import Array
from tutor.models.network import Layer
from tutor.training.measure import Evaluator, some
from tutor.training.setup import LossKind

# Shares of the loss that a model has if it ignores its inputs.
IMPERFECT, POOR = 0.05, 0.4
FLAT_SLOPE = 0.04  # of the steepest
MOST_SAMPLES = 1000


class Cause(StrEnum):
    EQUAL_WEIGHTS = "equal-weights"
    NO_OFFSETS = "no-offsets"
    TARGET_RANGE = "target-range"
    SATURATED = "saturated"
    DEAD = "dead"
    VANISHING = "vanishing"
    NO_HIDDEN_LAYER = "no-hidden-layer"
    RATE_HIGH = "rate-high"
    RATE_LOW = "rate-low"
    OVERFITTING = "overfitting"


class Finding(NamedTuple):
    cause: Cause
    words: Message
    """The evidence, and the remedy."""


def finding(cause: Cause, key: str = "", **values: object) -> Finding:
    return Finding(cause, Message(f"causes.{key or cause}", **values))


class Symptoms:
    @np.errstate(all="ignore")
    def __init__(self, evaluator: Evaluator, parameters: Array) -> None:
        if len(evaluator.rows) > MOST_SAMPLES:
            evaluator = Evaluator(evaluator.setup, some(evaluator.rows, MOST_SAMPLES))
        self.evaluator, self.setup = evaluator, evaluator.setup
        self.network = self.setup.network(parameters)
        self.losses = self.network.losses(evaluator.x, evaluator.y)
        self.network.backward(evaluator.x, evaluator.y)

    @property
    def misfit(self) -> float:
        """0 for a perfect fit, and 1 for a model that ignores its inputs."""
        return float(self.losses.mean()) / self.setup.blind_loss

    @np.errstate(all="ignore")
    def gradient_sizes(self) -> list[float]:
        """For each layer, the root mean square over its weights and the samples."""
        return [
            float(np.sqrt(((layer.delta**2).mean(axis=0) * (layer.x**2).mean(axis=0)).mean()))
            for layer in self.network.layers
        ]

    @np.errstate(all="ignore")
    def blockages(self) -> list[Finding]:
        """What no amount of training will get past."""
        if self.setup.is_perceptron:
            return []
        if out_of_range := list(self._targets_out_of_range()):
            return out_of_range  # they saturate whatever strives for them
        return [*self._equal_weights(), *self._jumps(), *self._flat_output(), *self._flat_layers()]

    @np.errstate(all="ignore")
    def hindrances(self) -> list[Finding]:
        """What slows training, whether or not it ends well."""
        found = [
            self._flat_units(number, layer)
            for number, layer in enumerate(self.network.layers[:-1], 1)
            if _are_flat(layer).any()
        ]
        first, last = (abs(layer.delta).mean() for layer in (self.network.layers[0], self._output))
        if not found and 0 < first < last * self.setup.error_size / 100:
            found.append(finding(Cause.VANISHING, share=first / last / self.setup.error_size))
        return found

    @cached_property
    def unscaled(self) -> Message | None:
        """The remedy, if some input is far from the size that rates and first weights suit."""
        inputs = self.evaluator.x[:-1]
        for name, values in zip(self.setup.input_names, inputs, strict=True):
            size, spread = abs(values).max(), np.ptp(values)
            if size > 20 or 0 < spread < max(0.05, size / 10):
                return Message("causes.standardise", name=name, low=values.min(), high=values.max())
        return None

    @property
    def _output(self) -> Layer:
        return self.network.output

    def _targets_out_of_range(self) -> Iterator[Finding]:
        f, y = self._output.f, self.evaluator.y
        beyond = (y - y.clip(f.low, f.high)) ** 2
        floor = self.setup.experiment.loss_scale / 2 * beyond.sum(axis=0).mean()
        if floor > max(self.setup.blind_loss / 100, self.losses.mean() / 10):
            yield finding(Cause.TARGET_RANGE, output=f.name, low=y.min(), high=y.max())

    def _equal_weights(self) -> Iterator[Finding]:
        for number, (layer, above) in enumerate(pairwise(self.network.layers), 1):
            wiring = np.hstack([layer.w, above.w[:, :-1].T])
            if len(wiring) > 1 and np.allclose(wiring, wiring[0], rtol=1e-6, atol=0):
                yield finding(Cause.EQUAL_WEIGHTS, count=len(wiring), layer=number)
                return

    def _jumps(self) -> Iterator[Finding]:
        for layer in self.network.layers:
            if layer.f.is_jump:
                yield finding(Cause.VANISHING, "jump", function=layer.f.name)
                return

    def _flat_output(self) -> Iterator[Finding]:
        """Most of the loss is on samples where the output has no slope. Cross-entropy needs none."""
        f, a = self._output.f, self._output.a
        if self.setup.loss != LossKind.SQUARED or f.is_jump:
            return
        is_flat = (a * (1 - a) if f.is_joint else f.slope(self._output.z)) < (
            FLAT_SLOPE * f.steepest
        )
        errors = (a - self.evaluator.y) ** 2
        if errors[is_flat].sum() > errors.sum() / 2:
            count = int((is_flat & (errors > 0)).any(axis=0).sum())
            if f.name == "relu":
                yield finding(Cause.DEAD, "dead_output", count=count, all=a.shape[1])
            else:
                remedy = self.unscaled or Message("causes.unsaturate_output")
                facts = {"count": count, "all": a.shape[1], "remedy": remedy}
                yield finding(Cause.SATURATED, "saturated_output", **facts)

    def _flat_layers(self) -> Iterator[Finding]:
        for number, layer in enumerate(self.network.layers[:-1], 1):
            if _are_flat(layer).mean() >= 0.75:
                yield self._flat_units(number, layer)
                return

    def _flat_units(self, number: int, layer: Layer) -> Finding:
        cause = Cause.DEAD if layer.f.name == "relu" else Cause.SATURATED
        remedy = self.unscaled or Message(
            "causes.revive" if cause is Cause.DEAD else "causes.unsaturate"
        )
        count = int(_are_flat(layer).sum())
        return finding(cause, count=count, all=len(layer.w), layer=number, remedy=remedy)


def _are_flat(layer: Layer) -> np.ndarray:
    """For each hidden unit: a ReLU that is always off, or another with hardly ever any slope."""
    if layer.f.is_jump:
        return np.zeros(len(layer.w), dtype=bool)
    share = (layer.f.slope(layer.z) < FLAT_SLOPE * layer.f.steepest).mean(axis=1)
    return np.asarray(share >= (1 if layer.f.name == "relu" else 0.9))
