// A position in a rank that is walked tile by tile. It only ever takes one step forward, goes back
// to the start of its tile or goes home, so no address needs a multiplier or a divider.
module stream_cursor import stream_pkg::*; #(
  parameter int Width = 30
) (
  input  logic             clk_i,
  input  logic             launch_i,
  input  logic             enable_i,
  input  motion_t          motion_i,
  input  logic [Width-1:0] home_i,
  input  logic [Width-1:0] next_i,    // one step on from value_o
  output logic [Width-1:0] value_o
);

  logic [Width-1:0] tile_start_q;

  always_ff @(posedge clk_i) begin
    if (launch_i || (enable_i && motion_i.home)) begin
      value_o      <= home_i;
      tile_start_q <= home_i;
    end else if (enable_i) begin
      if (motion_i.move) value_o <= motion_i.back ? tile_start_q : next_i;
      if (motion_i.mark) tile_start_q <= next_i;
    end
  end

endmodule
