"""A classifier for cleave, in scikit-learn's convention. Edit it, and the next run recomputes its results."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Classifier:
    """The nearest class mean, after shrinking each mean towards that of all rows."""

    # The config's `parameters` are the constructor's arguments.
    def __init__(self, shrinkage: float = 0.0) -> None:
        self.shrinkage = shrinkage

    # X has a row for each training row, and y its class, from 0. Without `sample_weight`, cleave refuses
    # weighted data.
    def fit(self, X: Array, y: NDArray[np.int64], sample_weight: Array | None = None) -> Classifier:
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        means = np.array([np.average(X[y == k], axis=0, weights=weights[y == k]) for k in range(y.max() + 1)])
        centre = np.average(X, axis=0, weights=weights)
        self.means: Array = centre + (1 - self.shrinkage) * (means - centre)
        return self

    # A score for each row and class; the largest wins. A class may have predict_proba or predict instead.
    def decision_function(self, X: Array) -> Array:
        scores: Array = -0.5 * ((X[:, np.newaxis] - self.means) ** 2).sum(axis=2)
        return scores
