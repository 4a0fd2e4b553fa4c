// A Yosys techmap used only for timing. `sta` has no arcs for single-port LUT RAMs and would cut
// every path at them, so each becomes a dual-port cell of the same depth, which it can time.

`define TIMED_WORD(address, out) \
  RAM64X1D word (.WCLK(WCLK), .WE(WE), .D(D), .SPO(out), .A0(address[0]), .A1(address[1]), \
      .A2(address[2]), .A3(address[3]), .A4(address[4]), .A5(address[5]));

module RAM64X1S (
    output O,
    input A0, A1, A2, A3, A4, A5, D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire [5:0] address = {A5, A4, A3, A2, A1, A0};
  `TIMED_WORD(address, O)
endmodule

module RAM128X1S (
    output O,
    input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire [5:0] address = {A5, A4, A3, A2, A1, A0};
  wire half;
  `TIMED_WORD(address, half)
  MUXF7 pick (.O(O), .I0(half), .I1(half), .S(A6));
endmodule

module RAM256X1S (
    output O,
    input [7:0] A,
    input D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire quarter, half;
  `TIMED_WORD(A, quarter)
  MUXF7 pick_half (.O(half), .I0(quarter), .I1(quarter), .S(A[6]));
  MUXF8 pick (.O(O), .I0(half), .I1(half), .S(A[7]));
endmodule
