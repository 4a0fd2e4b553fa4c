"""The figures of a search whose evaluations `node` simulated.

Usage: figures.py busy WORKERS | rate
"""

import sys
from pathlib import Path


def jobs() -> list[list[float]]:
    return [list(map(float, line.split())) for line in Path("jobs").read_text().splitlines()]


def busy(workers: str) -> None:
    """From when every worker has had a job until the last job starts, and none is left to give."""
    spans = sorted(jobs())
    first, filled, last = spans[0][0], spans[int(workers) - 1][0], spans[-1][0]
    worked = sum(max(0, min(end, last) - max(begin, filled)) for begin, end in spans)
    share = worked / int(workers) / (last - filled)
    print(f"all had a job after {filled - first:.0f} s, and were then busy {share:.1%} of the time")


def rate() -> None:
    spans = jobs()
    each = (max(spans)[1] - min(spans)[0]) / len(spans)
    print(f"{1000 * each:.1f} ms a candidate, {1 / each:.0f} a second")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
