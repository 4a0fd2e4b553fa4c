"""The knob search and its run, as a user meets them."""

import json
import random
import shlex
import signal
import time

import pytest
from harness import Tandem
from processes import descendants, is_alive, wait_until
from search_support import CORE, WRONG_DONE, copy_of_minimal, findings, query, start

SEARCH = ["search", "minimal", "--iterations", 4]
FINISHED = "SELECT id, outcome, finished FROM candidates WHERE outcome != 'pending'"

pytestmark = pytest.mark.xdist_group("search")


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """An undisturbed search: its folder and its result."""
    tandem = Tandem(tmp_path_factory.mktemp("searched"))
    return tandem.folder / "runs/minimal", tandem.json(*SEARCH)


def costs(report):
    return [shape["cycles"] for shape in report["shapes"]] + list(report["resources"].values())


def beats(one, other):
    return one != other and all(a <= b for a, b in zip(one, other, strict=True))


def test_v6_f8_verdicts_best_and_front_follow_from_the_costs(searched):
    _, result = searched
    control = result["control"]
    measured = [one for one in result["candidates"] if one["status"] == "measured"]
    for one in measured:
        faster = one["total_cycles"] < control["total_cycles"]
        gain = "win" if beats(costs(one), costs(control)) else "trade"
        assert one["verdict"] == (gain if faster else "regression")
    assert "trade" in {one["verdict"] for one in measured}
    best = min(measured, key=lambda one: (one["total_cycles"], list(one["resources"].values())))
    assert result["best"] == best["id"]
    everyone = [costs(one) for one in [control, *measured]]
    front = {one["id"] for one in measured if not any(beats(c, costs(one)) for c in everyone)}
    assert set(result["front"]) == front


def test_f4_the_control_is_what_evaluate_measures(tandem, searched):
    alone = tandem.json("evaluate", "minimal", "--shape", "4x4x4", "--shape", "8x8x8")
    assert costs(alone) == costs(searched[1]["control"])


def test_a_finished_run_is_not_repeated_wherever_its_design_lies(tandem, searched):
    run, result = searched
    before = query(run, FINISHED)
    copy_of_minimal(tandem.folder / "moved")
    again = tandem.json("search", "./moved", "--iterations", 4, "--out", run)
    assert findings(again) == findings(result) and query(run, FINISHED) == before
    assert len({json.dumps(one["knobs"]) for one in [again["control"], *again["candidates"]]}) == 5
    message = tandem.refuse(*SEARCH, "--out", run, "--set", "LANES=1")
    assert "machine/knobs.toml differs" in message


def test_a_candidate_over_a_limit_is_recorded_but_never_best(tandem):
    result = tandem.json("search", "minimal", "--iterations", 2, "--limit", "dsp=2")
    over = [one for one in result["candidates"] if one["resources"]["dsp"] > 2]
    assert over and all(one["over_limits"] == ["dsp"] for one in over)
    assert min(one["primary_total"] for one in over) < result["control"]["primary_total"]
    assert result["best"] not in [one["id"] for one in over]
    assert "lut, ff, bram18, dsp" in tandem.refuse(*SEARCH, "--limit", "area=1")


def test_the_suggested_accept_measures_the_same_things(tandem):
    options = ["--shape", "8x8x8", "--set", "LANES=2"]
    printed = tandem.run("search", "minimal", "--iterations", 2, *options).stdout
    suggested = shlex.split(printed.partition("Confirm it: ")[2].splitlines()[0])
    assert suggested == [
        "tandem",
        "accept",
        "minimal",
        *options,
        "--diff",
        "runs/minimal/best.diff",
    ]


@pytest.mark.parametrize(
    ("edits", "words"),
    [(WRONG_DONE, "4x4x4"), ([(CORE, "reg requesting;", "reg requesting")], f"broken/{CORE}:")],
)
def test_a_failing_control_stops_the_search_before_any_spend(tandem, edits, words):
    copy_of_minimal(tandem.folder / "broken", edits)
    agent = ["--agent-command", "touch called", "--budget-usd", 1]
    result = tandem.json("search", "broken", *agent, status=1)
    assert words in result["control"]["reason"]
    assert (result["candidates"], result["spent_usd"]) == ([], 0)
    assert not (tandem.folder / "called").exists()


def test_kill_9_at_random_points_loses_and_changes_nothing(tandem, searched):
    run, chance, kept = tandem.folder / "run", random.Random(1), set()
    for progress in [0, 0, 1, 1, 2, 3, 4]:
        search = start(tandem.folder, *SEARCH, "--out", run)
        wait_until(lambda: len(query(run, FINISHED)) >= progress, search)  # noqa: B023
        time.sleep(chance.uniform(0, 0.1))
        kept |= set(query(run, FINISHED))
        search.kill()
        search.wait()
    assert findings(tandem.json(*SEARCH, "--out", run)) == findings(searched[1])
    assert kept <= set(query(run, FINISHED))


def test_f7_ctrl_c_ends_all_of_its_own_processes_and_no_others(tandem, monkeypatch):
    waiting = ["--agent-command", "touch called; exec sleep 9999", "--budget-usd", 1]
    other = start(tandem.folder, "search", "minimal", "--out", "other", *waiting)
    try:
        wait_until((tandem.folder / "called").exists, other)
        monkeypatch.setenv("TANDEM_CACHE", str(tandem.folder / "cold"))
        search = start(tandem.folder, *SEARCH)
        wait_until(lambda: len(descendants(search.pid)) > 4, search)
        children, others = descendants(search.pid), descendants(other.pid)
        search.send_signal(signal.SIGINT)
        assert search.wait() == 130
        wait_until(lambda: not any(map(is_alive, children)))
        assert others == descendants(other.pid)
        status = tandem.json("status", "runs/minimal")
        assert (status["running"], status["control"]["outcome"]) == (False, "pending")
    finally:
        other.kill()
        other.wait()


def test_export_writes_a_design_that_measures_the_same(tandem, searched):
    run, result = searched
    best = result["candidates"][result["best"] - 1]
    files = tandem.json("export", run, best["id"], "-o", "for the paper")["files"]
    assert {"rtl/knobs_pkg.sv", "rtl/minimal.sv", "programs/16x16x16.bin"} <= set(files)
    folder = tandem.folder / "for the paper"
    assert (folder / "candidate.diff").read_text() == (run / "best.diff").read_text()
    assert "-period 3.33" in (folder / "clock.xdc").read_text()
    assert json.loads((folder / "tools.json").read_text()) == best["tools"]
    assert json.loads((folder / "evaluation.json").read_text()) == best
    again = tandem.json("evaluate", folder / "design", "--shape", "4x4x4", "--shape", "8x8x8")
    assert (costs(again), again["design_hash"]) == (costs(best), best["design_hash"])

    assert "holds other files" in tandem.refuse("export", run, 0, "-o", folder)
    assert "no candidate 99" in tandem.refuse("export", run, 99)
    assert "is not a run" in tandem.refuse("export", folder, 0)
