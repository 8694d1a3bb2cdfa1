"""Logistic regression on real tables, alone and along a path of c."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold

from tables import Labelled, gaussians
from workloads import Method, Workload, scaled

PATH = [float(f"{c:.3g}") for c in np.logspace(-4, 4, 20)]
BOTH_SOLVERS = ("lbfgs", "newton-cholesky")


def fixed(table: str, c: float, target: float, solvers: Sequence[str] = BOTH_SOLVERS) -> Workload:
    peers = [scaled(LogisticRegression(C=c, solver=solver, max_iter=1000)) for solver in solvers]
    method = Method(["standardize", {"logistic": {"c": c}}], peers, tolerance=0.003)
    return Workload([table], {"logistic": method}, target, folds=5)


def tuned(table: str, target: float, tolerance: float, solvers: Sequence[str] = BOTH_SOLVERS) -> Workload:
    inner = StratifiedKFold(5, shuffle=True, random_state=0)
    peers = [
        scaled(LogisticRegressionCV(Cs=PATH, cv=inner, scoring="accuracy", solver=solver, max_iter=1000))
        for solver in solvers
    ]
    method = Method(["standardize", {"logistic": {"c": {"tune": PATH}}}], peers, tolerance)
    return Workload([table], {"logistic": method}, target, folds=5)


def many_classes() -> Labelled:
    return gaussians(20_000, 20, 200, 1)


TABLES = {"200-classes": many_classes}
WORKLOADS = {
    "logistic-shuttle": fixed("shuttle", 1, 6),
    "logistic-letter": fixed("letter", 1, 4),
    "logistic-shirts": fixed("shirts", 0.01, 6),
    "logistic-fashion": fixed("fashion-20000", 0.01, 10, ["lbfgs"]),
    "logistic-path": tuned("spam", 5, 0.005),
    "logistic-path-wide": tuned("leukaemia", 15, 0.05, ["lbfgs"]),
    "logistic-200-classes": fixed("200-classes", 1, 2, ["lbfgs"]),
}
