"""The methods of means and scatters on real tables, and on awkward ones."""

from __future__ import annotations

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as Qda
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV

from tables import Labelled, gaussians
from workloads import Method, Workload

RIDGES = [float(ridge) for ridge in np.logspace(6, -1, 20)]


def wide_with_outlier() -> Labelled:
    rows, labels = gaussians(300, 20_000, 2, 0.04)
    rows[17, 5] = 1e7
    return rows, labels


def many_text_values() -> Labelled:
    """Ten numbers, and a text column of 3,000 values as cleave encodes it."""
    rows, labels = gaussians(12_000, 10, 2, 0.3)
    values = np.random.default_rng(0).permutation(12_000) % 3_000
    return np.hstack([rows, np.eye(3_000)[values]]), labels


TABLES = {
    "wide-outlier": wide_with_outlier,
    "text-values": many_text_values,
    "few-features": lambda: gaussians(2_000, 20, 3, 0.3),
}

GAUSSIAN = Method({"gaussian_bayes": {"shrinkage": 0.1}}, [Qda(solver="eigen", shrinkage=0.1)])
RIDGE_PATH = Method(
    {"mse": {"ridge": {"tune": RIDGES}}}, [RidgeClassifierCV(RIDGES, scoring="accuracy")], tolerance=0.03
)
RIDGE = Method({"mse": {"ridge": 1}}, [RidgeClassifier(1, solver="cholesky")])
FISHER = Method("fisher", [Lda(solver="lsqr")], tolerance=0.01)
# scikit-learn shrinks each class's covariance before it pools them.
AUTOMATIC = Method({"fisher": {"shrinkage": "auto"}}, [Lda(solver="lsqr", shrinkage="auto")], tolerance=0.01)

WORKLOADS = {
    "gaussian": Workload(["fashion-20000"], {"gaussian": GAUSSIAN}, 4, folds=5),
    "ridge-path-wide": Workload(
        ["leukaemia"], {"ridge": RIDGE_PATH}, 2, folds=5, config={"tuning": {"validation": "leave_one_out"}}
    ),
    "ridge-outlier": Workload(["wide-outlier"], {"ridge": RIDGE}, 2),
    "left-out-auto": Workload(["few-features"], {"fisher": AUTOMATIC}, 2, leave_one_out=True),
    "text-values": Workload(["text-values"], {"fisher": FISHER}, 2, folds=5),
}
