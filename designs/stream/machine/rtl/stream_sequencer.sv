// Issues a step for each point of the nest, after one for each table that the point needs. A step
// issues once its operands have arrived and the store unit has room for its result; from then on
// nothing stalls it. The buffers are read in the cycle of `issue_o`.
module stream_sequencer import stream_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        launch_i,
  input  nest_t       nest_i,
  input  logic [1:0]  keep_a_i,
  input  logic        keep_b_i,
  input  lane_t       short_n_final_i,
  input  table_mask_t tables_i,
  input  c_layout_t   layout_i,
  input  logic        int32_i,

  input  logic        a_has_new_i,
  output use_t        a_use_o,
  output a_slot_t     a_slot_o,

  input  logic        b_has_new_i,
  output use_t        b_use_o,
  output b_slot_t     b_slot_o,

  input  logic        store_has_space_i,
  output logic        issue_o,
  output step_t       step_o
);

  point_t point;
  item_e item;
  use_t a_use, b_use, a_use_q, b_use_q;
  a_slot_t a_slot;
  b_slot_t b_slot;
  acc_slot_t acc_slot_q;
  addr_t addr;
  logic point_valid, valid_q, output_free, prepare, multiplies, advance, first_row, last_row;

  assign issue_o = valid_q && (!a_use_q.first || a_has_new_i) && (!b_use_q.first || b_has_new_i)
      && (!step_o.emits || store_has_space_i);
  assign a_use_o = issue_o ? a_use_q : '0;
  assign b_use_o = issue_o ? b_use_q : '0;

  assign output_free = !valid_q || issue_o;
  assign prepare = point_valid && output_free;
  assign multiplies = item == ItemWeights;
  assign advance = prepare && multiplies;
  assign first_row = point.first[LoopRows];
  assign last_row = point.last[LoopRows];

  stream_walker u_walker (
    .clk_i, .rst_ni, .launch_i, .nest_i, .skip_i('0), .valid_o(point_valid), .ready_i(advance),
    .point_o(point)
  );

  stream_items u_items (
    .clk_i,
    .launch_i,
    .wanted_i(first_row ? tables_i & {point.last[LoopK], point.first[LoopK], 2'b00} : '0),
    .finish_i(prepare),
    .item_o  (item)
  );

  stream_replay #(.Width($bits(a_slot_t)), .Loops(2)) u_a_replay (
    .clk_i,
    .launch_i,
    .kept_i (keep_a_i),
    .first_i(point.first[LoopNOuter:LoopNInner]),
    .last_i (point.last[LoopNOuter:LoopNInner]),
    .moves_i(point.moves[LoopNOuter:LoopNInner]),
    .step_i (advance),
    .slot_o (a_slot),
    .use_o  (a_use)
  );

  // A table is read once, and a tile of weights once for every row.
  stream_replay #(.Width($bits(b_slot_t))) u_b_replay (
    .clk_i,
    .launch_i,
    .kept_i (keep_b_i),
    .first_i(point.first[LoopM]),
    .last_i (point.last[LoopM]),
    .moves_i(multiplies && point.moves[LoopM]),
    .step_i (prepare && (!multiplies || last_row)),
    .slot_o (b_slot),
    .use_o  (b_use)
  );

  stream_c_address u_c_address (
    .clk_i, .launch_i, .layout_i, .int32_i, .point_i(point), .advance_i(advance), .addr_o(addr)
  );

  // Every trip of K meets the same sums in the same order.
  always_ff @(posedge clk_i) begin
    if (launch_i || (advance && point.moves[LoopK])) acc_slot_q <= '0;
    else if (advance) acc_slot_q <= acc_slot_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_q <= 1'b0;
    else if (output_free) valid_q <= point_valid;
  end

  always_ff @(posedge clk_i) begin
    if (prepare) begin
      a_slot_o <= a_slot;
      b_slot_o <= b_slot;
      a_use_q <= multiplies ? a_use : '0;
      b_use_q <= b_use & use_t'{first: first_row, last: !multiplies || last_row};
      step_o <= '{
          item: item,
          slot: acc_slot_q,
          starts_sum: point.first[LoopK],
          emits: multiplies ? point.last[LoopK] : item == ItemScales,
          target: '{
              addr: addr,
              final_lane: &point.last[LoopNOuter:LoopNInner] ? short_n_final_i : '1,
              ends_run: &point.last
          }
      };
    end
  end

endmodule
