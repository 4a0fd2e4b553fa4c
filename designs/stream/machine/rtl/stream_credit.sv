// Counts tokens. One that is given in a cycle can be taken in the next. `any_o` is a flop, so the
// count's width is no part of the stall logic.
module stream_credit #(
  parameter int Most    = 16,
  parameter int Initial = 0
) (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic give_i,
  input  logic take_i,  // only while any_o
  output logic any_o
);

  localparam int Width = $clog2(Most + 1);

  logic [Width-1:0] count_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      count_q <= Width'(Initial);
      any_o   <= Initial != 0;
    end else if (give_i != take_i) begin
      count_q <= count_q + (give_i ? Width'(1) : '1);
      any_o   <= give_i || count_q != Width'(1);
    end
  end

endmodule
