"""WordNet's glosses, with their lexicographer files as the classes, saved for both sides on first use."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer

WORDNET = Path("/usr/share/wordnet")


def glosses() -> tuple[list[str], list[int]]:
    lines = [
        line
        for part in ("noun", "verb", "adj", "adv")
        for line in (WORDNET / f"data.{part}").read_text().splitlines()
        if not line.startswith(" ")  # the licence
    ]
    return [line.split("|", 1)[1].strip() for line in lines], [int(line.split()[1]) for line in lines]


def glosses_csv(folder: Path) -> Path:
    path = folder / "glosses.csv"
    if not path.exists():
        texts, classes = glosses()
        pl.DataFrame({"gloss": texts, "class": classes}).write_csv(path)
    return path


def tfidf_libsvm(folder: Path, ngrams: int = 1, every: int = 1) -> Path:
    """Of every so many glosses, with the vocabulary of them all."""
    path = folder / f"glosses-{ngrams}-{every}.svm"
    if not path.exists():
        texts, classes = glosses()
        rows = TfidfVectorizer(ngram_range=(1, ngrams)).fit_transform(texts)
        partial_file = path.with_suffix(".partial")
        dump_svmlight_file(rows[::every], np.array(classes[::every]), str(partial_file), zero_based=False)
        partial_file.rename(path)
    return path
