// A convolution and GEMM machine whose loads, multiplies and stores all overlap.
//
//   A port -> a_loader -> A buffer --+
//                                    +-> array -> accumulator -> store -> writer -> C port
//   B port -> b_loader -> B buffer --+
//
// The loaders and the sequencer each walk the program's loop nest at their own pace, and meet only
// in the buffers' counts. Resets are synchronous, which suits an FPGA's flops and memories.
module stream import stream_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         start_i,
  output logic         done_o,
  output logic         busy_o,

  output logic         prog_arvalid_o,
  input  logic         prog_arready_i,
  output logic [31:0]  prog_araddr_o,
  output logic [7:0]   prog_arlen_o,
  output logic [2:0]   prog_arsize_o,
  output logic [1:0]   prog_arburst_o,
  input  logic         prog_rvalid_i,
  output logic         prog_rready_o,
  input  logic [511:0] prog_rdata_i,
  input  logic         prog_rlast_i,

  output logic         a_arvalid_o,
  input  logic         a_arready_i,
  output logic [31:0]  a_araddr_o,
  output logic [7:0]   a_arlen_o,
  output logic [2:0]   a_arsize_o,
  output logic [1:0]   a_arburst_o,
  input  logic         a_rvalid_i,
  output logic         a_rready_o,
  input  logic [31:0]  a_rdata_i,
  input  logic         a_rlast_i,

  output logic         b_arvalid_o,
  input  logic         b_arready_i,
  output logic [31:0]  b_araddr_o,
  output logic [7:0]   b_arlen_o,
  output logic [2:0]   b_arsize_o,
  output logic [1:0]   b_arburst_o,
  input  logic         b_rvalid_i,
  output logic         b_rready_o,
  input  logic [31:0]  b_rdata_i,
  input  logic         b_rlast_i,

  output logic         c_awvalid_o,
  input  logic         c_awready_i,
  output logic [31:0]  c_awaddr_o,
  output logic [7:0]   c_awlen_o,
  output logic [2:0]   c_awsize_o,
  output logic [1:0]   c_awburst_o,
  output logic         c_wvalid_o,
  input  logic         c_wready_i,
  output logic [31:0]  c_wdata_o,
  output logic [3:0]   c_wstrb_o,
  output logic         c_wlast_o,
  input  logic         c_bvalid_i,
  output logic         c_bready_o
);

  localparam logic [1:0] BurstIncr = 2'b01;
  localparam logic [2:0] WordSize = 3'($clog2(WordBytes));

  // The program is one burst. Every burst of data is one word.
  addr_t a_addr, b_addr, c_addr;

  assign prog_araddr_o  = '0;
  assign prog_arsize_o  = 3'($clog2($bits(prog_rdata_i) / 8));
  assign prog_arburst_o = BurstIncr;
  assign prog_rready_o  = 1'b1;

  assign a_araddr_o = {a_addr, 2'b00};
  assign b_araddr_o = {b_addr, 2'b00};
  assign c_awaddr_o = {c_addr, 2'b00};
  assign {a_arlen_o, b_arlen_o, c_awlen_o} = '0;
  assign {a_arsize_o, b_arsize_o, c_awsize_o} = {3{WordSize}};
  assign {a_arburst_o, b_arburst_o, c_awburst_o} = {3{BurstIncr}};
  assign c_wlast_o  = 1'b1;
  assign c_bready_o = 1'b1;

  logic unused_rlast;
  assign unused_rlast = a_rlast_i ^ b_rlast_i;

  program_t prog;
  logic launch;

  stream_fetch #(.BeatWidth($bits(prog_rdata_i))) u_fetch (
    .clk_i,
    .rst_ni,
    .start_i,
    .arvalid_o(prog_arvalid_o),
    .arready_i(prog_arready_i),
    .arlen_o  (prog_arlen_o),
    .rvalid_i (prog_rvalid_i),
    .rdata_i  (prog_rdata_i),
    .rlast_i  (prog_rlast_i),
    .launch_o (launch),
    .program_o(prog)
  );

  //////////
  // Load //
  //////////

  row_t a_loaded, b_loaded, a_rows[1], b_rows[T];
  use_t a_use, b_use;
  a_slot_t a_slot;
  b_slot_t b_slot;
  byte_t a_zero, c_zero;
  logic [T-1:0] b_write;
  logic zeros_known, a_has_space, a_reserve, a_write, a_has_new;
  logic b_has_space, b_reserve, b_commit, b_has_new;

  stream_a_loader u_a_loader (
    .clk_i,
    .rst_ni,
    .launch_i    (launch),
    .nest_i      (prog.nest),
    .keep_i      (prog.keep_a),
    .k_blocks_i  (prog.k_blocks),
    .layout_i    (prog.a),
    .unsigned_i  (prog.a_unsigned),
    .zero_known_i(zeros_known),
    .zero_i      (a_zero),
    .arvalid_o   (a_arvalid_o),
    .arready_i   (a_arready_i),
    .araddr_o    (a_addr),
    .rvalid_i    (a_rvalid_i),
    .rready_o    (a_rready_o),
    .rdata_i     (a_rdata_i),
    .has_space_i (a_has_space),
    .reserve_o   (a_reserve),
    .write_o     (a_write),
    .row_o       (a_loaded)
  );

  stream_buffer #(.Depth(ARows)) u_a_buffer (
    .clk_i,
    .rst_ni,
    .launch_i   (launch),
    .has_space_o(a_has_space),
    .reserve_i  (a_reserve),
    .write_i    (a_write),
    .row_i      (a_loaded),
    .commit_i   (a_write),
    .has_new_o  (a_has_new),
    .use_i      (a_use),
    .slot_i     (a_slot),
    .rows_o     (a_rows)
  );

  stream_b_loader u_b_loader (
    .clk_i,
    .rst_ni,
    .launch_i       (launch),
    .nest_i         (prog.nest),
    .keep_i         (prog.keep_b),
    .k_blocks_i     (prog.k_blocks),
    .short_n_final_i(prog.short_n_final),
    .tables_i       (prog.tables),
    .layout_i       (prog.b),
    .unsigned_i     (prog.b_unsigned),
    .arvalid_o      (b_arvalid_o),
    .arready_i      (b_arready_i),
    .araddr_o       (b_addr),
    .rvalid_i       (b_rvalid_i),
    .rready_o       (b_rready_o),
    .rdata_i        (b_rdata_i),
    .zeros_known_o  (zeros_known),
    .a_zero_o       (a_zero),
    .c_zero_o       (c_zero),
    .has_space_i    (b_has_space),
    .reserve_o      (b_reserve),
    .write_o        (b_write),
    .row_o          (b_loaded),
    .commit_o       (b_commit)
  );

  stream_buffer #(.Banks(T), .Depth(BTiles)) u_b_buffer (
    .clk_i,
    .rst_ni,
    .launch_i   (launch),
    .has_space_o(b_has_space),
    .reserve_i  (b_reserve),
    .write_i    (b_write),
    .row_i      (b_loaded),
    .commit_i   (b_commit),
    .has_new_o  (b_has_new),
    .use_i      (b_use),
    .slot_i     (b_slot),
    .rows_o     (b_rows)
  );

  //////////////
  // Multiply //
  //////////////

  step_t step;
  target_t target;
  dot_t dots[T];
  word_t table_words[T], results[T];
  logic issue, store_has_space, push, push_scales;

  stream_sequencer u_sequencer (
    .clk_i,
    .rst_ni,
    .launch_i         (launch),
    .nest_i           (prog.nest),
    .keep_a_i         (prog.keep_a),
    .keep_b_i         (prog.keep_b),
    .short_n_final_i  (prog.short_n_final),
    .tables_i         (prog.tables),
    .layout_i         (prog.c),
    .int32_i          (prog.result == ResultInt32),
    .a_has_new_i      (a_has_new),
    .a_use_o          (a_use),
    .a_slot_o         (a_slot),
    .b_has_new_i      (b_has_new),
    .b_use_o          (b_use),
    .b_slot_o         (b_slot),
    .store_has_space_i(store_has_space),
    .issue_o          (issue),
    .step_o           (step)
  );

  stream_array u_array (
    .clk_i, .rst_ni, .a_i(a_rows[0]), .b_i(b_rows), .dots_o(dots), .table_o(table_words)
  );

  stream_accumulator u_accumulator (
    .clk_i,
    .rst_ni,
    .launch_i(launch),
    .issue_i (issue),
    .step_i  (step),
    .dots_i  (dots),
    .table_i (table_words),
    .busy_o,
    .push_o  (push),
    .scales_o(push_scales),
    .target_o(target),
    .words_o (results)
  );

  ///////////
  // Store //
  ///////////

  write_t write;
  word_t write_data;
  logic write_valid, write_ready;

  stream_store u_store (
    .clk_i,
    .rst_ni,
    .launch_i   (launch),
    .result_i   (prog.result),
    .relu_i     (prog.relu),
    .unsigned_i (prog.c_unsigned),
    .zero_i     (c_zero),
    .has_space_o(store_has_space),
    .reserve_i  (issue && step.emits),
    .push_i     (push),
    .scales_i   (push_scales),
    .target_i   (target),
    .words_i    (results),
    .valid_o    (write_valid),
    .ready_i    (write_ready),
    .write_o    (write),
    .data_o     (write_data)
  );

  stream_writer u_writer (
    .clk_i,
    .rst_ni,
    .valid_i  (write_valid),
    .ready_o  (write_ready),
    .write_i  (write),
    .data_i   (write_data),
    .awvalid_o(c_awvalid_o),
    .awready_i(c_awready_i),
    .awaddr_o (c_addr),
    .wvalid_o (c_wvalid_o),
    .wready_i (c_wready_i),
    .wdata_o  (c_wdata_o),
    .wstrb_o  (c_wstrb_o),
    .bvalid_i (c_bvalid_i),
    .done_o
  );

endmodule
