// Steps through the program, runs its loops and issues every other instruction in order.
//
// It takes one instruction a cycle while room_i says that every unit's queue has space, and loses a
// cycle when a loop goes round. issue_o is high for one cycle for each instruction.
module tinytpu_sequencer
  import tinytpu_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  input  logic           loaded_i,
  input  pc_t            length_i,
  output pc_t            pc_o,
  input  logic   [127:0] words_i,
  input  logic           room_i,
  output logic           issue_o,
  output instr_t         instr_o,
  output logic           finished_o
);
  logic running_q, fetched_q;
  logic [127:0] words_q;
  instr_t instr;
  logic at_end, opens, closes, again, jump, resolved_valid, address_unit_idle;
  pc_t body;
  logic [LoopDepth*$bits(count_t)-1:0] indices;

  assign instr.op = op_e'(words_q[3:0]);
  assign instr.f0 = words_q[6+:FieldWidth];
  assign instr.f1 = words_q[18+:FieldWidth];
  assign instr.f2 = words_q[30+:FieldWidth];
  assign instr.f3 = words_q[42+:FieldWidth];
  assign instr.nr = words_q[54+:$bits(count_t)];

  logic unused_operation_bits;
  assign unused_operation_bits = ^words_q;

  assign at_end = pc_o == length_i;
  assign opens = fetched_q && instr.op == OpLoop;
  assign closes = fetched_q && instr.op == OpEndloop;
  assign jump = closes && again;
  assign issue_o = resolved_valid && room_i;
  assign finished_o = running_q && at_end && !fetched_q && address_unit_idle;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      running_q <= 1'b0;
      fetched_q <= 1'b0;
      pc_o <= '0;
    end else if (loaded_i) begin
      running_q <= 1'b1;
      pc_o <= '0;
    end else if (finished_o) begin
      running_q <= 1'b0;
    end else if (running_q && room_i) begin
      fetched_q <= !jump && !at_end;
      if (jump) pc_o <= body;
      else if (!at_end) pc_o <= pc_o + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (room_i) words_q <= words_i;
  end

  tinytpu_loop_stack u_loop_stack (
    .clk_i,
    .rst_ni,
    .open_i   (opens && room_i),
    .trips_i  (instr.nr),
    .body_i   (pc_o),
    .close_i  (closes && room_i),
    .again_o  (again),
    .body_o   (body),
    .indices_o(indices)
  );

  tinytpu_address_unit u_address_unit (
    .clk_i,
    .rst_ni,
    .advance_i     (room_i),
    .valid_i       (fetched_q && !opens && !closes),
    .instr_i       (instr),
    .address_word_i(words_q[127:64]),
    .indices_i     (indices),
    .valid_o       (resolved_valid),
    .instr_o,
    .idle_o        (address_unit_idle)
  );
endmodule
