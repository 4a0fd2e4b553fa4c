"""The mapper and the evaluator, on the baseline machine."""

from case import Case

CASES = [
    Case("start-up", "tandem --version", repeats=9),
    Case("start-up through the launcher", '"$ROOT/tandem" --version', target="0.1 s", repeats=9),
    Case("map tinytpu, five shapes", "tandem map tinytpu", target="50 ms", repeats=9),
    Case("map tinytpu, 160x160x160", "tandem map tinytpu --shape 160x160x160"),
    Case(
        "evaluate tinytpu, no cache", "tandem evaluate tinytpu", target="30 s", repeats=1, cold=True
    ),
    Case("evaluate tinytpu, cached builds", "tandem evaluate tinytpu"),
    Case(
        "evaluate tinytpu, first error of a wrong machine",
        "! tandem evaluate tinytpu --set MAX_STATIC=12",
        target="5 s",
        repeats=1,
        cold=True,
    ),
    Case("evaluate minimal, no cache", "tandem evaluate minimal", repeats=1, cold=True),
]
