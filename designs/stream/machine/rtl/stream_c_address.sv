// The address in C of the row of sums that the sequencer's current point works on.
module stream_c_address import stream_pkg::*; (
  input  logic      clk_i,
  input  logic      launch_i,
  input  c_layout_t layout_i,
  input  logic      int32_i,
  input  point_t    point_i,
  input  logic      advance_i,
  output addr_t     addr_o
);

  addr_t base, pixel, column;
  motion_t pixel_motion, column_motion;

  assign pixel_motion = motion_of(
      point_i.moves[LoopRows], point_i.last[LoopRows], point_i.moves[LoopM], point_i.last[LoopM]
  );
  assign column_motion = motion_of(
      point_i.moves[LoopNInner], point_i.last[LoopNInner],
      point_i.moves[LoopNOuter], point_i.last[LoopNOuter]
  );

  stream_base u_base (
    .clk_i,
    .launch_i,
    .base_i      (layout_i.base),
    .move_i      (advance_i && point_i.moves[LoopGroup]),
    .last_group_i(point_i.last[LoopGroup]),
    .addr_o      (base)
  );

  stream_cursor #(.Width($bits(addr_t))) u_pixel (
    .clk_i, .launch_i, .enable_i(advance_i), .motion_i(pixel_motion), .home_i('0),
    .next_i(pixel + layout_i.pixel_step), .value_o(pixel)
  );

  stream_cursor #(.Width($bits(addr_t))) u_column (
    .clk_i, .launch_i, .enable_i(advance_i), .motion_i(column_motion), .home_i('0),
    .next_i(column + (int32_i ? addr_t'(T) : addr_t'(T / WordBytes))), .value_o(column)
  );

  assign addr_o = base + pixel + column;

  logic unused_point;
  assign unused_point = ^point_i;

endmodule
