// Follows the K loop through the blocks of a tap, and says how long the current block is.
module stream_k_block import stream_pkg::*; (
  input  logic      clk_i,
  input  logic      launch_i,
  input  k_blocks_t k_blocks_i,
  input  logic      move_i,
  output logic      ends_tap_o,
  output lane_t     final_lane_o
);

  logic unused_next_last;

  stream_counter #(.Width($bits(count_t))) u_counter (
    .clk_i,
    .launch_i,
    .move_i,
    .final_i    (k_blocks_i.block_final),
    .single_i   (k_blocks_i.block_final == '0),
    .last_o     (ends_tap_o),
    .next_last_o(unused_next_last)
  );

  assign final_lane_o = ends_tap_o ? k_blocks_i.short_final : '1;

endmodule
