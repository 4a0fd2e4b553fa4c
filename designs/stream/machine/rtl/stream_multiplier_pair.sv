// Two multipliers that share an operand, in one 25 by 18 bit DSP. The products follow their
// operands by MultiplyLatency cycles.
//
//   a * (high * 2^16 + low) = (a * high) * 2^16 + a * low
//
// A product takes 17 bits, so the two overlap in bit 16. The upper one's share of that bit is just
// a[0] & high[0], which leaves the lower one's sign, and that is also what it borrowed from above.
module stream_multiplier_pair import stream_pkg::*; (
  input  logic     clk_i,
  input  operand_t a_i,
  input  operand_t low_i,
  input  operand_t high_i,
  output product_t low_o,
  output product_t high_o
);

  localparam int Gap = $bits(product_t) - 1;

  operand_t a_q;
  logic signed [Gap+$bits(operand_t)-1:0] weights_q;
  logic signed [Gap+$bits(product_t)-1:0] products_q;
  logic [1:0] high_odd_q;
  logic low_negative;

  assign low_negative = products_q[Gap] ^ high_odd_q[1];

  always_ff @(posedge clk_i) begin
    a_q        <= a_i;
    weights_q  <= {high_i - operand_t'(low_i < 0), Gap'(low_i)};
    products_q <= a_q * weights_q;
    high_odd_q <= {high_odd_q[0], a_i[0] && high_i[0]};
    low_o      <= {low_negative, products_q[Gap-1:0]};
    high_o     <= products_q[Gap+:$bits(product_t)] + product_t'(low_negative);
  end

endmodule
