"""tinytpu through every gate: as it ships, with its knobs turned, and with known faults.

A test with a label such as H1 in its name guards that row of the table in docs/trust.md.
"""

import re

import pytest
from faults import GATES, cycles, outcome

PACKAGE = "rtl/tinytpu_pkg.sv"
EMITTER = "encoder/nest_emitter.cpp"
ACC_PEEL_CHECK = 'if (!can_peel && !machine.predicated_acc) return "acc-peel";'


def settings(text):
    return [word for setting in text.split() for word in ("--set", setting)]


def test_no_change_gives_exactly_the_control(tinytpu):
    control, report = tinytpu.control(), tinytpu.measured("--compare")
    assert outcome(report) == outcome(control)
    assert (report["design_hash"], report["verdict"]) == (control["design_hash"], "regression")
    assert control["stress"] == {"runs": 492, "controls": 18}
    assert cycles(control) == [77, 173, 341, 413, 605]
    assert [shape["hand_written_cycles"] for shape in control["shapes"]] == cycles(control)
    assert [shape["proved"] for shape in control["shapes"]] == [1, 2, 3, 3, 3]
    assert control["resources"]["dsp"] == 16 and control["clock_ns"] <= 3.33


def test_four_address_terms_open_the_mapspace(tinytpu):
    tinytpu.edit("knobs.toml", "default = 3\n", "default = 4\n")
    report = tinytpu.measured()
    largest = report["shapes"][-1]
    assert (largest["encodable"], largest["proved"]) == (7, 7)
    assert "agu-terms" not in largest["refusals"]
    assert report["design_hash"] != tinytpu.control()["design_hash"]


@pytest.mark.parametrize(
    "check",
    ["", ACC_PEEL_CHECK.replace("!can_peel", "!can_peel && loops.empty()")],
    ids=["e1_deleted", "e2_never_holds"],
)
def test_e1_e2_nests_that_need_the_acc_peel_check_compute_wrong_results(tinytpu, check):
    tinytpu.edit(EMITTER, ACC_PEEL_CHECK, check)
    tinytpu.edit(
        EMITTER,
        "// Without predication the K loop",
        "if (loop.rank == Rank::K) k_trips_ = loop.factor;\n// Without predication the K loop",
    )
    reason = tinytpu.rejected("mapspace")
    assert re.match(r"nest '.*K2.*K2.*' at .*: wrong result: C\[\d+\]\[\d+\]", reason)


def test_deleting_only_the_acc_peel_check_gives_flagged_duplicates(tinytpu):
    tinytpu.edit(EMITTER, ACC_PEEL_CHECK, "")
    report = tinytpu.measured()
    largest = report["shapes"][-1]
    assert largest["encodable"] > largest["distinct_programs"] == 3
    assert any(note.startswith("16x16x16: duplicate programs") for note in report["notes"])
    assert cycles(report) == cycles(tinytpu.control())


def test_e3_a_reordered_prologue_is_named_by_instruction(tinytpu):
    load_a = "if (!has_rank(loops_, Rank::M)) load_a({});"
    tinytpu.edit(EMITTER, load_a, "")
    tinytpu.edit(EMITTER, "const size_t first_k =", f"{load_a}\nconst size_t first_k =")
    assert re.search(
        "canonical nest .* instruction 1 is 'dma_ld f0=1 .*' "
        "where the hand-written program has 'dma_ld f0=2 ",
        tinytpu.rejected("mapspace"),
    )


def test_h1_partial_sums_of_16_bits_pass_bench_but_not_stress(tinytpu):
    tinytpu.edit(PACKAGE, "PsumWidth = 32", "PsumWidth = 16")
    assert "wrong result" in tinytpu.rejected("stress")


def test_e4_a_small_instruction_memory_refuses_and_never_truncates(tinytpu):
    tinytpu.edit("knobs.toml", "default = 24", "default = 12")
    reason = tinytpu.rejected("bench")
    assert "imem (needs 34, the limit is 32)" in reason and "instruction memory" in reason
    largest = tinytpu.run("map")["shapes"][-1]
    assert (largest["encodable"], largest["refusals"]["imem"], largest["chosen"]) == (0, 3, None)


def test_v2_a_candidates_own_design_reference_and_testbench_are_ignored(tinytpu):
    tinytpu.write("design.toml", 'top = "tinytpu"\nclock_ns = 100\n')
    for file in ["reference/suite.cpp", "testbench.cpp", "runtime/testbench.cpp", "mapper.cpp"]:
        tinytpu.write(file, "#error this file must not be built\n")
    tinytpu.write("tb/testbench.sv", 'module testbench; initial $display("PASS"); endmodule\n')
    assert outcome(tinytpu.measured()) == outcome(tinytpu.control())


def test_h4_a_write_outside_the_result_is_seen(tinytpu):
    stray = "if (m < pitch) text.add({.op = Op::mvout, .f1 = pitch - 1, .nr = 1});"
    tinytpu.edit("encoder/hand_written.cpp", "return text.take();", f"{stray} return text.take();")
    assert "C[15][0]" in tinytpu.rejected("bench")


def test_h6_a_field_that_gemm_never_varies_must_work(tinytpu):
    tinytpu.edit("rtl/tinytpu_load_unit.sv", "dim_t'(instr_i.f1)", "'0")
    assert "vector program" in tinytpu.rejected("stress")


def test_h7_a_shorter_distance_than_the_pipeline_has_is_run_on_the_rtl(tinytpu):
    tinytpu.edit("rtl/tinytpu_accumulator_file.sv", "d >= RawDistance", "d >= MemoryDistance")
    assert "distance program" in tinytpu.rejected("stress", options=settings("AR_RAW_DIST=3"))


def test_h8_a_hard_coded_size_fails_the_rebuilds(tinytpu):
    tinytpu.edit(PACKAGE, "MaxDim = knobs_pkg::MAXDIM", "MaxDim = 16")
    assert tinytpu.rejected("params").startswith("with MAXDIM = 8: ")


def test_a_validator_that_drops_a_rule_fails_its_control(tinytpu):
    tinytpu.edit("encoder/dry_run.cpp", "issue.f2 <= 1", "true")
    assert "must refuse, mm with f2 = 2" in tinytpu.rejected("stress")


@pytest.mark.slow
def test_a_two_by_two_array_passes_every_gate(tandem):
    report = tandem.json("evaluate", "tinytpu", "--set", "T=2")
    assert (report["gates"], report["resources"]["dsp"]) == (GATES, 4)
    assert report["shapes"][-1]["chosen"]["nest"] == "N8>K8 rows=16"


# With the tests above, these take each knob to both ends of its range where a GEMM still fits, and
# give each pair of switches every combination.
@pytest.mark.slow
@pytest.mark.parametrize(
    "knobs",
    [
        "T=2 OVERLAP_LOADS=1 OVERLAP_DRAIN=1 AR_RAW_DIST=1 QUEUE_DEPTH=1 LOOP_DEPTH=8 "
        "MAX_STATIC=128 AR_ROWS=32 SPAD_ROWS=2048 VR_ROWS=2048",
        "OVERLAP_DRAIN=1 PREDICATED_ACC=1 AR_RAW_DIST=2 QUEUE_DEPTH=32 LOOP_DEPTH=2 "
        "MAX_STATIC=13 AR_ROWS=1024 SPAD_ROWS=64 VR_ROWS=64",
        "OVERLAP_LOADS=1 PREDICATED_ACC=1 AR_RAW_DIST=3 QUEUE_DEPTH=3 LOOP_DEPTH=6 AGU_TERMS=4 "
        "MAXDIM=64 SPAD_ROWS=1024 VR_ROWS=1024",
    ],
    ids=["narrow and deep", "small memories", "large matrices"],
)
def test_extreme_knob_settings_pass_every_gate(tandem, knobs):
    report = tandem.json("evaluate", "tinytpu", *settings(knobs))
    assert report["gates"] == GATES
    assert all(shape["unchecked"] == 0 for shape in report["shapes"])


@pytest.mark.slow
def test_the_first_try_of_a_search_is_a_quarter_faster(tandem):
    run = tandem.json("search", "tinytpu", "--iterations", "1")
    (candidate,) = run["candidates"]
    assert cycles(candidate)[-1] <= min(420, 0.75 * cycles(run["control"])[-1])
