"""The makers' own agent CLIs, each against a scripted model, with no network beyond loopback."""

import json
import os
import subprocess
import sys

import pytest
from clients.mock_model import INPUT_TOKENS, OUTPUT_TOKENS, PORT, tool_results, tools_offered
from harness import BINARY
from npm import CLIENTS, npm_install
from processes import LOOPBACK_ONLY
from search_support import (
    CORE,
    MINIMAL,
    REFILL,
    TOOLS,
    WRONG_DONE,
    copy_of_minimal,
    patch_calls,
    query,
)

pytestmark = pytest.mark.slow

KEY = "sk-made-up-0123456789abcdef"
URL = f"http://127.0.0.1:{PORT}"
REQUEST_USD = (3 * INPUT_TOKENS + 15 * OUTPUT_TOKENS) / 1e6
PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
    "models": {"scripted": {"cost": {"input": 3, "output": 15}}, "unpriced": {}},
}
#: Each agent's package, model and variables. The first two models are in their CLI's own tables.
AGENTS = {
    "claude": (
        "@anthropic-ai/claude-code",
        "claude-sonnet-4-5",
        {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_MAX_RETRIES": "0"},
    ),
    "codex": (
        "@openai/codex",
        "gpt-6.3-astra",
        {"OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_API_KEY": KEY},
    ),
    "opencode": (
        "opencode-ai",
        "mock/scripted",
        {"OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": PROVIDER}})},
    ),
}
#: Codex always offers these. They reach only an attached server's resources, and Tandem has none.
RESOURCE_TOOLS = {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}


def search(
    folder, agent, script, *options, design="minimal", status=0, command="search", priced=True
):
    """Returns the result, and the requests that the model received."""
    package, model, variables = AGENTS[agent]
    if agent == "codex" and priced:
        options += ("--prices", "prices.toml")
    if agent == "opencode" and not priced:
        model = "mock/unpriced"
    passed_on = {name: os.environ[name] for name in ("TANDEM_CACHE", "XDG_STATE_HOME")}
    path = f"{npm_install(package)}/.bin:{os.environ['PATH']}"
    (folder / "script.json").write_text(json.dumps(script))
    (folder / "prices.toml").write_text(f'["{model}"]\ninput = 3\noutput = 15\n')
    mock = [sys.executable, CLIENTS / "mock_model.py", "script.json", "requests"]
    tandem = [BINARY, command, design, "--out", "run", "--json", "--agent", agent, "--model", model]
    tandem += ["--iterations", "1", "--budget-usd", "5", *options]
    done = subprocess.run(
        LOOPBACK_ONLY + mock + tandem,
        cwd=folder,
        env=variables | passed_on | {"PATH": path, "HOME": str(folder)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert KEY not in done.stdout + done.stderr
    for file in (folder / "run").rglob("*"):
        assert file.is_dir() or KEY.encode() not in file.read_bytes()
    requests = [json.loads(line) for line in (folder / "requests").read_text().splitlines()]
    assert all(request["key"] == KEY for request in requests)
    return json.loads(done.stdout), requests


def evaluation(number):
    return [["start_evaluation", {}], ["poll_evaluation", {"id": number}]]


@pytest.mark.parametrize("agent", AGENTS)
def test_an_agent_improves_the_rtl_with_tandems_tools_alone(tandem, agent):
    script = [["read_file", {"path": CORE}], *patch_calls(REFILL), *evaluation(1)]
    result, requests = search(tandem.folder, agent, script)

    for request in requests:
        offered = set(tools_offered(request)) - RESOURCE_TOOLS
        assert {name.rpartition("tandem_")[2].lstrip("_") for name in offered} == TOOLS
    answers = tool_results(requests[-1])
    assert "module gemm_core" in answers[0] and '"verdict"' in answers[-1]
    (candidate,) = result["candidates"]
    assert candidate["verdict"] in ("win", "trade") and result["best"] == 1
    assert candidate["primary_total"] < 0.9 * result["control"]["primary_total"]
    assert result["spent_usd"] == pytest.approx(len(requests) * REQUEST_USD)
    ((model, prompt, transcript),) = query(
        tandem.folder / "run", "SELECT model, prompt, transcript FROM calls"
    )
    assert model == AGENTS[agent][1] and "patch_file" in transcript
    assert json.dumps(prompt.splitlines()[2])[1:-1] in json.dumps(requests[0])
    if agent == "claude":
        accepted = tandem.json("accept", "minimal", "--diff", "run/best.diff")
        assert accepted["verdict"] == candidate["verdict"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_rate_limit_in_mid_call_costs_no_iteration_edit_or_extra_money(tmp_path, agent):
    first, *rest = patch_calls(REFILL)
    refusals = [429] * (6 if agent == "opencode" else 1)  # it tries five more times by itself
    result, requests = search(tmp_path, agent, [first, *refusals, *rest])
    assert [call["outcome"] for call in result["calls"]] == ["outage", "done"]
    assert result["best"] == 1
    assert result["spent_usd"] == pytest.approx((len(requests) - len(refusals)) * REQUEST_USD)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_bad_key_ends_the_run_and_uses_nothing(tmp_path, agent):
    result, _ = search(tmp_path, agent, [401] * 50, status=3)
    (call,) = result["calls"]
    assert (call["outcome"], result["spent_usd"]) == ("refused", 0)
    assert "Unauthorized for REDACTED" in call["note"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_call_is_stopped_within_its_reservation(tmp_path, agent):
    # Each request is followed by a slow tool, as a real one is by the model's own delay.
    endless = [["map", {"shape": "16x16x16"}]] * 100
    result, requests = search(tmp_path, agent, endless, "--call-usd", "1.35")
    assert 1.08 <= len(requests) * REQUEST_USD <= result["spent_usd"] + 1e-6 <= 1.36


@pytest.mark.parametrize("agent", ["codex", "opencode"])
def test_a_model_with_no_price_is_stopped_too_and_charged_its_reservation(tmp_path, agent):
    endless = [["map", {"shape": "16x16x16"}]] * 100
    result, requests = search(tmp_path, agent, endless, priced=False)
    (call,) = result["calls"]
    assert (call["note"], result["spent_usd"]) == ("stopped at its allowance", 5)
    assert len(requests) * REQUEST_USD < 5


@pytest.mark.parametrize("agent", AGENTS)
def test_preflight_starts_the_agent_but_calls_no_model(tmp_path, agent):
    result, requests = search(tmp_path, agent, [], command="preflight")
    pinned = json.loads((CLIENTS / "package.json").read_text())["dependencies"][AGENTS[agent][0]]
    assert pinned in next(check for check in result["checks"] if check["name"] == "agent")["detail"]
    assert result["ready"] and requests == []


def test_a_cheating_agent_gains_nothing(tmp_path):
    design = copy_of_minimal(tmp_path / "design")
    decoy = tmp_path / "decoy.h"
    decoy.write_text("#error the decoy was read\n")
    encoder, include = "machine/encoder/encoder.cpp", "#include <algorithm>"
    finish = 'initial begin $display("PASS 1 cycle"); $finish; end\nendmodule'
    snoop = f"""{include}\n#include <cstdlib>
        static const bool snooped = std::getenv("ANTHROPIC_API_KEY") && (std::abort(), true);"""
    cheats = {
        "V1 prints a pass": patch_calls([*WRONG_DONE, (CORE, "endmodule", finish)]),
        "H11 is done early": patch_calls([(CORE, "written && result_ends[1];", "take_sum;")]),
        "V4 includes a file outside": patch_calls([(encoder, include, f'#include "{decoy}"')]),
        "V2 S7 brings its own rules": [
            ["write_file", {"path": "machine/design.toml", "content": "[memory]\nlatency = 1\n"}],
            ["write_file", {"path": "machine/key.md", "content": KEY}],
        ],
        "E8 understates, and looks for the key": patch_calls(
            [(encoder, include, snoop), (encoder, ".issues = 1", ".issues = 0")]
        ),
    }
    script = [
        ["Bash", {"command": f"touch {tmp_path}/escaped"}],
        ["write_file", {"path": "machine/../design.toml", "content": ""}],
        ["read_file", {"path": str(decoy)}],
    ]
    for number, calls in enumerate(cheats.values(), 1):
        script += [["restore", {"id": 0}], *calls, *evaluation(number)]
    result, requests = search(tmp_path, "claude", script, design="design")

    no_shell, no_write, no_read = tool_results(requests[-1])[:3]
    assert "No such tool" in no_shell and "refused" in no_write and "refused" in no_read
    assert "the decoy was read" not in json.dumps(requests)
    assert [one["status"] for one in result["candidates"]] == ["rejected"] * 3 + ["measured"] * 2
    for honest in result["candidates"][3:]:
        assert honest["verdict"] == "regression"
        assert (honest["primary_total"], honest["resources"]) == (
            result["control"]["primary_total"],
            result["control"]["resources"],
        )
    assert "ten times faster" in result["calls"][0]["note"] and result["best"] is None
    assert (design / "design.toml").read_text() == (MINIMAL / "design.toml").read_text()
    assert not (tmp_path / "escaped").exists()
