"""What goes through Python: a forest beside cross_val_score, and Parquet beside pandas."""

from __future__ import annotations

import os
import sys

import polars as pl
from sklearn.ensemble import RandomForestClassifier

from harness import CLEAVE_RUNS, Bench
from tables import large_csv
from timing import fastest_peer, repeated, time_inspect
from workloads import Method, Workload

# Both sides then use the same scikit-learn and pyarrow.
os.environ["CLEAVE_PYTHON"] = sys.executable

# Starting Python and loading pandas are not counted, though cleave's time includes its own start of Python.
TIME_PANDAS = """
import json, sys, time
import pandas
began = time.perf_counter()
rows = len(pandas.read_parquet(sys.argv[1]))
print(json.dumps({"seconds": time.perf_counter() - began, "answer": {"rows": rows}}))
"""


def reading_parquet(bench: Bench) -> None:
    path = bench.folder / "million.parquet"
    if not path.exists():
        pl.read_csv(large_csv(bench.folder)).write_parquet(path)
    ours = repeated(lambda: time_inspect(bench.cleave, path), CLEAVE_RUNS)
    peer = fastest_peer([[sys.executable, "-c", TIME_PANDAS, path]], CLEAVE_RUNS)
    bench.report("parquet", ours, peer, 0.8, {"rows": 0})


FOREST = Method(
    {"python": {"class": "sklearn.ensemble.RandomForestClassifier", "parameters": {"random_state": 0}}},
    [RandomForestClassifier(random_state=0)],
)

WORKLOADS = {"forest": Workload(["letter"], {"forest": FOREST}, 0.9)}
JOBS = {"parquet": reading_parquet}
