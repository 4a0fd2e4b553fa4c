// Steps through the lanes of a row, one, two or four at a time, and starts again after the last.
module stream_lanes import stream_pkg::*; (
  input  logic       clk_i,
  input  logic       launch_i,
  input  logic       step_i,
  input  logic [1:0] span_i,    // lanes in a step, less one: 0, 1 or 3
  input  lane_t      final_i,
  output lane_t      lane_o,    // the first of this step
  output logic       last_o
);

  lane_t top_lane;

  assign top_lane = lane_o | lane_t'(span_i);
  assign last_o   = top_lane == (final_i | lane_t'(span_i));

  always_ff @(posedge clk_i) begin
    if (launch_i || (step_i && last_o)) lane_o <= '0;
    else if (step_i) lane_o <= top_lane + 1'b1;
  end

endmodule
