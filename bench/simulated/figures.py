"""The figures of a search whose evaluations `node` simulated.

Usage: figures.py busy WORKERS | rate | grow RUN CANDIDATES
"""

import random
import sqlite3
import sys
from pathlib import Path


def jobs() -> list[list[float]]:
    return [list(map(float, line.split())) for line in Path("jobs").read_text().splitlines()]


def busy(workers: str) -> None:
    """From the first job's start to the last one's: after that there is no work to give out."""
    spans = jobs()
    first, last = min(spans)[0], max(spans)[0]
    worked = sum(min(end, last) - begin for begin, end in spans)
    print(f"workers were busy {worked / int(workers) / (last - first):.1%} of the time")


def rate() -> None:
    spans = jobs()
    each = (max(spans)[1] - min(spans)[0]) / len(spans)
    print(f"{1000 * each:.1f} ms a candidate, {1 / each:.0f} a second")


def grow(run: str, candidates: str) -> None:
    """Fills a run with copies of its first candidate, at random costs that trade off."""
    chance = random.Random(1)
    with sqlite3.connect(Path(run) / "run.db") as store:
        (last,) = store.execute("SELECT max(id) FROM candidates").fetchone()
        for number in range(last + 1, int(candidates) + 1):
            small, large = chance.randint(40, 80), chance.randint(200, 500)
            size = [100_000 // large + chance.randint(0, 99) for _ in range(2)]
            store.execute(
                "INSERT INTO candidates SELECT ?1, ?1, author, summary, knobs, 'trade', gate, "
                "?, ?, ?, obstacles, finished FROM candidates WHERE id = 1",
                (number, small + large, f"{small} {large}", f"{size[0]} {size[1]} 0 4"),
            )
        store.execute(
            "INSERT INTO results SELECT candidates.id, evaluation, diff, tools, log "
            "FROM candidates, results WHERE results.id = 1 AND candidates.id > ?",
            (last,),
        )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
