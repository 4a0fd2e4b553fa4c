// The weight-stationary systolic array. Cell (i, j) holds lane j of weight row i; activations move
// east and partial sums south. The next T weight rows load while the current ones are in use.
//
// A row of sums comes out 2T + 1 cycles after its activations go in. The whole array stands still
// while sums_valid_o is high and sums_ready_i is not.
module tinytpu_array
  import tinytpu_pkg::*;
(
  input  logic     clk_i,
  input  logic     rst_ni,
  input  logic     weights_valid_i,
  input  row_t     weights_i,
  output logic     weights_pop_o,
  input  logic     activations_valid_i,
  input  logic     activations_first_i,
  input  row_t     activations_i,
  output logic     activations_pop_o,
  output logic     sums_valid_o,
  output acc_row_t sums_o,
  input  logic     sums_ready_i
);
  localparam int Latency = 2 * Lanes + 1;

  logic [Latency-1:0] valid_q;
  logic [Lanes:0] loaded_q;  // one-hot: bit n is set while n rows of the next weights are in
  logic advance, swaps;

  assign sums_valid_o = valid_q[Latency-1];
  assign advance = !sums_valid_o || sums_ready_i;
  assign weights_pop_o = advance && weights_valid_i && !loaded_q[Lanes];
  assign activations_pop_o =
      advance && activations_valid_i && (!activations_first_i || loaded_q[Lanes]);

  // The swap reaches row i after i cycles, so it stays ahead of the weights that follow it.
  assign swaps = activations_valid_i && activations_first_i && loaded_q[Lanes];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q  <= '0;
      loaded_q <= (Lanes + 1)'(1);
    end else if (advance) begin
      valid_q <= {valid_q[Latency-2:0], activations_pop_o};
      if (swaps || weights_pop_o) loaded_q <= {loaded_q[Lanes-1:0], loaded_q[Lanes]};
    end
  end

  // The wires into cell (i, j), with one more column or row for what leaves the last cell.
  logic [7:0] activation[Lanes][Lanes+1];
  logic swap[Lanes][Lanes+1];
  logic load[Lanes][Lanes+1];
  logic [7:0] weight[Lanes];
  logic signed [PsumWidth-1:0] psum[Lanes+1][Lanes];

  for (genvar i = 0; i < Lanes; i++) begin : gen_row
    tinytpu_delay #(
      .Width (9),
      .Cycles(i)
    ) u_skew (
      .clk_i,
      .advance_i(advance),
      .data_i   ({swaps, activations_i[8*i+:8]}),
      .data_o   ({swap[i][0], activation[i][0]})
    );
    assign load[i][0] = weights_valid_i && loaded_q[i];

    for (genvar j = 0; j < Lanes; j++) begin : gen_cell
      tinytpu_pe u_pe (
        .clk_i,
        .advance_i   (advance),
        .activation_i(activation[i][j]),
        .swap_i      (swap[i][j]),
        .load_i      (load[i][j]),
        .weight_i    (weight[j]),
        .psum_i      (psum[i][j]),
        .activation_o(activation[i][j+1]),
        .swap_o      (swap[i][j+1]),
        .load_o      (load[i][j+1]),
        .psum_o      (psum[i+1][j])
      );
    end
  end

  for (genvar j = 0; j < Lanes; j++) begin : gen_column
    logic signed [PsumWidth-1:0] sum;

    tinytpu_delay #(
      .Width (8),
      .Cycles(j)
    ) u_skew (
      .clk_i,
      .advance_i(advance),
      .data_i   (weights_i[8*j+:8]),
      .data_o   (weight[j])
    );
    assign psum[0][j] = '0;

    tinytpu_delay #(
      .Width (PsumWidth),
      .Cycles(Lanes - 1 - j)
    ) u_deskew (
      .clk_i,
      .advance_i(advance),
      .data_i   (psum[Lanes][j]),
      .data_o   (sum)
    );
    assign sums_o[AccWidth*j+:AccWidth] = AccWidth'(sum);
  end
endmodule
