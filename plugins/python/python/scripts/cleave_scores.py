"""What a fitted estimator makes of some rows, as cleave's scores and decisions."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from cleave_channel import Refusal

Array = Any  # of NumPy, or for rows also a CSR matrix of SciPy
SCORING = ("predict_proba", "decision_function", "predict")


def as_csr(cells: Any, shape: tuple[int, int] | None = None) -> Array:
    from scipy.sparse import csr_matrix  # dense rows need no SciPy

    return csr_matrix(cells, shape)


def are_equal(given: Any, rows: Array) -> bool:
    if type(given) is not type(rows) or given.shape != rows.shape:
        return False
    return np.array_equal(given, rows) if isinstance(rows, np.ndarray) else bool((given != rows).nnz == 0)


def log_probabilities(probabilities: Array) -> Array:
    """A probability of 0 costs about what it does in scikit-learn's log_loss. Tiny ones keep their order."""
    if np.any(probabilities < 0):
        raise Refusal("predict_proba gave a negative number")
    logs = np.log(np.maximum(probabilities, np.finfo(float).tiny))
    floor = np.log(np.finfo(float).eps)
    return np.maximum(logs, floor + 1e-6 * (logs - floor))


@dataclass
class Fitted:
    estimator: Any
    classes: int

    @property
    def method(self) -> str:
        """The one that gives its scores."""
        return next(method for method in SCORING if hasattr(self.estimator, method))

    def call(self, method: str, rows: Array, *shapes: tuple[int, ...]) -> Array:
        # An estimator may overwrite the rows that it is given.
        answer = np.asarray(getattr(self.estimator, method)(rows.copy()), dtype=float)
        if answer.shape not in shapes:
            raise Refusal(f"{method} gave the shape {answer.shape}, where {shapes[0]} was due")
        return answer

    @contextmanager
    def scoring_once(self, rows: Array) -> Iterator[None]:
        """Most `predict`s ask their own estimator for the scores, which then need not be computed twice."""
        attributes = getattr(self.estimator, "__dict__", None)
        if attributes is None or self.method in attributes or self.method == "predict":
            yield
            return
        method = getattr(self.estimator, self.method)
        known: list[Array] = []

        def remembering(*arguments: Any, **options: Any) -> Any:
            given = arguments[0] if len(arguments) == 1 and not options else None
            if not are_equal(given, rows):
                return method(*arguments, **options)
            if not known:
                known.append(method(given))
            return copy.copy(known[0])

        attributes[self.method] = remembering
        try:
            yield
        finally:
            del attributes[self.method]

    def decisions(self, rows: Array) -> Array:
        if not hasattr(self.estimator, "predict"):
            return np.empty(0, np.int32)
        count = rows.shape[0]
        decided = self.call("predict", rows, (count,), (count, 1)).ravel()
        if not np.isin(decided, range(self.classes)).all():
            raise Refusal(f"predict gave a value that is not one of the classes 0 to {self.classes - 1}")
        return decided.astype(np.int32)

    def scores(self, rows: Array, decided: Array) -> Array:
        """With two classes and no probabilities, one for each row."""
        count = rows.shape[0]
        table = (count, self.classes)
        if self.method == "predict_proba":
            return log_probabilities(self.call(self.method, rows, table))
        if self.method == "predict":
            scores = np.eye(self.classes)[decided]
        elif self.classes > 2:
            scores = self.call(self.method, rows, table)
        else:
            scores = self.call(self.method, rows, (count,), (count, 1), table).reshape(count, -1)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
