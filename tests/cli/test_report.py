"""The HTML reports, opened in headless Chromium."""

import csv
import io
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from grid_support import at, do, loop, program, receive, save, send
from harness import Tandem
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.xdist_group("report")

MARKUP = '</script><img src=x onerror="document.title=1"><a href="x.html">%{y}</a>&amp;'
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--host-resolver-rules=MAP * ~NOTFOUND"],
            chromium_sandbox=os.geteuid() != 0,
        )


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end checks that no script failed and nothing was fetched."""
    context = browser.new_context(offline=True, viewport={"width": 1360, "height": 1000})
    context.set_default_timeout(120_000)
    problems = []

    def open_page(file):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r))
        page.goto(file.as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield open_page
    context.close()
    assert not problems


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    return folder / "run", Tandem(folder).json("search", "minimal", "--iterations=2", "--out=run")


@pytest.fixture
def edited_run(searched, tandem):
    """A copy of the run, changed by SQL statements and reported again."""

    def edit(*statements):
        run = shutil.copytree(searched[0], tandem.folder / "run")
        with closing(sqlite3.connect(run / "run.db")) as database, database:
            for statement in statements:
                database.execute(statement, {"markup": MARKUP})
        assert tandem.json("report", "run")["report"] == "run/report.html"
        return run

    return edit


def section(page, title):
    return page.locator("section").filter(has=page.locator(f"> header > h2:has-text('{title}')"))


def saved(part, label):
    with part.page.expect_download() as download:
        part.get_by_role("button", name=label).first.click()
    return Path(download.value.path()).read_bytes().decode("utf-8-sig")


def svg_text(part):
    return "".join(ElementTree.fromstring(saved(part, "Save SVG")).itertext())


def points(part, name):
    traces = part.locator(".plot").evaluate("plot => plot.data.map(t => [t.name, t.x, t.y])")
    return sorted(
        point for trace, x, y in traces if trace == name for point in zip(x, y, strict=True)
    )


def test_the_front_has_a_choice_of_axes(searched, visit):
    run, result = searched
    everyone = [result["control"], *result["candidates"]]
    on_front = [one for one in everyone if one["id"] in result["front"]]
    on_front += [result["control"]] * result["control_on_front"]
    front = section(visit(run / "report.html"), "Pareto front")
    expected = sorted((one["resources"]["lut"], one["total_cycles"]) for one in on_front)
    assert points(front, "Pareto front") == expected

    front.locator("select").first.select_option("ff")
    front.locator("select").last.select_option("4x4x4")
    expect(front.locator(".ytitle")).to_have_text("4x4x4")
    expected = sorted((one["resources"]["ff"], one["shapes"][0]["cycles"]) for one in on_front)
    assert points(front, "Pareto front") == expected
    assert "4x4x4" in svg_text(front)


def test_a_candidate_shows_its_evidence(searched, visit):
    run, result = searched
    page = visit(run / "report.html")
    section(page, "Candidates").locator("tbody tr").last.click()
    shown, candidate = page.locator("#candidate"), result["candidates"][-1]
    expect(shown.locator("h2").first).to_have_text(f"Candidate {candidate['id']}")
    expect(shown.locator(".badge")).to_have_text(
        [candidate["verdict"], *(f"✓ {gate}" for gate in candidate["gates"])]
    )
    expect(section(page, "Diff")).to_contain_text("+default = ")
    section(page, "Resources by module").locator("select").select_option("all")
    for module in candidate["modules"]:
        expect(section(page, "Resources by module")).to_contain_text(module)
    for cause in candidate["shapes"][-1]["refusals"]:
        expect(section(page, "Refusals by cause")).to_contain_text(cause)
    shape = candidate["shapes"][-1]
    busy = 100 * shape["activity"]["array"]["busy"] / shape["cycles"]
    assert f"array {busy:.1f}%" in svg_text(section(page, "activity"))


def test_results_save_as_csv(searched, visit):
    run, result = searched
    text = saved(section(visit(run / "report.html"), "Candidates"), "Save CSV")
    assert text.encode() == (run / "results.csv").read_bytes()
    assert [(row["total_cycles"], row["lut"]) for row in csv.DictReader(io.StringIO(text))] == [
        (str(one["total_cycles"]), str(one["resources"]["lut"]))
        for one in [result["control"], *result["candidates"]]
    ]


def test_text_from_agents_and_tools_stays_text(edited_run, visit):
    run = edited_run(
        "UPDATE candidates SET summary = :markup, author = '=1+1' WHERE id > 0",
        "UPDATE results SET diff = '+' || :markup",
        "UPDATE results SET evaluation = replace(evaluation, '8x8x8', '<a href=x.html>shape</a>')",
        "INSERT INTO spend VALUES (1, 'run', 2000000, 1250000)",
        """INSERT INTO calls (id, worker, iteration, agent, model, outcome, started, prompt)
           VALUES (1, 1, 1, 'claude', :markup, 'done', 0, '')""",
    )
    page = visit(run / "report.html")
    for title in ("Candidates", "Diff", "Agent calls"):
        expect(section(page, title)).to_contain_text(MARKUP)
    expect(section(page, "Agent calls")).to_contain_text("$1.25")
    assert points(section(page, "Spend"), "spent") == [(0, 0), (1, 1.25)]

    front = section(page, "Pareto front")
    front.locator("select").last.select_option(index=2)
    expect(front.locator(".ytitle")).to_have_text("<a href=x.html>shape</a>")
    front.locator(".plot").evaluate("""plot => Plotly.Fx.hover(plot, [{
        curveNumber: plot.data.findIndex(trace => trace.text.length), pointNumber: 0}])""")
    expect(front.locator(".hovertext")).to_contain_text(MARKUP)
    assert page.locator("main a, main img").count() == 0

    row = list(csv.DictReader(io.StringIO((run / "results.csv").read_text())))[-1]
    assert (row["author"], row["summary"]) == ("'=1+1", MARKUP)


def test_a_rejection_shows_its_gate_and_reason(tandem, visit):
    tandem.run("search", "minimal", "--shape=64x64x64", "--set=SIZE_BITS=5", "--out=run", status=1)
    shown = visit(tandem.folder / "run/report.html").locator("#candidate")
    expect(shown).to_contain_text("✗ mapspace")
    expect(shown.locator(".reason")).to_contain_text("0 of the")


def test_a_long_run_makes_a_small_page(edited_run, visit):
    copies = "WITH RECURSIVE n(i) AS (SELECT 3 UNION SELECT i + 1 FROM n WHERE i < 2500)"
    run = edited_run(
        f"""{copies} INSERT INTO candidates (id, machine_hash, author, summary, outcome, total,
                                             primary_costs, secondary_costs, finished)
            SELECT i, i, author, i, outcome, total, primary_costs, secondary_costs, finished
            FROM n, candidates WHERE id = 2""",
        f"""{copies} INSERT INTO results (id, evaluation, diff, tools, log)
            SELECT i, evaluation, diff, tools, log FROM n, results WHERE id = 2""",
    )
    assert (run / "report.html").stat().st_size < 10_000_000
    candidates = section(visit(run / "report.html"), "Candidates")
    for _ in ("rising", "falling"):
        candidates.get_by_role("button", name="#").click()
    expect(candidates.locator("td").first).to_have_text("2,500")


def program_file(tandem, repeats):
    word = at(MARKUP, i=1)
    squares = loop("r", repeats, loop("s", repeats, do("mul", word, word, word)))
    body = receive(MARKUP, 64), loop("i", 64, squares), loop("i", 64, send(word))
    return save(tandem.folder / "p.json", program({MARKUP: 64}, *body))


def test_a_score_page_keeps_every_digit(tandem, visit):
    score = tandem.json("grid", "score", program_file(tandem, 99_999_989), "--report=score.html")
    assert score["energy_fj"] > 2**64
    page = visit(tandem.folder / "score.html")
    expect(page.locator(".figures")).to_contain_text(f"{score['energy_fj']:,} fJ")
    assert MARKUP[:40] in svg_text(section(page, "Energy by region"))
    assert "r ×99,999,989" in svg_text(section(page, "Energy by loop"))
    assert page.locator("main a, main img").count() == 0
    rows = list(csv.DictReader(io.StringIO(saved(page.locator("main"), "Save CSV"))))
    for kinds in (["total"], ["region", "tapes"], ["tile"]):
        energies = [int(row["energy_fj"]) for row in rows if row["kind"] in kinds]
        assert sum(energies) == score["energy_fj"]


def test_an_optimiser_page_shows_the_front_and_the_tiles(tandem, visit):
    source = program_file(tandem, 10)
    result = tandem.json("grid", "optimize", source, "--goal=time", "--report=plan.html")
    page = visit(tandem.folder / "plan.html")
    front = section(page, "Energy and time")
    assert points(front, "front") == sorted((p["cycles"], p["energy_fj"]) for p in result["front"])
    assert points(front, "chosen") == [(result["cycles"], result["energy_fj"])]
    heat = section(page, "Energy by tile").locator(".plot").evaluate("p => p.data[0].z.flat()")
    assert sum(10**z for z in heat if z is not None) == pytest.approx(result["energy_fj"])


def test_a_folder_without_a_run_is_refused(tandem):
    assert "nowhere" in tandem.refuse("report", "nowhere")
