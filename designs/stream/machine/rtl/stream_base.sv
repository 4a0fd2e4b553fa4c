// The address of a tensor's current image and group.
module stream_base import stream_pkg::*; (
  input  logic  clk_i,
  input  logic  launch_i,
  input  base_t base_i,
  input  logic  move_i,        // the group loop moves
  input  logic  last_group_i,
  output addr_t addr_o
);

  always_ff @(posedge clk_i) begin
    if (launch_i) addr_o <= base_i.origin;
    else if (move_i) addr_o <= addr_o + (last_group_i ? base_i.image_step : base_i.group_step);
  end

endmodule
