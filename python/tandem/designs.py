"""Mapping, measuring and searching designs. A design is a folder or a shipped design's name."""

import io
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tandem import _core

type AnyPath = str | PathLike[str]
type Report = dict[str, Any]


class Choices(TypedDict, total=False):
    """What every call on a design takes, as the command line's options of the same names."""

    shapes: Sequence[str]
    workload: AnyPath
    dims: Mapping[str, int]
    knobs: Mapping[str, int | float | str | bool]
    select: Literal["static", "measured"]
    mnist: AnyPath


def _as_typed(settings: Mapping[str, object]) -> list[str]:
    return [
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    ]


def _choice(design: AnyPath, choices: Choices) -> _core.Choice:
    if unknown := choices.keys() - Choices.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    shapes = choices.get("shapes", [])
    return _core.Choice(
        design,
        [shapes] if isinstance(shapes, str) else list(shapes),
        choices.get("workload"),
        _as_typed(choices.get("dims", {})),
        _as_typed(choices.get("knobs", {})),
        choices.get("select"),
        choices.get("mnist"),
    )


def map(
    design: AnyPath,
    *,
    candidate: AnyPath | None = None,
    list_nests: bool = False,
    **choices: Unpack[Choices],
) -> Report:
    """Offers every loop nest to the design's encoder, and counts its refusals by cause."""
    return _core.map(_choice(design, choices), candidate, list_nests)


def evaluate(
    design: AnyPath,
    *,
    candidate: AnyPath | None = None,
    compare: bool = False,
    cache: bool = True,
    seed: int = 1,
    **choices: Unpack[Choices],
) -> Report:
    """Puts a machine through every gate and measures it. A rejection is a result, not an error."""
    return _core.evaluate(_choice(design, choices), candidate, compare, cache, seed)


def infer(
    design: AnyPath,
    model: AnyPath,
    inputs: Mapping[str, ArrayLike],
    *,
    knobs: Mapping[str, int] | None = None,
) -> tuple[dict[str, NDArray[Any]], Report]:
    """Runs a quantised ONNX model on the RTL. Returns its outputs by name, and the cycles."""
    files = {name: io.BytesIO() for name in inputs}
    for name, file in files.items():
        np.save(file, inputs[name])
    outputs, report = _core.infer(
        _choice(design, {"knobs": knobs or {}}),
        model,
        {name: file.getvalue() for name, file in files.items()},
    )
    return {name: np.load(io.BytesIO(data)) for name, data in outputs.items()}, report


class Run:
    """A search's store, which may still be growing. Candidate 0 is the control."""

    def __init__(self, folder: AnyPath) -> None:
        self.folder = Path(folder)
        self._store = _core.RunStore(folder)

    def summary(self) -> Report:
        """All of the run: `control`, `candidates`, `front` and `best`."""
        return self._store.summary()

    def evaluation(self, candidate: int) -> Report:
        return self._store.evaluation(candidate)

    def machine(self, candidate: int) -> dict[str, bytes]:
        """The files of the candidate's machine/ folder."""
        return self._store.machine(candidate)

    def report(self) -> Path:
        """Writes report.html and results.csv in the run's folder, and returns the page's path."""
        return self._store.report()

    def diff(self, candidate: int) -> str:
        return self._store.diff(candidate).decode(errors="surrogateescape")

    def log(self, candidate: int) -> str:
        return self._store.log(candidate).decode(errors="replace")


def search(
    design: AnyPath,
    *,
    out: AnyPath | None = None,
    iterations: int | None = None,
    workers: int | None = None,
    seed: int | None = None,
    hours: float | None = None,
    limits: Mapping[str, int] | None = None,
    **choices: Unpack[Choices],
) -> Run:
    """Searches the design's knobs. The same `out` resumes a run."""
    if workers is not None and workers < 1:
        raise _core.InputError("workers must be at least 1")
    choice = _choice(design, choices)
    return Run(_core.search(choice, out, iterations, workers, seed, hours, _as_typed(limits or {})))
