// Adds T products, with a register after each of its log2(T) levels.
module stream_adder_tree import stream_pkg::*; (
  input  logic     clk_i,
  input  product_t products_i[T],
  output dot_t     dot_o
);

  // Node n adds nodes 2n and 2n + 1, and nodes T and up are the products.
  for (genvar n = 1; n < 2 * T; n++) begin : gen_nodes
    localparam int Width = $bits(dot_t) + 1 - $clog2(n + 1);
    logic signed [Width-1:0] value;

    if (n >= T) begin : gen_product
      assign value = products_i[n-T];
    end else begin : gen_sum
      always_ff @(posedge clk_i) begin
        value <= Width'(gen_nodes[2*n].value) + Width'(gen_nodes[2*n+1].value);
      end
    end
  end

  assign dot_o = gen_nodes[1].value;

endmodule
