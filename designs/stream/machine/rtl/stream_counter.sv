// One loop: counts its trips, and starts again when it moves on from the last.
module stream_counter #(
  parameter int Width = 16
) (
  input  logic             clk_i,
  input  logic             launch_i,
  input  logic             move_i,
  input  logic [Width-1:0] final_i,      // the index of the last trip
  input  logic             single_i,     // a run that started now would have one trip
  output logic             last_o,
  output logic             next_last_o
);

  // One ahead, so that the comparison is made a cycle early and last_o is a flop.
  logic [Width-1:0] next_index_q;
  logic restart;

  assign restart = launch_i || (move_i && last_o);

  always_comb begin
    if (restart) next_last_o = single_i;
    else if (move_i) next_last_o = next_index_q == final_i;
    else next_last_o = last_o;
  end

  always_ff @(posedge clk_i) begin
    last_o <= next_last_o;
    if (restart) next_index_q <= Width'(1);
    else if (move_i) next_index_q <= next_index_q + 1'b1;
  end

endmodule
