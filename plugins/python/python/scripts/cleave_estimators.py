"""Fits and applies estimators for cleave's `python` classifier, one request after another."""

from __future__ import annotations

import inspect
import random
import re
import traceback
import warnings
from pathlib import Path
from typing import Any

from cleave_channel import Channel, Refusal, missing_module
from cleave_sources import find_class, guess, identity_of

try:
    import numpy as np

    from cleave_scores import SCORING, Array, Fitted, as_csr
    from cleave_trials import Trial
except ModuleNotFoundError:
    Channel().refuse_request(missing_module("numpy"))

Request = dict[str, Any]

WORDS = {"true": True, "false": False, "none": None}
INTEGER = re.compile(r"[-+]?(0|[1-9]\d*)")
REAL = re.compile(r"[-+]?((\d+\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+|\.?inf)", re.IGNORECASE)
LONGEST_TRACEBACK = 8000


def scalar(typed: str) -> object:
    """A config's scalars arrive as they were typed, since 1 and 1.0 differ in Python."""
    if len(typed) > 1 and typed[0] == typed[-1] == '"':
        return typed[1:-1]
    if typed in ("true", "True", "false", "False", "None"):
        return WORDS[typed.lower()]
    if INTEGER.fullmatch(typed):
        return int(typed)
    return float(typed.lower().replace(".inf", "inf")) if REAL.fullmatch(typed) else typed


def accepts(function: Any, argument: str) -> bool:
    parameters = inspect.signature(function).parameters
    return argument in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


class Builder:
    """Makes an estimator, and those that its parameters name."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.classes: list[tuple[str, str | None]] = []

    def argument(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.argument(item) for item in value]
        if isinstance(value, dict) and "class" in value:
            return self.estimator(value["class"], None, value.get("parameters"))
        if isinstance(value, dict):
            return {scalar(key): self.argument(item) for key, item in value.items()}
        return scalar(value) if isinstance(value, str) else value

    def estimator(self, name: str, file: str | None, parameters: Request | None) -> Any:
        made = find_class(name, file)
        self.classes.append((name, file))
        arguments = {key: self.argument(value) for key, value in (parameters or {}).items()}
        known = inspect.signature(made).parameters
        for key in arguments:
            if not accepts(made, key):
                remedy = guess(key, known) or f"it takes: {', '.join(known) or 'none'}"
                raise Refusal(f"{name} has no parameter '{key}'", remedy)
        # Some wrappers of compiled libraries pass their **keywords on to a base class that takes it.
        if accepts(made, "random_state") and any(
            "random_state" in inspect.signature(vars(base).get("__init__", lambda: 0)).parameters
            for base in made.__mro__
        ):
            arguments.setdefault("random_state", self.seed)
        return made(**arguments)

    def identity(self) -> str:
        """Of the code of all that it has made."""
        return identity_of(tuple(self.classes))


def build(request: Request) -> tuple[Any, Builder]:
    seed = request.get("seed", 0)
    random.seed(seed)
    np.random.seed(seed)
    builder = Builder(seed)
    return builder.estimator(request["class"], request["file"], request["parameters"]), builder


def trial_of(request: Request) -> Trial:
    is_standard = all(not file and name.startswith("sklearn.") for name, file in build(request)[1].classes)
    sizes = {key: request[key] for key in ("classes", "features") if key in request}
    return Trial(lambda: build(request)[0], is_standard, **sizes)


def describe(request: Request) -> Request:
    estimator, builder = build(request)
    if not hasattr(estimator, "fit") or not any(hasattr(type(estimator), method) for method in SCORING):
        raise Refusal(
            f"{request['class']} is no classifier",
            "it needs fit(X, y), and predict, predict_proba or decision_function",
        )
    return {
        "identity": builder.identity(),
        "probabilities": trial_of(request).gives_probabilities(),
        "weights": accepts(estimator.fit, "sample_weight"),
    }


class Server:
    def __init__(self) -> None:
        self.seats: dict[int, Fitted] = {}
        self.tried: dict[str, bool] = {}

    def takes_sparse(self, request: Request) -> bool:
        """Before the run no `timeout` holds, so the user's own code is taken at its best, and tried later."""
        key = repr([request[part] for part in ("class", "file", "parameters", "classes")])
        if key not in self.tried:
            trial = trial_of(request)
            if request["planning"] and not trial.is_standard:
                return True
            self.tried[key] = trial.takes_sparse()
        return self.tried[key]

    def fit(self, request: Request, rows: Array, labels: Array, weights: Array) -> Request:
        estimator, builder = build(request)
        if builder.identity() != request["identity"]:
            raise Refusal(
                f"the code of {request['class']} changed during the run", "run the same command again"
            )
        with warnings.catch_warnings(record=True) as caught:
            estimator.fit(
                rows, labels.astype(int), **({"sample_weight": weights} if request["weighted"] else {})
            )
        fitted = self.seats[request["seat"]] = Fitted(estimator, request["classes"])
        return {
            "probabilities": fitted.method == "predict_proba",
            "decides": hasattr(estimator, "predict"),
            "warnings": sorted({first_line(warning) for warning in caught}),
        }

    def answer(self, request: Request, arrays: list[Array]) -> tuple[Any, ...]:
        for seat in request["vacated"]:
            self.seats.pop(seat, None)
        if request["do"] == "describe":
            return (describe(request),)
        if request["do"] == "try_sparse":
            return (self.takes_sparse(request),)
        if request["cells"] is not None:
            arrays[:3] = [as_csr(tuple(arrays[:3]), (request["rows"], request["features"]))]
        if request["do"] == "fit":
            return (self.fit(request, *arrays),)
        fitted = self.seats[request["seat"]]
        with fitted.scoring_once(arrays[0]):
            decided = fitted.decisions(arrays[0])
            scores = np.ascontiguousarray(fitted.scores(arrays[0], decided))
        if not np.isfinite(scores).all():
            raise Refusal(f"{fitted.method} gave a number that is not finite")
        return None, scores, decided


def first_line(warning: warnings.WarningMessage) -> str:
    return f"{warning.category.__name__}: {warning.message}".splitlines()[0][:200]


def receive_arrays(channel: Channel, request: Request) -> list[Array]:
    if "rows" not in request:
        return []
    rows, cells = request["rows"], request["cells"]
    arrays: list[Array] = (
        [np.empty((rows, request["features"]))]
        if cells is None
        else [np.empty(cells), np.empty(cells, np.int32), np.empty(rows + 1, np.int64)]
    )
    if request["do"] == "fit":
        arrays += [np.empty(rows, np.int32), np.empty(rows if request["weighted"] else 0)]
    return [channel.fill(array) for array in arrays]


def failure_text(error: BaseException) -> str:
    """The exception comes first, for tables that show one line. Then come the frames of the user's code."""
    if isinstance(error, Refusal):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    cause = "".join(traceback.format_exception_only(type(error), error))[:LONGEST_TRACEBACK]
    where = "".join(traceback.format_list(theirs))[-LONGEST_TRACEBACK:]
    return (cause + ("Traceback (most recent call last):\n" if where else "") + where).strip()


def serve(channel: Channel) -> None:
    server = Server()
    while True:
        request = channel.receive()
        arrays = receive_arrays(channel, request)
        try:
            answer = server.answer(request, arrays)
        except BaseException as error:  # sys.exit too
            channel.send_failure(failure_text(error))
        else:
            channel.send(*answer)


if __name__ == "__main__":
    serve(Channel())
