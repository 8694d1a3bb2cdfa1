"""The methods for many features, on the leukaemia table and on tall ones."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from workloads import Method, Workload


class PlsScores:
    """PLSRegression as a pipeline's step: its own fit_transform also returns the labels' scores."""

    def __init__(self, components: int) -> None:
        self.components = components

    def get_params(self, deep: bool = True) -> dict[str, int]:
        return {"components": self.components}

    def fit(self, rows: Any, labels: Any) -> PlsScores:
        self.pls_ = PLSRegression(self.components, scale=False).fit(rows, labels)
        return self

    def transform(self, rows: Any) -> Any:
        return self.pls_.transform(rows)


def tuned(estimator: Any, parameter: str, values: list[Any]) -> Any:
    return GridSearchCV(estimator, {parameter: values}, cv=StratifiedKFold(5, shuffle=True, random_state=0))


COUNTS = [1, 2, 5, 10, 20, 50]
THRESHOLDS = [0.25 * step for step in range(1, 21)]
SELECT = Method([{"select": {"count": 20}}, "fisher"], [make_pipeline(SelectKBest(k=20), Lda(solver="lsqr"))])
TUNED_SELECT = Method(
    [{"select": {"count": {"tune": COUNTS}}}, "fisher"],
    [tuned(make_pipeline(SelectKBest(), Lda(solver="lsqr")), "selectkbest__k", COUNTS)],
    tolerance=0.06,
)
PLS = Method(
    ["standardize", {"pls": {"components": 5}}, "fisher"],
    [make_pipeline(StandardScaler(), PlsScores(5), Lda(solver="lsqr"))],
)
# scikit-learn's rule leaves s_0 out of the distances, so the accuracies differ a little.
CENTROIDS = Method(
    {"shrunken_centroids": {"threshold": 1}},
    [NearestCentroid(shrink_threshold=1, priors="empirical")],
    tolerance=0.06,
)
TUNED_CENTROIDS = Method(
    {"shrunken_centroids": {"threshold": {"tune": THRESHOLDS}}},
    [tuned(NearestCentroid(priors="empirical"), "shrink_threshold", THRESHOLDS)],
    tolerance=0.06,
)
LOG = Method(
    [{"log": {"offset": 1}}, "standardize", {"mse": {"ridge": 10}}],
    [make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), RidgeClassifier(10, solver="cholesky"))],
)

WORKLOADS = {
    "select-wide": Workload(["leukaemia"], {"select": SELECT}, 2, folds=5),
    "select-tuned": Workload(["leukaemia"], {"select": TUNED_SELECT}, 2, folds=5),
    "pls-wide": Workload(["leukaemia"], {"pls": PLS}, 2, folds=5),
    "pls-shirts": Workload(["shirts"], {"pls": PLS}, 2, folds=5),
    "centroids-wide": Workload(["leukaemia"], {"centroids": CENTROIDS}, 2, folds=5),
    "centroids-tuned": Workload(["leukaemia"], {"centroids": TUNED_CENTROIDS}, 2, folds=5),
    "log-wide": Workload(["leukaemia"], {"log": LOG}, 2, folds=5),
}
