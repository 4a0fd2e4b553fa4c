"""What a benchmark case declares."""

from dataclasses import dataclass

GROW = 'python "$ROOT/bench/grow_run.py"'


@dataclass(frozen=True)
class Case:
    name: str
    #: The shell command that is timed.
    command: str
    #: An untimed shell command that makes the inputs.
    setup: str = ""
    #: The target or baseline to print beside the result.
    target: str = ""
    repeats: int = 3
    #: Run with an empty cache and no warm-up.
    cold: bool = False
    #: Takes minutes, so only `--full` runs it.
    full: bool = False
    #: Print the command's last line of output too: for figures other than time.
    show_output: bool = False


def published(name: str) -> str:
    return f"$DATA/grid/{name}/program.json.gz"


def showing(command: str, expression: str) -> str:
    """The command, printing an expression of its JSON result `r`."""
    script = f"import json, sys; r = json.load(sys.stdin); print({expression})"
    return f"{command} --json | python3 -c '{script}'"
