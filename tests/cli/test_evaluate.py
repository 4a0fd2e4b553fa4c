"""The evaluator's own machinery, on the smallest shipped design."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from faults import GATES, edit
from harness import BINARY, ROOT
from processes import wait_until
from search_support import WRONG_DONE, calling, patch_calls

TOP = "machine/rtl/minimal.sv"


@pytest.fixture
def design(tmp_path):
    return shutil.copytree(ROOT / "designs" / "minimal", tmp_path / "my design")


def replace_done(design, logic):
    """Renames the core's done signal to `core_done`, and leaves `logic` to drive `done_o`."""
    edit(design / TOP, "(done_o)", "(core_done)")
    edit(design / TOP, "\n);\n", "\n);\n  logic core_done;\n")
    edit(design / TOP, "endmodule", f"{logic}\nendmodule")


def test_a_measurement_has_the_documented_fields(tandem):
    report = tandem.json("evaluate", "minimal", "--shape", "8x4x12")
    assert (report["status"], report["gates"]) == ("measured", GATES)
    (shape,) = report["shapes"]
    assert shape["nests"] == shape["encodable"] + sum(shape["refusals"].values())
    assert shape["cycles"] >= shape["floor_cycles"]
    assert sum(shape["activity"]["timeline"]["c"]) == shape["activity"]["c"]["busy"] >= 8 * 12 / 4
    for resource, total in report["resources"].items():
        outermost = [used for name, used in report["modules"].items() if "." not in name]
        assert sum(used[resource] for used in outermost) == total


def test_the_measured_rule_is_recorded_and_never_slower(tandem):
    static = tandem.json("evaluate", "minimal", "--shape", "8x8x8")
    measured = tandem.json("evaluate", "minimal", "--shape", "8x8x8", "--select", "measured")
    assert (static["select"], measured["select"]) == ("static", "measured")
    assert measured["shapes"][0]["partial"] is False
    assert measured["shapes"][0]["cycles"] <= static["shapes"][0]["cycles"]


def test_a_wrong_run_is_repeated_with_a_waveform_by_the_command_given(tandem, design):
    edit(design / "machine/rtl/gemm_core.v", "product <= a * b;", "product <= a * b + 1;")
    report = tandem.json("evaluate", design, status=1)
    assert report["gate"] == "bench" and "resources" not in report
    assert re.search(r"C\[\d+\]\[\d+\] is -?\d+, expected -?\d+", report["reason"])
    command = report["reason"].rsplit("waveform: tandem", 1)[1]
    again = subprocess.run(
        f"'{BINARY}'{command}", shell=True, cwd=tandem.folder, capture_output=True, text=True
    )
    assert again.returncode == 1 and report["reason"].splitlines()[0] in again.stdout
    assert "c_wdata_o" in (tandem.folder / "failure.vcd").read_text()


def test_the_waveform_of_a_good_machine_is_its_last_timed_run(tandem):
    report = tandem.json("evaluate", "minimal", "--shape", "4x4x4", "--waves", "run.vcd")
    waves = (tandem.folder / "run.vcd").read_text()

    def rises(signal):
        code = re.search(rf"\$var wire 1 (\S+) {signal} ", waves)[1]
        return int(re.findall(r"^#(\d+)$", waves[: waves.index(f"\n1{code}\n")], re.M)[-1])

    # A cycle is two steps; done_o comes from a flop, half a cycle before the testbench reads it.
    assert rises("done_o") - rises("start_i") == 2 * report["shapes"][0]["cycles"] - 1


def test_a_rejection_in_a_search_is_repeated_by_its_knobs(tandem, design):
    knobs = design / "machine/knobs.toml"
    edit(knobs, "values = [1, 2, 4]\n", "values = [2]\n")
    edit(knobs, "values = [1, 2, 4, 8]", "values = [2]")
    edit(knobs, "try = [5, 10]", "try = [4]")
    (candidate,) = tandem.json("search", design)["candidates"]
    assert f"tandem evaluate '{design}' --set SIZE_BITS=4 --seed 1" in candidate["reason"]


@pytest.mark.usefixtures("sandbox")
def test_a_rejection_of_an_agents_edit_is_repeated_from_its_export(tandem):
    agent = ["--agent-command", calling(*patch_calls(WRONG_DONE)), "--iterations", 1]
    result = tandem.json("search", "minimal", "--out", "run", "--budget-usd", 1, *agent)
    (candidate,) = result["candidates"]
    assert "tandem export RUN ID -o DIR" in candidate["reason"]
    tandem.run("export", "run", 1, "-o", "DIR")
    again = tandem.json(*candidate["reason"].rsplit("waveform: tandem", 1)[1].split(), status=1)
    assert again["reason"].splitlines()[0] == candidate["reason"].splitlines()[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set AGU_TERM=4", "knobs.toml has no knob 'AGU_TERM'; did you mean 'AGU_TERMS'?"),
        ("--set AGU_TERMS=9", r"knobs.toml:\d+: AGU_TERMS: 9 is out of range; allowed: 1, 2, 3, 4"),
        ("--set T", "KNOB=VALUE"),
        ("--shape 4x4", "'4x4' is not MxKxN"),
        ("--shape 0x4x4", "is 0; allowed: 1 to"),
        ("--shape 4x6x4", "K must be a multiple of 4"),
        ("--shape 20x4x4", "up to MAXDIM = 16"),
        ("--candidate nowhere", "nowhere is not a folder"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_allowed(tandem, options, message):
    assert re.search(message, tandem.refuse("evaluate", "tinytpu", *options.split()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("clock_ns", "clok_ns", "design.toml:4: clok_ns: unknown key; did you mean 'clock_ns'?"),
        ("a = 32", "a = 24", "design.toml:15: a: 24 is out of range; allowed: 32, 64"),
        ('"16x16x16"', '"16x16"', "design.toml:9: report: shape '16x16'"),
        ('"16x16x16"', '"16x16x15"', "design.toml:9: report: shape '16x16x15'"),
    ],
)
def test_a_mistake_in_the_design_is_bad_input_at_its_line(tandem, design, old, new, message):
    edit(design / "design.toml", old, new)
    assert f"{design}/{message}" in tandem.refuse("evaluate", design)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("defualt = 10", "unknown key; did you mean 'default'?"),
        ("default = 11", "11 is out of range for SIZE_BITS; allowed: 4, 5, 8, 10, 12"),
    ],
)
def test_a_mistake_in_the_knobs_is_a_rejection_at_its_line(minimal, new, message):
    minimal.edit("knobs.toml", "default = 10", new)
    reason = minimal.rejected("build")
    assert reason.startswith(f"{minimal.folder}/knobs.toml:13: ") and message in reason


@pytest.mark.parametrize("file", [TOP, "machine/encoder/encoder.cpp"])
def test_a_compiler_message_names_the_users_own_file_and_line(tandem, design, file):
    lines = len((design / file).read_text().splitlines())
    with open(design / file, "a") as source:
        source.write("int x = oops;\n")
    report = tandem.json("evaluate", design, status=1)
    assert report["gate"] == "build"
    assert f"{design / file}:{lines + 1}:" in report["reason"] and "oops" in report["reason"]


def test_the_designs_own_prints_and_assertions_are_dropped_and_listed(tandem, design):
    checks = """
  always @(posedge clk_i) begin
    if (start_i) $display("started");
    assert (!(start_i && !rst_ni)) else $error("start in reset");
    if (start_i && !rst_ni) $fatal(1, "start in reset");
  end
  assert property (@(posedge clk_i) start_i |=> !start_i);
endmodule"""
    edit(design / TOP, "endmodule", checks)
    report = tandem.json("evaluate", design, "--shape", "4x4x4")
    assert len([note for note in report["notes"] if note.startswith("dropped")]) == 4


@pytest.mark.slow
def test_a_path_through_lut_ram_is_timed_whole(tandem, design):
    # Seven reads in a chain; no single one comes near the clock period.
    replace_done(
        design,
        """
  logic [5:0] hops[64], first_q, last_q;
  always_ff @(posedge clk_i) begin
    first_q <= a_rdata_i[5:0];
    if (a_rvalid_i) hops[a_rdata_i[11:6]] <= a_rdata_i[17:12];
    last_q <= hops[hops[hops[hops[hops[hops[hops[first_q]]]]]]];
  end
  assign done_o = core_done;
  assign busy_o = ^last_q;""",
    )
    edit(design / TOP, "(busy_o)", "()")
    report = tandem.json("evaluate", design, "--shape", "4x4x4", status=1)
    assert report["gate"] == "clock" and report["reason"].count("RAM64") == 7


@pytest.mark.slow
def test_runs_replay_exactly_on_synthesised_memories_and_dsps(tandem, design):
    shutil.copy(Path(__file__).parent / "rtl" / "memory_zoo.sv", design / "machine/rtl")
    replace_done(
        design, "memory_zoo u_zoo (.clk_i, .rst_ni, .start_i, .done_i(core_done), .done_o);"
    )
    edit(design / "design.toml", "clock_ns = 3.33", "clock_ns = 10")
    report = tandem.json("evaluate", design, "--replay")
    assert report["replayed_on_cells"]
    assert {"RAMB18E1", "RAMB36E1", "RAM64M", "DSP48E1"} <= set(report["cells"])


def test_a_shape_over_the_budget_is_refused_not_extrapolated(tandem):
    assert "never extrapolated" in tandem.refuse("evaluate", "minimal", "--shape", "4096x4096x4096")


def processes_using(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(folder).encode() in (process / "cmdline").read_bytes():
                found.append(process.name)
        except OSError:
            pass
    return found


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_or_build_folder_outlives_an_interrupted_run(tandem, monkeypatch, ending):
    cache = tandem.folder / "cache"
    monkeypatch.setenv("TANDEM_CACHE", str(cache))
    run = subprocess.Popen([BINARY, "evaluate", "minimal"], stderr=subprocess.DEVNULL)
    wait_until(lambda: processes_using(cache))
    run.send_signal(ending)
    assert run.wait() == (130 if ending == signal.SIGINT else -signal.SIGKILL)
    wait_until(lambda: not processes_using(cache))
    tandem.run("map", "minimal", "--shape", "4x4x4")
    assert list((cache / "scratch").iterdir()) == []


def test_a_master_that_waits_for_ready_is_rejected(tandem, design):
    edit(
        design / TOP,
        "\n);\n",
        "\n);\n  logic wants;\n  assign prog_arvalid_o = wants && prog_arready_i;\n",
    )
    edit(design / TOP, ".loaded_o(loaded),", ".loaded_o(loaded), .prog_arvalid_o(wants),")
    report = tandem.json("evaluate", design, status=1)
    assert report["gate"] == "stress" and "ready only after valid" in report["reason"]


def test_compare_gives_a_verdict_beside_the_design_on_disk(tandem):
    command = ["evaluate", "minimal", "--shape", "8x8x8", "--compare"]
    assert tandem.json(*command, "--set", "lanes=4")["verdict"] == "trade"
    assert tandem.json(*command)["verdict"] == "regression"
