"""The main workloads, which `./dev bench` runs by default."""

from __future__ import annotations

from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.linear_model import Perceptron, RidgeClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsOneClassifier
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import PolynomialFeatures

from harness import CLEAVE_RUNS, PEER, Bench, r_command
from tables import large_csv, npy_files
from timing import fastest_peer, repeated, time_inspect
from workloads import Method, Workload, scaled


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


def against_mass(bench: Bench) -> None:
    workload = WORKLOADS["leave-one-out"]
    ours = bench.time_cleave("mass", workload)
    mass = r_command("mass.R", *npy_files(bench.folder, workload.tables[0]))
    bench.report("mass", ours, fastest_peer([mass], CLEAVE_RUNS), 1, {"fisher": FISHER.tolerance})


def reading(bench: Bench) -> None:
    path = large_csv(bench.folder)
    ours = repeated(lambda: time_inspect(bench.cleave, path), CLEAVE_RUNS)
    bench.report("csv", ours, fastest_peer([[*PEER, "polars", path]], CLEAVE_RUNS), 1.5, {"rows": 0})


JOBS = {"mass": against_mass, "csv": reading}
