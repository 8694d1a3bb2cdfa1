"""Cuts and calibrations that are learned on inner folds."""

from __future__ import annotations

from typing import Any

from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV

from workloads import Method, Workload, scaled

INNER = StratifiedKFold(5, shuffle=True, random_state=0)
CLASSIFIERS: dict[str, tuple[list[str], list[Any], float]] = {
    "fisher": (["fisher"], [Lda(solver="lsqr")], 10),
    "logistic": (
        ["standardize", "logistic"],
        [scaled(LogisticRegression(solver=solver, max_iter=1000)) for solver in ("lbfgs", "newton-cholesky")],
        2,
    ),
}


def wrapped(wrapper: str, estimator: Any) -> Any:
    if wrapper == "calibrate":
        return CalibratedClassifierCV(estimator, cv=INNER, ensemble=False)
    return TunedThresholdClassifierCV(
        estimator, scoring="accuracy", response_method="decision_function", cv=INNER, thresholds=100
    )


WORKLOADS = {
    f"{wrapper}-{name}": Workload(
        ["spam"],
        {name: Method([wrapper, *chain], [wrapped(wrapper, each) for each in estimators], tolerance=0.015)},
        target,
    )
    for wrapper in ("threshold", "calibrate")
    for name, (chain, estimators, target) in CLASSIFIERS.items()
}
