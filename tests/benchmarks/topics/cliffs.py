"""Jobs whose cost could leap, each timed on an easy case and on a hard one."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from harness import Bench
from tables import gaussians
from timing import Command, measure

Config = dict[str, Any]


def study(dataset: Any, method: Any, **more: Any) -> Config:
    return {
        "datasets": {"d": dataset},
        "methods": {"m": method},
        "validation": {"kfold": {"folds": 5}},
        **more,
    }


def synthetic(rows: int, features: int, classes: int = 2) -> Config:
    return {"synthetic": {"rows": rows, "features": features, "classes": classes, "separation": 2}}


def many_methods(_: Path, count: int) -> Config:
    return study(synthetic(200, 5), {"fisher": {"shrinkage": {"grid": [i / count for i in range(count)]}}})


def far_cell(folder: Path, cell: int) -> Config:
    rows, labels = gaussians(300, 20_000, 2, 0.05)
    rows[0, 0] = cell
    np.save(folder / "far.npy", rows)
    np.save(folder / "far-labels.npy", labels)
    return study({"path": "far.npy", "labels": "far-labels.npy"}, {"mse": {"ridge": 1}})


def left_out(method: Any, _: Path, rows: int) -> Config:
    return study(synthetic(rows, 10), method, validation="leave_one_out")


def many_classes(_: Path, classes: int) -> Config:
    return study(synthetic(4000, 20, classes), "logistic")


def text_values(folder: Path, values: int) -> Config:
    rows, labels = gaussians(30_000, 5, 2, 0.5)
    towns = [f"town{code}" for code in np.random.default_rng(0).integers(values, size=len(labels))]
    pl.DataFrame(rows).with_columns(pl.Series("town", towns), pl.Series("class", labels)).write_csv(
        folder / "towns.csv"
    )
    return study("towns.csv", "fisher")


def many_repeats(_: Path, repeats: int) -> Config:
    return study(
        synthetic(200, 2), "majority", validation={"kfold": {"folds": 100, "repeats": repeats}}, memory="3G"
    )


def square_words(folder: Path, side: int) -> Config:
    random = np.random.default_rng(0)
    rows = (sorted({row % side, *random.integers(side, size=10)}) for row in range(2 * side))
    lines = (f"{row % 2} " + " ".join(f"{word + 1}:1" for word in words) for row, words in enumerate(rows))
    (folder / "square.svm").write_text("\n".join(lines) + "\n")
    return study("square.svm", "fisher")


def square_pixels(folder: Path, side: int) -> Config:
    """Each fold trains on `side` rows."""
    rows = side * 5 // 4
    np.save(
        folder / "square-pixels.npy",
        np.random.default_rng(0).integers(256, size=(rows, side), dtype=np.uint8),
    )
    np.save(folder / "square-pixels-labels.npy", np.arange(rows) % 2)
    return study({"path": "square-pixels.npy", "labels": "square-pixels-labels.npy"}, "fisher")


def square_draws(_: Path, side: int) -> Config:
    return study(synthetic(side * 5 // 4, side), "fisher")


def budgeted_svm(_: Path, features: int) -> Config:
    return study(synthetic(2000, features), "linear_svm", memory="1.4G")


@dataclass(frozen=True)
class Cliff:
    configure: Callable[[Path, int], Config]
    easy: int
    hard: int
    then: list[str] = field(default_factory=list)  # the command to time after the run, in its place
    is_refused: bool = False  # in the hard case


TUNED_FISHER = {"fisher": {"shrinkage": {"tune": [0.1, 0.3, 0.5, 0.9]}}}
TUNED_NEIGHBORS = {"nearest_neighbor": {"k": {"tune": [1, 3, 5, 9]}}}
CLIFFS = {
    "compare, methods": Cliff(many_methods, 1000, 10_000, ["compare"]),
    "report, methods": Cliff(many_methods, 1000, 10_000, ["report", "-o", "{folder}/cliff.html"]),
    "all pairs, methods": Cliff(many_methods, 1000, 10_000, ["compare", "--format", "csv"], is_refused=True),
    "wide ridge, one cell": Cliff(far_cell, 1, 10_000_000),
    "one out, auto, rows": Cliff(partial(left_out, {"fisher": {"shrinkage": "auto"}}), 2000, 20_000),
    "one out, tuned, rows": Cliff(partial(left_out, TUNED_FISHER), 200, 2000),
    "one out, tuned k, rows": Cliff(partial(left_out, TUNED_NEIGHBORS), 100, 1000),
    "logistic, classes": Cliff(many_classes, 20, 200),
    "fisher, text values": Cliff(text_values, 300, 3000),
    "100 folds, repeats": Cliff(many_repeats, 100, 100_000, is_refused=True),
    "scatter limit, sparse": Cliff(square_words, 500, 16_400, is_refused=True),
    "scatter limit, .npy": Cliff(square_pixels, 500, 16_400, is_refused=True),
    "scatter limit, drawn": Cliff(square_draws, 500, 16_400, is_refused=True),
    "svm in 1.4G, features": Cliff(budgeted_svm, 3506, 35_060),
}


def time_case(bench: Bench, cliff: Cliff, size: int, status: int) -> str:
    config, database = bench.folder / "cliff.yaml", bench.folder / "cliff.db"
    config.write_text(json.dumps(cliff.configure(bench.folder, size)))
    database.unlink(missing_ok=True)
    command: Command = [bench.cleave, "run", config, "--db", database]
    if cliff.then:
        measure(command)
        command = [bench.cleave, *(word.format(folder=bench.folder) for word in cliff.then), "--db", database]
    seconds, megabytes, _ = measure(["sh", "-c", f'"$@" >/dev/null; test $? = {status}', "sh", *command])
    return f"{size:>12,}{seconds:>9.2f}{megabytes:>7.0f}"


def print_cliffs(bench: Bench) -> None:
    print(f"\n{'cliff':<24}{'easy':>12}{'seconds':>9}{'MB':>7}{'hard':>12}{'seconds':>9}{'MB':>7}")
    for name, cliff in CLIFFS.items():
        easy = time_case(bench, cliff, cliff.easy, 0)
        hard = time_case(bench, cliff, cliff.hard, 2 if cliff.is_refused else 0)
        print(f"{name:<24}{easy}{hard}{'  refused' if cliff.is_refused else ''}", flush=True)


JOBS = {"cliffs": print_cliffs}
