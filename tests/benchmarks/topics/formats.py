"""Reading workbooks and the files of statistics packages, against pandas and SciPy."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io

from harness import CLEAVE_RUNS, Bench
from timing import fastest_peer, repeated, time_inspect

PEER = """
import json, sys, time, pandas, scipy.io
began = time.perf_counter()
rows = len({})
print(json.dumps(dict(seconds=time.perf_counter() - began, answer=dict(rows=rows))))
"""
# pandas reads SPSS files through pyreadstat, a wrapper of ReadStat. So is haven, which Debian has.
HAVEN = """
library(haven)
seconds <- system.time(rows <- nrow(as_factor(read_sav(commandArgs(TRUE)))))[["elapsed"]]
cat(sprintf('{"seconds": %f, "answer": {"rows": %d}}', seconds, rows))
"""


def survey(rows: int) -> pd.DataFrame:
    """Forty measurements, ten answers on a scale and a class."""
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(rows, 40)).round(6)).add_prefix("x")
    answers = pd.DataFrame(draw.integers(1, 6, (rows, 10), np.int8)).add_prefix("q")
    return frame.join(answers).assign(label=pd.Categorical(draw.choice(["low", "middle", "high"], rows)))


def write_xlsx(path: Path) -> None:
    survey(20_000).to_excel(path, index=False)


def write_dta(path: Path) -> None:
    survey(200_000).to_stata(path, write_index=False)


def write_sav(path: Path) -> None:
    stata = path.with_suffix(".source.dta")
    write_dta(stata)
    convert = "files <- commandArgs(TRUE); haven::write_sav(haven::read_dta(files[1]), files[2])"
    subprocess.run(["Rscript", "-e", convert, stata, path], check=True)
    stata.unlink()


def write_mat(path: Path) -> None:
    frame = survey(200_000)
    variables = {"X": frame.drop(columns="label").to_numpy(), "y": frame.label.cat.codes.to_numpy()}
    scipy.io.savemat(path, variables, do_compression=True)


def python_peer(reading: str) -> list[str]:
    return [sys.executable, "-c", PEER.format(reading)]


FORMATS: dict[str, tuple[Callable[[Path], None], list[str]]] = {
    "xlsx": (write_xlsx, python_peer("pandas.read_excel(sys.argv[1])")),
    "dta": (write_dta, python_peer("pandas.read_stata(sys.argv[1])")),
    "sav": (write_sav, ["Rscript", "-e", "; ".join(HAVEN.strip().splitlines())]),
    "mat": (write_mat, python_peer("pandas.DataFrame(scipy.io.loadmat(sys.argv[1])['X'])")),
}


def reading(ending: str, bench: Bench) -> None:
    write, peer = FORMATS[ending]
    path = bench.folder / f"survey.{ending}"
    if not path.exists():
        partial_file = path.with_stem("partial")
        write(partial_file)
        partial_file.rename(path)
    ours = repeated(lambda: time_inspect(bench.cleave, path), CLEAVE_RUNS)
    bench.report(ending, ours, fastest_peer([[*peer, path]], bench.peer_runs), 1, {"rows": 0})


JOBS = {ending: partial(reading, ending) for ending in FORMATS}
