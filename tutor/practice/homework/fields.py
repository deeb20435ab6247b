"""The fields in which a student describes an assignment, and the experiment that they make."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tutor.errors import TutorError
from tutor.i18n import Message, t, topic
from tutor.models.activations import JUMPS, SLOPED
from tutor.practice.answers import read_number

MODELS = ("network", "perceptron", "logistic", "neuron", "bernoulli", "gaussian")
LOSSES: dict[str, dict[str, Any]] = {
    "whole": {"loss_scale": 2},
    "cross-entropy": {"loss": "cross-entropy"},
}
Texts = Mapping[str, str]


@dataclass(frozen=True)
class Field:
    id: str
    default: str = ""
    options: tuple[str, ...] = ()
    layer: Message | str = ""

    @property
    def kind(self) -> str:
        return self.id.partition(" ")[0]

    @property
    def label(self) -> str:
        label = " ".join(t(f"check.field.{self.kind}", layer=self.layer).split())
        return (
            label
            if self.layer or not label.isascii() or len(label) < 2
            else label[0].upper() + label[1:]
        )

    def text(self, texts: Texts) -> str:
        text = texts.get(self.id, self.default)
        return self.default if self.options and text not in self.options else text


def option_text(option: str) -> str:
    return t(f"check.option.{option}") if option in topic("check")["option"] else option


def choice(name: str, *options: str, layer: Message | str = "") -> Field:
    return Field(name, options[0], options, layer)


def fields(model: str, texts: Texts) -> list[Field]:
    """A model's fields. Each starts with a small example, to show its form."""
    if model == "bernoulli":
        return [Field("heads", "3"), Field("tosses", "5"), Field("p", "0.4")]
    if model == "gaussian":
        return [Field("samples", "2 3 7"), Field("mean", "3"), Field("sigma", "2")]
    notations = ("bias", "threshold") if model == "logistic" else ("threshold", "bias")
    found = [Field("x", "1 0.5"), Field("y", "1"), choice("notation", *notations)]
    depth = choice("depth", "1", "2", "3", "0")
    hidden = int(depth.text(texts)) if model == "network" else 0
    if model == "network":
        found.append(depth)
    for number in range(1, hidden + 1):
        layer = Message("check.layer.hidden", number=number if hidden > 1 else "")
        found += _layer(str(number), layer, SLOPED, "0.2 -0.4; 0.7 0.3", "0.1 -0.2")
    activations = {
        "network": (*SLOPED, "softmax"),
        "perceptron": JUMPS,
        "neuron": (*SLOPED, *JUMPS),
    }
    layer_name = Message("check.layer.output") if model == "network" else ""
    found += _layer("output", layer_name, activations.get(model, ()), "0.6 -0.9", "0.4")
    if model == "perceptron":
        found.append(choice("rule", "error", "margin"))
    if texts.get("activation output", "step" if model == "perceptron" else "") in JUMPS:
        found.append(choice("step_at_zero", "high", "low"))
    elif model != "logistic":
        found.append(choice("loss", "half", "whole", "cross-entropy"))
    found += [Field("rate", "0.1"), choice("batch", "one", "sum", "mean")]
    if model != "perceptron":
        found += [Field("momentum"), Field("l2")]
    return [*found, choice("frozen", "updated", "fixed")]


def _layer(
    key: str, name: Message | str, functions: tuple[str, ...], weights: str, offsets: str
) -> list[Field]:
    found = [choice(f"activation {key}", *functions, layer=name)] if functions else []
    return [
        *found,
        Field(f"weights {key}", weights, (), name),
        Field(f"offsets {key}", offsets, (), name),
    ]


def _rows(field: Field, texts: Texts) -> list[list[float]]:
    """Rows end with ; or with a bracket, so that a pasted [[1, 0], [0, 1]] reads too."""
    text = unicodedata.normalize("NFKC", field.text(texts)).replace("、", ",")
    rows = []
    for row in re.split(r"[;\])]", text):
        values = []
        for word in re.findall(r"[^\s,\[(]+", row):
            try:
                values.append(read_number(word).value)
            except TutorError:
                raise TutorError("check.form.numbers", place=field.label, typed=word[:20]) from None
        rows += [values] if values else []
    return rows


def experiment_keys(model: str, texts: Texts) -> dict[str, Any]:
    by_id = {field.id: field for field in fields(model, texts)}

    def flat(name: str) -> list[float]:
        return [value for row in _rows(by_id[name], texts) for value in row]

    def single(*names: str) -> dict[str, float]:
        values = {name: flat(name) for name in names if name in by_id}
        if crowded := [name for name in values if len(values[name]) > 1]:
            raise TutorError("check.form.one_number", place=by_id[crowded[0]].label)
        return {name: found[0] for name, found in values.items() if found}

    def chosen(name: str) -> str:
        return by_id[name].text(texts) if name in by_id else ""

    homework = {"model": model, "answers": {}}
    if model == "bernoulli":
        return homework | {"data": single("heads", "tosses"), "start": single("p")}
    if model == "gaussian":
        return homework | {"data": {"x": flat("samples")}, "start": single("mean", "sigma")}
    x, y = (_rows(by_id[name], texts) for name in "xy")
    if len(y) == 1 and len(y[0]) == len(x):  # one target each, typed without the ;
        y = [[value] for value in y[0]]
    train: dict[str, Any] = single("rate", "momentum", "l2") | {
        "freeze_offsets": chosen("frozen") == "fixed"
    }
    train |= {"optimizer": "momentum"} if train.get("momentum") else {}
    train |= {"batch": "all", "reduce": chosen("batch")} if chosen("batch") != "one" else {}
    train |= {"rule": chosen("rule")} if chosen("rule") else {}
    layers = []
    for key in (name.partition(" ")[2] for name in by_id if name.startswith("weights")):
        layer = {
            "activation": chosen(f"activation {key}"),
            "weights": _rows(by_id[f"weights {key}"], texts),
            "thresholds" if chosen("notation") == "threshold" else "biases": flat(f"offsets {key}"),
        }
        layers.append({name: value for name, value in layer.items() if value})
    keys = {
        "model": model,
        "notation": chosen("notation"),
        "data": {"x": x, "y": y},
        "train": train,
    }
    loss = LOSSES.get(chosen("loss"), {})
    return keys | {"layers": layers, "step_at_zero": int(chosen("step_at_zero") != "low")} | loss
