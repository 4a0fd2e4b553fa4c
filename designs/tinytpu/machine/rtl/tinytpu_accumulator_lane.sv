// The arithmetic of one lane of the accumulators.
//
// A step gives sum_i in its cycle 0, the addend selects in cycle 1, and the rest in cycle 2, when
// result_o and saturated_o follow from stored_i.
module tinytpu_accumulator_lane
  import tinytpu_pkg::*;
(
  input  logic                       clk_i,
  input  logic signed [AccWidth-1:0] sum_i,
  input  logic                       add_sum_i,       // the addend is the array's sum
  input  logic                       add_previous_i,  // it is what the step before this one read
  input  logic signed [AccWidth-1:0] stored_i,
  input  logic                       overwrite_i,
  input  logic                       relu_i,
  output logic signed [AccWidth-1:0] result_o,
  output logic signed [         7:0] saturated_o
);
  logic signed [AccWidth-1:0] sum_q, addend_q, total;
  logic negative, fits_byte;

  always_ff @(posedge clk_i) begin
    sum_q <= sum_i;
    if (add_sum_i) addend_q <= sum_q;
    else if (add_previous_i) addend_q <= stored_i;
    else addend_q <= '0;
  end

  assign negative = stored_i[AccWidth-1];
  assign total = addend_q + (overwrite_i ? '0 : stored_i);
  assign result_o = relu_i && negative ? '0 : total;

  assign fits_byte = stored_i[AccWidth-1:7] == '0 || stored_i[AccWidth-1:7] == '1;
  assign saturated_o = fits_byte ? stored_i[7:0] : negative ? 8'sh80 : 8'sh7f;
endmodule
