"""Exercises on networks, in the book's notation or with biases."""

from random import Random

from tutor.i18n import Message
from tutor.practice.exercises.exercise import Exercise
from tutor.practice.skills.drawing import (
    RATES,
    Keys,
    each,
    inputs,
    layer,
    says,
    signal,
    step_exercise,
)
from tutor.worked.names import Name, Role

LOSS, RATE = Name(Role.LOSS), Name(Role.RATE)
HIDDEN = [signal(Role.OUT, 1, unit) for unit in (1, 2)]


def _network(
    rng: Random, plan: Random, level: int, outputs: int, softmax: bool = False
) -> tuple[Keys, list[Message], list[Name]]:
    """The experiment, its description, and its outputs. The first level keeps to the book."""
    offsets = "biases" if level > 1 and plan.random() < 0.3 else "thresholds"
    y = plan.sample([1, 0, 0][: max(2, outputs)], outputs)
    while True:
        x, first = inputs(rng, 2, 2), layer(rng, 2, 2, offsets, 0.9)
        if all(abs(a * x[0] + b * x[1]) < 1.5 for a, b in first["weights"]):  # far from flat
            break
    keys: Keys = {
        "model": "network",
        "loss": "cross-entropy" if softmax else "squared",
        "data": {"x": [x], "y": [y]},
        "train": {"rate": rng.choice(RATES[2:])},
        "layers": [first, layer(rng, 2, outputs, offsets, 2)],
    }
    if softmax:
        keys["layers"][1]["activation"] = "softmax"
    prompt = [Message("prompts.softmax" if softmax else "prompts.network", outputs=outputs)]
    names = [signal(Role.OUT, 2, unit + 1) for unit in range(outputs)]
    return keys, [*prompt, *says(f"network_{offsets}")], names


def _with_errors(keys: Keys, prompt: list[Message]) -> list[Message]:
    is_book = "thresholds" in keys["layers"][0]
    loss = ["squared"] if keys["loss"] == "squared" else []
    return [*prompt, *says(*loss, "errors_book" if is_book else "errors_layers")]


def _offset(neuron: Name) -> Name:
    return Name(Role.OLD, neuron.layer, neuron.unit)


def forward(rng: Random, level: int, plan: Random) -> Exercise:
    keys, prompt, outputs = _network(rng, plan, level, 2 if level == 3 else 1)
    asked = [plan.choice(HIDDEN)] if level == 1 else [*HIDDEN, *outputs]
    weights = [Name(Role.OLD, 1, unit, source) for unit in (1, 2) for source in (1, 2)]
    return step_exercise(keys, prompt, asked, each(Role.NET, asked), weights)


def output_gradient(rng: Random, level: int, plan: Random) -> Exercise:
    keys, prompt, outputs = _network(rng, plan, level, 2 if level == 3 else 1)
    prompt, errors = _with_errors(keys, prompt), each(Role.ERROR, outputs)
    nets = each(Role.NET, outputs)
    if "thresholds" in keys["layers"][0]:
        nets += map(_offset, outputs)
    if level == 1:
        return step_exercise(keys, prompt, errors, also_given=nets)
    unit = plan.choice(outputs).unit
    changes = [Name(Role.CHANGE, 2, unit, source) for source in (plan.randint(1, 2), 0)]
    asked = [*errors, *changes] if level == 2 else [*outputs, LOSS, *errors, *changes]
    return step_exercise(keys, prompt, asked, each(Role.GRAD, changes), nets)


def hidden_gradient(rng: Random, level: int, plan: Random) -> Exercise:
    keys, prompt, outputs = _network(rng, plan, level, 1 if level == 1 else 2)
    errors = each(Role.ERROR, HIDDEN)
    asked = [*each(Role.ERROR, outputs), *errors] if level == 3 else [plan.choice(errors)]
    weights = [Name(Role.OLD, 2, name.unit, source) for name in outputs for source in (1, 2)]
    return step_exercise(keys, _with_errors(keys, prompt), asked, also_given=[*weights, RATE])


def backprop_step(rng: Random, level: int, plan: Random) -> Exercise:
    keys, prompt, outputs = _network(rng, plan, level, 2 if level == 3 else 1)
    prompt = [*_with_errors(keys, prompt), *says("descend")]
    above, below, source = plan.choice(outputs).unit, plan.randint(1, 2), plan.randint(1, 2)
    new = [
        Name(Role.NEW, *at)
        for at in ((2, above, below), (2, above, 0), (1, below, source), (1, below, 0))
    ]
    errors = [
        *each(Role.ERROR, outputs),
        *each(Role.ERROR, HIDDEN if level == 3 else [HIDDEN[below - 1]]),
    ]
    signals = [*HIDDEN, *outputs] if level == 3 else []
    if level == 1:
        new, errors = [plan.choice(new)], []
    through = [*each(Role.NET, signals), *each(Role.GRAD, new), *each(Role.CHANGE, new)]
    return step_exercise(keys, prompt, [*signals, *errors, *new], through)


def multi_output(rng: Random, level: int, plan: Random) -> Exercise:
    keys, prompt, outputs = _network(rng, plan, level, 3, softmax=True)
    if level == 1:
        return step_exercise(keys, prompt, [plan.choice(outputs)])
    if level == 2:
        return step_exercise(keys, prompt, [*outputs, LOSS])
    chosen = plan.choice(outputs)
    new = [Name(Role.NEW, 2, chosen.unit, plan.randint(1, 2))]
    prompt = [*_with_errors(keys, prompt), *says("descend")]
    through = [*each(Role.NET, outputs), *each(Role.GRAD, new), *each(Role.CHANGE, new)]
    return step_exercise(keys, prompt, [*outputs, LOSS, chosen.to(Role.ERROR), *new], through)
