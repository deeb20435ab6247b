"""The flat slice through the data that a plot shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutor.i18n import t
from tutor.models import Array
from tutor.models.components import principal_components

Axes = tuple[int, int] | None
"""Two columns, or None for the first two principal components."""
ENOUGH = 5000  # rows to find principal components from


@dataclass(frozen=True, eq=False)
class Plane:
    axes: Axes
    places: Array
    """Where each sample falls on the plane: a row of two coordinates."""
    origin: Array
    basis: Array

    def points(self, across: Array, up: Array) -> Array:
        """The points of the data's space that lie at these coordinates, a row each."""
        points: Array = self.origin + np.column_stack([across.ravel(), up.ravel()]) @ self.basis
        return points

    def names(self, columns: Sequence[str]) -> tuple[str, str]:
        if self.axes is None:
            return t("plots.component", number=1), t("plots.component", number=2)
        return columns[self.axes[0]], columns[self.axes[1]]


@np.errstate(all="ignore")
def plane_of(x: Array, axes: Axes, standardise: bool = True) -> Plane:
    """Along two columns, the other columns are held at their means."""
    mean = np.nan_to_num((x / len(x)).sum(axis=0))
    if axes is not None:
        basis = np.eye(x.shape[1])[list(axes)]
        return Plane(axes, x[:, list(axes)], mean * (1 - basis.sum(axis=0)), basis)
    some = x[:: -(-len(x) // ENOUGH)] - mean
    spread = np.nan_to_num(some.std(axis=0), posinf=1e300) if standardise else np.ones(len(mean))
    spread[spread == 0] = 1
    components = principal_components(np.nan_to_num(some / spread))
    return Plane(None, (x - mean) / spread @ components.T, mean, components * spread)
