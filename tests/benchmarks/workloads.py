"""What is timed: each method as cleave's config writes it, and as scikit-learn's estimators."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


@dataclass(frozen=True)
class Method:
    chain: Any
    estimators: list[Any]  # the same method under each solver worth trying; the fastest counts
    tolerance: float = 1e-3  # of accuracy; wider where the two sides draw their own random numbers


@dataclass(frozen=True)
class Workload:
    tables: list[str]
    methods: dict[str, Method]
    target: float
    repeats: int = 1
    leave_one_out: bool = False
    permutations: int = 0
    folds: int = 10
    config: dict[str, Any] = field(default_factory=dict)  # further keys of cleave's config


def scaled(*steps: Any) -> Any:
    return make_pipeline(StandardScaler(), *steps)
