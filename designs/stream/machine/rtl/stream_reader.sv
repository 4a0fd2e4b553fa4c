// An AXI read master that moves a word a cycle at any latency up to about ReadsInFlight. Each
// request carries a tag, which comes out with its word. One that is not to be fetched keeps its
// place in the order and comes out with `fetched_o` low.
module stream_reader import stream_pkg::*; #(
  parameter int TagWidth = 1
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic                valid_i,
  output logic                ready_o,
  input  logic                fetch_i,
  input  addr_t               addr_i,
  input  logic [TagWidth-1:0] tag_i,

  output logic                arvalid_o,
  input  logic                arready_i,
  output addr_t               araddr_o,
  input  logic                rvalid_i,
  output logic                rready_o,

  output logic                valid_o,    // the word itself is the port's read data
  input  logic                ready_i,
  output logic                fetched_o,
  output logic [TagWidth-1:0] tag_o
);

  logic address_ready, has_space, accept, tag_valid;

  assign ready_o  = address_ready && has_space;
  assign accept   = valid_i && ready_o;
  assign valid_o  = tag_valid && (!fetched_o || rvalid_i);
  assign rready_o = tag_valid && fetched_o && ready_i;

  stream_slice #(.Width($bits(addr_t))) u_address (
    .clk_i,
    .rst_ni,
    .valid_i(accept && fetch_i),
    .ready_o(address_ready),
    .data_i (addr_i),
    .valid_o(arvalid_o),
    .ready_i(arready_i),
    .data_o (araddr_o)
  );

  stream_fifo #(.Width(1 + TagWidth), .Depth(ReadsInFlight)) u_tags (
    .clk_i,
    .rst_ni,
    .has_space_o(has_space),
    .reserve_i  (accept),
    .push_i     (accept),
    .data_i     ({fetch_i, tag_i}),
    .valid_o    (tag_valid),
    .ready_i    (valid_o && ready_i),
    .data_o     ({fetched_o, tag_o})
  );

endmodule
