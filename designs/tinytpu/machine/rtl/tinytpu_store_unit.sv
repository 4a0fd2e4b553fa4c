// The second half of `mvout`: writes each saturated row to C as a burst of one word, one a cycle.
//
// Address and data are offered together and may be accepted apart. The unit is idle once every
// write has been acknowledged.
module tinytpu_store_unit
  import tinytpu_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,
  output logic          room_o,
  input  logic          issue_i,
  input  instr_t        instr_i,
  input  logic          valid_i,
  input  row_t          row_i,
  output logic          pop_o,
  output logic          awvalid_o,
  input  logic          awready_i,
  output logic   [31:0] awaddr_o,
  output logic          wvalid_o,
  input  logic          wready_i,
  output logic   [31:0] wdata_o,
  output logic   [ 3:0] wstrb_o,
  input  logic          bvalid_i,
  output logic          idle_o
);
  typedef struct packed {
    dim_t first_row;
    dim_t block;
  } command_t;

  command_t issued, command;
  count_t row, unused_last_row;
  logic involved, active, commands_idle, port_free;
  logic [5:0] unacknowledged_q;  // writes stop while its top bit is set
  address_t address_q;
  row_t row_q;

  assign involved = instr_i.op == OpMvout;
  assign issued.first_row = dim_t'(instr_i.f1);
  assign issued.block = dim_t'(instr_i.f2);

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
    .rows_i    (instr_i.nr),
    .valid_o   (active),
    .command_o (command),
    .row_o     (row),
    .last_row_o(unused_last_row),
    .step_i    (pop_o),
    .leave_i   (1'b0),
    .idle_o    (commands_idle)
  );

  assign port_free = (!awvalid_o || awready_i) && (!wvalid_o || wready_i);
  assign pop_o = active && valid_i && port_free && !unacknowledged_q[5];
  assign idle_o = commands_idle && unacknowledged_q == '0;

  // A row narrower than the port is repeated across it, and the strobes pick the right copy.
  assign awaddr_o = 32'({address_q[AddressWidth-1:2], 2'b00});
  assign wdata_o = {(4 / Lanes) {row_q}};
  assign wstrb_o = 4'(2 ** Lanes - 1) << address_q[1:0];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      awvalid_o <= 1'b0;
      wvalid_o <= 1'b0;
      unacknowledged_q <= '0;
    end else begin
      awvalid_o <= pop_o || (awvalid_o && !awready_i);
      wvalid_o  <= pop_o || (wvalid_o && !wready_i);
      if (pop_o != bvalid_i) begin
        unacknowledged_q <= bvalid_i ? unacknowledged_q - 1'b1 : unacknowledged_q + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (pop_o) begin
      address_q <= block_address(command.first_row + dim_t'(row), command.block);
      row_q <= row_i;
    end
  end
endmodule
