"""A Python method: a forest beside cross_val_score."""

from __future__ import annotations

import os
import sys
from dataclasses import replace

from sklearn.ensemble import RandomForestClassifier

from harness import PEER, Bench, hand_over_folds, write_config
from timing import fastest_peer, repeated, time_run
from workloads import Method, Workload

# Both sides then use the same scikit-learn and pyarrow.
os.environ["CLEAVE_PYTHON"] = sys.executable

FOREST = Method(
    {"python": {"class": "sklearn.ensemble.RandomForestClassifier", "parameters": {"random_state": 0}}},
    [RandomForestClassifier(random_state=0)],
)
STUMP = Method(
    {
        "python": {
            "class": "sklearn.ensemble.RandomForestClassifier",
            "parameters": {"n_estimators": 1, "max_depth": 1},
        }
    },
    [],
)

WORKLOADS = {"forest": Workload(["letter"], {"forest": FOREST}, 0.9)}


def time_forest(bench: Bench) -> None:
    """Neither side's time counts starting its interpreters. Ours is that of a run of stumps."""
    workload = WORKLOADS["forest"]
    config = write_config(bench.folder, "forest", workload)
    whole = repeated(lambda: time_run(bench.cleave, config), bench.peer_runs)
    hand_over_folds(bench.cleave, config, workload)
    idle = write_config(bench.folder, "stump", replace(workload, methods={"stump": STUMP}))
    start = time_run(bench.cleave, idle).seconds
    commands = [[*PEER, "scikit-learn", bench.folder, "forest", "0", jobs] for jobs in ("1", "-1")]
    ours = replace(whole, seconds=whole.seconds - start)
    peer = fastest_peer(commands, bench.peer_runs)
    bench.report("forest", ours, peer, workload.target, {"forest": 1e-3}, f" ({start:.3f} s more to start)")


JOBS = {"forest": time_forest}
