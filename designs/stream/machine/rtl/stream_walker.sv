// Walks the program's loop nest, a point a cycle, from two cycles after `launch_i`. The A loader,
// the B loader and the sequencer each have one, which lets them run ahead of one another. A loader
// skips the loops that only read its operand again, so it meets each element when it is first
// needed.
module stream_walker import stream_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       launch_i,
  input  nest_t      nest_i,
  input  loop_mask_t skip_i,

  output logic       valid_o,
  input  logic       ready_i,
  output point_t     point_o
);

  loop_mask_t first_q, last, moves;
  logic active_q, slice_ready, advance;

  assign advance = active_q && slice_ready;

  for (genvar l = 0; l < NumLoops; l++) begin : gen_loops
    count_t final_trip;
    logic single, next_last;

    // The inner loop of a split rank is short in the last trip of the outer one.
    if (l == LoopRows || l == LoopNInner) begin : gen_ragged
      localparam int Outer = l == LoopRows ? LoopM : LoopNOuter;
      count_t short_final;
      assign short_final = l == LoopRows ? nest_i.short_rows_final : nest_i.short_n_inner_final;
      assign final_trip = last[Outer] ? short_final : nest_i.finals[l];
      assign single = gen_loops[Outer].next_last ? short_final == '0 : nest_i.finals[l] == '0;
    end else begin : gen_even
      assign final_trip = nest_i.finals[l];
      assign single = final_trip == '0;
    end

    assign moves[l] = &(last | ~nest_i.encloses[l]);

    stream_counter #(.Width($bits(count_t))) u_counter (
      .clk_i,
      .launch_i,
      .move_i     (advance && moves[l]),
      .final_i    (final_trip),
      .single_i   (single || skip_i[l]),
      .last_o     (last[l]),
      .next_last_o(next_last)
    );

    logic unused_next_last;
    assign unused_next_last = next_last;
  end

  always_ff @(posedge clk_i) begin
    if (launch_i) first_q <= '1;
    else if (advance) first_q <= (moves & last) | (~moves & first_q);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) active_q <= 1'b0;
    else if (launch_i) active_q <= 1'b1;
    else if (advance && &last) active_q <= 1'b0;
  end

  stream_slice #(.Width($bits(point_t))) u_slice (
    .clk_i,
    .rst_ni,
    .valid_i(active_q),
    .ready_o(slice_ready),
    .data_i (point_t'{first: first_q, last: last, moves: moves}),
    .valid_o,
    .ready_i,
    .data_o (point_o)
  );

endmodule
