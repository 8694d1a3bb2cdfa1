"""Reading each format but CSV and Parquet, against pandas, SciPy, scikit-learn and haven."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from numpy.typing import NDArray
from sklearn.datasets import dump_svmlight_file

from harness import CLEAVE_RUNS, Bench
from timing import Timing, fastest_peer, measure, repeated

NPZ_LABELS = "survey-labels.npy"
PEER = """
import json, sys, time, pandas, pyarrow.feather, scipy.io, scipy.sparse, sklearn.datasets
began = time.perf_counter()
rows = {}.shape[0]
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


def write_feather(path: Path) -> None:
    survey(1_000_000).to_feather(path)


def write_arff(path: Path) -> None:
    frame = survey(50_000)
    numbers = "".join(f"@attribute {name} numeric\n" for name in frame.columns[:-1])
    header = f"@relation survey\n{numbers}@attribute label {{low,middle,high}}\n@data\n"
    path.write_text(header + frame.to_csv(header=False, index=False))


def documents() -> tuple[scipy.sparse.csr_matrix, NDArray[np.int64]]:
    """200,000 rows with 50 of 100,000 columns each, and their classes."""
    draw = np.random.default_rng(0)
    rows = scipy.sparse.random(200_000, 100_000, 0.0005, "csr", random_state=draw)
    return rows, draw.integers(3, size=rows.shape[0])


def write_libsvm(path: Path) -> None:
    dump_svmlight_file(*documents(), str(path), zero_based=False)


def write_npz(path: Path) -> None:
    rows, classes = documents()
    np.save(path.with_name(NPZ_LABELS), classes)
    scipy.sparse.save_npz(path, rows)


def python_peer(reading: str) -> list[str]:
    return [sys.executable, "-c", PEER.format(reading)]


FORMATS: dict[str, tuple[Callable[[Path], None], list[str]]] = {
    "xlsx": (write_xlsx, python_peer("pandas.read_excel(sys.argv[1])")),
    "dta": (write_dta, python_peer("pandas.read_stata(sys.argv[1])")),
    "sav": (write_sav, ["Rscript", "-e", "; ".join(HAVEN.strip().splitlines())]),
    "mat": (write_mat, python_peer("pandas.DataFrame(scipy.io.loadmat(sys.argv[1])['X'])")),
    "feather": (write_feather, python_peer("pandas.read_feather(sys.argv[1])")),
    "arff": (write_arff, python_peer("scipy.io.arff.loadarff(sys.argv[1])[0]")),
    "libsvm": (write_libsvm, python_peer("sklearn.datasets.load_svmlight_file(sys.argv[1])[0]")),
    "npz": (write_npz, python_peer("scipy.sparse.load_npz(sys.argv[1])")),
}


def reading(ending: str, bench: Bench) -> None:
    write, peer = FORMATS[ending]
    path = bench.folder / f"survey.{ending}"
    if not path.exists():
        partial_file = path.with_stem("partial")
        write(partial_file)
        partial_file.rename(path)
    settings = ["--set", f"labels={bench.folder / NPZ_LABELS}"] if ending == "npz" else []

    def inspect() -> Timing:
        seconds, megabytes, printed = measure([bench.cleave, "inspect", path, *settings])
        rows = printed.split(f" as {ending}: ")[1].split()[0]
        return Timing(seconds, megabytes, {"rows": int(rows)})

    target = 0.8 if ending == "feather" else 1  # which is read through Python
    theirs = fastest_peer([[*peer, path]], bench.peer_runs)
    bench.report(ending, repeated(inspect, CLEAVE_RUNS), theirs, target, {"rows": 0})


JOBS = {ending: partial(reading, ending) for ending in FORMATS}
