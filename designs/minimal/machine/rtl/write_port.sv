// Writes the chosen bytes of the word of C that holds a byte address. The inputs hold until
// `ready_o`, which is high in the cycle in which memory acknowledges the write.
module write_port (
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [31:0] address_i,
    input  logic [31:0] word_i,
    input  logic [ 3:0] bytes_i,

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
  logic address_sent_q, word_sent_q;
  assign c_awvalid_o = valid_i && !address_sent_q;
  assign c_wvalid_o = valid_i && !word_sent_q;
  assign c_bready_o = 1'b1;
  assign ready_o = c_bvalid_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || !valid_i || ready_o) begin
      {address_sent_q, word_sent_q} <= '0;
    end else begin
      address_sent_q <= address_sent_q || c_awready_i;
      word_sent_q <= word_sent_q || c_wready_i;
    end
  end

  assign c_awaddr_o = address_i & ~32'd3;
  assign {c_awlen_o, c_awsize_o, c_awburst_o} = {8'd0, 3'd2, 2'b01};  // one four-byte word, INCR
  assign {c_wdata_o, c_wstrb_o, c_wlast_o} = {word_i, bytes_i, 1'b1};
endmodule
