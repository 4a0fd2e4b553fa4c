// Behaviour of the 7-series block RAMs in the modes that Yosys infers: one clock, no output
// registers and no error correction. It is used only to replay runs on synthesised cells.

module RAMB18E1 (
    input CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, REGCEAREGCE, REGCEB,
    input RSTRAMARSTRAM, RSTRAMB, RSTREGARSTREG, RSTREGB,
    input [13:0] ADDRARDADDR, ADDRBWRADDR,
    input [15:0] DIADI, DIBDI,
    input [1:0] DIPADIP, DIPBDIP, WEA,
    input [3:0] WEBWE,
    output [15:0] DOADO, DOBDO,
    output [1:0] DOPADOP, DOPBDOP
);
  localparam int Bytes = 2;
  wire selected_a = 1'b1, selected_b = 1'b1;
  `include "block_ram_body.svh"
  assign {DOPADOP, DOADO} = a_q;
  assign {DOPBDOP, DOBDO} = b_q;
endmodule

module RAMB36E1 (
    input CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, REGCEAREGCE, REGCEB,
    input RSTRAMARSTRAM, RSTRAMB, RSTREGARSTREG, RSTREGB, CASCADEINA, CASCADEINB,
    input [15:0] ADDRARDADDR, ADDRBWRADDR,
    input [31:0] DIADI, DIBDI,
    input [3:0] DIPADIP, DIPBDIP, WEA,
    input [7:0] WEBWE,
    output [31:0] DOADO, DOBDO,
    output [3:0] DOPADOP, DOPBDOP,
    output CASCADEOUTA, CASCADEOUTB
);
  parameter RAM_EXTENSION_A = "NONE", RAM_EXTENSION_B = "NONE";
  localparam int Bytes = 4;
  localparam bit Cascaded = RAM_EXTENSION_A != "NONE", Upper = RAM_EXTENSION_A == "UPPER";

  // Of two cascaded RAMs, address bit 15 picks one, and the upper one drives the output.
  wire selected_a = !Cascaded || ADDRARDADDR[15] == Upper;
  wire selected_b = !Cascaded || ADDRBWRADDR[15] == Upper;
  logic lower_a_q = 1'b0, lower_b_q = 1'b0;
  always @(posedge CLKARDCLK) if (ENARDEN) lower_a_q <= Upper && !selected_a;
  always @(posedge CLKBWRCLK) if (ENBWREN) lower_b_q <= Upper && !selected_b;

  `include "block_ram_body.svh"
  assign {DOPADOP, DOADO} = lower_a_q ? 36'(CASCADEINA) : a_q;
  assign {DOPBDOP, DOBDO} = lower_b_q ? 36'(CASCADEINB) : b_q;
  assign {CASCADEOUTA, CASCADEOUTB} = {a_q[0], b_q[0]};
endmodule
