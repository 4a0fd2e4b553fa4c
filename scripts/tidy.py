"""Runs clang-tidy on the given C++ files, or on all that git tracks.

The build's precompiled header is GCC's, so clang makes its own: parsing the standard library for
every file would take most of the time.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def compiler_flags() -> list[str]:
    toolchain = Path(os.environ["TANDEM_TOOLCHAIN"])
    check_tools = Path(os.environ["TANDEM_CHECK_TOOLS"])
    (gcc,) = toolchain.glob("lib/gcc/*/*/include/c++")
    target = gcc.parents[2].name
    system = [
        gcc,
        gcc / target,
        toolchain / "include",
        toolchain / "share/verilator/include",
        toolchain / "share/verilator/include/vltstd",
        *toolchain.glob("include/python3.*"),
        *toolchain.glob("lib/python3.*/site-packages/nanobind/include"),
        check_tools / "include",
    ]
    return [
        "-std=c++23",
        "-nostdinc++",
        f"--sysroot={toolchain / target / 'sysroot'}",
        '-DTANDEM_VERSION="0"',
        "-DONNX_ML=1",
        "-DONNX_NAMESPACE=onnx",
        *(f"-I{ROOT / folder}" for folder in ("src", "sdk", "tests")),
        *(f"-isystem{folder}" for folder in system),
    ]


def tidy(file: str, flags: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", file, "--", *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    files = (
        arguments.files
        or subprocess.check_output(["git", "ls-files", "*.cpp"], cwd=ROOT, text=True).splitlines()
    )
    flags = compiler_flags()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(
            pool.map(lambda file: tidy(file, flags), [f for f in files if f.endswith(".cpp")])
        )
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
