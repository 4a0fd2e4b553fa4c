"""The Python package beside the command, and the HTML report."""

from case import GROW, Case

PYTHON = 'PYTHONPATH="$ROOT/build/release/lib/python/site-packages" python'


def call(name: str, prepare: str, statement: str, command: str, setup: str = "") -> Case:
    """A call inside one interpreter, against the whole command."""
    script = f'"$ROOT/bench/python_call.py" {prepare!r} {statement!r} {command!r}'
    return Case(
        f"python {name}",
        f"{PYTHON} {script}",
        setup,
        "10% over C++",
        repeats=1,
        show_output=True,
    )


def report(candidates: int, target: str = "") -> list[Case]:
    run = f"run-{candidates}"
    setup = f"""
        [ -e run ] || tandem search tinytpu --iterations 3 --out run
        cp -r run {run}
        {GROW} {run} {candidates}"""
    opening = f'python "$ROOT/bench/report_page.py" {run}'
    return [
        Case(f"report, {candidates:,} candidates", f"tandem report {run}", setup, full=True),
        Case(
            f"report, {candidates:,} candidates, in Chromium",
            opening,
            target=target,
            repeats=1,
            full=True,
            show_output=True,
        ),
    ]


SMALL = "tandem grid mlp --preset small60 -o small.json; head -c 76000 /dev/zero > tape.bin"
LARGE = "tandem grid mlp --preset medium96 --width 5120 -o large.json"

CASES = [
    Case("python import", f"{PYTHON} -c 'import tandem'", repeats=5),
    call("map", "", 'tandem.map("tinytpu")', "map tinytpu"),
    call("evaluate, cached builds", "", 'tandem.evaluate("minimal")', "evaluate minimal"),
    call("grid score, small60", "", 'grid.score("small.json")', "grid score small.json", SMALL),
    call("grid score, wide MLP", "", 'grid.score("large.json")', "grid score large.json", LARGE),
    call(
        "grid run, small60",
        'tape = numpy.fromfile("tape.bin", "u4")',
        'grid.run("small.json", tape)',
        "grid run small.json --input tape.bin --output out.bin",
        SMALL,
    ),
    call(
        "grid optimize, the Gaussian learner",
        "",
        'grid.optimize("gaussian.json", "time")',
        "grid optimize gaussian.json --goal time",
        "tandem grid gaussian -o gaussian.json",
    ),
    *report(1000, "2 s, 10 MB"),
    *report(10_000),
]
