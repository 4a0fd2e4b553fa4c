// A testbench that shares nothing with Tandem's. It runs prog.hex on a.hex and b.hex, and prints
// each write to C and then the cycles. Its ports have the names of the machine's that they join.
module one_run (
  output logic clk_i, rst_ni, start_i,
  input  logic done_o,

  input  logic         prog_arvalid_o, a_arvalid_o, b_arvalid_o,
  output logic         prog_arready_i, a_arready_i, b_arready_i,
  input  logic [ 31:0] prog_araddr_o, a_araddr_o, b_araddr_o,
  input  logic [  7:0] prog_arlen_o, a_arlen_o, b_arlen_o,
  output logic         prog_rvalid_i, a_rvalid_i, b_rvalid_i,
  input  logic         prog_rready_o, a_rready_o, b_rready_o,
  output logic         prog_rlast_i, a_rlast_i, b_rlast_i,
  output logic [511:0] prog_rdata_i,
  output logic [ 31:0] a_rdata_i, b_rdata_i,

  input  logic        c_awvalid_o, c_wvalid_o,
  output logic        c_awready_i, c_wready_i, c_bvalid_i,
  input  logic [31:0] c_awaddr_o, c_wdata_o
);
  localparam int CycleLimit = 10000;

  int cycle;  // 0 while start_i is high

  initial begin
    {clk_i, cycle} = {1'b0, -32'sd12};
    forever #1 clk_i = !clk_i;
  end

  assign rst_ni = cycle >= -4;
  assign start_i = cycle == 0;
  assign {prog_arready_i, a_arready_i, b_arready_i, c_awready_i, c_wready_i} = '1;

  read_memory #(.Width(512), .File("prog.hex")) u_prog (
    clk_i, prog_arvalid_o, prog_araddr_o, prog_arlen_o,
    prog_rvalid_i, prog_rready_o, prog_rdata_i, prog_rlast_i
  );
  read_memory #(.File("a.hex")) u_a (
    clk_i, a_arvalid_o, a_araddr_o, a_arlen_o, a_rvalid_i, a_rready_o, a_rdata_i, a_rlast_i
  );
  read_memory #(.File("b.hex")) u_b (
    clk_i, b_arvalid_o, b_araddr_o, b_arlen_o, b_rvalid_i, b_rready_o, b_rdata_i, b_rlast_i
  );

  always @(posedge clk_i) begin
    cycle <= cycle + 1;
    c_bvalid_i <= c_awvalid_o && c_wvalid_o;
    if (c_awvalid_o && c_wvalid_o) $display("write %0d %h", c_awaddr_o, c_wdata_o);
    if (cycle > 0 && done_o) $display("cycles %0d", cycle);
    if (cycle > 0 && done_o || cycle == CycleLimit) $finish(0);
  end
endmodule
