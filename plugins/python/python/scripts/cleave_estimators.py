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

    from cleave_scores import Array, Fitted
except ModuleNotFoundError:
    Channel().refuse_request(missing_module("numpy"))

Request = dict[str, Any]

WORDS = {"true": True, "false": False, "none": None}
INTEGER = re.compile(r"[-+]?(0|[1-9]\d*)")
REAL = re.compile(r"[-+]?((\d+\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+|\.?inf)", re.IGNORECASE)
SCORING = ("predict_proba", "decision_function", "predict")
LONGEST_TRACEBACK = 8000


def scalar(typed: str) -> object:
    """A config's scalars arrive as they were typed, since 1 and 1.0 differ in Python."""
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


def build(request: Request) -> tuple[Any, str]:
    """The estimator, and the identity of its code."""
    builder = Builder(request.get("seed", 0))
    estimator = builder.estimator(request["class"], request["file"], request["parameters"])
    return estimator, identity_of(tuple(builder.classes))


def describe(request: Request) -> Request:
    estimator, identity = build(request)
    if not hasattr(estimator, "fit") or not any(hasattr(type(estimator), method) for method in SCORING):
        raise Refusal(
            f"{request['class']} is no classifier",
            "it needs fit(X, y), and predict, predict_proba or decision_function",
        )
    return {
        "identity": identity,
        "weights": accepts(estimator.fit, "sample_weight"),
    }


class Server:
    def __init__(self) -> None:
        self.seats: dict[int, Fitted] = {}

    def fit(self, request: Request, rows: Array, labels: Array, weights: Array) -> Request:
        random.seed(request["seed"])
        np.random.seed(request["seed"])
        estimator, identity = build(request)
        if identity != request["identity"]:
            raise Refusal(
                f"the code of {request['class']} changed during the run", "run the same command again"
            )
        with warnings.catch_warnings(record=True) as caught:
            estimator.fit(
                rows, labels.astype(int), **({"sample_weight": weights} if request["weighted"] else {})
            )
        method = next(method for method in SCORING if hasattr(estimator, method))
        self.seats[request["seat"]] = Fitted(estimator, request["classes"], method)
        return {
            "probabilities": method == "predict_proba",
            "decides": hasattr(estimator, "predict"),
            "warnings": sorted({first_line(warning) for warning in caught}),
        }

    def answer(self, request: Request, arrays: list[Array]) -> tuple[Any, ...]:
        for seat in request["vacated"]:
            self.seats.pop(seat, None)
        if request["do"] == "describe":
            return (describe(request),)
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
    if request["do"] == "describe":
        return []
    rows = request["rows"]
    arrays = [np.empty((rows, request["features"]))]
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
