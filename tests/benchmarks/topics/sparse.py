"""Sparse rows and text, on WordNet's glosses."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from harness import GROWTH_HEADER, PEER, Bench, hand_over_folds, print_growth_line
from timing import Timing, fastest_peer, repeated, time_run
from wordnet import glosses_csv, tfidf_libsvm
from workloads import Method, Workload


@dataclass(frozen=True)
class SparseWorkload:
    file: Callable[[Path], Path]
    chain: Any
    estimator: Any
    target: float
    # Of accuracy. LinearSVC penalises its bias, and the peers stop far sooner.
    tolerance: float = 0.003


bigrams = partial(tfidf_libsvm, ngrams=2)
SPARSE = {
    "sparse-svm": SparseWorkload(tfidf_libsvm, "linear_svm", LinearSVC(dual=True), 4),
    "sparse-bigrams": SparseWorkload(bigrams, "linear_svm", LinearSVC(dual=True), 4),
    "sparse-logistic": SparseWorkload(
        tfidf_libsvm, {"logistic": {"c": 10}}, LogisticRegression(C=10, max_iter=1000), 8
    ),
    "sparse-ridge": SparseWorkload(tfidf_libsvm, {"mse": {"ridge": 1}}, RidgeClassifier(), 3),
    "sparse-perceptron": SparseWorkload(
        tfidf_libsvm, {"perceptron": {"epochs": 5, "keep": "last"}}, Perceptron(max_iter=5, tol=None), 6, 0.05
    ),
    "text": SparseWorkload(
        glosses_csv, ["tfidf", "linear_svm"], make_pipeline(TfidfVectorizer(), LinearSVC(dual=True)), 4
    ),
}


def write_config(folder: Path, name: str, path: Path, chain: Any) -> Path:
    text = {"label": "class", "text": ["gloss"]} if path.suffix == ".csv" else {}
    config = folder / f"{name}.yaml"
    config.write_text(
        json.dumps(
            {
                "datasets": {"glosses": {"path": str(path), "duplicates": "independent", **text}},
                "methods": {"method": chain},
                "validation": {"kfold": {"folds": 5}},
                "metrics": ["accuracy"],
            }
        )
    )
    return config


def load(path: Path) -> tuple[Any, Any]:
    if path.suffix == ".csv":
        table = pl.read_csv(path)
        return table["gloss"].to_list(), table["class"].to_numpy()
    rows, labels = load_svmlight_file(path)
    narrow = (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32))  # as LIBLINEAR needs
    return sparse.csr_matrix(narrow, shape=rows.shape), labels


def time_sparse(bench: Bench, name: str) -> None:
    workload = SPARSE[name]
    config = write_config(bench.folder, name, workload.file(bench.folder), workload.chain)
    alone = time_run(bench.cleave, config, "--threads", "1")
    ours = repeated(lambda: time_run(bench.cleave, config), 3)
    hand_over_folds(
        bench.cleave, config, Workload(["glosses"], {"method": Method(workload.chain, [])}, workload.target)
    )
    # These solvers use one core each, so the peer is fastest with a fold on each.
    peer = fastest_peer([[*PEER, "sparse", bench.folder, name]], bench.peer_runs)
    bench.report(
        name,
        ours,
        peer,
        workload.target,
        {"method": workload.tolerance},
        f" ({alone.seconds:.3f} s on one thread)",
    )


def with_words_merged(folder: Path) -> Path:
    """The same cells, in a tenth of the columns."""
    path = folder / "glosses-merged.svm"
    if not path.exists():
        rows, labels = load(tfidf_libsvm(folder))
        merged = sparse.csr_matrix((rows.data, rows.indices % (rows.shape[1] // 10), rows.indptr))
        merged.sum_duplicates()
        dump_svmlight_file(merged, labels, str(path), zero_based=False)
    return path


def print_sparse_growth(bench: Bench) -> None:
    def timed(path: Path, chain: Any) -> Timing:
        return time_run(bench.cleave, write_config(bench.folder, "sparse-growth", path, chain))

    tenths = {"rows": tfidf_libsvm(bench.folder, every=10), "vocabulary": with_words_merged(bench.folder)}
    print(GROWTH_HEADER)
    for name in ("sparse-svm", "sparse-logistic", "sparse-ridge"):
        whole = timed(tfidf_libsvm(bench.folder), SPARSE[name].chain)
        for what, path in tenths.items():
            print_growth_line(f"{what}, {name}", timed(path, SPARSE[name].chain), whole)


JOBS = {**{name: partial(time_sparse, name=name) for name in SPARSE}, "sparse-growth": print_sparse_growth}
