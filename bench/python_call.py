"""Times a Python call and the command that does the same: PREPARE STATEMENT COMMAND."""

import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy

import tandem

REPEATS = 5


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=REPEATS))


def command(arguments: str) -> float:
    argv = ["tandem", *arguments.split(), "--json"]
    return milliseconds(lambda: subprocess.run(argv, capture_output=True, check=True))


def main(prepare: str, statement: str, arguments: str) -> None:
    names = {"numpy": numpy, "tandem": tandem, "grid": tandem.grid}
    exec(prepare, names)
    in_python = milliseconds(lambda: exec(statement, names))
    start_up = command("--version")
    print(f"{in_python:.1f} ms; the command {command(arguments) - start_up:.1f} ms after start-up")


if __name__ == "__main__":
    main(*sys.argv[1:])
