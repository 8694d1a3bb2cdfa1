"""The other methods that scikit-learn has, and jobs that could fall off a fast route."""

from __future__ import annotations

from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from topics.headline import FISHER, RIDGE, SUITE
from workloads import Method, Workload, scaled

# Each is timed on a small and a large table.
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

WORKLOADS = {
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
    WORKLOADS[f"{key}-small"] = Workload(["vehicle"], {key: other}, target, repeats=10)
    WORKLOADS[f"{key}-large"] = Workload(["medium"], {key: other}, target)
