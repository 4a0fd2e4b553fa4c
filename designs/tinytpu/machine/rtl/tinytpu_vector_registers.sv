// The vector registers, which hold activations. In program order and one row a cycle, they store
// the rows of a `dma_ld` or a `vld`, or read the rows of an `mm`.
//
// row_o waits, with valid_o high, until the array raises pop_i. first_o marks an `mm`'s first row.
module tinytpu_vector_registers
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
  input  logic   spad_valid_i,
  input  row_t   spad_row_i,
  output logic   spad_pop_o,
  output logic   valid_o,
  output logic   first_o,
  output row_t   row_o,
  input  logic   pop_i,
  output logic   idle_o
);
  typedef struct packed {
    logic      from_load;
    logic      from_spad;
    vr_index_t first_row;
  } command_t;

  command_t issued, command;
  count_t row, unused_last_row;
  vr_index_t index;
  row_t read_row;
  logic involved, active, stores, reads, read_q, read_first_q, rows_room;

  assign issued.from_load = instr_i.op == OpDmaLd && instr_i.f0[1];
  assign issued.from_spad = instr_i.op == OpVld;
  assign issued.first_row = vr_index_t'(issued.from_load ? instr_i.f3 : instr_i.f0);
  assign involved = issued.from_load || issued.from_spad || instr_i.op == OpMm;

  logic unused_instr;
  assign unused_instr = ^instr_i;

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
    .step_i    (stores || reads),
    .leave_i   (1'b0),
    .idle_o
  );

  assign index = command.first_row + vr_index_t'(row);
  assign load_pop_o = active && command.from_load && load_valid_i;
  assign spad_pop_o = active && command.from_spad && spad_valid_i;
  assign stores = load_pop_o || spad_pop_o;
  assign reads = active && !command.from_load && !command.from_spad && rows_room;

  tinytpu_ram #(
    .Width($bits(row_t)),
    .Rows (VrRows)
  ) u_ram (
    .clk_i,
    .write_i     (stores),
    .write_row_i (index),
    .write_data_i(command.from_load ? load_row_i : spad_row_i),
    .read_row_i  (index),
    .read_data_o (read_row)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) read_q <= 1'b0;
    else read_q <= reads;
  end

  always_ff @(posedge clk_i) read_first_q <= row == '0;

  tinytpu_fifo #(
    .Width  (1 + $bits(row_t)),
    .Latency(1)
  ) u_rows (
    .clk_i,
    .rst_ni,
    .room_o(rows_room),
    .push_i(read_q),
    .data_i({read_first_q, read_row}),
    .valid_o,
    .pop_i,
    .data_o({first_o, row_o})
  );
endmodule
