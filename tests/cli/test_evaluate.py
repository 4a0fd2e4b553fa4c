"""The evaluator's own machinery, on the smallest shipped design."""

import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import BINARY, ROOT

TOP = "machine/rtl/minimal.sv"


@pytest.fixture
def design(tmp_path):
    return shutil.copytree(ROOT / "designs" / "minimal", tmp_path / "my design")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def replace_done(design, logic):
    """Renames the core's done signal to `core_done`, and leaves `logic` to drive `done_o`."""
    edit(design / TOP, "(done_o)", "(core_done)")
    edit(design / TOP, "\n);\n", "\n);\n  logic core_done;\n")
    edit(design / TOP, "endmodule", f"{logic}\nendmodule")


def test_a_measurement_has_the_documented_fields(tandem):
    report = tandem.json("evaluate", "minimal", "--shape", "8x4x12")
    gates = ["policy", "build", "bench", "stress", "params", "mapspace", "cosim", "clock"]
    assert (report["status"], report["gates"]) == ("measured", gates)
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
    while not processes_using(cache):
        assert run.poll() is None
        time.sleep(0.01)
    run.send_signal(ending)
    assert run.wait() == (130 if ending == signal.SIGINT else -signal.SIGKILL)
    deadline = time.monotonic() + 60
    while processes_using(cache):
        assert time.monotonic() < deadline
        time.sleep(0.05)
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
