// TinyTPU: a programmable int8 matrix multiplier.
//
//   program memory -> sequencer -> a command queue in each of the five units
//
//   A, B -> load -+-> scratchpad ---- weights -----+
//                 |       | vld                    v
//                 +-> vector registers -------> array -> accumulator -> store -> C
//
// Every unit takes its commands in program order, and rows pass between units through queues in the
// same order. So the oldest unfinished instruction is at the front of every unit that it needs, and
// the machine cannot deadlock. done_o is high for one cycle.
module tinytpu
  import tinytpu_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         start_i,
  output logic         done_o,
  output logic         busy_o,

  output logic         prog_arvalid_o,
  input  logic         prog_arready_i,
  output logic [ 31:0] prog_araddr_o,
  output logic [  7:0] prog_arlen_o,
  output logic [  2:0] prog_arsize_o,
  output logic [  1:0] prog_arburst_o,
  input  logic         prog_rvalid_i,
  output logic         prog_rready_o,
  input  logic [511:0] prog_rdata_i,
  input  logic         prog_rlast_i,

  output logic         a_arvalid_o,
  input  logic         a_arready_i,
  output logic [ 31:0] a_araddr_o,
  output logic [  7:0] a_arlen_o,
  output logic [  2:0] a_arsize_o,
  output logic [  1:0] a_arburst_o,
  input  logic         a_rvalid_i,
  output logic         a_rready_o,
  input  logic [ 31:0] a_rdata_i,
  input  logic         a_rlast_i,

  output logic         b_arvalid_o,
  input  logic         b_arready_i,
  output logic [ 31:0] b_araddr_o,
  output logic [  7:0] b_arlen_o,
  output logic [  2:0] b_arsize_o,
  output logic [  1:0] b_arburst_o,
  input  logic         b_rvalid_i,
  output logic         b_rready_o,
  input  logic [ 31:0] b_rdata_i,
  input  logic         b_rlast_i,

  output logic         c_awvalid_o,
  input  logic         c_awready_i,
  output logic [ 31:0] c_awaddr_o,
  output logic [  7:0] c_awlen_o,
  output logic [  2:0] c_awsize_o,
  output logic [  1:0] c_awburst_o,
  output logic         c_wvalid_o,
  input  logic         c_wready_i,
  output logic [ 31:0] c_wdata_o,
  output logic [  3:0] c_wstrb_o,
  output logic         c_wlast_o,
  input  logic         c_bvalid_i,
  output logic         c_bready_o
);
  localparam logic [1:0] BurstIncr = 2'b01;

  assign prog_araddr_o = '0;
  assign prog_arsize_o = 3'd6;
  assign prog_rready_o = 1'b1;
  assign {a_arsize_o, b_arsize_o, c_awsize_o} = {3{3'd2}};
  assign {prog_arburst_o, a_arburst_o, b_arburst_o, c_awburst_o} = {4{BurstIncr}};
  assign b_araddr_o = a_araddr_o;
  assign b_arlen_o = a_arlen_o;
  assign c_awlen_o = '0;
  assign c_wlast_o = 1'b1;
  assign c_bready_o = 1'b1;

  logic header, loaded, issue, all_issued;
  count_t span_a, span_b;
  pc_t length, pc;
  logic [127:0] words;
  instr_t instr;
  logic load_room, spad_room, vr_room, accumulator_room, store_room;
  logic spad_idle, vr_idle, accumulator_idle, store_idle;

  tinytpu_program_memory u_program_memory (
    .clk_i,
    .rst_ni,
    .start_i,
    .arvalid_o(prog_arvalid_o),
    .arready_i(prog_arready_i),
    .arlen_o  (prog_arlen_o),
    .rvalid_i (prog_rvalid_i),
    .rdata_i  (prog_rdata_i),
    .rlast_i  (prog_rlast_i),
    .header_o (header),
    .span_a_o (span_a),
    .span_b_o (span_b),
    .length_o (length),
    .loaded_o (loaded),
    .pc_i     (pc),
    .words_o  (words)
  );

  tinytpu_sequencer u_sequencer (
    .clk_i,
    .rst_ni,
    .loaded_i  (loaded),
    .length_i  (length),
    .pc_o      (pc),
    .words_i   (words),
    .room_i    (load_room && spad_room && vr_room && accumulator_room && store_room),
    .issue_o   (issue),
    .instr_o   (instr),
    .finished_o(all_issued)
  );

  row_t load_row, spad_row, activations, result_row;
  acc_row_t sums;
  logic load_to_spad, load_to_vr, spad_takes_load, vr_takes_load;
  logic spad_to_vr, spad_to_array, vr_takes_spad, array_takes_spad;
  logic activations_valid, activations_first, array_takes_activations;
  logic sums_valid, sums_ready, result_valid, store_takes_result;

  tinytpu_load_unit u_load (
    .clk_i,
    .rst_ni,
    .header_i (header),
    .span_a_i (span_a),
    .span_b_i (span_b),
    .room_o   (load_room),
    .issue_i  (issue),
    .instr_i  (instr),
    .to_spad_o(load_to_spad),
    .to_vr_o  (load_to_vr),
    .row_o    (load_row),
    .pop_i    (spad_takes_load || vr_takes_load),
    .arvalid_o({b_arvalid_o, a_arvalid_o}),
    .arready_i({b_arready_i, a_arready_i}),
    .araddr_o (a_araddr_o),
    .arlen_o  (a_arlen_o),
    .rvalid_i ({b_rvalid_i, a_rvalid_i}),
    .rready_o ({b_rready_o, a_rready_o}),
    .rdata_i  ({b_rdata_i, a_rdata_i}),
    .rlast_i  ({b_rlast_i, a_rlast_i})
  );

  tinytpu_scratchpad u_scratchpad (
    .clk_i,
    .rst_ni,
    .room_o      (spad_room),
    .issue_i     (issue),
    .instr_i     (instr),
    .load_valid_i(load_to_spad),
    .load_row_i  (load_row),
    .load_pop_o  (spad_takes_load),
    .to_vr_o     (spad_to_vr),
    .to_array_o  (spad_to_array),
    .row_o       (spad_row),
    .pop_i       (vr_takes_spad || array_takes_spad),
    .idle_o      (spad_idle)
  );

  tinytpu_vector_registers u_vector_registers (
    .clk_i,
    .rst_ni,
    .room_o      (vr_room),
    .issue_i     (issue),
    .instr_i     (instr),
    .load_valid_i(load_to_vr),
    .load_row_i  (load_row),
    .load_pop_o  (vr_takes_load),
    .spad_valid_i(spad_to_vr),
    .spad_row_i  (spad_row),
    .spad_pop_o  (vr_takes_spad),
    .valid_o     (activations_valid),
    .first_o     (activations_first),
    .row_o       (activations),
    .pop_i       (array_takes_activations),
    .idle_o      (vr_idle)
  );

  tinytpu_array u_array (
    .clk_i,
    .rst_ni,
    .weights_valid_i    (spad_to_array),
    .weights_i          (spad_row),
    .weights_pop_o      (array_takes_spad),
    .activations_valid_i(activations_valid),
    .activations_first_i(activations_first),
    .activations_i      (activations),
    .activations_pop_o  (array_takes_activations),
    .sums_valid_o       (sums_valid),
    .sums_o             (sums),
    .sums_ready_i       (sums_ready)
  );

  tinytpu_accumulator u_accumulator (
    .clk_i,
    .rst_ni,
    .room_o      (accumulator_room),
    .issue_i     (issue),
    .instr_i     (instr),
    .sums_valid_i(sums_valid),
    .sums_i      (sums),
    .sums_ready_o(sums_ready),
    .valid_o     (result_valid),
    .row_o       (result_row),
    .pop_i       (store_takes_result),
    .idle_o      (accumulator_idle)
  );

  tinytpu_store_unit u_store (
    .clk_i,
    .rst_ni,
    .room_o   (store_room),
    .issue_i  (issue),
    .instr_i  (instr),
    .valid_i  (result_valid),
    .row_i    (result_row),
    .pop_o    (store_takes_result),
    .awvalid_o(c_awvalid_o),
    .awready_i(c_awready_i),
    .awaddr_o (c_awaddr_o),
    .wvalid_o (c_wvalid_o),
    .wready_i (c_wready_i),
    .wdata_o  (c_wdata_o),
    .wstrb_o  (c_wstrb_o),
    .bvalid_i (c_bvalid_i),
    .idle_o   (store_idle)
  );

  logic finishing_q;  // every instruction is issued, and some unit may still be at work

  assign done_o = finishing_q && spad_idle && vr_idle && accumulator_idle && store_idle;
  assign busy_o = array_takes_activations;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) finishing_q <= 1'b0;
    else finishing_q <= all_issued || (finishing_q && !done_o);
  end
endmodule
