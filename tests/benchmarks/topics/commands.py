"""The commands beside `run`, and the split schemes, against the scripts of command_peers.py.

Each script is timed once, which keeps the topic short.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from harness import HERE, Bench
from tables import npy_files
from timing import Command, Timing, fastest_peer, measure, repeated, time_peer, time_run
from wordnet import glosses_csv

RUNS = 3
RIDGE = {"mse": {"ridge": 1}}
CURVE = [20, 50, 100, 200, 400]


def numbers_csv(table: str, folder: Path, groups: int = 0) -> Path:
    """With `groups`, each stretch of rows is one subject's."""
    path = folder / f"{table}-{groups}.csv"
    if not path.exists():
        rows, labels = (np.load(file) for file in npy_files(folder, table))
        frame = pl.DataFrame(rows.astype(np.int32)).with_columns(pl.Series("class", labels))
        if groups:
            frame = frame.with_columns(who=np.arange(len(labels)) * groups // len(labels))
        frame.write_csv(path)
    return path


def kernlab_csv(table: str, label: str, folder: Path) -> Path:
    path = folder / f"{table}.csv"
    if not path.exists():
        steps = [
            f"t <- get(data({table}, package = 'kernlab'))",
            f"names(t)[names(t) == '{label}'] <- 'class'",
            "write.csv(t, commandArgs(TRUE), row.names = FALSE)",
        ]
        subprocess.run(["Rscript", "-e", "; ".join(steps), path], check=True)
    return path


def csv_dataset(path: Path) -> dict[str, Any]:
    with path.open() as file:
        columns = file.readline().strip().split(",")
    dataset: dict[str, Any] = {"path": str(path), "label": "class", "duplicates": "independent"}
    if "who" in columns:
        dataset["group"] = "who"
    if "gloss" in columns:
        dataset["text"] = ["gloss"]
    return dataset


def write_study(
    bench: Bench, name: str, dataset: dict[str, Any], methods: dict[str, Any], **more: Any
) -> Path:
    config = bench.folder / f"{name}.yaml"
    config.write_text(json.dumps({"datasets": {"d": dataset}, "methods": methods, **more}))
    return config


def script(*words: str | Path) -> Command:
    return [sys.executable, "-B", HERE / "command_peers.py", *words]


def time_command(bench: Bench, words: Command, answer: Callable[[str], float], fresh: str = "") -> Timing:
    """Output goes to a file, as the peer's does. The file `fresh` is removed before each run."""
    output = bench.folder / "command.out"

    def once() -> Timing:
        if fresh:
            (bench.folder / fresh).unlink(missing_ok=True)
        seconds, megabytes, notes = measure(["sh", "-c", '"$@" 2>&1 >"$0"', output, bench.cleave, *words])
        return Timing(seconds, megabytes, {"answer": answer(notes)})

    return repeated(once, RUNS)


def printed(bench: Bench) -> pl.DataFrame:
    return pl.read_csv(bench.folder / "command.out", infer_schema=False)


def report(bench: Bench, name: str, ours: Timing, peer: Command, gap: float, target: float = 2) -> None:
    bench.report(name, ours, time_peer(peer), target, {"answer": gap})


def share_in(notes: str) -> float:
    """Of the two counts in the last line of `fit` or `predict`."""
    counts = [int(word) for word in notes.splitlines()[-1].split() if word.isdigit()]
    return min(counts) / max(counts)


def time_models(name: str, file: Callable[[Path], Path], chain: Any, bench: Bench) -> None:
    rows, output = file(bench.folder), bench.folder / "peer.out"
    config = write_study(bench, "model", csv_dataset(rows), {"m": chain})
    model, pickled = config.with_suffix(".json"), config.with_suffix(".pickle")
    ours = time_command(bench, ["fit", config, "-o", model], lambda notes: 1 - share_in(notes))
    report(bench, f"fit-{name}", ours, script("fit", rows, pickled), 0.003)
    if name == "words":
        ours = time_command(
            bench, ["explain", model, "--format", "csv"], lambda _: len(set(printed(bench)["function"]))
        )
        report(bench, "explain", ours, script("explain", pickled, output), 0)
        part = bench.folder / "glosses-part.csv"
        pl.read_csv(rows).gather_every(4).write_csv(part)
        rows = part
    ours = time_command(bench, ["predict", model, rows], share_in)
    report(bench, f"predict-{name}", ours, script("predict", rows, pickled, output), 0.003)


def stored_study(bench: Bench, dataset: dict[str, Any], **more: Any) -> Path:
    config = write_study(bench, "stored", dataset, {"ridge": RIDGE, "fisher": "fisher"}, **more)
    time_run(bench.cleave, config)
    return config.with_suffix(".db")


def pickle_predictions(bench: Bench) -> Path:
    path = bench.folder / "predictions.pickle"
    pd.read_csv(bench.folder / "command.out", engine="pyarrow").to_pickle(path)
    return path


def time_export(bench: Bench) -> None:
    database = stored_study(
        bench, csv_dataset(numbers_csv("shuttle", bench.folder)), validation={"kfold": {"repeats": 5}}
    )
    ours = time_command(bench, ["export", "predictions", "--db", database], lambda _: len(printed(bench)))
    report(bench, "export", ours, script("export", pickle_predictions(bench), bench.folder / "peer.out"), 0)


def time_bootstrap(bench: Bench) -> None:
    rows = numbers_csv("letter", bench.folder)
    database = stored_study(bench, csv_dataset(rows), validation="holdout", metrics=["kappa"])
    time_command(bench, ["export", "predictions", "--db", database], lambda _: 0)
    peer = script("resample", pickle_predictions(bench))

    def width(_: str) -> float:
        pair = json.loads((bench.folder / "command.out").read_text())["pairs"][0]
        return float(pair["high"] - pair["low"])

    ours = time_command(bench, ["compare", "--db", database, "--format", "json"], width)
    report(bench, "bootstrap", ours, peer, 0.003)


def time_features(bench: Bench) -> None:
    rows, labels = npy_files(bench.folder, "leukaemia")
    database = stored_study(
        bench,
        {"path": str(rows), "labels": str(labels)},
        validation={"kfold": {"repeats": 10}},
        keep_weights=True,
    )
    words: Command = ["features", "--db", database, "--top", "20", "--format", "csv"]
    ours = time_command(bench, words, lambda _: max(abs(float(cell)) for cell in printed(bench)["weight"]))
    report(bench, "feature-weights", ours, script("rank_features", database), 1e-9)


def time_merge(bench: Bench) -> None:
    rows = numbers_csv("shuttle", bench.folder)
    config = write_study(
        bench, "shard", csv_dataset(rows), {"m": "fisher"}, validation={"kfold": {"repeats": 100}}
    )
    shards = [bench.folder / f"shard-{part}.db" for part in range(1, 5)]
    for part, shard in enumerate(shards, 1):
        shard.unlink(missing_ok=True)
        measure([bench.cleave, "run", config, "--db", shard, "--shard", f"{part}/{len(shards)}"])
    words: Command = ["merge", *shards, "--db", bench.folder / "merged.db"]
    ours = time_command(bench, words, lambda notes: int(notes.split()[-2]), fresh="merged.db")
    report(bench, "merge", ours, script("copy_databases", bench.folder / "peer.out", *shards), 0, target=0.5)


INCOME = partial(kernlab_csv, "income", "INCOME")  # text columns with gaps
INSURANCE = partial(kernlab_csv, "ticdata", "CARAVAN")  # text columns, and a class of 6%
SPLITS: dict[str, tuple[Callable[[Path], Path], Any]] = {
    "stratified": (INCOME, {"kfold": {"repeats": 3}}),
    "holdout": (INSURANCE, {"holdout": {"test_fraction": 0.3, "repeats": 20}}),
    "grouped": (partial(numbers_csv, "shuttle", groups=2000), "kfold"),
    "group-out": (partial(numbers_csv, "letter", groups=50), "leave_one_out"),
    "forward": (partial(numbers_csv, "shuttle"), {"forward": {"folds": 10}}),
    "curve": (
        partial(numbers_csv, "letter"),
        {"holdout": {"train_per_class": {"grid": CURVE}, "repeats": 10}},
    ),
}


def time_split(name: str, bench: Bench) -> None:
    """Each side draws its own splits, so the accuracies agree only roughly."""
    file, validation = SPLITS[name]
    rows = file(bench.folder)
    config = write_study(
        bench, "split", csv_dataset(rows), {"answer": RIDGE}, validation=validation, metrics=["accuracy"]
    )
    ours = repeated(lambda: time_run(bench.cleave, config), RUNS)
    scheme = json.dumps(CURVE) if name == "curve" else name
    peer = fastest_peer([script("validate", rows, scheme, jobs) for jobs in ("1", "-1")], runs=1)
    bench.report(f"split-{name}", ours, peer, 2, {"answer": 0.01})


JOBS = {
    "model-pixels": partial(time_models, "pixels", partial(numbers_csv, "fashion"), "fisher"),
    "model-words": partial(time_models, "words", glosses_csv, ["tfidf", "naive_bayes"]),
    "export": time_export,
    "bootstrap": time_bootstrap,
    "feature-weights": time_features,
    "merge": time_merge,
    **{f"split-{name}": partial(time_split, name) for name in SPLITS},
}
