"""How time and memory grow with ten times the rows, features, folds and methods."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from harness import GROWTH_HEADER, Bench, print_growth_line
from tables import gaussians
from timing import Timing, repeated, time_run


def time_fisher(
    cleave: Path, folder: Path, rows: int = 1_000_000, features: int = 50, folds: int = 10, methods: int = 1
) -> Timing:
    files = [folder / f"growth-{rows}x{features}{ending}.npy" for ending in ("", "-labels")]
    if not files[1].exists():
        for file, array in zip(files, gaussians(rows, features, 5, 0.3), strict=True):
            np.save(file, array)
    config = folder / "growth.yaml"
    config.write_text(
        json.dumps(
            {
                "datasets": {"gaussians": {"npy": {"path": str(files[0]), "labels": str(files[1])}}},
                "methods": {f"m{i}": {"fisher": {"shrinkage": i / 100}} for i in range(methods)},
                "validation": {"kfold": {"folds": folds}},
            }
        )
    )
    return repeated(lambda: time_run(cleave, config), 5)


def print_growth(bench: Bench) -> None:
    steps: dict[str, tuple[dict[str, int], dict[str, int]]] = {
        "rows, 100,000 to 1,000,000": ({"rows": 100_000}, {}),
        "features, 50 to 500": ({"rows": 100_000}, {"rows": 100_000, "features": 500}),
        "folds, 10 to 100": ({}, {"folds": 100}),
        "methods, 1 to 10": ({}, {"methods": 10}),
    }
    print(GROWTH_HEADER)
    for name, sizes in steps.items():
        small, large = (time_fisher(bench.cleave, bench.folder, **size) for size in sizes)
        print_growth_line(name, small, large)


JOBS = {"growth": print_growth}
