// Runs `dma_ld`: sends rows of A or B to the scratchpad or the vector registers, one a cycle.
//
// row_o waits, with to_spad_o or to_vr_o high, until that unit raises pop_i.
// In the two-bit AXI signals, bit 0 is A's port and bit 1 is B's.
module tinytpu_load_unit
  import tinytpu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          header_i,
  input  count_t        span_a_i,
  input  count_t        span_b_i,
  output logic          room_o,
  input  logic          issue_i,
  input  instr_t        instr_i,
  output logic          to_spad_o,
  output logic          to_vr_o,
  output row_t          row_o,
  input  logic          pop_i,
  output logic   [ 1:0] arvalid_o,
  input  logic   [ 1:0] arready_i,
  output logic   [31:0] araddr_o,
  output logic   [ 7:0] arlen_o,
  input  logic   [ 1:0] rvalid_i,
  output logic   [ 1:0] rready_o,
  input  logic   [63:0] rdata_i,
  input  logic   [ 1:0] rlast_i
);
  typedef struct packed {
    logic to_vr;
    logic from_b;
    dim_t first_row;
    dim_t block;
  } command_t;

  // What travels with a word. A row narrower than the port starts at byte `offset` of it.
  typedef struct packed {
    logic       to_vr;
    logic [1:0] offset;
  } tag_t;

  command_t issued, command;
  count_t row, unused_last_row;
  logic involved, active, step, unused_idle, unused_instr;

  assign involved = instr_i.op == OpDmaLd;
  assign issued.to_vr = instr_i.f0[1];
  assign issued.from_b = instr_i.f0[0];
  assign issued.first_row = dim_t'(instr_i.f1);
  assign issued.block = dim_t'(instr_i.f2);
  assign unused_instr = ^{instr_i, row};

  // This unit has no idle_o: the unit that it feeds is busy until the last row has arrived.
  tinytpu_command_queue #(
    .Width($bits(command_t))
  ) u_commands (
    .clk_i,
    .rst_ni,
    .room_o,
    .push_i    (issue_i && involved),
    .command_i (issued),
    .rows_i    (instr_i.nr),
    .valid_o   (active),
    .command_o (command),
    .row_o     (row),
    .last_row_o(unused_last_row),
    .step_i    (step),
    .leave_i   (1'b0),
    .idle_o    (unused_idle)
  );

  logic request_q, from_b_q, to_vr_q, taken;
  address_t address_q;

  assign step = active && (!request_q || taken);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) request_q <= 1'b0;
    else request_q <= step || (request_q && !taken);
  end

  always_ff @(posedge clk_i) begin
    if (step) begin
      from_b_q  <= command.from_b;
      to_vr_q   <= command.to_vr;
      address_q <= block_address(command.first_row + dim_t'(row), command.block);
    end
  end

  logic words_room, words_push, words_valid;
  logic [31:0] read_word, oldest_word;
  tag_t read_tag, oldest_tag;

  if (OverlapLoads) begin : gen_direct
    logic unused_staging;
    assign unused_staging = ^{header_i, span_a_i, span_b_i, rlast_i};

    tinytpu_direct_reader #(
      .TagWidth($bits(tag_t))
    ) u_reader (
      .request_i     (request_q),
      .taken_o       (taken),
      .from_b_i      (from_b_q),
      .word_address_i(address_q[AddressWidth-1:2]),
      .tag_i         ({to_vr_q, address_q[1:0]}),
      .room_i        (words_room),
      .push_o        (words_push),
      .word_o        (read_word),
      .tag_o         (read_tag),
      .*
    );
  end else begin : gen_staged
    tinytpu_staged_reader #(
      .TagWidth($bits(tag_t))
    ) u_reader (
      .request_i     (request_q),
      .taken_o       (taken),
      .from_b_i      (from_b_q),
      .word_address_i(address_q[AddressWidth-1:2]),
      .tag_i         ({to_vr_q, address_q[1:0]}),
      .room_i        (words_room),
      .push_o        (words_push),
      .word_o        (read_word),
      .tag_o         (read_tag),
      .*
    );
  end

  tinytpu_fifo #(
    .Width  ($bits(tag_t) + 32),
    .Latency(1)
  ) u_words (
    .clk_i,
    .rst_ni,
    .room_o (words_room),
    .push_i (words_push),
    .data_i ({read_tag, read_word}),
    .valid_o(words_valid),
    .pop_i,
    .data_o ({oldest_tag, oldest_word})
  );

  assign to_spad_o = words_valid && !oldest_tag.to_vr;
  assign to_vr_o = words_valid && oldest_tag.to_vr;
  assign row_o = row_t'(oldest_word >> {oldest_tag.offset & 2'(4 - Lanes), 3'd0});
endmodule
