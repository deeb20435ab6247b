"""What a check took for granted."""

from tutor.i18n import Message, listed
from tutor.text.numbers import number
from tutor.training.setup import LossKind, Setup, layer_specs


def assumptions(setup: Setup) -> list[Message]:
    """Each thing on which courses differ, as this experiment has it."""
    experiment, train = setup.experiment, setup.train

    def said(key: str, **values: object) -> Message:
        return Message(f"check.assumed.{key}", **values)

    if experiment.is_likelihood:
        start = setup.likelihood().values().items()
        point = listed(f"{key} = {number(value)}" for key, value in start)
        return [said(experiment.model), said("start", point=point), said("ln")]
    shape = "-".join(map(str, setup.sizes))
    found = [
        said(
            "model",
            model=Message(f"check.option.{experiment.model}"),
            shape=shape,
            activations=listed(setup.activations),
        )
    ]
    found.append(said(setup.notation))
    found.append(said("online") if setup.batch == 1 else said(train.reduce, count=setup.batch))
    if setup.loss == LossKind.SQUARED:
        found.append(
            said(
                {1.0: "half", 2.0: "no_half"}.get(experiment.loss_scale, "scaled"),
                scale=number(experiment.loss_scale / 2),
            )
        )
    else:
        found.append(said(setup.loss))
    for jump in setup.jumps:
        value = 1 if experiment.step_at_zero else 0 if jump == "step" else -1
        found.append(said("tie", function=jump, value=number(value)))
    found.append(said(train.optimizer, rate=number(setup.rate), momentum=number(train.momentum)))
    found += [
        said(key, value=number(getattr(train, key))) for key in ("l2", "l1") if getattr(train, key)
    ]
    if train.freeze_offsets:
        found.append(said("frozen"))
    if train.order != "given":
        found.append(said("shuffled"))
    if any(layer.weights is None for layer in layer_specs(experiment)):
        found.append(said("random" if setup.start.any() else "zeros"))
    return found
