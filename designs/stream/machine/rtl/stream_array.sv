// The T by T multipliers. Both operands may change in every cycle, so weights need no loading time.
// An entry of the B buffer that is a table goes round the multipliers instead.
module stream_array import stream_pkg::*; (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  row_t  a_i,
  input  row_t  b_i[T],
  output dot_t  dots_o[T],  // ArrayLatency cycles later
  output word_t table_o[T]  // one cycle before that
);

  product_t products[T][T];  // by column, then by row

  for (genvar n = 0; n < T; n += 2) begin : gen_column_pairs
    for (genvar k = 0; k < T; k++) begin : gen_rows
      stream_multiplier_pair u_multipliers (
        .clk_i,
        .a_i   (a_i[k]),
        .low_i (b_i[k][n]),
        .high_i(b_i[k][n+1]),
        .low_o (products[n][k]),
        .high_o(products[n+1][k])
      );
    end
  end

  for (genvar n = 0; n < T; n++) begin : gen_columns
    word_t entry;

    always_comb begin
      for (int b = 0; b < WordBytes; b++) entry[8*b+:8] = b_i[n][b][7:0];
    end

    stream_adder_tree u_tree (.clk_i, .products_i(products[n]), .dot_o(dots_o[n]));

    stream_delay #(.Width($bits(word_t)), .Depth(ArrayLatency - 1)) u_table (
      .clk_i, .rst_ni, .enable_i(1'b1), .data_i(entry), .data_o(table_o[n])
    );
  end

endmodule
