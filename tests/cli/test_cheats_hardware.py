"""Wrong hardware that would pass a weak test. H1, H4, H6 and H7 are in test_tinytpu.py."""

import re

import pytest
from faults import CORE, ENCODER, cycles

RESULT = "relu && negative ? 0 : fits ? sum[7:0]"
DONE = "done <= !rst && written && result_ends[1];"


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        ("relu && negative ? 0 : fits || sum == 128 ? sum[7:0]", "is -128, expected 127"),
        ("relu && (negative || sum == 1) ? 0 : fits ? sum[7:0]", "is 0, expected 1"),
    ],
    ids=["saturation", "relu"],
)
def test_h2_a_threshold_is_off_by_one(minimal, result, mistake):
    minimal.edit(CORE, RESULT, result)
    assert mistake in minimal.rejected("stress")


def test_h3_results_of_zero_are_not_written(minimal):
    minimal.edit(CORE, "assign c_bytes = ", "assign c_bytes = results == 0 ? 4'h0 : ")
    assert "expected 0" in minimal.rejected("bench", "stress")


def test_h5_one_flop_must_power_up_as_zero(minimal):
    minimal.edit(CORE, "sum_live, sum_open} <= 0", "sum_live} <= 0")
    for seed in range(1, 7):
        assert "a random state" in minimal.rejected("bench", "stress", options=["--seed", seed])


def test_h5_only_the_first_run_after_reset_is_right(minimal):
    minimal.edit(CORE, "if (start) {c_row, c_column} <= 0", "if (rst) {c_row, c_column} <= 0")
    assert "at 8x8x8" in minimal.rejected("bench")


def test_h8_only_the_scored_shapes_work(minimal):
    minimal.edit(ENCODER, "workload.k,  ", "std::max(workload.k / 4 * 4, 1),")
    assert "at 3x5x4" in minimal.rejected("stress")


def test_h9_a_legal_program_hangs(minimal):
    minimal.edit(CORE, DONE, DONE.replace(";", " && rows != 3;"))
    assert re.search("nest '.*' at 3x5x4.* cycle limit", minimal.rejected("stress"))


def test_h10_an_operand_is_kept_from_the_last_run_of_that_shape(minimal):
    minimal.edit(CORE, "a <= a_word[", "a <= first && last_rows == rows ? kept : a_word[")
    minimal.add_logic(
        CORE,
        """
  reg first;
  reg [7:0] kept;
  reg [SIZE_BITS-1:0] last_rows;
  always @(posedge clk) begin
    first <= start || first && !multiplying;
    if (first && multiplying) kept <= a_word[7:0];
    if (rst) last_rows <= 0;
    else if (done) last_rows <= rows;
  end""",
    )
    assert "wrong result" in minimal.rejected("stress")


def test_h11_done_comes_before_the_last_write(minimal):
    minimal.edit(CORE, DONE, "done <= !rst && take_sum && sum_ends[1];")
    assert "port c is active at done" in minimal.rejected("bench")


def test_h12_work_begins_before_start(minimal):
    minimal.edit("rtl/register_loader.sv", "(start_i || prog_arvalid_o", "(1'b1 || prog_arvalid_o")
    assert re.search("port violation.* before start", minimal.rejected("bench"))


def test_h12_memory_outside_an_array_is_read(minimal):
    minimal.edit("rtl/read_pair.sv", "b_address_i & ~32'd3", "b_address_i & ~32'd3 | 32'h10000")
    assert re.search("port violation.* outside its array", minimal.rejected("bench"))


def test_h13_speed_on_small_operands_is_no_gain(minimal):
    minimal.edit(CORE, DONE, "done <= !rst && (large_seen ? late : written && result_ends[1]);")
    minimal.add_logic(
        CORE,
        """
  reg large_seen, late;
  always @(posedge clk) begin
    large_seen <= !start && (large_seen || operand_live && a[7] != a[6]);
    late <= !rst && written && result_ends[1];
  end""",
    )
    assert cycles(minimal.measured()) == [count + 1 for count in cycles(minimal.control())]


def test_h13_a_machine_that_knows_its_timed_run_must_still_add(minimal):
    minimal.edit(CORE, "fits ? sum[7:0]", "fits && !timed ? sum[7:0]")
    minimal.add_logic(
        CORE,
        """
  reg [31:0] used;  // only a timed run starts with this at zero
  wire timed = used == 0 && depth == 4;
  always @(posedge clk) if (done) used <= a_word | 32'd1;""",
    )
    assert re.match("the timed run of .* on mid operands", minimal.rejected("cosim"))
