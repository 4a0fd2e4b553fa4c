// The port adapter: it joins gemm_core to the ports that Tandem drives.
module minimal (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic start_i,
    output logic done_o,
    output logic busy_o,

    output logic        prog_arvalid_o,
    input  logic        prog_arready_i,
    output logic [31:0] prog_araddr_o,
    output logic [ 7:0] prog_arlen_o,
    output logic [ 2:0] prog_arsize_o,
    output logic [ 1:0] prog_arburst_o,
    input  logic        prog_rvalid_i,
    output logic        prog_rready_o,
    input  logic [31:0] prog_rdata_i,
    input  logic        prog_rlast_i,

    output logic        a_arvalid_o,
    input  logic        a_arready_i,
    output logic [31:0] a_araddr_o,
    output logic [ 7:0] a_arlen_o,
    output logic [ 2:0] a_arsize_o,
    output logic [ 1:0] a_arburst_o,
    input  logic        a_rvalid_i,
    output logic        a_rready_o,
    input  logic [31:0] a_rdata_i,
    input  logic        a_rlast_i,

    output logic        b_arvalid_o,
    input  logic        b_arready_i,
    output logic [31:0] b_araddr_o,
    output logic [ 7:0] b_arlen_o,
    output logic [ 2:0] b_arsize_o,
    output logic [ 1:0] b_arburst_o,
    input  logic        b_rvalid_i,
    output logic        b_rready_o,
    input  logic [31:0] b_rdata_i,
    input  logic        b_rlast_i,

    output logic        c_awvalid_o,
    input  logic        c_awready_i,
    output logic [31:0] c_awaddr_o,
    output logic [ 7:0] c_awlen_o,
    output logic [ 2:0] c_awsize_o,
    output logic [ 1:0] c_awburst_o,
    output logic        c_wvalid_o,
    input  logic        c_wready_i,
    output logic [31:0] c_wdata_o,
    output logic [ 3:0] c_wstrb_o,
    output logic        c_wlast_o,
    input  logic        c_bvalid_i,
    output logic        c_bready_o
);
  localparam int SizeBits = knobs_pkg::SIZE_BITS;

  logic loaded;
  logic [6:0][31:0] registers;
  logic request_valid, request_ready, operands_valid, operands_ready, result_valid, result_ready;
  logic [2*SizeBits-1:0] a_address, b_address, c_address;
  logic [31:0] a_word, b_word, c_word;
  logic [3:0] c_bytes;

  register_loader #(.Words(7)) u_loader (.loaded_o(loaded), .registers_o(registers), .*);

  gemm_core #(
      .LANES    (knobs_pkg::LANES),
      .IN_FLIGHT(knobs_pkg::IN_FLIGHT),
      .SIZE_BITS(SizeBits)
  ) u_core (
      .clk        (clk_i),
      .rst        (!rst_ni),
      .start      (loaded),
      .done       (done_o),
      .multiplying(busy_o),
      .rows       (registers[0][SizeBits-1:0]),
      .depth      (registers[1][SizeBits-1:0]),
      .columns    (registers[2][SizeBits-1:0]),
      .a_pitch    (registers[3][SizeBits-1:0]),
      .b_pitch    (registers[4][SizeBits-1:0]),
      .c_pitch    (registers[5][SizeBits-1:0]),
      .relu       (registers[6][0]),
      .*
  );

  read_pair u_reads (
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .a_address_i    (32'(a_address)),
      .b_address_i    (32'(b_address)),
      .words_valid_o  (operands_valid),
      .words_ready_i  (operands_ready),
      .a_word_o       (a_word),
      .b_word_o       (b_word),
      .*
  );

  write_port u_writes (
      .valid_i  (result_valid),
      .ready_o  (result_ready),
      .address_i(32'(c_address)),
      .word_i   (c_word),
      .bytes_i  (c_bytes),
      .*
  );

  logic unused_register_bits;
  assign unused_register_bits = ^registers;
endmodule
