// Reads the word of A and the word of B that hold two byte addresses. A request holds until
// `request_ready_o`, and any number may be outstanding. Both words are handed over in one cycle.
module read_pair (
    input logic clk_i,
    input logic rst_ni,

    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [31:0] a_address_i,
    input  logic [31:0] b_address_i,
    output logic        words_valid_o,
    input  logic        words_ready_i,
    output logic [31:0] a_word_o,
    output logic [31:0] b_word_o,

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
    input  logic        b_rlast_i
);
  // The two ports may take their addresses in different cycles.
  logic a_sent_q, b_sent_q;
  assign a_arvalid_o = request_valid_i && !a_sent_q;
  assign b_arvalid_o = request_valid_i && !b_sent_q;
  assign request_ready_o = (a_sent_q || a_arready_i) && (b_sent_q || b_arready_i);

  always_ff @(posedge clk_i) begin
    if (!rst_ni || !request_valid_i || request_ready_o) {a_sent_q, b_sent_q} <= '0;
    else {a_sent_q, b_sent_q} <= {a_sent_q || a_arready_i, b_sent_q || b_arready_i};
  end

  assign a_araddr_o = a_address_i & ~32'd3;
  assign b_araddr_o = b_address_i & ~32'd3;
  assign {a_arlen_o, a_arsize_o, a_arburst_o} = {8'd0, 3'd2, 2'b01};  // one four-byte word, INCR
  assign {b_arlen_o, b_arsize_o, b_arburst_o} = {8'd0, 3'd2, 2'b01};

  assign words_valid_o = a_rvalid_i && b_rvalid_i;
  assign a_rready_o = words_valid_o && words_ready_i;
  assign b_rready_o = a_rready_o;
  assign {a_word_o, b_word_o} = {a_rdata_i, b_rdata_i};

  logic unused_last;
  assign unused_last = a_rlast_i ^ b_rlast_i;
endmodule
