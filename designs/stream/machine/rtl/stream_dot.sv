// One column of the array: T multipliers and a tree of adders, with a register after each level. The
// result follows its operands by ArrayLatency cycles.
module stream_dot import stream_pkg::*; (
  input  logic clk_i,
  input  row_t a_i,
  input  row_t b_i,
  output dot_t dot_o
);

  // Node n adds nodes 2n and 2n + 1, and nodes T and up are the products.
  for (genvar n = 1; n < 2 * T; n++) begin : gen_nodes
    localparam int Width = $bits(dot_t) + 1 - $clog2(n + 1);
    logic signed [Width-1:0] value_q;

    if (n >= T) begin : gen_product
      always_ff @(posedge clk_i) value_q <= a_i[n-T] * b_i[n-T];
    end else begin : gen_sum
      always_ff @(posedge clk_i) begin
        value_q <= Width'(gen_nodes[2*n].value_q) + Width'(gen_nodes[2*n+1].value_q);
      end
    end
  end

  assign dot_o = gen_nodes[1].value_q;

endmodule
