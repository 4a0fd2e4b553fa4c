// Fetches A into its buffer, as far ahead of the array as there is space.
module stream_a_loader import stream_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       launch_i,
  input  nest_t      nest_i,
  input  logic [1:0] keep_i,
  input  k_blocks_t  k_blocks_i,
  input  a_layout_t  layout_i,
  input  logic       unsigned_i,
  input  logic       zero_known_i,  // the zero point comes through the B port
  input  byte_t      zero_i,

  output logic       arvalid_o,
  input  logic       arready_i,
  output addr_t      araddr_o,
  input  logic       rvalid_i,
  output logic       rready_o,
  input  word_t      rdata_i,

  input  logic       has_space_i,
  output logic       reserve_o,
  output logic       write_o,
  output row_t       row_o
);

  addr_t addr;
  a_tag_t request_tag, tag;
  logic request_valid, request_ready, fetch, word_valid, word_ready, fetched, accept;

  assign word_ready = has_space_i && zero_known_i;
  assign accept     = word_valid && word_ready;
  assign reserve_o  = accept && tag.ends_row;

  stream_a_address u_address (
    .clk_i,
    .rst_ni,
    .launch_i,
    .nest_i,
    .keep_i,
    .k_blocks_i,
    .layout_i,
    .valid_o(request_valid),
    .ready_i(request_ready),
    .fetch_o(fetch),
    .addr_o (addr),
    .tag_o  (request_tag)
  );

  stream_reader #(.TagWidth($bits(a_tag_t))) u_reader (
    .clk_i,
    .rst_ni,
    .valid_i  (request_valid),
    .ready_o  (request_ready),
    .fetch_i  (fetch),
    .addr_i   (addr),
    .tag_i    (request_tag),
    .arvalid_o,
    .arready_i,
    .araddr_o,
    .rvalid_i,
    .rready_o,
    .valid_o  (word_valid),
    .ready_i  (word_ready),
    .fetched_o(fetched),
    .tag_o    (tag)
  );

  stream_unpack u_unpack (
    .clk_i,
    .valid_i(accept),
    .lane_i (tag.lane),
    .keep_i (fetched ? tag.keep : '0),
    .unsigned_i,
    .word_i (rdata_i),
    .zeros_i({WordBytes{zero_i}}),
    .row_o
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) write_o <= 1'b0;
    else write_o <= reserve_o;
  end

endmodule
