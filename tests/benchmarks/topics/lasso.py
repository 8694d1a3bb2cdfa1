"""The logistic lasso, tuned along a path of 30 penalties, against cv.glmnet with the same penalties."""

from __future__ import annotations

import json
import os
import subprocess
from functools import partial

import numpy as np

from harness import Bench, r_command, write_config
from tables import Array, npy_files
from timing import Command, fastest_peer, time_peer
from workloads import Method, Workload


def penalties(x: Array, y: Array) -> list[float]:
    """The values of c that glmnet would choose for the whole table."""
    z = (x - x.mean(0)) / x.std(0)
    steepest = max(np.abs(z[y == k].sum(0)).max() for k in np.unique(y))
    return [float(f"{c:.4g}") for c in np.geomspace(1, 1e2 if len(x) < x.shape[1] else 1e4, 30) / steepest]


def lasso(c: object) -> list[object]:
    return ["standardize", {"logistic": {"l1_ratio": 1, "c": c}}]


def criterion(bench: Bench, table: str, c: float) -> float:
    """What cleave's fit of all the rows reaches."""
    config = write_config(bench.folder, "lasso-fit", Workload([table], {"lasso": Method(lasso(c), [])}, 0))
    model = config.with_suffix(".json")
    fit: Command = [bench.cleave, "fit", config, "-o", model]
    subprocess.run(fit, check=True, capture_output=True)
    return float(dict(json.loads(model.read_text())["diagnostics"])["criterion"])


def against_glmnet(bench: Bench, name: str, table: str, target: float, tolerance: float) -> None:
    files = npy_files(bench.folder, table)
    path = penalties(*(np.load(file) for file in files))
    ours = bench.time_cleave(
        name, Workload([table], {"lasso": Method(lasso({"tune": path}), [])}, target, folds=5)
    )

    def glmnet(processes: int) -> Command:
        return r_command(
            "glmnet.R", *files, bench.folder / f"{table}-folds.npy", str(processes), *map(str, path)
        )

    theirs = time_peer(glmnet(0)).answer
    excess = max(criterion(bench, table, path[int(i)]) / theirs[i] - 1 for i in list(theirs)[4::5])
    bench.all_agree = bench.all_agree and excess < 1e-7
    peer = fastest_peer([glmnet(1), glmnet(os.cpu_count() or 1)], bench.peer_runs)
    bench.report(
        name, ours, peer, target, {"lasso": tolerance}, f" (criterion at most {excess:+.0e} of glmnet's)"
    )


JOBS = {
    name: partial(against_glmnet, name=name, table=table, target=target, tolerance=tolerance)
    for name, table, target, tolerance in [
        ("lasso-wide", "leukaemia", 3, 0.05),
        ("lasso-spam", "spam", 10, 0.005),
        ("lasso-multiclass", "satellite", 5, 0.005),
    ]
}
