"""Principal components (section 10.3), along which many features can be drawn as two."""

import numpy as np

from tutor.models import Array


def principal_components(centred: Array) -> Array:
    """The two directions in which the rows vary most, a row each."""
    components: Array = np.linalg.eigh(np.nan_to_num(centred.T @ centred))[1].T[:-3:-1]
    # An eigenvector's sign is arbitrary; fixing it keeps a picture from flipping.
    components *= np.sign(components[[0, 1], abs(components).argmax(axis=1)])[:, None]
    return components
