// What RAMB18E1 and RAMB36E1 share. `Bytes` is the width of one port's data pins.

parameter RAM_MODE = "TDP", WRITE_MODE_A = "WRITE_FIRST", WRITE_MODE_B = "WRITE_FIRST";
parameter int READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0;
parameter int DOA_REG = 0, DOB_REG = 0;
parameter logic [9*Bytes-1:0] INIT_A = '0, INIT_B = '0, SRVAL_A = '0, SRVAL_B = '0;
`include "block_ram_contents.svh"

localparam int Bits = 8192 * Bytes;
localparam bit SimpleDual = RAM_MODE == "SDP";

typedef struct packed {
  logic [2*Bytes-1:0]  parity;
  logic [16*Bytes-1:0] data;
} word_t;

logic [Bits-1:0] data = InitialData[Bits-1:0];
logic [Bits/8-1:0] parity = InitialParity[Bits/8-1:0];
logic [9*Bytes-1:0] a_q = INIT_A, b_q = INIT_B;

// A width of 9, 18, 36 or 72 counts a parity bit for each byte. Addresses count data bits.
function automatic int data_bits(int width);
  return width < 9 ? width : width / 9 * 8;
endfunction

function automatic int first_bit(int address, int width);
  return address % Bits & ~(data_bits(width) - 1);
endfunction

function automatic word_t read(int address, int width);
  word_t word = '0;
  for (int i = 0; i < data_bits(width); i++) word.data[i] = data[first_bit(address, width)+i];
  for (int i = 0; i < width / 9; i++) word.parity[i] = parity[first_bit(address, width)/8+i];
  return word;
endfunction

function automatic void write(int address, int width, logic [7:0] enables, word_t word);
  for (int i = 0; i < data_bits(width); i++) begin
    if (enables[i/8]) data[first_bit(address, width)+i] = word.data[i];
  end
  for (int i = 0; i < width / 9; i++) begin
    if (enables[i]) parity[first_bit(address, width)/8+i] = word.parity[i];
  end
endfunction

function automatic logic [9*Bytes-1:0] half(word_t word, int upper);
  return {word.parity[upper*Bytes+:Bytes], word.data[upper*8*Bytes+:8*Bytes]};
endfunction

// In simple dual-port mode A reads and B writes, each on the data pins of both.
wire word_t in_a = '{parity: {DIPBDIP, DIPADIP}, data: {DIBDI, DIADI}};
wire word_t in_b = SimpleDual ? in_a : '{parity: {2{DIPBDIP}}, data: {2{DIBDI}}};
wire writes_a = ENARDEN && selected_a && WRITE_WIDTH_A != 0 && WEA != '0;
wire writes_b = ENBWREN && selected_b && WRITE_WIDTH_B != 0 && WEBWE != '0;

// An unused port's clock is tied off.
wire clock = CLKARDCLK | CLKBWRCLK;

always @(posedge clock) begin
  word_t out_a, out_b;
  out_a = read(int'(ADDRARDADDR), READ_WIDTH_A);
  out_b = read(int'(ADDRBWRADDR), READ_WIDTH_B);
  if (writes_a) write(int'(ADDRARDADDR), WRITE_WIDTH_A, 8'(WEA), in_a);
  if (writes_b) write(int'(ADDRBWRADDR), WRITE_WIDTH_B, 8'(WEBWE), in_b);
  if (writes_a && WRITE_MODE_A == "WRITE_FIRST") out_a = read(int'(ADDRARDADDR), READ_WIDTH_A);
  if (writes_b && WRITE_MODE_B == "WRITE_FIRST") out_b = read(int'(ADDRBWRADDR), READ_WIDTH_B);

  if (ENARDEN && RSTRAMARSTRAM) a_q <= SRVAL_A;
  else if (ENARDEN && !(writes_a && WRITE_MODE_A == "NO_CHANGE")) a_q <= half(out_a, 0);

  if (SimpleDual) begin
    if (ENARDEN) b_q <= RSTRAMARSTRAM ? SRVAL_B : half(out_a, 1);
  end else if (ENBWREN && RSTRAMB) b_q <= SRVAL_B;
  else if (ENBWREN && !(writes_b && WRITE_MODE_B == "NO_CHANGE")) b_q <= half(out_b, 0);
end
