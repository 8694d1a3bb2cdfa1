"""Runs cleave and the peers as processes, and measures them."""

from __future__ import annotations

import json
import os
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # peak resident memory of the largest process, mapped files included
    answer: dict[str, float]


def measure(command: Command, environment: dict[str, str] | None = None) -> tuple[float, float, str]:
    """Seconds, peak megabytes and standard output."""
    began = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", *command], capture_output=True, text=True, env=environment, check=False
    )
    seconds = time.perf_counter() - began
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout


def time_peer(command: Command) -> Timing:
    # A kernel chosen for an older OpenBLAS would hold back the peers' own.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    _, megabytes, printed = measure(command, {**environment, "PYTHONWARNINGS": "ignore"})
    report = json.loads(printed)
    return Timing(report["seconds"], megabytes, report["answer"])


def time_run(cleave: Path, config: Path, *options: str) -> Timing:
    """A whole `cleave run` into a fresh database beside the config, with each method's mean accuracy."""
    database = config.with_suffix(".db")
    database.unlink(missing_ok=True)
    seconds, megabytes, _ = measure([cleave, "run", config, "--db", database, *options])
    with closing(sqlite3.connect(database)) as connection:
        answer = dict(
            connection.execute("SELECT method, AVG(mean) FROM summary WHERE metric = 'accuracy' GROUP BY 1")
        )
    return Timing(seconds, megabytes, answer)


def time_inspect(cleave: Path, path: Path) -> Timing:
    seconds, megabytes, printed = measure([cleave, "inspect", path, "--format", "json"])
    return Timing(seconds, megabytes, {"rows": json.loads(printed)["rows"]})


def median_of(timings: list[Timing]) -> Timing:
    return Timing(
        statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings), timings[0].answer
    )


def repeated(once: Callable[[], Timing], runs: int) -> Timing:
    return median_of([once() for _ in range(runs)])


def fastest_peer(commands: Sequence[Command], runs: int) -> Timing:
    """Tries each configuration once, and takes the median of `runs` for the fastest."""
    first, command = min(
        ((time_peer(command), command) for command in commands), key=lambda pair: pair[0].seconds
    )
    return median_of([first, *(time_peer(command) for _ in range(runs - 1))])
