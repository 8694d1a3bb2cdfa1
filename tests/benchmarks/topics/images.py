"""Reading folders of images, against Pillow and NumPy on all cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_sample_images

from harness import Bench
from reading import compare_reading, python_peer
from tables import Array, fashion_part

Pictures = Iterator[tuple[Array, Any]]  # each with its class

# `draft` lets a JPEG file be decoded in grey and at a fraction of its size.
READ_FOLDER = """
import glob, os, numpy
from multiprocessing import get_context
from multiprocessing.pool import ThreadPool
from PIL import Image, JpegImagePlugin, PngImagePlugin

side, workers, folder = int(sys.argv[1]), sys.argv[2], sys.argv[3]

def read(path):
    with Image.open(path) as image:
        if side == 0:
            return numpy.asarray(image.convert("L")).ravel()
        image.draft("L", (side, side))
        return numpy.asarray(image.convert("L").resize((side, side), Image.Resampling.BILINEAR)).ravel()

def read_all(paths):
    return numpy.stack([read(path) for path in paths])

def read_folder():
    paths = sorted(glob.glob(f"{folder}/*/*"))
    step = len(paths) // (8 * os.cpu_count()) + 1
    shares = [paths[first : first + step] for first in range(0, len(paths), step)]
    with (ThreadPool if workers == "threads" else get_context("fork").Pool)() as pool:
        return numpy.concatenate(pool.map(read_all, shares, 1))
"""


def garments() -> Pictures:
    rows, labels = fashion_part(30_000)
    return zip(rows.reshape(-1, 28, 28), labels, strict=True)


def photographs(count: int, tiles: int) -> Pictures:
    """Mosaics of scikit-learn's two photographs of 640 x 427 pixels, each tile shifted at random."""
    draw = np.random.default_rng(0)
    photos = load_sample_images().images

    def tile(label: int) -> Array:
        return np.roll(photos[label], draw.integers(400, size=2), (0, 1))

    for label in np.arange(count) % 2:
        yield np.vstack([np.hstack([tile(label) for _ in range(tiles)]) for _ in range(tiles)]), label


@dataclass(frozen=True)
class Folder:
    pictures: Callable[[], Pictures]
    ending: str
    side: int = 0  # to scale them to


FOLDERS = {
    "small-png": Folder(garments, "png"),
    "small-jpeg": Folder(garments, "jpg"),
    "large-png": Folder(partial(photographs, 200, 1), "png", 64),
    "large-jpeg": Folder(partial(photographs, 300, 3), "jpg", 64),
}


def write_folder(path: Path, folder: Folder) -> None:
    from PIL import Image  # which the other topics can do without

    unfinished = path.with_suffix(".partial")
    for number, (pixels, label) in enumerate(folder.pictures()):
        (unfinished / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(unfinished / str(label) / f"{number}.{folder.ending}", quality=90)
    unfinished.rename(path)


def reading(name: str, bench: Bench) -> None:
    folder, path = FOLDERS[name], bench.folder / name
    if not path.exists():
        write_folder(path, folder)
    peer = python_peer(READ_FOLDER, "read_folder()")
    peers = [[*peer, str(folder.side), workers] for workers in ("threads", "processes")]
    compare_reading(bench, name, path, peers, [f"width={folder.side}", f"height={folder.side}"])


JOBS = {name: partial(reading, name) for name in FOLDERS}
