// Adds the array's dot products to the partial sums, which start from their channels' biases.
//
//   read    the slot's address goes to the memory
//   choose  the old sum is picked: from the memory, or from a step that has not written it yet
//   add     the dot products arrive
//   write   the new sum goes to the memory and, if it is complete, to the store unit
//
// So steps may return to a slot at any distance. Scales pass through, in order with the results.
module stream_accumulator import stream_pkg::*; (
  input  logic    clk_i,
  input  logic    rst_ni,
  input  logic    launch_i,
  input  logic    issue_i,
  input  step_t   step_i,
  input  dot_t    dots_i[T],
  input  word_t   table_i[T],

  output logic    busy_o,
  output logic    push_o,
  output logic    scales_o,
  output target_t target_o,
  output word_t   words_o[T]
);

  localparam int CyclesToRead = BufferLatency + ArrayLatency - 2;

  typedef enum logic [1:0] {
    FromMemory,
    FromBias,
    FromSum,
    FromLastSum
  } source_e;

  typedef struct packed {
    logic      adds;
    logic      loads_bias;
    logic      pushes;
    logic      starts_sum;
    acc_slot_t slot;
  } stage_t;

  stage_t issued, read, choose_q, add_q, write_q;

  assign issued = '{
      adds: issue_i && step_i.item == ItemWeights,
      loads_bias: issue_i && step_i.item == ItemBiases,
      pushes: issue_i && step_i.emits,
      starts_sum: step_i.starts_sum,
      slot: step_i.slot
  };

  stream_delay #(.Width($bits(stage_t)), .Depth(CyclesToRead), .Reset(1'b1)) u_stage (
    .clk_i, .rst_ni, .enable_i(1'b1), .data_i(issued), .data_o(read)
  );

  stream_delay #(.Width($bits(target_t)), .Depth(CyclesToRead + 3)) u_target (
    .clk_i, .rst_ni, .enable_i(1'b1), .data_i(step_i.target), .data_o(target_o)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {choose_q, add_q, write_q} <= '0;
    else {choose_q, add_q, write_q} <= {read, choose_q, add_q};
  end

  assign busy_o   = add_q.adds;
  assign push_o   = write_q.pushes;
  assign scales_o = HasRequantiser && !write_q.adds;

  source_e source_q;
  logic follows_q, chained_q;  // the step just ahead has the same slot, in choose and in add

  always_ff @(posedge clk_i) begin
    if (read.starts_sum) source_q <= FromBias;
    else if (add_q.adds && add_q.slot == read.slot) source_q <= FromSum;
    else if (write_q.adds && write_q.slot == read.slot) source_q <= FromLastSum;
    else source_q <= FromMemory;
    follows_q <= !read.starts_sum && choose_q.adds && choose_q.slot == read.slot;
    chained_q <= follows_q;
  end

  for (genvar n = 0; n < T; n++) begin : gen_lanes
    word_t stored, bias_q, old_q, sum_q, last_sum_q, scale;

    stream_ram #(.Width($bits(word_t)), .Depth(AccRows)) u_sums (
      .clk_i,
      .write_i     (write_q.adds),
      .write_addr_i(write_q.slot),
      .write_data_i(sum_q),
      .read_i      (1'b1),
      .read_addr_i (read.slot),
      .read_data_o (stored)
    );

    always_ff @(posedge clk_i) begin
      if (launch_i || !HasBias) bias_q <= '0;
      else if (choose_q.loads_bias) bias_q <= table_i[n];

      unique case (source_q)
        FromBias:    old_q <= bias_q;
        FromSum:     old_q <= sum_q;
        FromLastSum: old_q <= last_sum_q;
        default:     old_q <= stored;
      endcase
      sum_q      <= (chained_q ? sum_q : old_q) + word_t'(dots_i[n]);
      last_sum_q <= sum_q;
    end

    stream_delay #(.Width($bits(word_t)), .Depth(2)) u_scale (
      .clk_i, .rst_ni, .enable_i(1'b1), .data_i(table_i[n]), .data_o(scale)
    );

    assign words_o[n] = scales_o ? scale : sum_q;
  end

  logic unused_stage;
  assign unused_stage = ^write_q;

endmodule
