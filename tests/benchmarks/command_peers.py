"""The scripts that a user of pandas and scikit-learn would write in place of cleave's commands.

Run as `command_peers.py FUNCTION WORD...`, it prints the function's seconds and answer as JSON.
"""

from __future__ import annotations

import json
import pickle
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv  # noqa: F401  (pandas would import it on the clock)
from scipy.stats import bootstrap
from sklearn import model_selection
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from peer import start_workers

SPLITTERS = {
    "stratified": model_selection.RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0),
    "grouped": model_selection.StratifiedGroupKFold(10, shuffle=True, random_state=0),
    "group-out": model_selection.LeaveOneGroupOut(),
    "holdout": model_selection.StratifiedShuffleSplit(20, test_size=0.3, random_state=0),
    "forward": model_selection.TimeSeriesSplit(10),
}


def read(path: str) -> tuple[Any, Any]:
    frame = pd.read_csv(path, engine="pyarrow")
    labels = frame.pop("class")
    return frame.get("gloss", frame), labels


def fit(path: str, saved: str) -> float:
    x, y = read(path)
    model = make_pipeline(TfidfVectorizer(), MultinomialNB()) if x.ndim == 1 else Lda(solver="lsqr")
    Path(saved).write_bytes(pickle.dumps(model.fit(x, y)))
    return float(model.score(x, y))


def predict(path: str, saved: str, output: str) -> float:
    model = pickle.loads(Path(saved).read_bytes())
    x, y = read(path)
    frame = pd.DataFrame(model.predict_proba(x))
    frame.insert(0, "predicted", model.classes_[frame.to_numpy().argmax(1)])
    frame.to_csv(output)
    return float((frame.predicted == y).mean())


def explain(saved: str, output: str) -> float:
    """Each class's words, by falling weight."""
    words, bayes = pickle.loads(Path(saved).read_bytes())
    frame = pd.DataFrame(bayes.feature_log_prob_.T, words.get_feature_names_out()).melt(ignore_index=False)
    frame.sort_values(["variable", "value"], ascending=[True, False]).to_csv(output)
    return len(bayes.classes_)


def export(saved: str, output: str) -> float:
    frame = pd.read_pickle(saved)
    frame.to_csv(output, index=False)
    return len(frame)


def rank_features(path: str) -> float:
    """The largest mean weight, from the lists that the folds stored."""
    with closing(sqlite3.connect(path)) as database:
        stored = pd.read_sql("SELECT series, weights FROM fold_weights", database)
    tables = []
    for _, of_method in stored.groupby("series"):
        weights = pd.DataFrame(np.array([json.loads(text) for text in of_method.weights]))
        table = pd.DataFrame({"mean": weights.mean(), "sd": weights.std(), "selected": weights.ne(0).mean()})
        tables.append(table.sort_values("mean", key=abs, ascending=False).head(20))
    return float(pd.concat(tables)["mean"].abs().max())


def copy_databases(copy: str, *paths: str) -> float:
    """Merging has no peer. This is the least that it must do: read each database, and write it."""
    results = 0
    for path in paths:
        Path(copy).unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as database:
            database.execute("VACUUM INTO ?", [copy])
            results += database.execute("SELECT count(*) FROM results").fetchone()[0]
    return results


def resample(saved: str) -> float:
    """The interval of two methods' difference in kappa."""
    frame = pd.read_pickle(saved)
    codes = pd.factorize(pd.concat([frame.truth, frame.predicted]))[0].reshape(2, 2, -1)
    classes = codes.max() + 1

    def kappa(pairs: Any) -> float:
        shares = np.bincount(pairs, minlength=classes**2).reshape(classes, classes) / len(pairs)
        chance = shares.sum(0) @ shares.sum(1)
        return float((shares.trace() - chance) / (1 - chance))

    pairs = tuple(codes[0] * classes + codes[1])
    found = bootstrap(
        pairs, lambda a, b: kappa(a) - kappa(b), paired=True, n_resamples=1000, method="percentile"
    )
    return float(found.confidence_interval.high - found.confidence_interval.low)


def curve_splits(labels: Any, sizes: list[int]) -> Iterator[tuple[Any, Any]]:
    for repeat in range(10):
        order = np.random.default_rng(repeat).permutation(len(labels))
        by_class = [order[labels[order] == k] for k in np.unique(labels)]
        for size in sizes:
            train = np.concatenate([rows[:size] for rows in by_class])
            yield train, np.delete(np.arange(len(labels)), train)


def validate(path: str, scheme: str, jobs: str) -> float:
    """`scheme` is a splitter's name, or a learning curve's rows per class. Texts are encoded only once."""
    frame, y = read(path)
    groups = frame.pop("who") if "who" in frame else None
    texts = frame.select_dtypes(exclude="number").columns
    x = make_column_transformer((OneHotEncoder(sparse_output=False), texts), remainder="passthrough")
    rows, labels = x.fit_transform(frame).astype(float), pd.factorize(y)[0]
    model = make_pipeline(SimpleImputer(), RidgeClassifier()) if np.isnan(rows).any() else RidgeClassifier()
    splits = SPLITTERS.get(scheme) or curve_splits(labels, json.loads(scheme))
    scores = model_selection.cross_val_score(model, rows, labels, groups=groups, cv=splits, n_jobs=int(jobs))
    return float(scores.mean())


if __name__ == "__main__":
    script: Callable[..., float] = globals()[sys.argv[1]]
    if script is validate:
        start_workers([RidgeClassifier(), SimpleImputer()], int(sys.argv[-1]))
    began = time.perf_counter()
    answer = script(*sys.argv[2:])
    print(json.dumps({"seconds": time.perf_counter() - began, "answer": {"answer": answer}}))
