"""Times cleave beside its peers on the same folds, and checks that their answers agree."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from harness import Bench
from topics import load_topics


def main() -> int:
    topics, _ = load_topics()
    jobs = {name: job for topic in topics.values() for name, job in topic.items()}
    names = list(dict.fromkeys(["all", *topics, *jobs]))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(names)}; by default headline")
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
    for name in arguments.names or ["headline"]:
        chosen = jobs if name == "all" else topics[name] if name in topics else {name: jobs[name]}
        for job in chosen.values():
            job(bench)
    return 0 if bench.all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
