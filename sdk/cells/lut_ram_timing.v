// A Yosys techmap used only for timing. `sta` has no arcs for these LUT RAMs and would cut every
// path at them, so each becomes dual-port cells of the same depth, which it can time.

`define TIMED_BIT(name, data, write, read, out) \
  RAM64X1D name (.WCLK(WCLK), .WE(WE), .D(data), .DPO(out), \
      .A0(write[0]), .A1(write[1]), .A2(write[2]), .A3(write[3]), .A4(write[4]), .A5(write[5]), \
      .DPRA0(read[0]), .DPRA1(read[1]), .DPRA2(read[2]), .DPRA3(read[3]), .DPRA4(read[4]), \
      .DPRA5(read[5]));

module RAM64M (
    output DOA, DOB, DOC, DOD,
    input [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input DIA, DIB, DIC, DID, WCLK, WE
);
  parameter INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, IS_WCLK_INVERTED = 0;
  `TIMED_BIT(a, DIA, ADDRD, ADDRA, DOA)
  `TIMED_BIT(b, DIB, ADDRD, ADDRB, DOB)
  `TIMED_BIT(c, DIC, ADDRD, ADDRC, DOC)
  `TIMED_BIT(d, DID, ADDRD, ADDRD, DOD)
endmodule

module RAM64X1S (
    output O,
    input A0, A1, A2, A3, A4, A5, D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire [5:0] address = {A5, A4, A3, A2, A1, A0};
  `TIMED_BIT(word, D, address, address, O)
endmodule

module RAM128X1S (
    output O,
    input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire [5:0] address = {A5, A4, A3, A2, A1, A0};
  wire half;
  `TIMED_BIT(word, D, address, address, half)
  MUXF7 pick (.O(O), .I0(half), .I1(half), .S(A6));
endmodule

module RAM256X1S (
    output O,
    input [7:0] A,
    input D, WCLK, WE
);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire quarter, half;
  `TIMED_BIT(word, D, A, A, quarter)
  MUXF7 pick_half (.O(half), .I0(quarter), .I1(quarter), .S(A[6]));
  MUXF8 pick (.O(O), .I0(half), .I1(half), .S(A[7]));
endmodule
