// One cell of the array. It holds a weight, and the next one behind it.
//
// An activation and its two flags move east in one cycle. Three cycles after the activation comes
// in, psum_o is its product with the weight plus what psum_i was a cycle before.
module tinytpu_pe
  import tinytpu_pkg::*;
(
  input  logic                        clk_i,
  input  logic                        advance_i,
  input  logic signed [          7:0] activation_i,
  input  logic                        swap_i,        // this activation uses the next weight
  input  logic                        load_i,        // weight_i becomes the next weight
  input  logic signed [          7:0] weight_i,
  input  logic signed [PsumWidth-1:0] psum_i,
  output logic signed [          7:0] activation_o,
  output logic                        swap_o,
  output logic                        load_o,
  output logic signed [PsumWidth-1:0] psum_o
);
  logic signed [7:0] weight_q, next_weight_q;
  logic signed [15:0] product_q;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      activation_o <= activation_i;
      swap_o <= swap_i;
      load_o <= load_i;
      if (load_i) next_weight_q <= weight_i;
      if (swap_i) weight_q <= next_weight_q;
      product_q <= activation_o * weight_q;
      psum_o <= psum_i + PsumWidth'(product_q);
    end
  end
endmodule
