// The accumulator unit. It runs `mm`, `vadd`, `vrelu` and `mvout` in program order, at most one
// step a cycle. A row of `vadd` is two steps, in consecutive cycles.
//
// Nothing here checks for a read that comes too soon after a write: the validator keeps them
// RawDistance steps apart. Saturated rows wait at row_o until the store unit raises pop_i.
module tinytpu_accumulator
  import tinytpu_pkg::*;
(
  input  logic     clk_i,
  input  logic     rst_ni,
  output logic     room_o,
  input  logic     issue_i,
  input  instr_t   instr_i,
  input  logic     sums_valid_i,
  input  acc_row_t sums_i,
  output logic     sums_ready_o,
  output logic     valid_o,
  output row_t     row_o,
  input  logic     pop_i,
  output logic     idle_o
);
  typedef struct packed {
    logic      mm;
    logic      overwrite;
    logic      vadd;
    logic      vrelu;
    logic      mvout;
    ar_index_t f0;
    ar_index_t f1;
    ar_index_t f2;
  } command_t;

  command_t issued, command;
  count_t row, last_row;
  logic active, may_step, steps, second_step_q, hands_over, rows_room;

  // Renamed so that f0 is always the row written and f1 the row read first.
  assign issued.mm = instr_i.op == OpMm;
  assign issued.overwrite = issued.mm && !instr_i.f2[0];
  assign issued.vadd = instr_i.op == OpVadd;
  assign issued.vrelu = instr_i.op == OpVrelu;
  assign issued.mvout = instr_i.op == OpMvout;
  assign issued.f0 = ar_index_t'(issued.mm ? instr_i.f1 : instr_i.f0);
  assign issued.f1 = ar_index_t'(issued.mvout ? instr_i.f0 : instr_i.f1);
  assign issued.f2 = ar_index_t'(instr_i.f2);

  logic unused_instr;
  assign unused_instr = ^instr_i;

  logic finishes_row;
  assign finishes_row = steps && (!command.vadd || second_step_q);

  tinytpu_command_queue #(
    .Width($bits(command_t))
  ) u_commands (
    .clk_i,
    .rst_ni,
    .room_o,
    .push_i    (issue_i && (issued.mm || issued.vadd || issued.vrelu || issued.mvout)),
    .command_i (issued),
    .rows_i    (instr_i.nr),
    .valid_o   (active),
    .command_o (command),
    .row_o     (row),
    .last_row_o(last_row),
    .step_i    (finishes_row),
    .leave_i   (hands_over),
    .idle_o
  );

  logic draining, write_is_behind;
  ar_index_t drain_row, own_row;

  if (OverlapDrain) begin : gen_drain
    // Overlap packs steps into fewer cycles. An `mvout` of more than RawDistance - 1 rows still
    // keeps the writes before it far enough from the reads after it; a shorter one stays here.
    assign hands_over = command.mvout && last_row >= count_t'(max_of(RawDistance - 1, 1));

    tinytpu_drain u_drain (
      .clk_i,
      .rst_ni,
      .take_i           (steps && hands_over),
      .first_row_i      (command.f1),
      .last_row_i       (last_row),
      .room_i           (rows_room),
      .active_o         (draining),
      .read_row_o       (drain_row),
      .write_first_row_i(command.f0),
      .write_row_i      (row),
      .write_is_behind_o(write_is_behind)
    );
  end else begin : gen_no_drain
    logic unused_rows;
    assign unused_rows = ^{row, last_row};
    assign {hands_over, draining, write_is_behind, drain_row} = '0;
  end

  assign may_step = active && (!draining || (command.overwrite && write_is_behind));
  assign steps = may_step && (command.mm ? sums_valid_i : !command.mvout || rows_room);
  assign sums_ready_o = may_step && command.mm;
  assign own_row = (second_step_q ? command.f2 : command.f1) + ar_index_t'(row);

  // Bit 0 of a pair belongs to the step in its cycle 1, and bit 1 to the step in its cycle 2.
  logic [1:0] sends_q, overwrite_q, relu_q;
  logic add_sum_q, add_previous_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      second_step_q <= 1'b0;
      sends_q <= '0;
    end else begin
      second_step_q <= steps && !finishes_row;
      sends_q <= {sends_q[0], draining ? rows_room : steps && command.mvout};
    end
  end

  always_ff @(posedge clk_i) begin
    add_sum_q <= command.mm;
    add_previous_q <= command.vadd;
    overwrite_q <= {overwrite_q[0], command.overwrite};
    relu_q <= {relu_q[0], command.vrelu};
  end

  acc_row_t stored, result;
  row_t saturated;

  tinytpu_accumulator_file u_file (
    .clk_i,
    .read_row_i  (draining ? drain_row : own_row),
    .write_i     (finishes_row && !command.mvout),
    .write_row_i (command.f0 + ar_index_t'(row)),
    .read_data_o (stored),
    .write_data_i(result)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    tinytpu_accumulator_lane u_lane (
      .clk_i,
      .sum_i         (sums_i[AccWidth*lane+:AccWidth]),
      .add_sum_i     (add_sum_q),
      .add_previous_i(add_previous_q),
      .stored_i      (stored[AccWidth*lane+:AccWidth]),
      .overwrite_i   (overwrite_q[1]),
      .relu_i        (relu_q[1]),
      .result_o      (result[AccWidth*lane+:AccWidth]),
      .saturated_o   (saturated[8*lane+:8])
    );
  end

  tinytpu_fifo #(
    .Width  ($bits(row_t)),
    .Latency(2)
  ) u_rows (
    .clk_i,
    .rst_ni,
    .room_o(rows_room),
    .push_i(sends_q[1]),
    .data_i(saturated),
    .valid_o,
    .pop_i,
    .data_o(row_o)
  );
endmodule
