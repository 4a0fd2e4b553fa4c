"""The spatial grid: writing programs, and their exact scores, execution and optimisation."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tandem import _core
from tandem._core import Index, InputError, Region, Word
from tandem.designs import AnyPath, Report

__all__ = [
    "Builder",
    "Index",
    "PlanBuilder",
    "Program",
    "Region",
    "Word",
    "optimize",
    "run",
    "score",
]

#: A Program, the path of a .json or .json.gz file, or a dict in the program or plan format.
type Source = Program | AnyPath | Mapping[str, Any]
#: A column and a row.
type Tile = tuple[int, int]


def _json(document: Mapping[str, Any]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        raise InputError(f"a program cannot hold a {type(value).__name__}")

    return json.dumps(dict(document), separators=(",", ":"), default=plain)


class Program:
    """A valid program or plan. Keep one to score and run it many times for one reading."""

    _native: _core.Program

    def __init__(self, source: Source | _core.Program) -> None:
        if isinstance(source, Program):
            self._native = source._native
        elif isinstance(source, str | PathLike):
            self._native = _core.read_program(source)
        elif isinstance(source, _core.Program):
            self._native = source
        else:
            self._native = _core.parse_program(_json(source))

    def save(self, file: AnyPath) -> None:
        """Writes the JSON file, gzipped if its name ends in .gz."""
        self._native.save(file)

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self._native.json()))


class Builder(_core.Builder):
    """Writes a program. Each instruction takes its destination first."""

    def finish(self, metadata: Mapping[str, Any] | None = None) -> Program:
        """Checks the program and returns it, which leaves the builder empty."""
        self._metadata(_json(metadata or {}))
        return Program(self._finish())


class PlanBuilder(_core.PlanBuilder):
    """Writes a plan. Calls of one kind in a row make one phase.

    Each tile has its own copy of the words, which are numbered from 0 through a kernel's regions.
    """

    def compute(self, tile: Tile, kernel: int, *trips: range) -> None:
        """The tile runs a kernel, with its outermost loops restricted to `trips`."""
        self._compute(tile, kernel, [(run.start, len(run), run.step) for run in trips])

    def move(
        self,
        source: Tile,
        read: int,
        targets: Sequence[Tile],
        write: int,
        *,
        read_strides: Sequence[int] = (),
        write_strides: Sequence[int] = (),
    ) -> None:
        """Copies a word to every target, along a tree. Strides go with the enclosing loops."""
        self._move(source, read, targets, write, read_strides, write_strides)

    @contextmanager
    def loop(self, count: int) -> Iterator[None]:
        """Repeats the compute phases and moves that are written inside the `with` block."""
        self._begin_loop(count)
        yield
        self._end_loop()

    def finish(self, metadata: Mapping[str, Any] | None = None) -> Program:
        """Assigns the cells, proves the plan legal and returns it."""
        self._metadata(_json(metadata or {}))
        return Program(self._finish())


def score(program: Source) -> Report:
    """The exact `energy_fj`, `cycles` and `instructions`, and where the costs go."""
    return Program(program)._native.score()


def run(
    program: Source, tape: ArrayLike | None = None, *, dtype: DTypeLike = np.uint32
) -> NDArray[Any]:
    """Executes bit for bit, and returns the output tape's words viewed as `dtype`.

    The input tape is the bits of a float32, int32 or uint32 array, in row-major order.
    """
    words = np.zeros(0, np.uint32) if tape is None else np.ascontiguousarray(tape)
    if words.dtype not in (np.float32, np.int32, np.uint32):
        raise InputError(f"a tape is an array of float32, int32 or uint32, not {words.dtype}")
    return Program(program)._native.run(words.reshape(-1).view(np.uint32)).view(dtype)


def optimize(
    program: Source,
    goal: Literal["energy", "time"] = "energy",
    *,
    max_energy_fj: float | None = None,
    serial: bool = False,
) -> tuple[Program | None, Report]:
    """The same output bits at a lower cost, with its score and the front.

    There is no program if nothing was found within `max_energy_fj`.
    """
    if goal not in ("energy", "time"):
        raise InputError(f"the goal is 'energy' or 'time', not {goal!r}")
    limit = None if max_energy_fj is None else divmod(int(max_energy_fj), 2**64)
    best, report = Program(program)._native.optimize(goal == "time", serial, limit)
    return (None if best is None else Program(best)), report
