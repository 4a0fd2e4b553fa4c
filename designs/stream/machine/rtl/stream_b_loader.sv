// Fetches B into its buffer, a tile to an entry and a row of the tile to a bank. A block's biases
// or scales are an entry too, a channel to a bank, so they are kept and freed just as its weights
// are. Zero points stay here. The rows that a short tile leaves unwritten meet only zeros from A.
module stream_b_loader import stream_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         launch_i,
  input  nest_t        nest_i,
  input  logic         keep_i,
  input  k_blocks_t    k_blocks_i,
  input  lane_t        short_n_final_i,
  input  table_mask_t  tables_i,
  input  b_layout_t    layout_i,
  input  logic         unsigned_i,

  output logic         arvalid_o,
  input  logic         arready_i,
  output addr_t        araddr_o,
  input  logic         rvalid_i,
  output logic         rready_o,
  input  word_t        rdata_i,

  output logic         zeros_known_o,
  output byte_t        a_zero_o,
  output byte_t        c_zero_o,

  input  logic         has_space_i,
  output logic         reserve_o,
  output logic [T-1:0] write_o,
  output row_t         row_o,
  output logic         commit_o
);

  localparam int ZerosDepth = AccRows * T / WordBytes;

  addr_t addr;
  b_tag_t request_tag, tag;
  logic request_valid, request_ready, word_valid, accept, for_buffer, unused_fetched;

  assign accept     = word_valid && has_space_i;
  assign for_buffer = accept && tag.item != ItemZeroPoints && tag.item != ItemBZeros;
  assign reserve_o  = for_buffer && tag.ends_item;

  stream_b_address u_address (
    .clk_i,
    .rst_ni,
    .launch_i,
    .nest_i,
    .keep_i,
    .k_blocks_i,
    .short_n_final_i,
    .tables_i,
    .layout_i,
    .valid_o(request_valid),
    .ready_i(request_ready),
    .addr_o (addr),
    .tag_o  (request_tag)
  );

  stream_reader #(.TagWidth($bits(b_tag_t))) u_reader (
    .clk_i,
    .rst_ni,
    .valid_i  (request_valid),
    .ready_o  (request_ready),
    .fetch_i  (1'b1),
    .addr_i   (addr),
    .tag_i    (request_tag),
    .arvalid_o,
    .arready_i,
    .araddr_o,
    .rvalid_i,
    .rready_o,
    .valid_o  (word_valid),
    .ready_i  (has_space_i),
    .fetched_o(unused_fetched),
    .tag_o    (tag)
  );

  always_ff @(posedge clk_i) begin
    if (launch_i) begin
      zeros_known_o <= !tables_i[int'(ItemZeroPoints)];
      {c_zero_o, a_zero_o} <= '0;
    end else if (accept && tag.item == ItemZeroPoints) begin
      zeros_known_o <= 1'b1;
      {c_zero_o, a_zero_o} <= rdata_i[15:0];
    end
  end

  // A word waits two cycles for its channels' zero points.
  typedef struct packed {
    lane_t bank;
    lane_t lane;
    logic  ends_row;
    logic  ends_item;
  } place_t;

  logic [$clog2(ZerosDepth)-1:0] zeros_addr;
  word_t stored_zeros, zeros_q, word;
  place_t place;
  logic has_zeros_q, valid;

  assign zeros_addr = $clog2(ZerosDepth)'({tag.zeros_slot, tag.lane} >> 2);

  stream_ram #(.Width($bits(word_t)), .Depth(ZerosDepth)) u_zeros (
    .clk_i,
    .write_i     (accept && tag.item == ItemBZeros),
    .write_addr_i(zeros_addr),
    .write_data_i(rdata_i),
    .read_i      (1'b1),
    .read_addr_i (zeros_addr),
    .read_data_o (stored_zeros)
  );

  always_ff @(posedge clk_i) begin
    has_zeros_q <= tables_i[int'(ItemBZeros)] && tag.item == ItemWeights;
    zeros_q     <= has_zeros_q ? stored_zeros : '0;
  end

  stream_delay #(.Depth(2), .Reset(1'b1)) u_valid (
    .clk_i, .rst_ni, .enable_i(1'b1), .data_i(for_buffer), .data_o(valid)
  );

  stream_delay #(.Width($bits(place_t) + $bits(word_t)), .Depth(2)) u_word (
    .clk_i,
    .rst_ni,
    .enable_i(1'b1),
    .data_i  ({place_t'{tag.bank, tag.lane, tag.ends_row, tag.ends_item}, rdata_i}),
    .data_o  ({place, word})
  );

  stream_unpack u_unpack (
    .clk_i, .valid_i(valid), .lane_i(place.lane), .keep_i('1), .unsigned_i, .word_i(word),
    .zeros_i(zeros_q), .row_o
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_o  <= '0;
      commit_o <= 1'b0;
    end else begin
      write_o  <= valid && place.ends_row ? T'(1) << place.bank : '0;
      commit_o <= valid && place.ends_item;
    end
  end

endmodule
