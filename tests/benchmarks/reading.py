"""Times the reading of a file or a folder on both sides."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from harness import CLEAVE_RUNS, Bench
from timing import Command, Timing, fastest_peer, measure, repeated

TIMED = """
import json, sys, time
{setup}
began = time.perf_counter()
rows = {reading}.shape[0]
print(json.dumps(dict(seconds=time.perf_counter() - began, answer=dict(rows=rows))))
"""


def python_peer(setup: str, reading: str) -> list[str]:
    """Starting Python and `setup` are not counted, though cleave's time includes any start of Python."""
    return [sys.executable, "-c", TIMED.format(setup=setup, reading=reading)]


def compare_reading(
    bench: Bench,
    name: str,
    path: Path,
    peers: Sequence[Command],
    settings: Sequence[str] = (),
    target: float = 2,
) -> None:
    """Each peer is given the path as its last argument."""

    def inspect() -> Timing:
        options = (word for setting in settings for word in ("--set", setting))
        seconds, megabytes, printed = measure([bench.cleave, "inspect", path, *options])
        return Timing(seconds, megabytes, {"rows": int(printed.split(" rows")[0].split()[-1])})

    theirs = fastest_peer([[*peer, path] for peer in peers], bench.peer_runs)
    bench.report(name, repeated(inspect, CLEAVE_RUNS), theirs, target, {"rows": 0})
