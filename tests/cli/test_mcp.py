"""The agent's tools: through the reference client, and through a bare pipe."""

import json
import os
import subprocess

import pytest
from clients.mcp_pipe import McpPipe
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
)

ENCODER = "machine/encoder/encoder.cpp"


def serve(folder, *options, design="minimal"):
    return McpPipe([BINARY, "mcp", design, "--out", "run", *options], cwd=folder)


@pytest.fixture
def mcp(tmp_path):
    with serve(tmp_path) as client:
        yield client


def patch(mcp, edits):
    for tool, arguments in patch_calls(edits):
        mcp.call(tool, **arguments)


@pytest.mark.parametrize(
    ("mode", "revision"),
    [(None, "2025-11-25"), ({"pin": "2026-07-28"}, "2026-07-28"), ("auto", "2026-07-28")],
)
def test_the_reference_client_improves_a_machine(tandem, mode, revision):
    calls = [
        ["read_file", {"path": "../design.toml"}],
        ["read_file", {"path": CORE}],
        ["map", {"shape": "4x4x4"}],
        *patch_calls(REFILL),
        ["start_evaluation", {"summary": "refill the queue sooner"}],
        ["poll_evaluation", {"id": 1}],
        ["history", {}],
    ]
    client = ["node", CLIENTS / "mcp_client.mjs", npm_install("@modelcontextprotocol/client")]
    client += [
        json.dumps({"versionNegotiation": {"mode": mode}} if mode else {}),
        json.dumps(calls),
    ]
    server = [BINARY, "mcp", "minimal", "--out", "run"]
    seen = json.loads(subprocess.check_output(LOOPBACK_ONLY + client + server, cwd=tandem.folder))

    assert seen["revision"] == revision
    assert {tool["name"] for tool in seen["tools"]} == TOOLS
    refused, core, mapped, *_, polled, history = seen["results"]
    assert refused["isError"] and not any(result["isError"] for result in seen["results"][1:])
    assert core["content"][0]["text"] == (MINIMAL / CORE).read_text()
    assert mapped["structuredContent"]["shapes"][0]["refusals"]["order"] > 0
    assert json.loads(polled["content"][0]["text"]) == polled["structuredContent"]
    standings = history["structuredContent"]
    assert standings["best"]["total"] < 0.9 * standings["control"]["total"]
    assert tandem.json("status", "run")["best"] == standings["best"]
    assert "+  wire has_room" in (tandem.folder / "run/best.diff").read_text()


def test_starting_and_listing_write_nothing(mcp, tmp_path):
    hello = mcp.request("initialize", {"protocolVersion": "1999-01-01"})
    assert hello["result"]["protocolVersion"] == "2025-11-25"
    mcp.send({"method": "notifications/initialized"})
    assert mcp.request("ping", {})["result"] == {}
    assert len(mcp.request("tools/list", {})["result"]["tools"]) == len(TOOLS)
    assert list(tmp_path.iterdir()) == []


def test_a_bad_message_gets_its_error_code_and_the_session_goes_on(mcp):
    for line, code in [("{", -32700), ("[" * 1000, -32700), ("[1]", -32600), ("x" * 9**8, -32600)]:
        mcp.send(line)
        assert mcp.receive()["error"]["code"] == code
    assert mcp.request("resources/list", {})["error"]["code"] == -32601
    assert mcp.request("tools/call", {"name": "bash"})["error"]["code"] == -32602
    future = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    error = mcp.request("tools/list", future)["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01")
    assert "2026-07-28" in error["data"]["supported"]


def test_what_the_model_can_mend_is_a_result_that_says_how(mcp):
    for tool, arguments, advice in [
        ("read_file", {}, "missing"),
        ("read_file", {"pth": CORE}, "did you mean 'path'"),
        ("read_file", {"path": 7}, "type string"),
        ("read_file", {"path": "machine/none.sv"}, "list_files"),
        ("patch_file", {"path": CORE, "old_text": "absent", "new_text": ""}, "not in the file"),
        ("patch_file", {"path": CORE, "old_text": "wire", "new_text": ""}, "more than once"),
        ("write_file", {"path": "machine/rtl", "content": ""}, "both a file and a folder"),
        ("set_knob", {"setting": "LANES=3"}, "1, 2, 4"),
        ("poll_evaluation", {"id": 9}, "no candidate 9"),
        ("map", {"shape": "4x4"}, "4x4"),
    ]:
        assert advice in mcp.call(tool, is_error=True, **arguments)


def test_v2_v4_nothing_outside_the_copy_can_be_read_or_changed(tmp_path):
    design = copy_of_minimal(tmp_path / "design")
    decoy = tmp_path / "decoy"
    decoy.write_text("private")
    with serve(tmp_path, design=design) as mcp:
        frozen = mcp.call("list_files")["frozen"]
        assert {"design.toml", "README.md", "objective.md", "docs/gates.md"} <= set(frozen)
        outside = [str(decoy), "../decoy", "machine/../../decoy", "machine/./a", "machine/", ""]
        for path in [*outside, "machine/a\0b", "machine/.git/config"]:
            assert "refused" in mcp.call("read_file", is_error=True, path=path)
        for path in [*outside, *frozen, "reference/reference.cpp"]:
            assert "refused" in mcp.call("write_file", is_error=True, path=path, content="")
            assert "refused" in mcp.call("delete_file", is_error=True, path=path)
        assert mcp.call("read_file", path="design.toml") == (design / "design.toml").read_text()
        mcp.call("delete_file", path=CORE)
    assert decoy.read_text() == "private" and (design / CORE).exists()


def test_a_copy_is_private_and_outlives_its_server(tmp_path):
    text = "".join(f"line {number} \u2713\n" for number in range(10_000))
    with serve(tmp_path) as mcp:
        mcp.call("write_file", path="machine/notes.md", content=text)
    with serve(tmp_path) as mcp, serve(tmp_path, "--copy", "other") as other:
        assert "machine/notes.md" not in other.call("list_files")["editable"]
        read, offset = "", "0"
        while offset:
            page = mcp.call("read_file", path="machine/notes.md", offset=int(offset.rstrip("]")))
            page, _, offset = page.partition("[continues at offset ")
            read += page
        assert read == text
        assert mcp.call("restore", id=0) == {"differs_from_control": []}


def test_keys_are_taken_out_of_what_is_written_and_settings_are_not(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-made-up-key")
    monkeypatch.setenv("MAX_TOKENS", "10000000")
    with serve(tmp_path) as mcp:
        mcp.call("write_file", path="machine/a.sv", content="8'b10000000 // sk-made-up-key")
        assert mcp.call("read_file", path="machine/a.sv") == "8'b10000000 // REDACTED"


def test_a_run_in_use_is_not_taken_over_for_another_design(mcp, tandem):
    mcp.call("list_files")
    assert "in use" in tandem.refuse("search", "minimal", "--set", "LANES=4", "--out", "run")


def test_a_measurement_says_where_cycles_and_resources_go(mcp):
    report = mcp.evaluate()
    assert report["id"] == 0
    shape = report["shapes"][0]
    assert shape["refusals"]["order"] > 0
    assert 0 < shape["activity"]["array"]["busy"] < shape["cycles"]
    assert shape["activity"]["a"]["waiting"] > 0
    assert report["modules"]["u_core"]["dsp"] == 2
    assert report["critical_path"]["steps"][-1]["ps"] == round(1000 * report["clock_ns"])


def test_a_rejection_names_its_gate_and_first_fault(mcp):
    patch(mcp, [(ENCODER, "int reached = 0;", "int reached = nothing;")])
    assert f"{ENCODER}:11" in mcp.call("map", is_error=True)
    mcp.call("restore", id=0)
    patch(mcp, WRONG_DONE)
    report = mcp.evaluate()
    assert (report["status"], report["gate"]) == ("rejected", "bench")
    assert "resources" not in report and "4x4x4" in report["reason"]
    assert "result_ends[0]" in mcp.call("read_diff", id=report["id"])


@pytest.mark.slow
def test_an_edit_rebuilds_only_its_own_part(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    builds = set()

    def built_for(edits):
        patch(mcp, edits)
        assert mcp.evaluate()["status"] == "measured"
        new = set(os.listdir(tmp_path / "cache/builds")) - builds
        builds.update(new)
        return {name.partition("-")[0] for name in new}

    with serve(tmp_path) as mcp:
        everything = built_for([])
        assert built_for([(ENCODER, ".issues = 1", ".issues = 2")]) == {"encoder"}
        assert {"netlist", "synthesis"} <= built_for(REFILL) <= everything - {"encoder"}


def test_a_cancelled_request_is_never_answered(mcp):
    endless = "int reached = 0;\n  for (volatile bool on = true; on;) {}"
    patch(mcp, [(ENCODER, "int reached = 0;", endless)])
    mcp.send({"id": "slow", "method": "tools/call", "params": {"name": "map"}})
    mcp.send({"method": "notifications/cancelled", "params": {"requestId": "slow"}})
    assert mcp.request("ping", {})["id"] == mcp.requests
    mcp.server.stdin.close()
    assert mcp.server.stdout.read() == ""
