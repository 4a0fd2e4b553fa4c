// Lists the words of A in the order of their first use, one a cycle. An address is the sum of three
// positions: image and group, output pixel, and tap and channel. That is im2col, done on the way
// in.
module stream_a_address import stream_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       launch_i,
  input  nest_t      nest_i,
  input  logic [1:0] keep_i,
  input  k_blocks_t  k_blocks_i,
  input  a_layout_t  layout_i,

  output logic       valid_o,
  input  logic       ready_i,
  output logic       fetch_o,     // low for a word of padding
  output addr_t      addr_o,
  output a_tag_t     tag_o
);

  point_t point;
  motion_t pixel_motion;
  lane_t lane, final_lane;
  logic point_valid, output_free, step, ends_row, row_done, k_moves;
  logic ends_tap, last_x, last_y, last_tap_x, last_tap_y, inside_x, inside_y;

  assign output_free = !valid_o || ready_i;
  assign step = point_valid && output_free;
  assign row_done = step && ends_row;
  assign k_moves = row_done && point.moves[LoopK];
  assign pixel_motion = motion_of(
      point.moves[LoopRows], point.last[LoopRows], point.moves[LoopM], point.last[LoopM]
  );

  stream_walker u_walker (
    .clk_i,
    .rst_ni,
    .launch_i,
    .nest_i,
    .skip_i (loop_mask_t'(keep_i) << LoopNInner),
    .valid_o(point_valid),
    .ready_i(row_done),
    .point_o(point)
  );

  stream_k_block u_block (
    .clk_i, .launch_i, .k_blocks_i, .move_i(k_moves), .ends_tap_o(ends_tap),
    .final_lane_o(final_lane)
  );

  stream_lanes u_words (
    .clk_i, .launch_i, .step_i(step), .span_i(2'(WordBytes - 1)), .final_i(final_lane),
    .lane_o(lane), .last_o(ends_row)
  );

  stream_axis u_x (
    .clk_i,
    .launch_i,
    .axis_i        (layout_i.x),
    .pixel_enable_i(row_done),
    .pixel_motion_i(pixel_motion),
    .pixel_carry_i (1'b1),
    .last_pixel_o  (last_x),
    .tap_move_i    (k_moves && ends_tap),
    .last_tap_o    (last_tap_x),
    .sample_i      (step),
    .inside_o      (inside_x)
  );

  stream_axis u_y (
    .clk_i,
    .launch_i,
    .axis_i        (layout_i.y),
    .pixel_enable_i(row_done),
    .pixel_motion_i(pixel_motion),
    .pixel_carry_i (last_x),
    .last_pixel_o  (last_y),
    .tap_move_i    (k_moves && ends_tap && last_tap_x),
    .last_tap_o    (last_tap_y),
    .sample_i      (step),
    .inside_o      (inside_y)
  );

  addr_t base, pixel, pixel_step, tap_q, tap_step;

  always_comb begin
    pixel_step = layout_i.pixel_x_step;
    if (last_x) pixel_step = last_y ? layout_i.pixel_image_step : layout_i.pixel_y_step;
    tap_step = addr_t'(T / WordBytes);
    if (ends_tap) tap_step = last_tap_x ? layout_i.tap_y_step : layout_i.tap_x_step;
  end

  stream_base u_base (
    .clk_i,
    .launch_i,
    .base_i      (layout_i.base),
    .move_i      (row_done && point.moves[LoopGroup]),
    .last_group_i(point.last[LoopGroup]),
    .addr_o      (base)
  );

  stream_cursor #(.Width($bits(addr_t))) u_pixel (
    .clk_i, .launch_i, .enable_i(row_done), .motion_i(pixel_motion), .home_i('0),
    .next_i(pixel + pixel_step), .value_o(pixel)
  );

  always_ff @(posedge clk_i) begin
    if (launch_i || (k_moves && point.last[LoopK])) tap_q <= '0;
    else if (k_moves) tap_q <= tap_q + tap_step;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_o <= 1'b0;
    else if (output_free) valid_o <= point_valid;
  end

  always_ff @(posedge clk_i) begin
    if (step) begin
      addr_o <= base + pixel + tap_q + (addr_t'(lane) >> 2);
      tag_o  <= '{lane: lane, keep: bytes_in_use(ends_row, final_lane[1:0]), ends_row: ends_row};
    end
  end

  assign fetch_o = inside_x && inside_y;

  logic unused_signals;
  assign unused_signals = ^{point, last_tap_y};

endmodule
