// Lists the words of B and of its tables in the order of their first use, one a cycle. A block of N
// has its zero points and biases before its first tile of weights, and its scales before the last.
module stream_b_address import stream_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        launch_i,
  input  nest_t       nest_i,
  input  logic        keep_i,
  input  k_blocks_t   k_blocks_i,
  input  lane_t       short_n_final_i,
  input  table_mask_t tables_i,
  input  b_layout_t   layout_i,

  output logic        valid_o,
  input  logic        ready_i,
  output addr_t       addr_o,
  output b_tag_t      tag_o
);

  point_t point;
  item_e item;
  lane_t n_lane, n_final, k_lane, k_final;
  logic point_valid, output_free, step, weights, word_a_lane;
  logic ends_row, ends_tile, ends_item, row_done, tile_done, unused_ends_tap;

  assign output_free = !valid_o || ready_i;
  assign step = point_valid && output_free;
  assign weights = item == ItemWeights;
  assign word_a_lane = item == ItemBiases || item == ItemScales;
  assign ends_item = ends_row && (!weights || ends_tile);
  assign row_done = step && weights && ends_row;
  assign tile_done = row_done && ends_tile;

  always_comb begin
    n_final = point.last[LoopNOuter] && point.last[LoopNInner] ? short_n_final_i : '1;
    if (item == ItemZeroPoints) n_final = '0;
  end

  stream_walker u_walker (
    .clk_i,
    .rst_ni,
    .launch_i,
    .nest_i,
    .skip_i ((loop_mask_t'(1) << LoopRows) | (loop_mask_t'(keep_i) << LoopM)),
    .valid_o(point_valid),
    .ready_i(tile_done),
    .point_o(point)
  );

  stream_items u_items (
    .clk_i,
    .launch_i,
    .wanted_i(tables_i & {point.last[LoopK], {2{point.first[LoopK]}}, &point.first}),
    .finish_i(step && ends_item),
    .item_o  (item)
  );

  stream_lanes u_columns (
    .clk_i, .launch_i, .step_i(step), .span_i(word_a_lane ? 2'd0 : 2'(WordBytes - 1)),
    .final_i(n_final), .lane_o(n_lane), .last_o(ends_row)
  );

  stream_k_block u_block (
    .clk_i, .launch_i, .k_blocks_i, .move_i(tile_done && point.moves[LoopK]),
    .ends_tap_o(unused_ends_tap), .final_lane_o(k_final)
  );

  stream_lanes u_rows (
    .clk_i, .launch_i, .step_i(row_done), .span_i(2'd0), .final_i(k_final), .lane_o(k_lane),
    .last_o(ends_tile)
  );

  addr_t base, row, table_row_q;
  count_t block;
  acc_slot_t zeros_slot_q;
  motion_t row_motion, block_motion;
  logic group_done;

  assign group_done = tile_done && point.moves[LoopGroup];
  assign row_motion = motion_of(
      1'b1, ends_tile, ends_tile && point.moves[LoopK], point.last[LoopK]
  );
  assign block_motion = motion_of(
      point.moves[LoopNInner], point.last[LoopNInner],
      point.moves[LoopNOuter], point.last[LoopNOuter]
  );

  stream_base u_base (
    .clk_i,
    .launch_i,
    .base_i      ('{origin: '0, default: layout_i.group_step}),
    .move_i      (group_done),
    .last_group_i(point.last[LoopGroup]),
    .addr_o      (base)
  );

  stream_cursor #(.Width($bits(addr_t))) u_row (
    .clk_i, .launch_i, .enable_i(row_done), .motion_i(row_motion), .home_i('0),
    .next_i(row + layout_i.pitch), .value_o(row)
  );

  stream_cursor #(.Width($bits(count_t))) u_column (
    .clk_i, .launch_i, .enable_i(tile_done), .motion_i(block_motion), .home_i('0),
    .next_i(block + 1'b1), .value_o(block)
  );

  always_ff @(posedge clk_i) begin
    if (launch_i || (group_done && point.last[LoopGroup])) table_row_q <= '0;
    else if (group_done) table_row_q <= table_row_q + layout_i.pitch;

    // Every trip of K meets the same blocks of N in the same order, so a count finds their zeros.
    if (launch_i || (tile_done && point.moves[LoopK])) zeros_slot_q <= '0;
    else if (tile_done) zeros_slot_q <= zeros_slot_q + 1'b1;
  end

  // The address is a start, in words, plus an element of the row or table that starts there.
  addr_t start_q, element_q, channel;
  logic word_a_lane_q;

  assign channel = addr_t'({block, n_lane});

  always_ff @(posedge clk_i) begin
    if (step) begin
      unique case (item)
        ItemZeroPoints: start_q <= layout_i.zero_points;
        ItemBZeros:     start_q <= layout_i.b_zeros;
        ItemBiases:     start_q <= layout_i.biases;
        ItemScales:     start_q <= layout_i.scales;
        default:        start_q <= base + row;
      endcase
      element_q <= weights ? channel : (table_row_q << 2) + channel;
      word_a_lane_q <= word_a_lane;
      tag_o <= '{
          item: item,
          bank: word_a_lane ? n_lane : k_lane,
          lane: word_a_lane ? '0 : n_lane,
          ends_row: word_a_lane || ends_row,
          ends_item: ends_item,
          zeros_slot: zeros_slot_q
      };
    end
  end

  assign addr_o = start_q + (word_a_lane_q ? element_q : element_q >> 2);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_o <= 1'b0;
    else if (output_free) valid_o <= point_valid;
  end

  logic unused_point;
  assign unused_point = ^point;

endmodule
