"""Activation functions (figure 5.2), each beside its slope.

A slope is written in terms of the output a = f(z), which the forward pass has already found.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tutor.models import Array

TIE = 1e-9  # A net input this close to 0 is 0, as 0.3 − 0.1 − 0.2 is on paper.

# numpy would convert a plain 1 or 0 on every call, which a small network notices.
ONE: Array = np.array(1.0)
ZERO: Array = np.array(0.0)


@dataclass(frozen=True)
class Activation:
    name: str
    apply: Callable[[Array], Array]
    back: Callable[[Array, Array], Array]
    """The chain rule through f: given a and ∂E/∂a, return ∂E/∂z."""
    low: float = -np.inf
    high: float = np.inf
    steepest: float = 1.0
    gain: float = 1.0
    """Multiplies the variance of a layer's first weights, to make up for what it cuts off."""
    symbol: str = ""
    """What a figure calls it, if not by its name."""
    has_corner: bool = False
    """Whether it has no slope at 0."""
    is_joint: bool = False
    """Whether a layer's outputs depend on one another, which only the last layer's may."""

    @property
    def is_jump(self) -> bool:
        return self.steepest == 0

    def slope(self, z: Array) -> Array:
        """f′(z), for a function of one neuron."""
        return self.back(self.apply(z), np.ones_like(z))


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ). Far to the left e⁻ᶻ overflows to ∞, which rightly gives 0."""
    return ONE / (ONE + np.exp(-z))


def through_sigmoid(a: Array, error: Array) -> Array:
    """σ′ = σ(1 − σ)  (5.9)."""
    return a * (ONE - a) * error


def through_tanh(a: Array, error: Array) -> Array:
    """tanh′ = 1 − tanh²."""
    return (ONE - a * a) * error


def relu(z: Array) -> Array:
    return np.maximum(z, ZERO)


def through_relu(a: Array, error: Array) -> Array:
    """The slope is 1 where the neuron is on and 0 where it is off."""
    return np.sign(a) * error


def softmax(z: Array) -> Array:
    """aⱼ = exp(zⱼ) / Σₖ exp(zₖ). Taking off the largest z changes nothing and cannot overflow."""
    powers: Array = np.exp(z - z.max(axis=0))
    total: Array = powers.sum(axis=0)
    return powers / total


def through_softmax(a: Array, error: Array) -> Array:
    """∂aₖ/∂zⱼ = aₖ([k = j] − aⱼ): each net input moves every output."""
    shared: Array = (a * error).sum(axis=0)
    return a * (error - shared)


def jump(name: str, low: float, at_zero: int = 1, tie: float = TIE) -> Activation:
    """Step (low = 0) or sign (low = −1). Both are flat, so no error passes back through them."""

    def apply(z: Array) -> Array:
        return np.where(z > -tie if at_zero else z >= tie, 1.0, low)

    return Activation(
        name, apply, lambda a, error: np.zeros_like(a), low, 1, steepest=0, has_corner=True
    )


ACTIVATIONS = {
    each.name: each
    for each in (
        jump("step", low=0.0),
        jump("sign", low=-1.0),
        Activation("sigmoid", sigmoid, through_sigmoid, 0, 1, steepest=0.25, symbol="σ"),
        Activation("tanh", np.tanh, through_tanh, -1, 1),
        Activation("relu", relu, through_relu, low=0, gain=2, symbol="ReLU", has_corner=True),
        Activation("identity", lambda z: z, lambda a, error: error),
        Activation("softmax", softmax, through_softmax, 0, 1, steepest=0.25, is_joint=True),
    )
}
JUMPS = tuple(name for name, each in ACTIVATIONS.items() if each.is_jump)
SLOPED = tuple(name for name, each in ACTIVATIONS.items() if not (each.is_jump or each.is_joint))
"""Those that can pass an error back through a hidden layer."""


def activation(name: str, step_at_zero: int = 1, tie: float = TIE) -> Activation:
    usual = ACTIVATIONS[name]
    return jump(name, usual.low, step_at_zero, tie) if usual.is_jump else usual
