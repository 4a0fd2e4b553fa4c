// The slot of an operand's ring that the current step reads. Entries lie in the order of their
// first use, so it counts up, except that a loop across which the operand is kept returns to where
// it began.
module stream_replay import stream_pkg::*; #(
  parameter int Width = 4,
  parameter int Loops = 1   // that read the operand again
) (
  input  logic             clk_i,
  input  logic             launch_i,
  input  logic [Loops-1:0] kept_i,
  input  logic [Loops-1:0] first_i,
  input  logic [Loops-1:0] last_i,
  input  logic [Loops-1:0] moves_i,
  input  logic             step_i,
  output logic [Width-1:0] slot_o,
  output use_t             use_o
);

  logic [Width-1:0] slot_d;
  logic [Loops-1:0][Width-1:0] began_q;

  assign use_o = '{first: &(first_i | ~kept_i), last: &(last_i | ~kept_i)};

  always_comb begin
    slot_d = slot_o + 1'b1;
    for (int l = 0; l < Loops; l++) begin
      if (kept_i[l] && moves_i[l] && !last_i[l]) slot_d = began_q[l];
    end
  end

  always_ff @(posedge clk_i) begin
    if (launch_i) begin
      slot_o  <= '0;
      began_q <= '0;
    end else if (step_i) begin
      slot_o <= slot_d;
      for (int l = 0; l < Loops; l++) begin
        if (moves_i[l] && last_i[l]) began_q[l] <= slot_d;
      end
    end
  end

endmodule
