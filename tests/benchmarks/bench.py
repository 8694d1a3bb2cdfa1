"""Times cleave beside its peers on the same folds, and checks that their answers agree."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from growth import print_growth
from tables import large_csv, npy_files
from timing import Command, Timing, fastest_peer, repeated, time_inspect, time_run
from workloads import ALL_WORKLOADS, CSV_TARGET, OTHER_WORKLOADS, WORKLOADS, Workload

HERE = Path(__file__).parent
PEER: list[str | Path] = [sys.executable, "-B", HERE / "peer.py"]
CLEAVE_RUNS = 7


def write_config(folder: Path, name: str, workload: Workload) -> Path:
    files = {table: npy_files(folder, table) for table in workload.tables}
    config: dict[str, object] = {
        "datasets": {
            table: {"npy": {"path": str(rows), "labels": str(labels)}}
            for table, (rows, labels) in files.items()
        },
        "methods": {key: method.chain for key, method in workload.methods.items()},
        "validation": "leave_one_out"
        if workload.leave_one_out
        else {"kfold": {"folds": 10, "repeats": workload.repeats}},
        "metrics": ["accuracy"],
        **({"permutations": workload.permutations} if workload.permutations else {}),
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

    def cross_validation(self, name: str) -> None:
        workload = ALL_WORKLOADS[name]
        config = write_config(self.folder, name, workload)
        alone = repeated(lambda: time_run(self.cleave, config, "--threads", "1"), 3)
        ours = repeated(lambda: time_run(self.cleave, config), CLEAVE_RUNS)
        hand_over_folds(self.cleave, config, workload)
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
        if name == "leave-one-out":
            mass: Command = ["Rscript", HERE / "mass.R", *npy_files(self.folder, workload.tables[0])]
            self.report("  against MASS", ours, fastest_peer([mass], CLEAVE_RUNS), 1, tolerances)

    def reading(self) -> None:
        path = large_csv(self.folder)
        ours = repeated(lambda: time_inspect(self.cleave, path), CLEAVE_RUNS)
        self.report(
            "csv", ours, fastest_peer([[*PEER, "polars", path]], CLEAVE_RUNS), CSV_TARGET, {"rows": 0}
        )


def main() -> int:
    headline = [*WORKLOADS, "csv"]
    names = [*headline, "growth", "others", *OTHER_WORKLOADS]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(names)}; by default up to csv")
    parser.add_argument(
        "--peer-runs", type=int, default=3, help="timings of the peer's fastest configuration"
    )
    parser.add_argument("--cleave", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"no workload {', '.join(sorted(unknown))}; there are {', '.join(names)}")
    arguments.folder.mkdir(parents=True, exist_ok=True)

    bench = Bench(arguments.cleave, arguments.folder, arguments.peer_runs)
    print(
        f"{'workload':<24}{'cleave s':>9}{'peer s':>9}{'ratio':>9}{'target':>8}"
        f"{'MB':>7}{'peer MB':>9}{'gap':>10}",
        flush=True,
    )
    for name in arguments.names or headline:
        if name == "others":
            for other in OTHER_WORKLOADS:
                bench.cross_validation(other)
        elif name == "growth":
            print_growth(bench.cleave, bench.folder)
        elif name == "csv":
            bench.reading()
        else:
            bench.cross_validation(name)
    return 0 if bench.all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
