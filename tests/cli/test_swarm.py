"""Workers, outages and money, with scripted commands for agents."""

import os
import random
import signal
import time

import pytest
from processes import descendants, is_alive, wait_until
from search_support import (
    CORE,
    REFILL,
    WRONG_DONE,
    calling,
    copy_of_minimal,
    costing,
    patch_calls,
    query,
    start,
)

IMPROVE = calling(*patch_calls(REFILL))


def swarm(command, *options, budget=10, out="run", design="minimal"):
    agent = ["--agent-command", command, "--budget-usd", budget]
    return ["search", design, "--out", out, *agent, *options]


def outcomes(result):
    return sorted((call["worker"], call["outcome"], call["usd"]) for call in result["calls"])


def test_workers_have_their_own_copies_and_angles_and_share_results(tandem):
    (tandem.folder / "goal.md").write_text("Shorten the {tail}.\n")
    command = f"""case $TANDEM_WORKER.$TANDEM_ITERATION in
        1.1) {IMPROVE} ;;
        1.2) touch first-is-measured ;;
        2.1) until test -e first-is-measured; do sleep 0.1; done
             {calling(*patch_calls(WRONG_DONE))} ;;
        esac; echo '{{"cost_usd": 0.5, "model": "scripted-1", "summary": "as planned"}}'"""
    options = ["--workers", 2, "--iterations", 2, "--task", "goal.md"]
    result = tandem.json(*swarm(command, *options))

    gain, wrong = result["candidates"]
    assert (gain["author"], gain["summary"], result["best"]) == ("worker 1", "as planned", 1)
    assert (wrong["author"], wrong["gate"]) == ("worker 2", "bench")
    assert result["spent_usd"] == 2 and {call["model"] for call in result["calls"]} == {
        "scripted-1"
    }
    run = tandem.folder / "run"
    assert "+  wire has_room" in (run / "workers/1/best.diff").read_text()
    assert (run / "workers/2/best.diff").read_text() == ""
    prompts = [text for (text,) in query(run, "SELECT prompt FROM calls ORDER BY worker, id")]
    assert all("Shorten the {tail}." in prompt for prompt in prompts)
    assert len({prompt.partition("Your angle")[2].splitlines()[0] for prompt in prompts}) == 2
    assert "began as candidate 1" in prompts[1] and "began as candidate 0" in prompts[3]
    assert f'"total":{gain["primary_total"]}' in prompts[3] and '"gate":"bench"' in prompts[3]


def test_a_crash_or_a_hang_stops_only_its_own_worker(tandem):
    command = f"""case $TANDEM_WORKER in
        1) kill -SEGV $$ ;;
        2) echo thinking; exec sleep 9999 ;;
        3) {IMPROVE}; {costing(0.25)} ;;
        esac"""
    run = tandem.folder / "run"
    search = start(tandem.folder, *swarm(command, "--workers", 3, "--iterations", 1, budget=3))
    try:
        wait_until(lambda: query(run, "SELECT 1 FROM results WHERE id = 1"), search)
        wait_until(
            lambda: len(query(run, "SELECT 1 FROM calls WHERE transcript != '' OR ended")) == 3,
            search,
        )
        wait_until(lambda: query(run, "SELECT 1 FROM calls WHERE worker = 1 AND ended"), search)
        status = tandem.json("status", "run")
        assert status["running"] and status["best"]["id"] == 1
        assert outcomes(status) == [(1, "failed", 1), (2, "running", 1), (3, "done", 0.25)]
        assert "already running" in tandem.refuse(*swarm(command))
    finally:
        children = descendants(search.pid)
        search.kill()
        search.wait()
    wait_until(lambda: not any(map(is_alive, children)))
    assert outcomes(tandem.json("status", "run"))[1] == (2, "interrupted", 1)
    assert query(run, "SELECT transcript FROM calls WHERE worker = 2") == [("thinking\n",)]


def test_a_hung_call_is_ended_and_an_agent_that_keeps_failing_is_given_up(tandem):
    options = ["--call-minutes", 0.01, "--iterations", 9, "--call-usd", 1]
    result = tandem.json(*swarm("sleep 9999", *options), status=3)
    assert outcomes(result) == [(1, "failed", 1)] * 3
    assert "ran past" in result["calls"][0]["note"]


def test_an_outage_is_waited_out_and_uses_no_iteration(tandem):
    command = f"test -e seen || {{ touch seen; {IMPROVE}; {costing(0)}; exit 75; }}; {costing(1)}"
    result = tandem.json(*swarm(command, "--iterations", 1))
    assert [(call["iteration"], call["outcome"]) for call in result["calls"]] == [
        (1, "outage"),
        (1, "done"),
    ]
    assert (result["spent_usd"], result["best"]) == (1, 1)


def test_a_run_stopped_at_80_percent_resumes_and_stays_under_its_cap(tandem):
    command = f"""if test $TANDEM_ITERATION = 8 && ! test -e stopped
        then touch stopped; sleep 9999; fi; {costing(1)}"""
    arguments = swarm(command, "--iterations", 100, "--call-usd", 1)
    search = start(tandem.folder, *arguments)
    wait_until((tandem.folder / "stopped").exists, search)
    search.send_signal(signal.SIGINT)
    assert search.wait() == 130
    assert tandem.json("status", "run")["spent_usd"] == 8
    for _ in range(2):
        result = tandem.json(*arguments, "--workers", 3)
        assert (result["spent_usd"], len(result["calls"])) == (10, 10)
        assert result["ending"] == "out of money"


def test_kill_9_at_random_points_loses_no_evaluation_and_no_cost(tandem):
    note = calling(["write_file", {"path": "machine/note.md", "content": "NOTE"}])
    note = note.replace("NOTE", "'$TANDEM_WORKER.$TANDEM_ITERATION'")
    command = f"echo >>paid; {note}; {costing(0.75)}"
    arguments = swarm(command, "--workers", 2, "--iterations", 5, "--call-usd", 1, budget=100)
    run, paid, chance, kept = tandem.folder / "run", tandem.folder / "paid", random.Random(2), set()
    recorded = (
        "SELECT 'cost', id, cost FROM spend WHERE cost UNION "
        "SELECT outcome, id, finished FROM candidates WHERE finished"
    )
    paid.touch()
    for progress in range(1, 10):
        search = start(tandem.folder, *arguments)
        wait_until(lambda: paid.stat().st_size >= progress, search)  # noqa: B023
        time.sleep(chance.uniform(0, 0.3))
        kept |= set(query(run, recorded))
        search.kill()
        search.wait()
        assert tandem.json("status", "run")["spent_usd"] >= 0.75 * paid.stat().st_size
    result = tandem.json(*arguments)
    assert kept <= set(query(run, recorded))
    assert [call["outcome"] for call in result["calls"]].count("done") == 10
    assert len(result["candidates"]) == 10


@pytest.mark.parametrize(
    ("report", "options", "usd"),
    [
        ("", [], 2),
        ('{"cost_usd": -1}', [], 2),
        ('{"cost_usd": "none"}', [], 2),
        ('{"cost_usd": 0}', [], 0),
        ('{"usage": {"input_tokens": 1000000}}', [], 2),
        (
            '{"usage": {"input_tokens": 3e5, "cached_input_tokens": 2e5, "output_tokens": 1e4}}',
            ["--model", "m-1.5", "--prices", "prices.toml"],
            0.1 * 3 + 0.2 * 0.5 + 0.01 * 15,
        ),
    ],
)
def test_an_unknown_cost_is_never_free(tandem, report, options, usd):
    prices = '["m-1.5"]\ninput = 3\ncached_input = 0.5\noutput = 15\n'
    (tandem.folder / "prices.toml").write_text(prices)
    result = tandem.json(*swarm(f"echo '{report}'", "--iterations", 1, *options, budget=2))
    assert result["spent_usd"] == pytest.approx(usd)


def test_a_call_that_overshoots_raises_later_reservations(tandem):
    result = tandem.json(*swarm(costing(4), "--iterations", 9, "--call-usd", 1))
    assert (result["spent_usd"], result["ending"]) == (8, "out of money")


def test_the_last_call_makes_do_with_what_is_left_only_if_that_has_been_enough(tandem):
    command = f"echo $TANDEM_BUDGET_USD >>allowed; {costing(3)}"
    result = tandem.json(*swarm(command, "--iterations", 9, "--call-usd", 5, budget=11.5))
    assert (tandem.folder / "allowed").read_text().split() == ["4.000000"] * 3
    assert (result["spent_usd"], result["ending"]) == (9, "out of money")
    assert (
        tandem.json(*swarm(command, "--iterations", 9, "--call-usd", 5, budget=13))["spent_usd"]
        == 12
    )
    assert (tandem.folder / "allowed").read_text().split()[3:] == ["3.200000"]


def test_the_total_cap_holds_across_runs_at_once(tandem):
    options = ["--iterations", 9, "--workers", 2, "--call-usd", 1, "--total-budget-usd", 5]
    searches = [start(tandem.folder, *swarm(costing(1), *options, out=out)) for out in "ab"]
    assert [search.wait() for search in searches] == [0, 0]
    assert sum(tandem.json("status", out)["spent_usd"] for out in "ab") == 5


def test_a_command_cannot_write_to_the_judge_or_reach_another_worker(tandem):
    copy_of_minimal(tandem.folder / "design")
    command = f"""for file in design/design.toml design/{CORE} run/run.db .state/tandem/spend.db
        do test -e "$file" && ! test -w "$file" && echo kept; done >>seen
        ls "$TANDEM_CACHE/scratch" | wc -l >>seen"""
    tandem.run(*swarm(command, "--iterations", 1, "--workers", 2, design="design"))
    assert sorted((tandem.folder / "seen").read_text().split()) == ["1"] * 2 + ["kept"] * 8


def test_options_that_do_not_fit_are_refused_before_anything_starts(tandem):
    (tandem.folder / "prices.toml").write_text("[big]\ninput = 1\nouptut = 2\n")
    priced = ["--prices", "prices.toml", "--model"]
    for arguments, words in [
        (["search", "minimal", "--agent", "claude"], "--budget-usd"),
        (["search", "minimal", "--budget-usd", 1], "need --agent"),
        (swarm("true", "--agent", "codex"), "not both"),
        (swarm("true", "--call-usd", 11), "--call-usd"),
        (swarm("true", "--task", "absent.md"), "absent.md"),
        (swarm("true", "--task", "/dev/null"), "is empty"),
        (swarm("true", *priced, "bug"), "did you mean 'big'"),
        (swarm("true", *priced, "big"), "prices.toml:3"),
    ]:
        assert words in tandem.refuse(*arguments)
    assert not (tandem.folder / "run").exists() and not (tandem.folder / "runs").exists()


def test_preflight_names_what_is_missing_and_spends_nothing(tandem):
    def failures(*arguments, status, **options):
        report = tandem.json("preflight", *arguments, status=status, **options)
        assert report["ready"] == (status == 0)
        return {check["name"] for check in report["checks"] if not check["ok"]}

    arguments = swarm("touch called", "--iterations", 1)[1:]
    assert failures(*arguments, status=0) == set()
    assert [path.name for path in tandem.folder.iterdir()] == [".state"]
    tandem.run("search", *arguments, "--call-usd", 10)
    assert failures(*arguments, status=2) == {"budget"}
    copy_of_minimal(tandem.folder / "broken", WRONG_DONE)
    assert failures("broken", status=1) == {"control"}
    bare = {name: os.environ[name] for name in ("TANDEM_CACHE", "XDG_STATE_HOME")}
    claude = ["minimal", "--agent", "claude", "--budget-usd", 1]
    assert failures(*claude, status=3, env=bare) == {"agent", "credentials"}
