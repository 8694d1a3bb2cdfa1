"""What is timed: each method as cleave's config writes it, and as scikit-learn's estimators."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsOneClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import LinearSVC


@dataclass(frozen=True)
class Method:
    chain: Any
    estimators: list[Any]  # the same method under each solver worth trying; the fastest counts
    tolerance: float = 1e-3  # of accuracy; wider where the two sides draw their own random numbers


@dataclass(frozen=True)
class Workload:
    tables: list[str]
    methods: dict[str, Method]
    target: float
    repeats: int = 1
    leave_one_out: bool = False
    permutations: int = 0


def scaled(*steps: Any) -> Any:
    return make_pipeline(StandardScaler(), *steps)


def monomials(degree: int) -> Any:
    return PolynomialFeatures(degree, include_bias=False)


def perceptron(epochs: int) -> Method:
    return Method(
        ["standardize", {"perceptron": {"epochs": epochs, "keep": "last"}}],
        [scaled(Perceptron(max_iter=epochs, tol=None))],
        tolerance=0.03,
    )


RIDGE_STAGE = {"mse": {"ridge": 1}}
SHRINKAGES = [round(0.05 * i, 2) for i in range(20)]
FISHER = Method("fisher", [Lda(solver="lsqr"), Lda(solver="eigen")])
RIDGE = Method(RIDGE_STAGE, [RidgeClassifier(solver="cholesky")])
CUBIC = Method(
    ["standardize", {"polynomial": {"degree": 3}}, RIDGE_STAGE],
    [scaled(monomials(3), RidgeClassifier(solver="cholesky"))],
)
PAIRS = Method(
    ["standardize", {"polynomial": {"degree": 2}}, "one_vs_one", {"fisher": {"shrinkage": 0.1}}],
    [
        scaled(monomials(2), OneVsOneClassifier(Lda(solver=solver, shrinkage=0.1)))
        for solver in ("lsqr", "eigen")
    ],
)
TUNED = Method(
    {"fisher": {"shrinkage": {"tune": SHRINKAGES}}},
    [
        GridSearchCV(
            Lda(solver=solver), {"shrinkage": SHRINKAGES}, cv=StratifiedKFold(5, shuffle=True, random_state=0)
        )
        for solver in ("lsqr", "eigen")
    ],
    tolerance=0.01,
)
SUITE = {
    "fisher": Method(["standardize", "fisher"], [scaled(Lda(solver="lsqr"))], tolerance=3e-3),
    "ridge": Method(["standardize", RIDGE_STAGE], [scaled(RidgeClassifier(solver="cholesky"))]),
    "nearest_mean": Method(["standardize", "nearest_mean"], [scaled(NearestCentroid())]),
    "perceptron": perceptron(20),
    "pairs": Method(
        ["standardize", "one_vs_one", "fisher"],
        [scaled(OneVsOneClassifier(Lda(solver="lsqr")))],
        tolerance=0.01,
    ),
}
SMALL_TABLES = [
    "iris",
    "wine",
    "wdbc",
    "digits",
    "sonar",
    "vehicle",
    "pima",
    "glass",
    "ionosphere",
    "satellite",
]

WORKLOADS = {
    "tall-fisher": Workload(["fashion"], {"fisher": FISHER}, 15),
    "tall-mse": Workload(["fashion"], {"ridge": RIDGE}, 8),
    "million": Workload(["million"], {"fisher": FISHER}, 25),
    "cubic": Workload(["letter"], {"cubic": CUBIC}, 4),
    "pairs": Workload(["letter"], {"pairs": PAIRS}, 20),
    "perceptron": Workload(["fashion"], {"perceptron": perceptron(5)}, 7),
    "wide": Workload(["wide"], {"ridge": RIDGE}, 30, repeats=10),
    "nested": Workload(["dna"], {"tuned": TUNED}, 30),
    "leave-one-out": Workload(["satellite"], {"fisher": FISHER}, 300, leave_one_out=True),
    "permutations": Workload(["wdbc"], {"ridge": RIDGE}, 60, permutations=1000),
    "suite": Workload(SMALL_TABLES, SUITE, 25, repeats=10),
}
CSV_TARGET = 1.5

# The other methods that scikit-learn has, each on a small and a large table.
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
    "logistic": Method(
        ["standardize", "logistic"],
        [scaled(LogisticRegression(solver=solver, max_iter=1000)) for solver in ("lbfgs", "newton-cholesky")],
        tolerance=0.005,
    ),
    "gaussian_bayes": Method("gaussian_bayes", [QuadraticDiscriminantAnalysis(solver="eigen")]),
    "nearest_mean": Method("nearest_mean", [NearestCentroid()]),
    "nearest_neighbor": Method(
        ["standardize", "nearest_neighbor"], [scaled(KNeighborsClassifier(1, algorithm="brute"))]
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

# Jobs that could fall off a fast route.
OTHER_WORKLOADS = {
    "missing": Workload(
        ["gaps"], {"fisher": Method("fisher", [make_pipeline(SimpleImputer(), Lda(solver="lsqr"))])}, 2
    ),
    "100-classes": Workload(["many-classes"], {"fisher": FISHER}, 2),
    "tuned-repeats": Workload(["vehicle"], {"tuned": TUNED_RIDGE}, 2, repeats=10),
    "refitted-one-out": Workload(["vehicle"], {"ridge": SCALED_RIDGE}, 2, leave_one_out=True),
    "wide-standardized": Workload(["wide"], {"ridge": SCALED_RIDGE}, 2, repeats=2),
    "square": Workload(["square"], {"ridge": RIDGE}, 2),
}
for key, other in OTHER_METHODS.items():
    target = 1 if key == "nearest_neighbor" else 2  # the peer is one BLAS call
    OTHER_WORKLOADS[f"{key}-small"] = Workload(["vehicle"], {key: other}, target, repeats=10)
    OTHER_WORKLOADS[f"{key}-large"] = Workload(["medium"], {key: other}, target)

ALL_WORKLOADS = WORKLOADS | OTHER_WORKLOADS
