"""Reading each format but plain CSV, against pandas, polars, NumPy, SciPy, scikit-learn and haven."""

from __future__ import annotations

import gzip
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import scipy.io
import scipy.sparse
from numpy.typing import NDArray
from sklearn.datasets import dump_svmlight_file

from harness import Bench
from reading import compare_reading, python_peer
from tables import FASHION, large_csv

NPZ_LABELS = "survey-labels.npy"
IMPORTS = "import gzip, numpy, pandas, polars, pyarrow.feather, scipy.io, scipy.sparse, sklearn.datasets"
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


def write_parquet(path: Path) -> None:
    pl.read_csv(large_csv(path.parent)).write_parquet(path)


def write_gzip(path: Path) -> None:
    path.write_bytes(gzip.compress(survey(200_000).to_csv(index=False).encode(), compresslevel=6))


def write_idx(path: Path) -> None:
    shutil.copy(FASHION / "train-images-idx3-ubyte.gz", path)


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


@dataclass(frozen=True)
class Format:
    file: str
    write: Callable[[Path], None]
    peer: list[str]
    settings: tuple[str, ...] = ()
    target: float = 2


def in_python(reading: str) -> list[str]:
    return python_peer(IMPORTS, reading.replace("FILE", "sys.argv[1]"))


THROUGH_PYTHON = 0.8
FORMATS = {
    "xlsx": Format("survey.xlsx", write_xlsx, in_python("pandas.read_excel(FILE)")),
    "dta": Format("survey.dta", write_dta, in_python("pandas.read_stata(FILE)")),
    "sav": Format("survey.sav", write_sav, ["Rscript", "-e", "; ".join(HAVEN.strip().splitlines())]),
    "mat": Format("survey.mat", write_mat, in_python("pandas.DataFrame(scipy.io.loadmat(FILE)['X'])")),
    "feather": Format(
        "survey.feather", write_feather, in_python("pandas.read_feather(FILE)"), target=THROUGH_PYTHON
    ),
    "parquet": Format(
        "million.parquet",
        write_parquet,
        python_peer("import pandas", "pandas.read_parquet(sys.argv[1])"),
        target=THROUGH_PYTHON,
    ),
    "arff": Format("survey.arff", write_arff, in_python("scipy.io.arff.loadarff(FILE)[0]")),
    "libsvm": Format(
        "survey.libsvm", write_libsvm, in_python("sklearn.datasets.load_svmlight_file(FILE)[0]")
    ),
    "npz": Format(
        "survey.npz",
        write_npz,
        in_python("scipy.sparse.load_npz(FILE)"),
        (f"labels={{folder}}/{NPZ_LABELS}",),
    ),
    "csv-gzip": Format("survey.csv.gz", write_gzip, in_python("polars.read_csv(FILE)")),
    "idx-gzip": Format(
        "fashion-idx3-ubyte.gz",
        write_idx,
        in_python(
            "numpy.frombuffer(gzip.decompress(open(FILE, 'rb').read()), 'u1', offset=16).reshape(-1, 784)"
        ),
        (f"labels={FASHION}/train-labels-idx1-ubyte.gz",),
    ),
}


def reading(name: str, bench: Bench) -> None:
    kind = FORMATS[name]
    path = bench.folder / kind.file
    if not path.exists():
        partial_file = path.with_stem("partial")
        kind.write(partial_file)
        partial_file.rename(path)
    settings = [setting.format(folder=bench.folder) for setting in kind.settings]
    compare_reading(bench, name, path, [kind.peer], settings, kind.target)


JOBS = {name: partial(reading, name) for name in FORMATS}
