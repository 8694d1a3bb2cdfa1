"""The benchmark's tables, saved as .npy files for both sides on first use."""

from __future__ import annotations

import gzip
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn import datasets

Array = Any  # a NumPy array
Labelled = tuple[Array, Array]
FASHION = Path("/usr/share/datasets/fashion-mnist")


def fashion() -> Labelled:
    def numbers(kind: str, header: int) -> Array:
        files = [FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
        return np.concatenate(
            [np.frombuffer(gzip.decompress(f.read_bytes()), np.uint8, offset=header) for f in files]
        )

    return numbers("images-idx3", 16).reshape(-1, 784), numbers("labels-idx1", 8)


def r_table(script: str) -> Labelled:
    """The matrix `x` and the factor `y` that an R script leaves."""
    script += "; write.table(cbind(x, as.integer(y)), row.names = FALSE, col.names = FALSE)"
    printed = subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True).stdout
    table = np.loadtxt(printed.splitlines())
    return table[:, :-1], table[:, -1]


def mlbench(name: str, package: str = "mlbench") -> Labelled:
    return r_table(f"""
        data({name}, package = "{package}"); t <- {name}; label <- if ("lettr" %in% names(t)) 1 else ncol(t)
        x <- sapply(t[-label], function(column) as.numeric(as.character(column))); y <- t[[label]]""")


def leukaemia() -> Labelled:
    return r_table("""
        suppressMessages(library(ALL)); data(ALL); kept <- ALL$mol.biol %in% c("BCR/ABL", "NEG")
        x <- t(Biobase::exprs(ALL))[kept, ]; y <- droplevels(ALL$mol.biol[kept])""")


def fashion_part(rows: int = 70_000, classes: Sequence[int] = range(10)) -> Labelled:
    x, y = fashion()
    kept = np.flatnonzero(np.isin(y, classes))[:rows]
    return x[kept], y[kept]


def gaussians(rows: int, features: int, classes: int, spread: float) -> Labelled:
    random = np.random.default_rng(0)
    labels = random.permutation(rows) % classes
    return random.normal(size=(rows, features)) + spread * random.normal(size=(classes, features))[
        labels
    ], labels


def with_gaps() -> Labelled:
    rows, labels = MAKERS["shuttle"]()
    rows[np.random.default_rng(1).random(rows.shape) < 0.01] = np.nan
    return rows, labels


MAKERS: dict[str, Callable[[], Labelled]] = {
    "fashion": fashion,
    "fashion-20000": partial(fashion_part, rows=20_000),
    "shirts": partial(fashion_part, classes=(0, 6)),
    "leukaemia": leukaemia,
    "spam": partial(mlbench, "spam", "kernlab"),
    "shuttle": partial(mlbench, "Shuttle"),
    "million": partial(gaussians, 1_000_000, 50, 5, 0.3),
    "wide": partial(gaussians, 200, 20_000, 4, 0.04),
    "wide-3000": partial(gaussians, 3_000, 8_000, 3, 0.03),
    "gaps": with_gaps,
    "many-classes": partial(gaussians, 30_000, 80, 100, 0.3),
    "square": partial(gaussians, 2_500, 2_000, 3, 0.08),
    "iris": partial(datasets.load_iris, return_X_y=True),
    "wine": partial(datasets.load_wine, return_X_y=True),
    "wdbc": partial(datasets.load_breast_cancer, return_X_y=True),
    "digits": partial(datasets.load_digits, return_X_y=True),
    "letter": partial(mlbench, "LetterRecognition"),
    "dna": partial(mlbench, "DNA"),
    "satellite": partial(mlbench, "Satellite"),
    "sonar": partial(mlbench, "Sonar"),
    "vehicle": partial(mlbench, "Vehicle"),
    "pima": partial(mlbench, "PimaIndiansDiabetes"),
    "glass": partial(mlbench, "Glass"),
    "ionosphere": partial(mlbench, "Ionosphere"),
}


def npy_files(folder: Path, name: str) -> tuple[Path, Path]:
    """The files of a table's rows and labels."""
    rows, labels = folder / f"{name}.npy", folder / f"{name}-labels.npy"
    if not labels.exists():
        x, y = MAKERS[name]()
        np.save(rows, np.ascontiguousarray(x))
        np.save(labels, y.astype(np.int32))
    return rows, labels


def large_csv(folder: Path) -> Path:
    """The million rows as text, with six decimals and their class."""
    path = folder / "million.csv"
    if not path.exists():
        rows, labels = (np.load(file) for file in npy_files(folder, "million"))
        partial_file = path.with_suffix(".partial")
        pl.DataFrame(rows).with_columns(pl.Series("class", labels)).write_csv(partial_file, float_precision=6)
        partial_file.rename(path)
    return path
