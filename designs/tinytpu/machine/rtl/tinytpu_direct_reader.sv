// Reads operands straight from memory, one word for each request, with several in flight.
//
// Words come out in the order of their requests, whichever port answers first, and only while
// room_i is high. In the two-bit AXI signals, bit 0 is A's port and bit 1 is B's.
module tinytpu_direct_reader
  import tinytpu_pkg::*;
#(
  parameter int TagWidth = 1
) (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic                    request_i,
  output logic                    taken_o,
  input  logic                    from_b_i,
  input  logic [AddressWidth-1:2] word_address_i,
  input  logic [    TagWidth-1:0] tag_i,
  input  logic                    room_i,
  output logic                    push_o,
  output logic [            31:0] word_o,
  output logic [    TagWidth-1:0] tag_o,
  output logic [             1:0] arvalid_o,
  input  logic [             1:0] arready_i,
  output logic [            31:0] araddr_o,
  output logic [             7:0] arlen_o,
  input  logic [             1:0] rvalid_i,
  output logic [             1:0] rready_o,
  input  logic [            63:0] rdata_i
);
  localparam int MaxInFlight = 8;

  logic may_ask, asking, awaiting, awaiting_b, accepting;

  // Only a taken request lowers may_ask, so arvalid_o holds until it is accepted, as AXI requires.
  assign asking = request_i && may_ask;
  assign arvalid_o = {asking && from_b_i, asking && !from_b_i};
  assign araddr_o = 32'({word_address_i, 2'b00});
  assign arlen_o = '0;
  assign taken_o = |(arvalid_o & arready_i);

  assign accepting = awaiting && room_i;
  assign rready_o = {accepting && awaiting_b, accepting && !awaiting_b};
  assign push_o = |(rvalid_i & rready_o);
  assign word_o = awaiting_b ? rdata_i[63:32] : rdata_i[31:0];

  tinytpu_fifo #(
    .Width(1 + TagWidth),
    .Depth(MaxInFlight)
  ) u_in_flight (
    .clk_i,
    .rst_ni,
    .room_o (may_ask),
    .push_i (taken_o),
    .data_i ({from_b_i, tag_i}),
    .valid_o(awaiting),
    .pop_i  (push_o),
    .data_o ({awaiting_b, tag_o})
  );
endmodule
