"""The maths of chapter 5, in numpy alone. Equation numbers are the book's.

Read in this order: activations, losses, network, newton, likelihoods, separation.

As in the book, a sample is a column. An array of several samples has one column for each.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Model(Protocol):
    """Anything that gradient descent can train."""

    parameters: Array
    gradient: Array

    def backward(self, x: Array, y: Array) -> Array:
        """Fill `gradient` with ∂E/∂parameters, summed over the samples; return their errors."""

    def losses(self, x: Array, y: Array) -> Array:
        """Each sample's loss."""
