"""What an estimator does not declare, found by fitting it to a small table of counts."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cleave_scores import Array, Fitted, as_csr

MOST_FEATURES = 1000


@dataclass
class Trial:
    make: Callable[[], Any]  # a new estimator, always with the same seed
    is_standard: bool  # only scikit-learn's own code runs
    classes: int = 2
    features: int = 10

    def fit(self, form: Callable[[Array], Array]) -> tuple[Fitted, Array]:
        labels = np.arange(max(61, 6 * self.classes)) % self.classes
        shape = (len(labels), min(self.features, MOST_FEATURES))
        rows = form(np.random.default_rng(0).poisson(0.2 + 0.3 * (labels[:, None] % 2), shape).astype(float))
        estimator = self.make()
        estimator.fit(rows.copy(), labels)
        return Fitted(estimator, self.classes), rows

    def outcome(self, form: Callable[[Array], Array]) -> Array | str:
        """The scores of the table's rows, or what went wrong."""
        try:
            with warnings.catch_warnings(record=True):
                fitted, rows = self.fit(form)
                return fitted.scores(rows, fitted.decisions(rows))
        except Exception as error:
            return repr(error)

    def gives_probabilities(self) -> bool:
        estimator = self.make()
        if hasattr(estimator, "predict_proba") or not hasattr(type(estimator), "predict_proba"):
            return hasattr(estimator, "predict_proba")
        # Its parameters withhold the method, or else it is a meta-estimator that offers it once fitted.
        try:
            with warnings.catch_warnings(record=True):
                return self.is_standard and self.fit(np.asarray)[0].method == "predict_proba"
        except Exception:
            return False

    def takes_sparse(self) -> bool:
        tags = getattr(self.make(), "__sklearn_tags__", None)
        if self.is_standard and tags:
            return bool(tags().input_tags.sparse)
        sparse, dense = self.outcome(as_csr), self.outcome(np.asarray)
        if isinstance(sparse, str):
            return self.is_standard and isinstance(dense, str) and sparse == dense  # the table's fault
        # Code written for arrays can run on a matrix and mean something else, as with `*`.
        return self.is_standard or isinstance(dense, str) or bool(np.allclose(sparse, dense, 1e-2, 1e-2))
