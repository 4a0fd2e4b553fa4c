// One axis of a convolution: the current output pixel and tap, and whether they meet the input or
// its padding. `inside_o` is for the pixel and tap that were current at the last `sample_i`.
module stream_axis import stream_pkg::*; (
  input  logic    clk_i,
  input  logic    launch_i,
  input  axis_t   axis_i,

  input  logic    pixel_enable_i,
  input  motion_t pixel_motion_i,
  input  logic    pixel_carry_i,   // a step to the next pixel moves along this axis
  output logic    last_pixel_o,

  input  logic    tap_move_i,
  output logic    last_tap_o,

  input  logic    sample_i,
  output logic    inside_o
);

  coord_t pixel, next_pixel, tap_q, position_q;
  logic next_last_pixel, unused_next_last_tap;

  always_comb begin
    next_pixel      = pixel;
    next_last_pixel = last_pixel_o;
    if (pixel_carry_i) begin
      next_pixel      = last_pixel_o ? '0 : pixel + axis_i.stride;
      next_last_pixel = last_pixel_o ? axis_i.single : pixel == axis_i.turn;
    end
  end

  stream_cursor #(.Width(1 + $bits(coord_t))) u_pixel (
    .clk_i,
    .launch_i,
    .enable_i(pixel_enable_i),
    .motion_i(pixel_motion_i),
    .home_i  ({axis_i.single, coord_t'(0)}),
    .next_i  ({next_last_pixel, next_pixel}),
    .value_o ({last_pixel_o, pixel})
  );

  stream_counter #(.Width($bits(coord_t))) u_taps (
    .clk_i,
    .launch_i,
    .move_i     (tap_move_i),
    .final_i    (axis_i.tap_final),
    .single_i   (axis_i.tap_final == '0),
    .last_o     (last_tap_o),
    .next_last_o(unused_next_last_tap)
  );

  always_ff @(posedge clk_i) begin
    if (launch_i || (tap_move_i && last_tap_o)) tap_q <= axis_i.first_tap;
    else if (tap_move_i) tap_q <= tap_q + axis_i.dilation;
    if (sample_i) position_q <= pixel + tap_q;
  end

  // A position before the input has wrapped round to beyond it.
  assign inside_o = position_q < axis_i.size;

endmodule
