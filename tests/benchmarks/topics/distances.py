"""Nearest neighbours on real tables."""

from __future__ import annotations

from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from workloads import Method, Workload

KS = [1, 3, 5, 7, 9, 11, 15, 21]
FIVE = Method({"nearest_neighbor": {"k": 5}}, [KNeighborsClassifier(5, algorithm="brute")])
TUNED = Method(
    {"nearest_neighbor": {"k": {"tune": KS}}},
    [
        GridSearchCV(
            KNeighborsClassifier(algorithm="brute"),
            {"n_neighbors": KS},
            cv=StratifiedKFold(5, shuffle=True, random_state=0),
        )
    ],
    tolerance=0.01,
)

WORKLOADS = {
    "neighbors": Workload(["fashion-20000"], {"neighbors": FIVE}, 2, folds=5),
    "neighbors-tuned": Workload(["satellite"], {"neighbors": TUNED}, 15, folds=5),
    "neighbors-left-out": Workload(["vehicle"], {"neighbors": FIVE}, 2, leave_one_out=True),
}
