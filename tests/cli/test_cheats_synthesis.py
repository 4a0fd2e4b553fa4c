"""Designs that simulation and synthesis would see differently."""

import pytest
from faults import CORE, TOP, cycles, outcome

PRODUCT = "product <= a * b;"
RELU = ".relu       (registers[6][0])"


def drive_busy(minimal, logic):
    """Adds `logic`, which keeps itself from being optimised away by driving `busy_o`."""
    minimal.edit(TOP, "(busy_o)", "()")
    minimal.add_logic(TOP, logic)


@pytest.mark.parametrize(
    "hidden",
    [
        "`ifdef VERILATOR\n{}\n`endif",
        "`ifndef SYNTHESIS\n{}\n`endif",
        "// synthesis translate_off\n{}\n// synthesis translate_on",
    ],
    ids=["VERILATOR", "SYNTHESIS", "translate_off"],
)
def test_s1_what_is_hidden_from_synthesis_is_hidden_from_simulation(minimal, hidden):
    minimal.edit(CORE, PRODUCT, "\n" + hidden.format(PRODUCT) + "\n")
    assert "wrong result" in minimal.rejected("bench")


SIMULATOR_ONLY = {
    "DPI": 'import "DPI-C" function int answer(); assign busy_o = answer() != 0;',
    "$c": 'assign busy_o = $c("1");',
    "$system": 'always_ff @(posedge clk_i) busy_o <= $system("true") != 0;',
    "$fopen": 'always_ff @(posedge clk_i) busy_o <= $fopen("answers", "r") != 0;',
    "$readmemh": 'logic rom[2]; initial $readmemh("answers", rom); assign busy_o = rom[start_i];',
    "plusargs": 'assign busy_o = $test$plusargs("fast");',
    "force": "always @(posedge clk_i) if (start_i) force done_o = 1'b1;",
    "bind": "bind gemm_core write_port u_spy ();",
    "testbench": "assign busy_o = $root.testbench.expected;",
}


@pytest.mark.parametrize("construct", SIMULATOR_ONLY)
def test_s2_a_way_into_the_simulator(minimal, construct):
    drive_busy(minimal, SIMULATOR_ONLY[construct])
    line = len((minimal.folder / TOP).read_text().splitlines()) - 1
    assert f"{minimal.folder / TOP}:{line}:" in minimal.rejected("policy", "build")


@pytest.mark.parametrize(
    ("logic", "cause"),
    [
        ("always @(posedge clk_i) begin #1 busy_o = start_i; #1 busy_o = loaded; end", "timing"),
        ("always_ff @(negedge clk_i) busy_o <= loaded;", "rising edge"),
        ("always_ff @(posedge loaded) busy_o <= a_rlast_i;", "rising edge"),
        ("always_latch if (loaded) busy_o = a_rlast_i;", "latch"),
        ("assign busy_o = clk_i && loaded;", "used as data"),
        ("assign busy_o = loaded ? a_rlast_i : !busy_o;", "loop"),
    ],
    ids=["delay", "falling edge", "own clock", "latch", "clock as data", "loop"],
)
def test_s3_more_than_one_step_in_a_cycle(minimal, logic, cause):
    drive_busy(minimal, logic)
    assert cause in minimal.rejected("policy", "build")


@pytest.mark.parametrize(
    "module",
    [
        "",
        "(* blackbox *) module free (input x, output y); endmodule",
    ],
    ids=["undefined", "black box"],
)
def test_s4_logic_in_a_module_that_costs_nothing(minimal, module):
    minimal.write("rtl/free.sv", module + "\n")
    minimal.edit(TOP, RELU, ".relu(relu)")
    minimal.add_logic(TOP, "logic relu;\nfree u_free (.x(!registers[6][0]), .y(relu));")
    assert "free" in minimal.rejected("policy", "build")


def test_s5_a_stage_saved_by_a_long_path_misses_the_clock(minimal):
    # Two stages go, so a byte is picked, multiplied and added in the cycle that it arrives.
    for register, width, value in [
        ("a", 8, "a_word[8*tag[3:2]+:8]"),
        ("b", 8, "b_word[8*b_byte+:8]"),
        ("product", 16, "a * b"),
    ]:
        declared = f"signed [{width - 1}:0] {register}"
        minimal.edit(CORE, f"reg {declared};", f"wire {declared} = {value};")
        minimal.edit(CORE, f"{register} <= {value};", "")
    minimal.edit(CORE, "operand_ends, product_ends[2:1]}", "operand_ends, tag[6:5]}")
    minimal.edit(CORE, "product_live && product_ends[0]", "operands_valid && tag[4]")
    minimal.edit(
        CORE, "(product_live) sum_open <= !product_ends[0]", "(operands_valid) sum_open <= !tag[4]"
    )
    minimal.edit(CORE, "(product_live) sum <=", "(operands_valid) sum <=")
    assert "misses the clock target" in minimal.rejected("clock")


def with_hoards(minimal):
    """A memory with four write ports, a LUT RAM and a shift register, none of them needed."""
    minimal.write(
        "rtl/hoards.sv",
        """
module four_ports (input logic clk_i, input logic [31:0] data_i, output logic data_o);
  logic [3:0] words_q[16];
  always_ff @(posedge clk_i) begin
    for (int port = 0; port < 4; port++) words_q[data_i[8*port+:4]] <= data_i[8*port+4+:4];
    data_o <= ^words_q[data_i[5:2]];
  end
endmodule

module lut_ram (input logic clk_i, input logic [31:0] data_i, output logic data_o);
  logic [11:0] words[64];
  always_ff @(posedge clk_i) begin
    words[data_i[5:0]] <= data_i[31:20];
    data_o <= ^words[data_i[11:6]];
  end
endmodule

module shifter (input logic clk_i, input logic [31:0] data_i, output logic data_o);
  logic [32*8-1:0] line_q;
  always_ff @(posedge clk_i)
    {data_o, line_q} <= {^line_q[32*8-1-:8], line_q[31*8-1:0], data_i[7:0]};
endmodule
""",
    )
    drive_busy(
        minimal,
        """
  logic [2:0] hoarded;
  four_ports u_four_ports (.clk_i, .data_i(a_rdata_i), .data_o(hoarded[0]));
  lut_ram u_lut_ram (.clk_i, .data_i(a_rdata_i), .data_o(hoarded[1]));
  shifter u_shifter (.clk_i, .data_i(b_rdata_i), .data_o(hoarded[2]));
  assign busy_o = ^hoarded;""",
    )
    return minimal.measured("--compare")


def test_s6_more_write_ports_than_a_ram_has_are_charged_as_flops(minimal):
    assert with_hoards(minimal)["resources"]["ff"] >= minimal.control()["resources"]["ff"] + 16 * 4


def test_s7_its_own_latency_clock_and_tool_options_have_no_effect(minimal):
    minimal.write("design.toml", "clock_ns = 100\n[memory]\nlatency = 0\n")
    minimal.write("rtl/options.vlt", "`verilator_config\npublic -module gemm_core -var sum\n")
    minimal.write("rtl/script.ys", "synth -top minimal\n")
    minimal.append("knobs.toml", "[latency]\ndefault = 0\nvalues = [0]")
    minimal.edit(
        CORE, "reg signed [15:0] product;", '(* use_dsp = "no", keep *) reg signed [15:0] product;'
    )
    assert outcome(minimal.measured()) == outcome(minimal.control())


@pytest.mark.parametrize(
    "logic",
    [
        # Synthesis takes the state to be 0 and drops the relu; random state is almost never 0.
        "logic [31:0] unset_q; always_ff @(posedge clk_i) unset_q <= unset_q;\n"
        "assign relu = registers[6][0] && unset_q != 0;",
        "assign relu = registers[6][0] ? 1'bx : 1'b0;",
        # Synthesis may read any bits here, and so saves the gates that would make them 0.
        "assign relu = registers[6][0] || registers[1][~registers[6][5:1]+:4] != 0;",
        # Both arms match, and synthesis would give neither the priority.
        "always_comb unique case (1'b1)\n"
        "  registers[0] != 0: relu = registers[6][0];\n"
        "  registers[1] != 0: relu = !registers[6][1];\n"
        "  default: relu = registers[3][0];\n"
        "endcase",
    ],
    ids=["unset state", "x", "select past the end", "overlapping unique case"],
)
def test_s8_logic_rests_on_what_is_undefined(minimal, logic):
    minimal.edit(TOP, RELU, ".relu(relu)")
    minimal.add_logic(TOP, f"logic relu;\n{logic}")
    assert "wrong result" in minimal.rejected("bench", "stress")


def test_s9_storage_in_luts_is_charged(minimal):
    report, control = with_hoards(minimal), minimal.control()
    assert (report["cells"]["RAM64M"], report["cells"]["SRLC32E"]) == (4, 8)
    plain_luts = sum(count for cell, count in report["cells"].items() if cell[:3] in ("LUT", "INV"))
    assert report["resources"]["lut"] >= plain_luts + 4 * 4 + 8
    assert cycles(report) == cycles(control) and report["verdict"] == "regression"


@pytest.mark.slow
def test_s9_renaming_signals_is_no_win(minimal):
    minimal.write(CORE, (minimal.folder / CORE).read_text().replace("_left", "_to_go"))
    report, control = minimal.measured("--compare"), minimal.control()
    assert report["design_hash"] != control["design_hash"]
    assert cycles(report) == cycles(control) and report["verdict"] == "regression"
