"""Exercises whose answers are formulas. Their sheets have the same named parts as a step's."""

from collections.abc import Collection
from random import Random

from tutor.i18n import Message
from tutor.practice.exercises.exercise import Derivation, Exercise
from tutor.practice.skills.drawing import Keys, inputs, layer, says
from tutor.worked.expression import (
    Expr,
    Part,
    PartKind,
    Ref,
    call,
    product,
)
from tutor.worked.formulas import FormulaSheet, Labels
from tutor.worked.names import Name, Role
from tutor.worked.notation import LETTERS

LATEX = {letter: latex for letter, (_, latex) in LETTERS.items() if len(letter) == 1}
LATEX |= {"∂": r"\partial", "Δ": r"\Delta", "′": "'", "−": "-"}
LATEX |= {mark: f"{{}}_{{{index}}}" for mark, index in zip("ₕᵢⱼ₁₂", "hij12", strict=True)}
ENTROPY = "−[y ln ŷ + (1 − y) ln(1 − ŷ)]"
LOGISTIC_LOSSES = {"entropy": ENTROPY, "penalty": f"{ENTROPY} + ½λΣⱼ θⱼ²", "squared": "½(ŷ − y)²"}
NETWORK_LOSSES = {
    "squared": "½Σⱼ(ŷⱼ − yⱼ)²",
    "cross-entropy": "−Σⱼ[yⱼ ln ŷⱼ + (1 − yⱼ) ln(1 − ŷⱼ)]",
}
OTHER_NETWORKS = (("tanh", "squared"), ("tanh", "cross-entropy"), ("sigmoid", "cross-entropy"))
HIDDEN = {"sigmoid": "σ", "tanh": "tanh"}


class Derived:
    """The symbols of one derivation, and the lines that can be asked in it."""

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.lines: dict[Name, Expr | float] = {}
        self.labels: dict[Name, tuple[str, str, str]] = {}
        self.spellings: dict[str, Name] = {}
        self.asks: dict[str, tuple[Name, tuple[Name, ...]]] = {}
        self.hints: dict[str, str] = {}
        """The key of a question's hint, where it is not the question's own word."""

    def _add(self, name: Name, word: str, text: str, line: Expr | float) -> Ref:
        latex = "".join(f"{LATEX[c]} " if c in LATEX else c for c in text).replace("ln", r"\ln ")
        self.lines[name], self.labels[name] = line, (word, text, latex)
        return Ref(name)

    def symbol(
        self,
        words: str,
        text: str,
        line: Expr | None = None,
        name: Name | None = None,
        layer: int = 0,
    ) -> Ref:
        """With no line, it takes random values."""
        word = words.split()[0]
        name = name or Name(Role.SYMBOL, layer, len(self.lines) + 1)
        self.spellings |= dict.fromkeys(words.split(), name)
        return self._add(name, word, text, line or 0.5)

    def ask(
        self,
        word: str,
        text: str,
        line: Expr,
        *using: Ref,
        role: Role = Role.DERIVATIVE,
        layer: int = 2,
        source: int = 1,
    ) -> None:
        name = Name(role, layer, len(self.asks) + 1, source)
        self.asks[word] = self._add(name, word, text, line).name, tuple(ref.name for ref in using)

    def exercise(
        self, words: list[str], example: Keys, shorthands: Collection[Ref] = (), **setting: str
    ) -> Exercise:
        """A shorthand, such as g, may be typed only where the question offers it."""
        free = [name for name, line in self.lines.items() if isinstance(line, float)]

        def point(rng: Random) -> dict[Name, float]:
            return {name: rng.uniform(0.2, 0.9) for name in free}

        questions = []
        for word in words:
            name, using = self.asks[word]
            barred = {ref.name for ref in shorthands} - set(using)
            spellings = {word: name for word, name in self.spellings.items() if name not in barred}
            hint = Message(f"prompts.derive.{self.topic}.{self.hints.get(word, word)}")
            questions.append(Derivation(name, using, spellings, point, hint))
        sheet = FormulaSheet(Labels(self.labels), self.lines)
        opening = Message(f"prompts.derive.{self.topic}.prompt", **setting)
        prompt = [opening, *says(f"derive.{self.topic}.typing")]
        return Exercise(prompt, questions, sheet, experiment=example)


def _slope(out: Expr) -> Expr:
    return Part(PartKind.SLOPE, out * (1 - out))


def _example(rng: Random, keys: Keys, offsets: str, *activations: tuple[str, int]) -> Keys:
    """Numbers for the model that is being derived, on which its formulas can be tried."""
    layers = [layer(rng, 2, units, offsets) | {"activation": f} for f, units in activations]
    return keys | {
        "data": {"x": [inputs(rng, 2)], "y": [[1, 0][: activations[-1][1]]]},
        "layers": layers,
    }


def logistic(rng: Random, level: int, plan: Random) -> Exercise:
    """The book's loss half of the time; otherwise with a penalty, or the squared loss."""
    loss = plan.choice(("entropy", "entropy", "penalty", "squared")) if level > 1 else "entropy"
    sheet = Derived("logistic")
    x, theta = sheet.symbol("x", "xⱼ"), sheet.symbol("theta", "θⱼ")
    eta, y = sheet.symbol("eta", "η"), sheet.symbol("y", "y", name=Name(Role.Y))
    z = sheet.symbol("z", "z", name=Name(Role.NET, 2))
    y_hat = sheet.symbol("yhat", "ŷ", call("sigmoid", z), Name(Role.OUT, 2))
    rest, by_x, miss = 1 - y_hat, Part(PartKind.INPUT, x), Part(PartKind.ERROR, y_hat - y)
    sheet.ask("slope", "∂ŷ/∂z", _slope(y_hat), y_hat)
    sheet.ask("net", "∂z/∂θⱼ", x, x, theta)
    sheet.ask("ln", "∂ln ŷ/∂ŷ", 1 / y_hat, y_hat)
    sheet.ask("ln_rest", "∂ln(1 − ŷ)/∂ŷ", Part(PartKind.INNER_MINUS, -(1 / rest)), y_hat)
    sheet.ask("output", "∂ŷ/∂θⱼ", _slope(y_hat) * by_x, y_hat, x)
    sheet.ask("output_bias", "∂ŷ/∂b", _slope(y_hat), y_hat)
    sheet.ask("hit_net", "∂ln ŷ/∂z", rest, y_hat)
    sheet.ask("miss_net", "∂ln(1 − ŷ)/∂z", Part(PartKind.INNER_MINUS, -y_hat), y_hat)
    sheet.ask("hit", "∂ln ŷ/∂θⱼ", rest * by_x, y_hat, x)
    sheet.ask("miss", "∂ln(1 − ŷ)/∂θⱼ", Part(PartKind.INNER_MINUS, -(y_hat * by_x)), y_hat, x)
    keys: Keys = {"model": "logistic"}
    by_z, role, using = [miss], Role.ENTROPY_GRAD, [y_hat, y, x]
    if loss == "squared":
        by_z, role, keys = (
            [miss, Part(PartKind.SLOPE, y_hat * rest)],
            Role.ERROR,
            {"model": "neuron"},
        )
        sheet.ask("loss", "∂J/∂ŷ", miss, y_hat, y)
        sheet.hints["grad"] = "grad_squared"
    grad = product(*by_z, by_x)
    if loss == "penalty":
        strength, keys["train"] = sheet.symbol("lambda", "λ"), {"l2": 0.1}
        grad, using = grad + Part(PartKind.PENALTY, strength * theta), [*using, strength, theta]
        sheet.hints["grad"] = "grad_penalty"
    rate = Part(PartKind.RATE, eta)
    sheet.ask("grad", "∂J/∂θⱼ", grad, *using, role=role)
    sheet.ask("grad_bias", "∂J/∂b", product(*by_z), y_hat, y, role=role)
    sheet.ask("change", "Δθⱼ", -(rate * grad), eta, *using, role=Role.CHANGE)
    sheet.ask("change_bias", "Δb", -product(rate, *by_z), eta, y_hat, y, role=Role.CHANGE)
    first, last = (
        plan.choice(("slope", "output")),
        plan.choice(("grad_bias", "change", "change_bias")),
    )
    if level == 1:
        words = [plan.choice(list(sheet.asks)[:8])]
    elif loss == "squared":
        words = ["loss", first, "grad", last][: level + 1]
    elif level == 3:
        words = ["hit", "miss", "grad", last]
    elif loss == "penalty":
        words = ["hit", "miss", "grad"]
    else:
        words = [first, *plan.choice((("hit", "miss"), ("hit_net", "miss_net")))]
    example = _example(rng, keys, "biases", ("sigmoid", 1))
    return sheet.exercise(words, example, loss=LOGISTIC_LOSSES[loss])


def backprop(rng: Random, level: int, plan: Random) -> Exercise:
    """The book's network half of the time; otherwise with tanh, cross-entropy or both."""
    hidden, loss = plan.choice([*OTHER_NETWORKS, *[("sigmoid", "squared")] * len(OTHER_NETWORKS)])
    sheet = Derived("backprop")
    x, eta = sheet.symbol("x", "xᵢ"), sheet.symbol("eta", "η")
    y = sheet.symbol("y", "yⱼ", name=Name(Role.Y))
    v, w = sheet.symbol("v", "vᵢₕ"), sheet.symbol("w", "wₕⱼ")
    alpha = sheet.symbol("alpha", "αₕ", name=Name(Role.NET, 1))
    beta = sheet.symbol("beta", "βⱼ", name=Name(Role.NET, 2))
    gamma, theta = sheet.symbol("gamma", "γₕ"), sheet.symbol("theta", "θⱼ")
    b = sheet.symbol("b", "bₕ", call(hidden, alpha - gamma), Name(Role.OUT, 1))
    y_hat = sheet.symbol("yhat", "ŷⱼ", call("sigmoid", beta - theta), Name(Role.OUT, 2))
    w1, w2 = (
        sheet.symbol(f"w{j} w_{j} wh{j} w_h{j} w_h_{j} w_(h{j})", f"wₕ{'₁₂'[j - 1]}")
        for j in (1, 2)
    )
    g1, g2 = (sheet.symbol(f"g{j} g_{j}", f"g{'₁₂'[j - 1]}") for j in (1, 2))
    by_output: Expr = Part(PartKind.ERROR, y_hat - y)
    g_line: Expr = Part(PartKind.ERROR, y - y_hat)
    hidden_slope = _slope(b)
    if loss == "squared":
        g_line = _slope(y_hat) * g_line
    else:
        by_output = (y_hat - y) / (y_hat * (1 - y_hat))
        sheet.hints |= {"loss": "loss_entropy", "g": "g_entropy"}
    if hidden == "tanh":
        hidden_slope = Part(PartKind.SLOPE, 1 - b**2)
        sheet.hints |= {"hidden_slope": "tanh_slope", "e": "e_tanh"}
    paths = Part(PartKind.BACK_WEIGHT, w1) * g1 + Part(PartKind.BACK_WEIGHT, w2) * g2
    e_line = hidden_slope * Part(PartKind.PATHS, paths)
    g, e = sheet.symbol("g", "gⱼ", g_line), sheet.symbol("e", "eₕ", e_line, layer=1)
    rate, by_b, by_x = Part(PartKind.RATE, eta), Part(PartKind.INPUT, b), Part(PartKind.INPUT, x)
    sheet.ask("loss", "∂E/∂ŷⱼ", by_output, y_hat, y)
    sheet.ask("slope", "∂ŷⱼ/∂βⱼ", _slope(y_hat), y_hat)
    sheet.ask("net", "∂βⱼ/∂bₕ", w, w, b)
    sheet.ask("hidden_slope", "∂bₕ/∂αₕ", hidden_slope, b, layer=1)
    sheet.ask("hidden_net", "∂αₕ/∂vᵢₕ", x, x, v)
    sheet.ask("net_weight", "∂βⱼ/∂wₕⱼ", b, w, b)
    sheet.ask("by_theta", "∂ŷⱼ/∂θⱼ", -_slope(y_hat), y_hat)
    sheet.ask("by_gamma", "∂bₕ/∂γₕ", -hidden_slope, b, layer=1)
    links = list(sheet.asks)
    sheet.ask(
        "g", "gⱼ", g_line, y_hat, y, role=Role.ERROR if loss == "squared" else Role.ENTROPY_GRAD
    )
    sheet.ask("e", "eₕ", e_line, b, w1, w2, g1, g2, role=Role.ERROR, layer=1)
    sheet.ask("by_hidden", "∂E/∂bₕ", -Part(PartKind.PATHS, paths), w1, w2, g1, g2, layer=1)
    sheet.ask("grad_w", "∂E/∂wₕⱼ", -(g * by_b), g, b, role=Role.GRAD)
    sheet.ask("grad_v", "∂E/∂vᵢₕ", -(e * by_x), e, x, role=Role.GRAD, layer=1)
    sheet.ask("dw", "Δwₕⱼ", rate * g * by_b, eta, g, b, role=Role.CHANGE)
    sheet.ask("dtheta", "Δθⱼ", -(rate * g), eta, g, role=Role.CHANGE, source=0)
    sheet.ask("dv", "Δvᵢₕ", rate * e * by_x, eta, e, x, role=Role.CHANGE, layer=1)
    sheet.ask("dgamma", "Δγₕ", -(rate * e), eta, e, role=Role.CHANGE, layer=1, source=0)
    above, below = plan.choice(("grad_w", "dtheta", "dw")), plan.choice(("dv", "dgamma", "grad_v"))
    halves = [plan.choice(("loss", "slope")), "g", above], ["by_hidden", "hidden_slope", "e"]
    words = [[plan.choice(links)], plan.choice(halves), ["g", above, "e", below]][level - 1]
    keys = _example(
        rng, {"model": "network", "loss": loss}, "thresholds", (hidden, 2), ("sigmoid", 2)
    )
    return sheet.exercise(words, keys, (g, e), hidden=HIDDEN[hidden], loss=NETWORK_LOSSES[loss])
