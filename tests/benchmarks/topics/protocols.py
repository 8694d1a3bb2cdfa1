"""What ordered folds and row weights cost, beside plain k-fold on the same table."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

import numpy as np

from harness import CLEAVE_RUNS, Bench
from tables import npy_files
from timing import repeated, time_run


def print_protocols(bench: Bench) -> None:
    print(f"\n{'fisher, 10 folds':<24}{'seconds':>9}{'to kfold':>10}")
    for table in ("fashion", "fractions", "million"):
        rows, labels = npy_files(bench.folder, "fashion" if table == "fractions" else table)
        if table == "fractions":  # the same pixels, but not whole numbers
            pixels, rows = np.load(rows), bench.folder / "fractions.npy"
            np.save(rows, pixels / np.float32(255))
        weights, counts = bench.folder / f"{table}-weights.npy", bench.folder / f"{table}-counts.npy"
        np.save(weights, np.random.default_rng(0).uniform(0.5, 2, len(np.load(labels))))
        np.save(counts, np.random.default_rng(0).integers(1, 6, len(np.load(labels))))
        variants: dict[str, tuple[dict[str, str], Any]] = {
            "kfold": ({}, "kfold"),
            "forward": ({}, {"forward": {"folds": 10}}),
            "blocked": ({}, {"blocked": {"folds": 10, "gap": 50}}),
            "counted": ({"weight": str(counts)}, "kfold"),
            "weighted": ({"weight": str(weights)}, "kfold"),
        }
        seconds = {}
        for name, (roles, validation) in variants.items():
            dataset = {"path": str(rows), "labels": str(labels), **roles}
            config = bench.folder / "protocols.yaml"
            study = {"datasets": {table: dataset}, "methods": {"m": "fisher"}, "validation": validation}
            config.write_text(json.dumps(study))
            seconds[name] = repeated(partial(time_run, bench.cleave, config), CLEAVE_RUNS).seconds
            print(f"{table + ' ' + name:<24}{seconds[name]:>9.3f}{seconds[name] / seconds['kfold']:>9.2f}x")


JOBS = {"protocols": print_protocols}
