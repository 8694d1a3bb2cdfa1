"""How often cleave's tests find a difference in noise, and how often its intervals hold the truth."""

import argparse
import csv
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rows = list[dict[str, object]]
NORMAL = statistics.NormalDist()
LEVEL = 0.05
HIGHEST_RATE = 0.125  # of false findings, or of intervals that miss, beyond which the run fails


@dataclass(frozen=True)
class Lab:
    cleave: Path
    folder: Path
    tables: int

    def call(self, *words: str) -> str:
        done = subprocess.run([self.cleave, *words], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"cleave {' '.join(words)} failed:\n{done.stderr[-2000:]}")
        return done.stdout

    def write(self, name: str, rows: Rows) -> str:
        with open(self.folder / name, "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return name

    def draw(self, kind: str, make: Callable[[random.Random], Rows]) -> list[str]:
        return [self.write(f"{kind}-{n}.csv", make(random.Random(f"{kind} {n}"))) for n in range(self.tables)]

    def run(self, datasets: Iterable[Json], **config: object) -> None:
        named = {f"d{n}": {**dataset, "label": "class"} for n, dataset in enumerate(datasets)}
        (self.folder / "study.json").write_text(json.dumps({"datasets": named, **config}))
        (self.folder / "study.db").unlink(missing_ok=True)
        self.call("run", "study.json", "--db", "study.db")

    def read(self, *words: str) -> Any:
        return json.loads(self.call(*words, "--db", "study.db", "--format", "json"))


def row(values: Iterable[float], label: int, **more: object) -> dict[str, object]:
    return {**{f"x{j}": round(value, 5) for j, value in enumerate(values)}, **more, "class": "ab"[label]}


def print_row(*cells: object) -> None:
    print(
        "|", " | ".join(f"{100 * c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True
    )


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


# Tables whose features say nothing about the class.


def independent(draw: random.Random) -> Rows:
    labels = draw.sample([0, 1] * 30, 60)
    return [row((draw.gauss(0, 1) for _ in range(5)), label) for label in labels]


def grouped(draw: random.Random) -> Rows:
    rows = []
    for subject, label in enumerate(draw.sample([0, 1] * 6, 12)):
        centre = [draw.gauss(0, 1) for _ in range(5)]
        rows += [row((draw.gauss(x, 0.3) for x in centre), label, who=f"s{subject}") for _ in range(8)]
    return rows


def serial(draw: random.Random) -> Rows:
    """Each row's features correlate 0.9 with the last's, and a class lasts for ten rows on average."""
    rows, values, label = [], [draw.gauss(0, 1) for _ in range(5)], draw.randrange(2)
    for _ in range(240):
        values = [draw.gauss(0.9 * x, math.sqrt(0.19)) for x in values]
        label ^= draw.random() < 0.1
        rows.append(row(values, label))
    return rows


NOISE: dict[str, tuple[Callable[[random.Random], Rows], Json]] = {
    "independent": (independent, {}),
    "grouped": (grouped, {"group": "who"}),
    "serial": (serial, {}),
}
METHODS = {name: name for name in ("fisher", "majority", "nearest_neighbor")}


@dataclass(frozen=True)
class Protocol:
    name: str
    validation: object
    keeps_order: bool = False  # the others are not meant for rows in series
    metric: str = "accuracy"
    parts: int = 0  # consecutive blocks of rows, given as a `fold` column


PROTOCOLS = [
    Protocol("`kfold`", "kfold"),
    Protocol("`kfold`, 2 folds", {"kfold": {"folds": 2}}),
    Protocol("`kfold`, 10 repeats", {"kfold": {"repeats": 10}}),
    Protocol("`kfold`, unshuffled", {"kfold": {"shuffle": False}}, keeps_order=True),
    Protocol("`blocked`", "blocked", keeps_order=True),
    Protocol("`forward`", "forward", keeps_order=True),
    Protocol("`predefined`, 4 folds", "predefined", keeps_order=True, parts=4),
    Protocol("`holdout`, 20 repeats", {"holdout": {"repeats": 20}}),
    Protocol("`holdout`", "holdout"),
    Protocol("`holdout`, `roc_auc`", "holdout", metric="roc_auc"),
    Protocol("`holdout`, `mcc`", "holdout", metric="mcc"),
    Protocol("`leave_one_out`", "leave_one_out"),
    Protocol("`leave_one_out`, `mcc`", "leave_one_out", metric="mcc"),
]


def noise_datasets(lab: Lab, kind: str, parts: int) -> list[Json]:
    make, roles = NOISE[kind]

    def in_parts(draw: random.Random) -> Rows:
        rows = make(draw)
        return [{"part": n * parts // len(rows), **cells} for n, cells in enumerate(rows)]

    fold = {"fold": "part"} if parts else {}
    return [{"path": path, **roles, **fold} for path in lab.draw(kind, in_parts if parts else make)]


def false_findings(lab: Lab, protocol: Protocol, kind: str) -> list[float | str]:
    """The rate of the pair of methods that differs most often, and that of Fisher's beating chance."""
    datasets = noise_datasets(lab, kind, protocol.parts)
    config = {"validation": protocol.validation, "metrics": [protocol.metric]}
    lab.run(datasets, methods=METHODS, **config)
    found = defaultdict(list)
    for pair in lab.read("compare")["pairs"]:
        found[pair["a"], pair["b"]].append(pair["p"] < LEVEL)
    lab.run(datasets, methods={"fisher": "fisher"}, permutations=19, **config)
    chance = [result["p_chance"] <= LEVEL for result in lab.read("results") if result["p_chance"] is not None]
    return [max(map(statistics.fmean, found.values())), statistics.fmean(chance) if chance else "none"]


def measure_noise(lab: Lab, wanted: list[str]) -> list[float]:
    print_header("Validation", *(f"{kind}: {test}" for kind in NOISE for test in ("compare", "permutation")))
    rates = []
    for protocol in PROTOCOLS:
        if wanted and not any(word in protocol.name for word in wanted):
            continue
        cells: list[float | str] = []
        for kind in NOISE:
            cells += (
                false_findings(lab, protocol, kind) if protocol.keeps_order or kind != "serial" else ["", ""]
            )
        print_row(protocol.name, *cells)
        rates += [cell for cell in cells if isinstance(cell, float)]
    return rates


# Test sets for two known rules. Class b lies SHIFT further along both features, which have unit variance. The
# training rows put both rules' cuts midway, with these weights.

SHIFT = 1.0
RULES = {"fisher": (1, 1 / 9), "nearest_mean": (1, 1)}
TEST_SETS = {
    "100 rows": (100, 1, 0.5),
    "300 rows, 10% positive": (300, 1, 0.1),
    "20 groups of 8": (20, 8, 0.5),
}


def training_rows() -> Rows:
    corners = [(x, y) for x in (-1, 1) for y in (-3, 3)]
    return [row((x + SHIFT * k, y + SHIFT * k), k, who=f"t{x}{y}{k}") for k in (0, 1) for x, y in corners]


def test_rows(draw: random.Random, units: int, each: int, share: float) -> Rows:
    """Half of the variance is shared by a unit's rows."""
    rows = []
    for unit in range(units):
        centre = [draw.gauss(0, math.sqrt(0.5)) for _ in range(2)]
        for _ in range(each):
            k = int(draw.random() < share)
            rows.append(row((draw.gauss(x + SHIFT * k, math.sqrt(0.5)) for x in centre), k, who=f"s{unit}"))
    return rows


def true_scores(weights: tuple[float, float], share: float) -> dict[str, float]:
    distance = SHIFT * sum(weights) / math.hypot(*weights)
    recall = NORMAL.cdf(distance / 2)

    def precision_at(level: float) -> float:
        return share * level / (share * level + (1 - share) * NORMAL.cdf(NORMAL.inv_cdf(level) - distance))

    return {
        "accuracy": recall,
        "roc_auc": NORMAL.cdf(distance / math.sqrt(2)),
        "sensitivity": recall,
        "f1": 2 / (1 / recall + 1 / precision_at(recall)),
        "average_precision": statistics.fmean(precision_at((n + 0.5) / 2000) for n in range(2000)),
    }


def coverage(intervals: Iterable[tuple[Json, float]]) -> float | str:
    held = [found["low"] <= truth <= found["high"] for found, truth in intervals if found["low"] is not None]
    return statistics.fmean(held) if held else "none"


def measure_test_set(lab: Lab, units: int, each: int, share: float) -> dict[str, list[float | str]]:
    truths = {method: true_scores(weights, share) for method, weights in RULES.items()}
    roles: Json = {"group": "who"} if each > 1 else {"drop": ["who"]}
    dataset = {"path": lab.write("train.csv", training_rows()), **roles}
    tests = lab.draw(f"test{units}", lambda draw: test_rows(draw, units, each, share))
    metrics = list(truths["fisher"])
    lab.run(
        ({**dataset, "test": test} for test in tests),
        methods={name: name for name in RULES},
        validation="predefined",
        metrics=metrics,
    )
    found = {}
    for metric in metrics:
        compared = lab.read("compare", "--metric", metric)
        truth = {method: scores[metric] for method, scores in truths.items()}
        found[metric] = [
            coverage((score, truth[score["method"]]) for score in compared["scores"]),
            coverage((pair, truth[pair["a"]] - truth[pair["b"]]) for pair in compared["pairs"]),
        ]
    return found


def measure_coverage(lab: Lab) -> list[float]:
    by_set = [measure_test_set(lab, *shape) for shape in TEST_SETS.values()]
    print_header("Metric", *(f"{name}: {what}" for name in TEST_SETS for what in ("score", "difference")))
    misses = []
    for metric in by_set[0]:
        cells = [cell for found in by_set for cell in found[metric]]
        print_row(f"`{metric}`", *cells)
        misses += [1 - cell for cell in cells if isinstance(cell, float)]
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cleave", type=Path, required=True)
    parser.add_argument("--tables", type=int, default=200, help="for each figure (default: 200)")
    parser.add_argument("only", nargs="*", help="`coverage`, or parts of validations' names")
    options = parser.parse_args()
    print(f"Percentages of {options.tables} tables")
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(options.cleave.resolve(), Path(folder), options.tables)
        rates = measure_noise(lab, options.only) if options.only != ["coverage"] else []
        rates += measure_coverage(lab) if "coverage" in options.only or not options.only else []
    if not rates:
        parser.error(f"no validation's name holds any of {options.only}")
    too_high = sum(rate > HIGHEST_RATE for rate in rates)
    print(f"\n{too_high} of {len(rates)} rates of error exceed {HIGHEST_RATE:.1%}")
    return int(too_high > 0)


if __name__ == "__main__":
    sys.exit(main())
