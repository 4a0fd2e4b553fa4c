"""Runs clang-tidy on the given C++ files, or on all that git tracks.

The build's precompiled header is GCC's, so clang makes its own: parsing the standard library for
every file would take most of the time.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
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


def precompile(folder: Path, flags: list[str]) -> Path:
    """Precompiles the headers that the build does."""
    options = (ROOT / "cmake/compile_options.cmake").read_text()
    header, compiled = folder / "common.h", folder / "common.pch"
    header.write_text("".join(f"#include {name}\n" for name in re.findall(r"<[\w./]+>", options)))
    command = [
        "clang",
        "--no-default-config",
        "-xc++-header",
        "-fpch-instantiate-templates",
        *flags,
    ]
    subprocess.run([*command, header, "-o", compiled], check=True)
    return compiled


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
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        flags += ["-include-pch", str(precompile(Path(folder), flags))]
        clean = list(pool.map(lambda file: tidy(file, flags), files))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
