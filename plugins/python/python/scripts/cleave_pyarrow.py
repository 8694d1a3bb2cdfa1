"""Loads pyarrow without the modules that it can do without, which take longer than reading most files."""

from __future__ import annotations

import sys
import warnings

from cleave_channel import Channel, Refusal, missing_module

__all__ = ["major_version", "pa"]


def major_version() -> int:
    """pyarrow sets it before it loads any other module."""
    return int((sys.modules["pyarrow"].__version__ or "0").split(".")[0])


class Sparing:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in ("pandas", "cloudpickle") or (name == "numpy" and major_version() >= 18):
            raise ModuleNotFoundError(name=name)


sys.meta_path.insert(0, Sparing())
warnings.simplefilter("ignore", FutureWarning)  # about these scripts, which users cannot act on

try:
    import pyarrow as pa
except ModuleNotFoundError:
    Channel().refuse_request(Refusal(f"needs pyarrow to be read, but {missing_module('pyarrow')}"))
