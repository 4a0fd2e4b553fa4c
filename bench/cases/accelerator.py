"""The mapper, the evaluator and the search, on the baseline machine."""

from case import Case, showing

COSTS = '[s["cycles"] for s in r["shapes"]], r["resources"], r["clock_ns"], "ns"'
BEST = (
    'min(c["shapes"][-1]["cycles"] for c in r["candidates"] if "shapes" in c), "cycles against",'
    ' r["control"]["shapes"][-1]["cycles"], "at 16x16x16;",'
    ' sum(c.get("verdict") == "win" for c in r["candidates"]), "wins in", len(r["candidates"])'
)

CASES = [
    Case("start-up", "tandem --version", repeats=9),
    Case("start-up through the launcher", '"$ROOT/tandem" --version', target="0.1 s", repeats=9),
    Case("map tinytpu, five shapes", "tandem map tinytpu", target="50 ms", repeats=9),
    Case("map tinytpu, 160x160x160", "tandem map tinytpu --shape 160x160x160"),
    Case(
        "evaluate tinytpu, no cache",
        "tandem evaluate tinytpu --no-cache",
        target="30 s",
        repeats=1,
        cold=True,
    ),
    Case(
        "evaluate tinytpu, cached builds",
        showing("tandem evaluate tinytpu", COSTS),
        target="639 cycles at 16x16x16",
        show_output=True,
    ),
    Case(
        "search tinytpu, the default",
        showing("tandem search tinytpu", BEST),
        target="5 min; 25% fewer cycles, and at most 420",
        repeats=1,
        cold=True,
        full=True,
        show_output=True,
    ),
    Case(
        "evaluate tinytpu, first error of a wrong machine",
        "! tandem evaluate tinytpu --set MAX_STATIC=12",
        target="5 s",
        repeats=1,
        cold=True,
    ),
    Case("evaluate minimal, no cache", "tandem evaluate minimal", repeats=1, cold=True),
]
