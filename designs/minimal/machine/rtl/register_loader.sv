// Reads the program, `Words` 32-bit words, in one burst after `start_i`. `loaded_o` is high for the
// first cycle in which `registers_o` holds them all, and they hold until the next start.
module register_loader #(
    parameter int Words = 2  // 2 to 256
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   start_i,
    output logic                   loaded_o,
    output logic [Words-1:0][31:0] registers_o,

    output logic        prog_arvalid_o,
    input  logic        prog_arready_i,
    output logic [31:0] prog_araddr_o,
    output logic [ 7:0] prog_arlen_o,
    output logic [ 2:0] prog_arsize_o,
    output logic [ 1:0] prog_arburst_o,
    input  logic        prog_rvalid_i,
    output logic        prog_rready_o,
    input  logic [31:0] prog_rdata_i,
    input  logic        prog_rlast_i
);
  assign prog_araddr_o = '0;
  assign prog_arlen_o = 8'(Words - 1);
  assign {prog_arsize_o, prog_arburst_o} = {3'd2, 2'b01};  // four bytes, INCR
  assign prog_rready_o = 1'b1;

  always_ff @(posedge clk_i) begin
    prog_arvalid_o <= rst_ni && (start_i || prog_arvalid_o && !prog_arready_i);
    loaded_o <= rst_ni && prog_rvalid_i && prog_rlast_i;
    if (prog_rvalid_i) registers_o <= {prog_rdata_i, registers_o[Words-1:1]};
  end
endmodule
