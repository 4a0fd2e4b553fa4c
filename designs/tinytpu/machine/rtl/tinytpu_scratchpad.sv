// The scratchpad, which holds weights. In program order and one row a cycle, it stores the rows of
// a `dma_ld`, or reads rows for a `vld` or the T weight rows of an `mm`.
//
// row_o waits, with to_vr_o or to_array_o high, until that unit raises pop_i.
module tinytpu_scratchpad
  import tinytpu_pkg::*;
(
  input  logic   clk_i,
  input  logic   rst_ni,
  output logic   room_o,
  input  logic   issue_i,
  input  instr_t instr_i,
  input  logic   load_valid_i,
  input  row_t   load_row_i,
  output logic   load_pop_o,
  output logic   to_vr_o,
  output logic   to_array_o,
  output row_t   row_o,
  input  logic   pop_i,
  output logic   idle_o
);
  typedef struct packed {
    logic        stores;
    logic        to_vr;
    spad_index_t first_row;
  } command_t;

  command_t issued, command;
  count_t rows, row, unused_last_row;
  spad_index_t index;
  row_t read_row;
  logic involved, active, reads, read_q, read_to_vr_q, rows_room, rows_valid, oldest_to_vr;

  assign issued.stores = instr_i.op == OpDmaLd && !instr_i.f0[1];
  assign issued.to_vr = instr_i.op == OpVld;
  assign issued.first_row = spad_index_t'(issued.to_vr ? instr_i.f1 : instr_i.f3);
  assign involved = issued.stores || issued.to_vr || instr_i.op == OpMm;
  assign rows = instr_i.op == OpMm ? count_t'(Lanes) : instr_i.nr;

  logic unused_instr;
  assign unused_instr = ^{instr_i, row};

  tinytpu_command_queue #(
    .Width($bits(command_t))
  ) u_commands (
    .clk_i,
    .rst_ni,
    .room_o,
    .push_i    (issue_i && involved),
    .command_i (issued),
    .rows_i    (rows),
    .valid_o   (active),
    .command_o (command),
    .row_o     (row),
    .last_row_o(unused_last_row),
    .step_i    (load_pop_o || reads),
    .leave_i   (1'b0),
    .idle_o
  );

  assign index = command.first_row + spad_index_t'(row);
  assign load_pop_o = active && command.stores && load_valid_i;
  assign reads = active && !command.stores && rows_room;

  tinytpu_ram #(
    .Width($bits(row_t)),
    .Rows (SpadRows)
  ) u_ram (
    .clk_i,
    .write_i     (load_pop_o),
    .write_row_i (index),
    .write_data_i(load_row_i),
    .read_row_i  (index),
    .read_data_o (read_row)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) read_q <= 1'b0;
    else read_q <= reads;
  end

  always_ff @(posedge clk_i) read_to_vr_q <= command.to_vr;

  tinytpu_fifo #(
    .Width  (1 + $bits(row_t)),
    .Latency(1)
  ) u_rows (
    .clk_i,
    .rst_ni,
    .room_o (rows_room),
    .push_i (read_q),
    .data_i ({read_to_vr_q, read_row}),
    .valid_o(rows_valid),
    .pop_i,
    .data_o ({oldest_to_vr, row_o})
  );

  assign to_vr_o = rows_valid && oldest_to_vr;
  assign to_array_o = rows_valid && !oldest_to_vr;
endmodule
