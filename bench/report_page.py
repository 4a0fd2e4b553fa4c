"""Times the opening of a run's report. Usage: report_page.py RUN"""

import os
import shutil
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright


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
            page.close()
    print(f"drawn in {statistics.median(seconds):.2f} s; {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    time_opening(Path(sys.argv[1]) / "report.html")
