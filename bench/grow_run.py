"""Pads a run with varied copies of its candidates. Usage: grow_run.py RUN CANDIDATES"""

import functools
import random
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

#: Varying a whole evaluation is slow, so a long run uses these again.
DISTINCT_EVALUATIONS = 10_000


def varied(text: str, factor: float = 1) -> str:
    """Changes every count a little, so that the copies do not compress better than results do."""
    whole_number = r"(?<![\w.\"])[1-9]\d+(?![\w.\"])"
    return re.sub(
        whole_number, lambda n: str(round(int(n[0]) * factor * random.uniform(0.8, 1.2))), text
    )


@functools.cache
def varied_evaluation(text: str, _variant: int) -> str:
    return varied(text)


def grow(run: Path, candidates: int) -> None:
    random.seed(0)
    with closing(sqlite3.connect(run / "run.db")) as store, store:
        store.row_factory = sqlite3.Row
        tables = {
            table: [dict(row) for row in store.execute(f"SELECT * FROM {table} ORDER BY id")]
            for table in ("candidates", "results")
        }
        measured = [row["id"] for row in tables["candidates"][1:] if row["total"]]
        for number in range(len(tables["candidates"]), candidates + 1):
            model = random.choice(measured)
            brief, result = (rows[model] | {"id": number} for rows in tables.values())
            # Costs that trade off give a long front.
            speed = random.uniform(0.6, 1.6)
            costs = varied(brief["primary_costs"], 1 / speed)
            brief |= {
                "machine_hash": number,
                "primary_costs": costs,
                "secondary_costs": varied(brief["secondary_costs"], speed),
                "total": sum(map(int, costs.split())),
            }
            variant = number % DISTINCT_EVALUATIONS
            result["evaluation"] = varied_evaluation(result["evaluation"], variant)
            for table, row in zip(tables, (brief, result), strict=True):
                store.execute(f"INSERT INTO {table} VALUES (:{', :'.join(row)})", row)


if __name__ == "__main__":
    grow(Path(sys.argv[1]), int(sys.argv[2]))
