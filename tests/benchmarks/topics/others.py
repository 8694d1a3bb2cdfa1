"""The other methods that scikit-learn has, and jobs that could fall off a fast route."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tables import Array
from topics.headline import FISHER, RIDGE, SUITE
from workloads import Method, Workload, scaled


@dataclass
class GaussianBasis:
    """`rbf` from scikit-learn's k-means, on as many rows as cleave draws."""

    algorithm: str

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {"algorithm": self.algorithm}

    def fit(self, rows: Array, labels: Array) -> GaussianBasis:
        count = min(int(2 * len(rows) ** 0.5), 200)
        drawn = np.random.default_rng(0).permutation(rows)[: max(4096, 64 * count)]
        self.centres_ = KMeans(count, algorithm=self.algorithm, random_state=0).fit(drawn).cluster_centers_
        self.gamma_ = 0.5 / np.sort(euclidean_distances(self.centres_, squared=True))[:, 1].mean()
        return self

    def transform(self, rows: Array) -> Array:
        return rbf_kernel(rows, self.centres_, gamma=self.gamma_)


class HoKashyap(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fixed number of steps in NumPy, for all the classes at once."""

    def fit(self, rows: Array, labels: Array) -> HoKashyap:
        self.classes_ = np.unique(labels)
        signs = np.where(labels[:, None] == self.classes_, 1.0, -1.0)
        augmented = np.column_stack([rows, np.ones(len(rows))])
        inverse = np.linalg.pinv(augmented)
        margins = np.ones_like(signs)
        for _ in range(HO_KASHYAP_STEPS):
            self.weights_ = inverse @ (signs * margins)
            margins += 1.8 * np.maximum(signs * (augmented @ self.weights_) - margins, 0)
        return self

    def predict(self, rows: Array) -> Array:
        return self.classes_[(rows @ self.weights_[:-1] + self.weights_[-1]).argmax(axis=1)]


def logistics(**settings: Any) -> list[Any]:
    return [
        LogisticRegression(solver=solver, max_iter=1000, **settings)
        for solver in ("lbfgs", "newton-cholesky")
    ]


HO_KASHYAP_STEPS = 100
# Each is timed on vehicle, which is small, and on letter, which has 26 classes.
OTHER_METHODS = {
    "widrow_hoff": Method(
        ["standardize", {"widrow_hoff": {"epochs": 10}}],
        [
            scaled(
                SGDClassifier(
                    "squared_error",
                    penalty=None,
                    learning_rate="invscaling",
                    eta0=0.01,
                    max_iter=10,
                    tol=None,
                )
            )
        ],
        tolerance=0.1,
    ),
    "linear_svm": Method(["standardize", "linear_svm"], [scaled(LinearSVC(dual=False))], tolerance=0.005),
    "class_weights": Method(
        ["standardize", "class_weights", "logistic"],
        [scaled(peer) for peer in logistics(class_weight="balanced")],
        tolerance=0.005,
    ),
    "one_vs_one": Method(
        ["standardize", "one_vs_one", "logistic"],
        [scaled(OneVsOneClassifier(peer)) for peer in logistics()],
        tolerance=0.01,
    ),
    "ho_kashyap": Method(
        ["standardize", {"ho_kashyap": {"iterations": HO_KASHYAP_STEPS}}], [scaled(HoKashyap())], 0.005
    ),
    "rbf": Method(
        ["standardize", "rbf", {"mse": {"ridge": 1}}],
        [scaled(GaussianBasis(algorithm), RidgeClassifier()) for algorithm in ("lloyd", "elkan")],
        tolerance=0.02,
    ),
    "naive_bayes": Method("naive_bayes", [MultinomialNB()]),
    "gaussian_bayes": Method("gaussian_bayes", [QuadraticDiscriminantAnalysis(solver="eigen")]),
    "nearest_mean": Method("nearest_mean", [NearestCentroid()]),
    "nearest_neighbor": Method(
        ["standardize", "nearest_neighbor"], [scaled(KNeighborsClassifier(1, algorithm="brute"))], 0.003
    ),
    "pca": Method(
        ["standardize", {"pca": {"components": 10}}, "fisher"],
        [scaled(PCA(10, svd_solver="covariance_eigh"), Lda(solver="lsqr"))],
    ),
    "lda_projection": Method(
        ["lda_projection", "nearest_mean"], [make_pipeline(Lda(solver="eigen"), NearestCentroid())]
    ),
}
RIDGES = [0.1, 1, 10, 100]
SCALED_RIDGE = SUITE["ridge"]
TUNED_RIDGE = Method(
    ["standardize", {"mse": {"ridge": {"tune": RIDGES}}}],
    [GridSearchCV(SCALED_RIDGE.estimators[0], {"ridgeclassifier__alpha": RIDGES})],
    tolerance=0.01,
)

WORKLOADS = {
    "missing": Workload(
        ["gaps"], {"fisher": Method("fisher", [make_pipeline(SimpleImputer(), Lda(solver="lsqr"))])}, 2
    ),
    "100-classes": Workload(["many-classes"], {"fisher": FISHER}, 2),
    "tuned-repeats": Workload(["vehicle"], {"tuned": TUNED_RIDGE}, 2, repeats=10),
    "refitted-one-out": Workload(["vehicle"], {"ridge": SCALED_RIDGE}, 2, leave_one_out=True),
    "wide-standardized": Workload(["wide"], {"ridge": SCALED_RIDGE}, 2, repeats=2),
    "wide-many-rows": Workload(["wide-3000"], {"ridge": SCALED_RIDGE}, 2, folds=5),
    "square": Workload(["square"], {"ridge": RIDGE}, 2),
}
for key, other in OTHER_METHODS.items():
    WORKLOADS[f"{key}-vehicle"] = Workload(["vehicle"], {key: other}, 2, repeats=10)
    WORKLOADS[f"{key}-letter"] = Workload(["letter"], {key: other}, 2, folds=5)
# Skewed features with unequal classes, and many correlated features.
for key, table in ("linear_svm", "shuttle"), ("linear_svm", "shirts"), ("pca", "shirts"), ("rbf", "shirts"):
    WORKLOADS[f"{key}-{table}"] = Workload([table], {key: OTHER_METHODS[key]}, 2, folds=5)
