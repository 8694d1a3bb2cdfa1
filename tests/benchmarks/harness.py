"""Times a workload on both sides, and prints whether their answers agree."""

from __future__ import annotations

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from tables import npy_files
from timing import Command, Timing, fastest_peer, repeated, time_run
from workloads import Workload

HERE = Path(__file__).parent
PEER: list[str | Path] = [sys.executable, "-B", HERE / "peer.py"]
CLEAVE_RUNS = 7
GROWTH_HEADER = f"\n{'ten times the':<28}{'seconds':>16}{'growth':>8}{'MB':>14}{'growth':>8}"


def r_command(script: str, *words: str | Path) -> Command:
    """A peer in R, whose first argument is the file that defines read_npy."""
    return ["Rscript", HERE / script, HERE / "npy.R", *words]


def write_config(folder: Path, name: str, workload: Workload) -> Path:
    files = {table: npy_files(folder, table) for table in workload.tables}
    config: dict[str, object] = {
        # The peers know nothing of copied rows, so neither side groups them.
        "datasets": {
            table: {"npy": {"path": str(rows), "labels": str(labels), "duplicates": "independent"}}
            for table, (rows, labels) in files.items()
        },
        "methods": {key: method.chain for key, method in workload.methods.items()},
        "validation": "leave_one_out"
        if workload.leave_one_out
        else {"kfold": {"folds": workload.folds, "repeats": workload.repeats}},
        "metrics": ["accuracy"],
        **({"permutations": workload.permutations} if workload.permutations else {}),
        **workload.config,
    }
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps(config, indent=1))
    return path


def hand_over_folds(cleave: Path, config: Path, workload: Workload) -> None:
    """Saves the folds of cleave's last run where the peer reads them."""
    command: Command = [cleave, "export", "predictions", "--db", config.with_suffix(".db")]
    rows = pl.read_csv(subprocess.run(command, check=True, capture_output=True).stdout)
    rows = rows.filter(pl.col("method") == next(iter(workload.methods))).sort("repeat", "row")
    for table in workload.tables:
        folds = rows.filter(pl.col("dataset") == table)["fold"].to_numpy()
        np.save(config.parent / f"{table}-folds.npy", folds.reshape(workload.repeats, -1))


def print_growth_line(name: str, small: Timing, large: Timing) -> None:
    print(
        f"{name:<28}{small.seconds:>8.3f}{large.seconds:>8.3f}{large.seconds / small.seconds:>7.1f}x"
        f"{small.megabytes:>7.0f}{large.megabytes:>7.0f}{large.megabytes / small.megabytes:>7.1f}x",
        flush=True,
    )


@dataclass
class Bench:
    cleave: Path
    folder: Path
    peer_runs: int
    all_agree: bool = True

    def report(
        self,
        name: str,
        ours: Timing,
        peer: Timing,
        target: float,
        tolerances: dict[str, float],
        more: str = "",
    ) -> None:
        gaps = {key: abs(ours.answer[key] - peer.answer[key]) for key in tolerances}
        agree = all(gaps[key] <= tolerances[key] for key in gaps)
        self.all_agree = self.all_agree and agree
        ratio = peer.seconds / ours.seconds
        verdict = (
            f"ANSWERS DIFFER: {ours.answer} against {peer.answer}"
            if not agree
            else "reached"
            if ratio >= target
            else "short"
        )
        print(
            f"{name:<24}{ours.seconds:>9.3f}{peer.seconds:>9.3f}{ratio:>8.1f}x{target:>7g}x{ours.megabytes:>7.0f}"
            f"{peer.megabytes:>9.0f}{max(gaps.values()):>10.5f}  {verdict}{more}",
            flush=True,
        )

    def time_cleave(self, name: str, workload: Workload) -> Timing:
        """Also leaves the run's folds in the folder, as TABLE-folds.npy."""
        config = write_config(self.folder, name, workload)
        ours = repeated(lambda: time_run(self.cleave, config), CLEAVE_RUNS)
        hand_over_folds(self.cleave, config, workload)
        return ours

    def cross_validation(self, name: str, workload: Workload) -> None:
        config = write_config(self.folder, name, workload)
        alone = repeated(lambda: time_run(self.cleave, config, "--threads", "1"), 3)
        ours = self.time_cleave(name, workload)
        solvers = min(len(method.estimators) for method in workload.methods.values())
        commands = [
            [*PEER, "scikit-learn", self.folder, name, str(solver), jobs]
            for solver in range(solvers)
            for jobs in ("1", "-1")
        ]
        tolerances = {key: method.tolerance for key, method in workload.methods.items()}
        self.report(
            name,
            ours,
            fastest_peer(commands, self.peer_runs),
            workload.target,
            tolerances,
            f" ({alone.seconds:.3f} s on one thread)",
        )
