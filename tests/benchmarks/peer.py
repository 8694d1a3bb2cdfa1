"""One timing of a peer, in a process of its own. Prints the seconds and the answer as JSON."""

from __future__ import annotations

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold, cross_val_score, permutation_test_score

from tables import Array, npy_files
from topics import load_topics, sparse
from workloads import Workload


def splits_of(folds: Array) -> list[tuple[Array, Array]]:
    """`folds` holds each row's fold, with a line for each repeat."""
    return [
        (np.flatnonzero(line != fold), np.flatnonzero(line == fold))
        for line in folds
        for fold in np.unique(line)
    ]


def mean_accuracy(
    workload: Workload, estimator: Any, files: tuple[Path, Path], splits: Any, jobs: int
) -> float:
    x, y = (np.load(file) for file in files)
    if workload.permutations:
        redrawn = StratifiedKFold(10, shuffle=True, random_state=0)
        permutation_test_score(estimator, x, y, cv=redrawn, n_permutations=workload.permutations, n_jobs=jobs)
    return float(cross_val_score(estimator, x, y, cv=splits, n_jobs=jobs, error_score="raise").mean())


def start_workers(estimators: Any, jobs: int) -> None:
    """Starting the worker processes, and their imports, are not counted."""
    joblib.Parallel(jobs)(
        joblib.delayed(lambda _: time.sleep(0.2))(estimators)
        for _ in range(2 * joblib.effective_n_jobs(jobs))
    )


def time_scikit_learn(folder: Path, name: str, solver: int, jobs: int) -> dict[str, Any]:
    workload = load_topics()[1][name]
    splits = {table: splits_of(np.load(folder / f"{table}-folds.npy")) for table in workload.tables}
    estimators = {key: method.estimators[solver] for key, method in workload.methods.items()}
    start_workers(estimators, jobs)
    began = time.perf_counter()
    answer = {
        key: float(
            np.mean(
                [
                    mean_accuracy(workload, estimator, npy_files(folder, table), splits[table], jobs)
                    for table in workload.tables
                ]
            )
        )
        for key, estimator in estimators.items()
    }
    return {"seconds": time.perf_counter() - began, "answer": answer}


def time_sparse(folder: Path, name: str) -> dict[str, Any]:
    workload = sparse.SPARSE[name]
    splits = splits_of(np.load(folder / "glosses-folds.npy"))
    start_workers(workload.estimator, -1)
    began = time.perf_counter()
    x, y = sparse.load(workload.file(folder))
    scores = cross_val_score(workload.estimator, x, y, cv=splits, n_jobs=-1, error_score="raise")
    return {"seconds": time.perf_counter() - began, "answer": {"method": float(scores.mean())}}


def time_polars(path: str) -> dict[str, Any]:
    began = time.perf_counter()
    frame = pl.read_csv(path)
    return {"seconds": time.perf_counter() - began, "answer": {"rows": frame.height}}


def main(kind: str, *words: str) -> None:
    warnings.simplefilter("ignore")
    if kind == "polars":
        print(json.dumps(time_polars(words[0])))
    elif kind == "sparse":
        print(json.dumps(time_sparse(Path(words[0]), words[1])))
    else:
        print(json.dumps(time_scikit_learn(Path(words[0]), words[1], int(words[2]), int(words[3]))))


if __name__ == "__main__":
    main(*sys.argv[1:])
