"""Times benchmark cases as whole processes and prints a Markdown table."""

import argparse
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from case import Case

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_mib: float
    last_line: str


def run_once(command: str, folder: str, environment: dict[str, str]) -> Sample:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        child = subprocess.Popen(
            ["bash", "-ec", command], cwd=folder, env=environment, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            raise RuntimeError((errors.read() + output.read())[-300:].decode(errors="replace"))
        lines = output.read().decode().splitlines()
    return Sample(seconds, usage.ru_maxrss / 1024, lines[-1] if lines else "")


def measure(case: Case, folder: str, environment: dict[str, str]) -> str:
    if case.setup:
        run_once(case.setup, folder, environment)
    if not case.cold and case.repeats > 1:
        run_once(case.command, folder, environment)
    samples = []
    for _ in range(case.repeats):
        with tempfile.TemporaryDirectory() as cache:
            cold = {"TANDEM_CACHE": cache} if case.cold else {}
            samples.append(run_once(case.command, folder, environment | cold))
    seconds = statistics.median(sample.seconds for sample in samples)
    shown = f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    peak = max(sample.peak_mib for sample in samples)
    output = samples[-1].last_line if case.show_output else ""
    return f"| {case.name} | {shown} | {peak:.0f} MiB | {case.target} | {output} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only cases whose names hold one of these")
    parser.add_argument("--full", action="store_true", help="also the cases that take minutes")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    arguments = parser.parse_args()
    environment = os.environ | {"ROOT": str(ROOT), "DATA": str(arguments.data.resolve())}

    def wanted(case: Case, file: Path) -> bool:
        name = f"{file.name} {case.name}"
        return (
            (not arguments.words or any(word in name for word in arguments.words))
            and (arguments.full or not case.full)
            and (arguments.data.is_dir() or "$DATA" not in case.setup + case.command)
        )

    failed = False
    print("| Case | Time | Peak memory | Target or baseline | Result |\n|---|---|---|---|---|")
    for file in sorted((ROOT / "bench" / "cases").glob("*.py")):
        with tempfile.TemporaryDirectory() as folder:
            for case in runpy.run_path(str(file))["CASES"]:
                if not wanted(case, file):
                    continue
                try:
                    print(measure(case, folder, environment), flush=True)
                except RuntimeError as error:
                    failed = True
                    print(f"{case.name} failed: {error}", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
