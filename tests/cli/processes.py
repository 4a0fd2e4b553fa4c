"""Starts, watches and isolates the processes of a test."""

import contextlib
import os
import time
from pathlib import Path

from harness import BINARY

#: A command prefix: the same files, but no network beyond loopback.
LOOPBACK_ONLY = [
    Path((BINARY.parents[1] / "share/tandem/toolchain").read_text().strip()) / "bin/bwrap",
    *["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/", "--"],
]


def wait_until(condition, process=None):
    """Fails if `process` ends first. The limit only makes a hang fail: no test comes near it."""
    deadline = time.monotonic() + 900
    while not condition():
        assert process is None or process.poll() is None or condition(), process.returncode
        assert time.monotonic() < deadline
        time.sleep(0.05)


def descendants(pid):
    """The ids of the processes below `pid`."""
    found = []
    with contextlib.suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            for child in Path(f"/proc/{pid}/task/{task}/children").read_text().split():
                found += [int(child), *descendants(child)]
    return found


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
