"""What the tests of searches share: a cheap design, edits to it, and a look into the run store."""

import contextlib
import json
import shlex
import shutil
import sqlite3
import subprocess
import sys

from faults import edit
from harness import BINARY, ROOT
from npm import CLIENTS

MINIMAL = ROOT / "designs" / "minimal"
CORE = "machine/rtl/gemm_core.v"

TOOLS = {
    *["list_files", "read_file", "write_file", "patch_file", "delete_file", "set_knob", "restore"],
    *["map", "start_evaluation", "poll_evaluation", "history", "read_diff"],
}

#: A real gain, as (path, old text, new text): a full queue takes a request as it frees an entry.
REFILL = [
    (
        CORE,
        "  wire requested =",
        "  wire has_room = waiting != FULL || multiplying;\n  wire requested =",
    ),
    (CORE, "requesting && waiting != FULL;", "requesting && has_room;"),
]
#: Wrong hardware: `done` comes after the first row.
WRONG_DONE = [(CORE, "written && result_ends[1];", "written && result_ends[0];")]


def patch_calls(edits):
    return [
        ["patch_file", {"path": path, "old_text": old, "new_text": new}] for path, old, new in edits
    ]


def calling(*calls):
    """The shell command of an agent that makes these tool calls."""
    return shlex.join([sys.executable, "-BS", str(CLIENTS / "mcp_pipe.py"), json.dumps(calls)])


def costing(usd):
    return f"""echo '{{"cost_usd": {usd}}}'"""


def copy_of_minimal(folder, edits=()):
    shutil.copytree(MINIMAL, folder)
    for path, old, new in edits:
        edit(folder / path, old, new)
    return folder


def query(run, sql):
    """Rows of the run's store; none before it exists."""
    with contextlib.suppress(sqlite3.OperationalError):
        store = sqlite3.connect(f"file:{run}/run.db?mode=ro", uri=True, timeout=60)
        with contextlib.closing(store):
            return store.execute(sql).fetchall()
    return []


def start(folder, *arguments):
    """A command in the background, to be stopped by the test."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([BINARY, *map(str, arguments)], cwd=folder, **quiet)


def findings(result):
    """What two searches with one seed must agree on."""
    return json.dumps([result[part] for part in ("control", "candidates", "front", "best")])
