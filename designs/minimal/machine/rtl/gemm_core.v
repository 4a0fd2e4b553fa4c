// C = saturate(A * B) on signed bytes, LANES output columns at a time.
//
// The settings must hold from `start` until `done`; each is high for one cycle. Addresses are in
// bytes and data in aligned 32-bit words. On each of the three channels a transfer happens in a
// cycle with valid and ready both high. Operands return in the order of their requests.
module gemm_core #(
    parameter integer LANES = 2,      // 1, 2 or 4; it must divide `columns`
    parameter integer IN_FLIGHT = 2,  // requests that may await their operands
    parameter integer SIZE_BITS = 10
) (
    input  wire clk,
    input  wire rst,
    input  wire start,
    output reg  done,
    output wire multiplying,

    input wire [SIZE_BITS-1:0] rows,
    input wire [SIZE_BITS-1:0] depth,
    input wire [SIZE_BITS-1:0] columns,
    input wire [SIZE_BITS-1:0] a_pitch,
    input wire [SIZE_BITS-1:0] b_pitch,
    input wire [SIZE_BITS-1:0] c_pitch,
    input wire                 relu,

    output wire                   request_valid,
    input  wire                   request_ready,
    output reg  [2*SIZE_BITS-1:0] a_address,
    output reg  [2*SIZE_BITS-1:0] b_address,

    input  wire        operands_valid,
    output wire        operands_ready,
    input  wire [31:0] a_word,
    input  wire [31:0] b_word,

    output reg                    result_valid,
    input  wire                   result_ready,
    output wire [2*SIZE_BITS-1:0] c_address,
    output wire [           31:0] c_word,
    output wire [            3:0] c_bytes
);
  localparam integer SUM_BITS = 16 + SIZE_BITS;
  localparam integer TAG_BITS = 7;
  localparam integer COUNT_BITS = $clog2(IN_FLIGHT + 1);
  localparam [SIZE_BITS-1:0] ZERO = 0, ONE = 1, STEP = LANES[SIZE_BITS-1:0];
  localparam [COUNT_BITS-1:0] FULL = IN_FLIGHT[COUNT_BITS-1:0];

  // Requests: for each row, for each group of columns, for each k.
  reg requesting;
  reg [SIZE_BITS-1:0] rows_left, columns_left, depth_left, column;
  reg [2*SIZE_BITS-1:0] a_row;
  reg [COUNT_BITS-1:0] waiting;
  wire ends_sum = depth_left == ONE;
  wire ends_row = ends_sum && columns_left == STEP;
  wire ends_all = ends_row && rows_left == ONE;
  wire requested = request_valid && request_ready;
  assign request_valid = requesting && waiting != FULL;

  always @(posedge clk) begin
    if (rst) requesting <= 1'b0;
    else if (start) requesting <= 1'b1;
    else if (requested && ends_all) requesting <= 1'b0;

    if (start) begin
      {rows_left, columns_left, depth_left} <= {rows, columns, depth};
      {column, a_row, a_address, b_address} <= 0;
    end else if (requested && ends_row) begin
      {rows_left, columns_left, depth_left} <= {rows_left - ONE, columns, depth};
      {column, b_address} <= 0;
      a_row <= a_row + {ZERO, a_pitch};
      a_address <= a_row + {ZERO, a_pitch};
    end else if (requested && ends_sum) begin
      {columns_left, depth_left} <= {columns_left - STEP, depth};
      column <= column + STEP;
      a_address <= a_row;
      b_address <= {ZERO, column + STEP};
    end else if (requested) begin
      depth_left <= depth_left - ONE;
      a_address <= a_address + {ZERO, ONE};
      b_address <= b_address + {ZERO, b_pitch};
    end
  end

  // Each request leaves a tag that says which bytes it wants and what they end. Entry 0 is the
  // request being offered, so entry `waiting` is the oldest.
  reg [TAG_BITS*IN_FLIGHT-1:0] queue;
  wire [TAG_BITS*(IN_FLIGHT+1)-1:0] tags =
      {queue, ends_all, ends_row, ends_sum, a_address[1:0], b_address[1:0]};
  wire [TAG_BITS-1:0] tag = tags[TAG_BITS*waiting+:TAG_BITS];
  assign multiplying = operands_valid && operands_ready;

  always @(posedge clk) begin
    if (requested) queue <= tags[TAG_BITS*IN_FLIGHT-1:0];
    if (rst) waiting <= 0;
    else if (requested && !multiplying) waiting <= waiting + 1'b1;
    else if (multiplying && !requested) waiting <= waiting - 1'b1;
  end

  // Three stages (operands, products, sums), which stop while a sum has nowhere to go.
  reg operand_live, product_live, sum_live, sum_open;
  reg [2:0] operand_ends, product_ends;  // {all, row, sum}
  reg [1:0] sum_ends, result_ends;  // {all, row}
  reg signed [7:0] a;
  wire advance = !(sum_live && result_valid);
  wire take_sum = sum_live && !result_valid;
  wire [8*LANES-1:0] results;
  assign operands_ready = advance;

  always @(posedge clk) begin
    if (advance) begin
      a <= a_word[8*tag[3:2]+:8];
      {operand_ends, product_ends, sum_ends} <= {tag[6:4], operand_ends, product_ends[2:1]};
      {operand_live, product_live} <= {operands_valid, operand_live};
      sum_live <= product_live && product_ends[0];
      if (product_live) sum_open <= !product_ends[0];
    end
    if (rst) {operand_live, product_live, sum_live, sum_open} <= 0;
  end

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      localparam [1:0] LANE = lane;
      wire [1:0] b_byte = tag[1:0] | LANE;
      reg signed [7:0] b;
      reg signed [15:0] product;
      reg [SUM_BITS-1:0] sum;
      reg [7:0] result;
      wire negative = sum[SUM_BITS-1];
      wire fits = sum[SUM_BITS-1:7] == {(SUM_BITS - 7) {negative}};

      always @(posedge clk) begin
        if (advance) begin
          b <= b_word[8*b_byte+:8];
          product <= a * b;
          if (product_live) sum <= (sum_open ? sum : 0) + {{SIZE_BITS{product[15]}}, product};
        end
        if (take_sum) result <= relu && negative ? 0 : fits ? sum[7:0] : {negative, {7{!negative}}};
      end
      assign results[8*lane+:8] = result;
    end
  endgenerate

  // Results leave in the order of their addresses.
  reg [2*SIZE_BITS-1:0] c_row;
  reg [SIZE_BITS-1:0] c_column;
  wire written = result_valid && result_ready;
  assign c_address = c_row + {ZERO, c_column};
  assign c_word = {(4 / LANES) {results}};
  assign c_bytes = ~(4'hf << LANES) << c_column[1:0];

  always @(posedge clk) begin
    if (take_sum) result_ends <= sum_ends;
    result_valid <= !rst && (take_sum || result_valid && !result_ready);
    done <= !rst && written && result_ends[1];

    if (start) {c_row, c_column} <= 0;
    else if (written && result_ends[0]) {c_row, c_column} <= {c_row + {ZERO, c_pitch}, ZERO};
    else if (written) c_column <= c_column + STEP;
  end
endmodule
