"""The benchmark's topics. Each module here is found by itself, and may define:

WORKLOADS: dict[str, Workload]              cross-validations, timed against scikit-learn
JOBS: dict[str, Callable[[Bench], None]]    anything else; a job prints its line with `Bench.report`
TABLES: dict[str, Callable[[], Labelled]]   tables beyond those of tables.py
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from functools import partial

from harness import Bench
from tables import MAKERS
from workloads import Workload

Job = Callable[[Bench], None]


def load_topics() -> tuple[dict[str, dict[str, Job]], dict[str, Workload]]:
    """Each topic's jobs by name, those that time its workloads included, and all the workloads."""
    topics: dict[str, dict[str, Job]] = {}
    workloads: dict[str, Workload] = {}
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        MAKERS.update(getattr(module, "TABLES", {}))
        own = getattr(module, "WORKLOADS", {})
        workloads |= own
        timed = {name: partial(Bench.cross_validation, name=name, workload=own[name]) for name in own}
        topics[found.name] = {**timed, **getattr(module, "JOBS", {})}
    return topics, workloads
