"""`grow RUN N` pads a run with varied copies of its candidates. `open RUN` times its report."""

import os
import random
import re
import shutil
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright


def jittered(text: str) -> str:
    """Changes every count a little, so that the copies do not compress better than results do."""
    whole_number = r"(?<![\w.\"])[1-9]\d+(?![\w.\"])"
    return re.sub(whole_number, lambda n: str(round(int(n[0]) * random.uniform(0.8, 1.2))), text)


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
            for costs in ("primary_costs", "secondary_costs"):
                brief[costs] = jittered(brief[costs])
            brief |= {
                "machine_hash": number,
                "total": sum(map(int, brief["primary_costs"].split())),
            }
            result["evaluation"] = jittered(result["evaluation"])
            for table, row in zip(tables, (brief, result), strict=True):
                store.execute(f"INSERT INTO {table} VALUES (:{', :'.join(row)})", row)


def time_opening(file: Path) -> None:
    seconds = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        for _ in range(3):
            page = browser.new_page(offline=True)
            started = time.perf_counter()
            page.goto(file.resolve().as_uri())
            page.wait_for_selector("main[aria-busy=false]")
            seconds.append(time.perf_counter() - started)
    print(f"drawn in {statistics.median(seconds):.2f} s; {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    if sys.argv[1] == "grow":
        grow(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        time_opening(Path(sys.argv[2]) / "report.html")
