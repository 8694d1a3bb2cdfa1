"""The dry run's estimate of memory beside the measured peak, which it should exceed by at most twice."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from harness import Bench
from tables import npy_files
from timing import measure, time_run
from wordnet import glosses_csv

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def npy(table: str, folder: Path) -> Any:
    rows, labels = npy_files(folder, table)
    return {"path": str(rows), "labels": str(labels)}


def synthetic(rows: int, features: int, classes: int, _: Path) -> Any:
    return {"synthetic": {"rows": rows, "features": features, "classes": classes, "separation": 2}}


def some_glosses(folder: Path) -> Any:
    path = folder / "glosses-tenth.csv"
    pl.read_csv(glosses_csv(folder)).gather_every(10).write_csv(path)
    return {"path": str(path), "label": "class", "text": ["gloss"]}


def tuned(plugin: str, parameter: str, values: Any) -> Any:
    return {plugin: {parameter: {"tune": values}}}


LOGISTIC = {"logistic": {"c": 0.01}}
SVM = {"linear_svm": {"c": 0.01}}
LASSO = {"logistic": {"c": 0.01, "l1_ratio": 1}}
PATH = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05]
SHARED: dict[str, Any] = {
    "majority": "majority",
    "logistic": LOGISTIC,
    "linear_svm": SVM,
    "stiff logistic": {"logistic": {"c": 100}},
    "lasso": LASSO,
    "mse": {"mse": {"ridge": 1}},
    "perceptron": {"perceptron": {"epochs": 2}},
    "nearest_mean": "nearest_mean",
    "select": [{"select": {"count": 20}}, "fisher"],
}
DENSE = SHARED | {
    "stiff lasso": {"logistic": {"c": 1, "l1_ratio": 1}},
    "fisher": {"fisher": {"shrinkage": 0.1}},
    "gaussian_bayes": {"gaussian_bayes": {"shrinkage": 0.1}},
    "tuned fisher": tuned("fisher", "shrinkage", [0.01, 0.1, 0.5]),
    "standardize": ["standardize", LOGISTIC],
    "pca": [{"pca": {"components": 10}}, "fisher"],
    "pls": [{"pls": {"components": 5}}, "fisher"],
    "mmc": ["mmc", "nearest_mean"],
    "one_vs_one": ["one_vs_one", {"mse": {"ridge": 1}}],
    "calibrate": ["calibrate", "nearest_mean"],
}
NEIGHBORS = {"nearest_neighbor": "nearest_neighbor"}
SHAPES: dict[str, tuple[Callable[[Path], Any], dict[str, Any]]] = {
    "tall": (partial(synthetic, 200_000, 30, 4), DENSE | {"rbf": [{"rbf": {"centers": 20}}, "fisher"]}),
    "square": (partial(synthetic, 1800, 1000, 3), DENSE | NEIGHBORS),
    "wide": (partial(npy, "leukaemia"), DENSE | NEIGHBORS | {"path": tuned("logistic", "c", PATH)}),
    "sparse": (
        some_glosses,
        SHARED
        | NEIGHBORS
        | {
            "tfidf": ["tfidf", "naive_bayes"],
            "standardize": ["standardize", "nearest_mean"],
            "path": tuned("logistic", "c", PATH),
            "svm path": tuned("linear_svm", "c", PATH),
            "tuned naive_bayes": tuned("naive_bayes", "smoothing", PATH),
        },
    ),
}


def estimated_megabytes(bench: Bench, config: Path) -> float:
    database = config.with_suffix(".db")
    database.unlink(missing_ok=True)
    _, _, printed = measure([bench.cleave, "run", config, "--db", database, "--threads", "1", "--dry-run"])
    amount, unit = re.findall(r"memory: up to (\S+) (\w+)", printed)[0]
    return float(amount) * UNITS[unit] / 1e6


def print_memory(shape: str, bench: Bench) -> None:
    dataset, methods = SHAPES[shape]
    config = bench.folder / "memory.yaml"
    folds = {"kfold": {"folds": 3}}
    study = {"datasets": {shape: dataset(bench.folder)}, "validation": folds, "tuning": {"validation": folds}}
    print(f"\n{shape + ', one thread':<24}{'seconds':>9}{'estimate':>10}{'peak MB':>9}{'ratio':>8}")
    for name, method in methods.items():
        config.write_text(json.dumps({**study, "methods": {"m": method}}))
        estimate = estimated_megabytes(bench, config)
        run = time_run(bench.cleave, config, "--threads", "1")
        ratio = estimate / run.megabytes
        verdict = "  TOO LOW" if ratio < 1 else "  too high" if ratio > 2 else ""
        print(
            f"{name:<24}{run.seconds:>9.2f}{estimate:>10.0f}{run.megabytes:>9.0f}{ratio:>7.2f}x{verdict}",
            flush=True,
        )


JOBS = {f"memory-{shape}": partial(print_memory, shape) for shape in SHAPES}
