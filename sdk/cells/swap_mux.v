// A Yosys techmap that swaps a multiplexer's inputs and inverts its select.
//
// When xilinx_dsp packs `sum <= (select ? x : y) + product` into a DSP, it takes the fed-back sum
// to be y without looking, and builds the wrong circuit if it is x. So those multiplexers are turned
// round first. The inverter is a $lut because opt_expr would undo a $not.

(* techmap_celltype = "$mux" *)
module swap_mux #(
    parameter WIDTH = 1
) (
    input [WIDTH-1:0] A, B,
    input S,
    output [WIDTH-1:0] Y
);
  wire inverted;
  \$lut #(.WIDTH(1), .LUT(2'b01)) invert (.A(S), .Y(inverted));
  \$mux #(.WIDTH(WIDTH)) swapped (.A(B), .B(A), .S(inverted), .Y(Y));
endmodule
