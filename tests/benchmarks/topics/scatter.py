"""The methods of means and scatters on real tables, and on awkward ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as Qda
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from tables import Array, Labelled, gaussians
from workloads import Method, Workload

RIDGES = [float(ridge) for ridge in np.logspace(6, -1, 20)]


def wide_with_outlier() -> Labelled:
    rows, labels = gaussians(300, 20_000, 2, 0.04)
    rows[17, 5] = 1e7
    return rows, labels


def many_text_values() -> Labelled:
    """Ten numbers, and a text column of 3,000 values as cleave encodes it."""
    rows, labels = gaussians(12_000, 10, 2, 0.3)
    values = np.random.default_rng(1).permutation(12_000) % 3_000
    return np.hstack([rows, np.eye(3_000)[values]]), labels


@dataclass
class WideProjection:
    """`mmc` or `trace_ratio` as a SciPy user would write it for wide data: in the span of the rows."""

    by_ratio: bool

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {"by_ratio": self.by_ratio}

    def fit(self, rows: Array, labels: Array) -> WideProjection:
        self.mean_ = rows.mean(axis=0)
        centred = rows - self.mean_
        values, vectors = linalg.eigh(centred @ centred.T, driver="evd")
        kept = values > 1e-9 * values[-1]
        values, vectors = values[kept], vectors[:, kept]
        members = labels[:, None] == np.unique(labels)
        between = (vectors * np.sqrt(values)).T @ (members / np.sqrt(members.sum(axis=0)))
        count, rank = members.shape[1] - 1, len(values)
        if self.by_ratio:  # infinite in the null space of S_w, which S_t^-1 S_b spans
            directions = linalg.qr(between[:, :count] / values[:, None], mode="economic")[0]
        else:
            margin = 2 * between @ between.T - np.diag(values)
            directions = linalg.eigh(margin, subset_by_index=(rank - count, rank - 1))[1]
        self.directions_ = centred.T @ (vectors / np.sqrt(values) @ directions)
        return self

    def transform(self, rows: Array) -> Array:
        return (rows - self.mean_) @ self.directions_


def projection(name: str) -> Method:
    peer = make_pipeline(WideProjection(by_ratio=name == "trace_ratio"), NearestCentroid())
    return Method([name, "nearest_mean"], [peer])


TABLES = {
    "wide-outlier": wide_with_outlier,
    "text-values": many_text_values,
    "few-features": lambda: gaussians(2_000, 20, 3, 0.3),
}

GAUSSIAN = Method({"gaussian_bayes": {"shrinkage": 0.1}}, [Qda(solver="eigen", shrinkage=0.1)])
# The peer chooses by squared error: with two classes, its `scoring="accuracy"` always takes the first ridge.
RIDGE_PATH = Method({"mse": {"ridge": {"tune": RIDGES}}}, [RidgeClassifierCV(RIDGES)], tolerance=0.03)
RIDGE = Method({"mse": {"ridge": 1}}, [RidgeClassifier(1, solver="cholesky")])
# A feature for each value makes the covariance singular, so the peer needs a little shrinkage.
FISHER = Method("fisher", [Lda(solver="lsqr", shrinkage=1e-8)], tolerance=0.002)
# scikit-learn shrinks each class's covariance before it pools them.
AUTOMATIC = Method({"fisher": {"shrinkage": "auto"}}, [Lda(solver="lsqr", shrinkage="auto")], tolerance=0.01)

WORKLOADS = {
    "gaussian": Workload(["fashion-20000"], {"gaussian": GAUSSIAN}, 4, folds=5),
    "ridge-path-wide": Workload(
        ["leukaemia"], {"ridge": RIDGE_PATH}, 2, folds=5, config={"tuning": {"validation": "leave_one_out"}}
    ),
    "mmc-wide": Workload(["wide"], {"mmc": projection("mmc")}, 2),
    "trace-ratio-wide": Workload(["wide"], {"trace_ratio": projection("trace_ratio")}, 2),
    "ridge-outlier": Workload(["wide-outlier"], {"ridge": RIDGE}, 2),
    "left-out-auto": Workload(["few-features"], {"fisher": AUTOMATIC}, 2, leave_one_out=True),
    "text-values": Workload(["text-values"], {"fisher": FISHER}, 2, folds=5),
}
