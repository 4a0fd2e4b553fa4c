"""The agent's tools, and what it costs to coordinate a search."""

import json
import shlex

from case import GROW, Case


def requests(*calls: tuple[str, dict[str, str]]) -> str:
    """A shell command that prints these tool calls as MCP requests."""
    lines = [
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": n, "arguments": a}}
        for n, a in calls
    ]
    return shlex.join(["printf", "%s\\n", *map(json.dumps, lines)])


FILE_CALLS = requests(
    ("list_files", {}),
    ("read_file", {"path": "machine/knobs.toml"}),
    ("write_file", {"path": "machine/notes.md", "content": "before"}),
    ("patch_file", {"path": "machine/notes.md", "old_text": "before", "new_text": "after"}),
)
SERVE = """tandem mcp tinytpu --out tools <{} >answers; ! grep -q '"isError":true' answers"""

COPY = 'rm -rf edited; cp -r "$ROOT/designs/tinytpu/machine" edited; '
EVALUATE = "tandem evaluate tinytpu --candidate edited --shape 4x4x4 --shape 16x16x16"
FIRST = "$(ls edited/{} | head -n 1)"
LIST_BUILDS = 'ls "$TANDEM_CACHE/builds"'
NEW_BUILDS = f"echo built: $({LIST_BUILDS} | grep -vxFf builds | sed 's/-[^-]*$//' | uniq)"


def after_an_edit(part: str, pattern: str) -> Case:
    own_cache = "export TANDEM_CACHE=$PWD/cache; "
    edit = f"echo '// edited' >>{FIRST.format(pattern)}"
    return Case(
        f"evaluate tinytpu after a comment is added to the {part}",
        f"{own_cache}{EVALUATE}; {NEW_BUILDS}",
        setup=f"{own_cache}{COPY}{EVALUATE}; {LIST_BUILDS} >builds; {edit}",
        target="only that part is rebuilt",
        repeats=1,
        full=True,
        show_output=True,
    )


def first_error(part: str, pattern: str) -> Case:
    return Case(
        f"first error of a broken {part}",
        f"{EVALUATE} | grep 'Rejected at'",
        setup=f"{COPY}echo 'not code' >>{FIRST.format(pattern)}",
        target="5 s",
        repeats=1,
        cold=True,
    )


SIMULATED = '"$ROOT/bench/simulated"'
FIGURES = f"python {SIMULATED}/figures.py"
#: The minimal design with twelve more knobs, so that there are enough machines to try.
WIDE = r"""rm -rf wide run jobs answer; cp -r "$ROOT/designs/minimal" wide
    printf '[K%s]\ndefault = 0\nvalues = [0, 1, 2]\n' {1..12} >>wide/machine/knobs.toml"""
NODES = f"export TANDEM_BINARY={SIMULATED}/node JOB_FOLDER=$PWD JOB_SECONDS="
SEARCH = "tandem search wide --out run --ray auto --workers {} --iterations {}"
ON_STAND_IN = f"PYTHONDONTWRITEBYTECODE=1 PYTHONPATH={SIMULATED} {SEARCH}"
#: To be run with no network but loopback. The file keeps the head from asking a cloud who it is.
ON_REAL_RAY = f"""export HOME=$(mktemp -d) RAY_USAGE_STATS_ENABLED=0
    export RAY_TMPDIR=$HOME RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 TANDEM_CACHE=$PWD/cache
    echo 'provider: {{type: local}}' >$HOME/ray_bootstrap_config.yaml
    ray start --head --block --num-cpus=8 --include-dashboard=false & head=$!
    trap 'kill $head; wait $head || true; rm -r $HOME' EXIT
    until test -e $HOME/ray/ray_current_cluster; do kill -0 $head; sleep 0.2; done
    {SEARCH.format(8, 1000)}"""

CASES = [
    Case(
        "mcp tinytpu, 1,000 file tool calls",
        SERVE.format("files"),
        setup=f"for _ in {{1..250}}; do {FILE_CALLS}; done >files",
        target="10 ms each",
    ),
    Case(
        "mcp tinytpu, start-up and one map",
        SERVE.format("map"),
        setup=f"{requests(('map', {}))} >map",
        target="0.1 s",
        repeats=9,
    ),
    after_an_edit("encoder", "encoder/*.cpp"),
    after_an_edit("RTL", "rtl/*.sv"),
    first_error("encoder", "encoder/*.cpp"),
    first_error("RTL file", "rtl/*.sv"),
    Case(
        "coordination: 200 instant evaluations, one worker",
        f"{NODES}0; {ON_STAND_IN.format(1, 200)}; {FIGURES} rate",
        setup=WIDE,
        target="5% of an evaluation",
        repeats=1,
        show_output=True,
    ),
    Case(
        "status of a run of 100,000 candidates",
        "tandem status run",
        setup=f"{WIDE}; {NODES}0; {ON_STAND_IN.format(1, 1)}; {GROW} run 100000",
        target="1 s",
    ),
    Case(
        "1,000 workers, simulated evaluations of 30 s on a stand-in for Ray",
        f"{NODES}30; {ON_STAND_IN.format(1000, 4000)}; {FIGURES} busy 1000",
        setup=WIDE,
        target="busy",
        repeats=1,
        full=True,
        show_output=True,
    ),
    Case(
        "1,000 instant evaluations through a real Ray",
        f"{NODES}0; bwrap --unshare-net --dev-bind / / bash -ec {shlex.quote(ON_REAL_RAY)}; "
        f"{FIGURES} rate",
        setup=WIDE,
        target="33 a second keeps 1,000 workers busy",
        repeats=1,
        full=True,
        show_output=True,
    ),
]
