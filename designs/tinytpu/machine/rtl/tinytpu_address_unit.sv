// Adds an instruction's address terms to its fields, and turns `mmp` into a plain `mm`.
//
// Three stages, which move only while advance_i is high: pick each term's loop index, multiply it
// by the stride, and add the products. The first stage has a reset only so that synthesis does not
// build the stages from shift-register LUTs, whose outputs are too slow.
module tinytpu_address_unit
  import tinytpu_pkg::*;
(
  input  logic                                  clk_i,
  input  logic                                  rst_ni,
  input  logic                                  advance_i,
  input  logic                                  valid_i,
  input  instr_t                                instr_i,
  input  logic   [                        63:0] address_word_i,
  input  logic   [LoopDepth*$bits(count_t)-1:0] indices_i,
  output logic                                  valid_o,
  output instr_t                                instr_o,
  output logic                                  idle_o
);
  // From the low end, a term is a target of 4 bits, a level of 3 and a stride.
  localparam int TermWidth = AguTerms <= 3 ? 19 : 64 / AguTerms;
  localparam int LevelWidth = index_width(LoopDepth);
  localparam int CountWidth = $bits(count_t);

  logic [2:0] valid_q;
  logic [LoopDepth-1:0] past_first_trip;
  logic [AguTerms*3-1:0] targets;
  logic [AguTerms*FieldWidth-1:0] offsets;
  instr_t plain, picked_q, multiplied_q, resolved;

  logic unused_address_bits;
  assign unused_address_bits = ^address_word_i;

  for (genvar level = 0; level < LoopDepth; level++) begin : gen_level
    assign past_first_trip[level] = indices_i[level*CountWidth+:CountWidth] != '0;
  end

  // The f2 of `mmp` is a mask of loop levels. It accumulates unless all are on their first trip.
  logic predicated, accumulates;
  assign predicated = PredicatedAcc && instr_i.op == OpMmp;
  assign accumulates = |(LoopDepth'(instr_i.f2) & past_first_trip);
  assign plain = predicated ?
      {OpMm, instr_i.f0, instr_i.f1, field_t'(accumulates), instr_i.f3, instr_i.nr} : instr_i;

  // Written as shifts and adds: a DSP would need one more stage to meet the clock.
  function automatic field_t times(field_t stride, count_t index);
    field_t product;
    product = '0;
    for (int i = 0; i < CountWidth; i++) product = product + (index[i] ? stride << i : '0);
    return product;
  endfunction

  for (genvar t = 0; t < AguTerms; t++) begin : gen_term
    logic [LevelWidth-1:0] level;
    logic [2:0] picked_target_q, target_q;
    count_t index, index_q;
    field_t stride_q, offset_q;

    assign level = address_word_i[t*TermWidth+4+:LevelWidth];

    always_comb begin
      index = '0;
      for (int l = 0; l < LoopDepth; l++) begin
        if (level == LevelWidth'(l)) index = indices_i[l*CountWidth+:CountWidth];
      end
    end

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) picked_target_q <= '0;
      else if (advance_i) picked_target_q <= address_word_i[t*TermWidth+:3];
    end

    always_ff @(posedge clk_i) begin
      if (advance_i) begin
        stride_q <= field_t'(address_word_i[t*TermWidth+7+:TermWidth-7]);
        index_q  <= index;
        target_q <= picked_target_q;
        offset_q <= times(stride_q, index_q);
      end
    end

    assign targets[t*3+:3] = target_q;
    assign offsets[t*FieldWidth+:FieldWidth] = offset_q;
  end

  // `base` plus the offsets of the terms that name `target`.
  function automatic field_t resolve(field_t base, logic [2:0] target,
                                     logic [AguTerms*3-1:0] term_targets,
                                     logic [AguTerms*FieldWidth-1:0] term_offsets);
    field_t sum;
    sum = base;
    for (int t = 0; t < AguTerms; t++) begin
      sum = sum + (term_targets[t*3+:3] == target ? term_offsets[t*FieldWidth+:FieldWidth] : '0);
    end
    return sum;
  endfunction

  assign resolved.op = multiplied_q.op;
  assign resolved.f0 = resolve(multiplied_q.f0, 3'd1, targets, offsets);
  assign resolved.f1 = resolve(multiplied_q.f1, 3'd2, targets, offsets);
  assign resolved.f2 = resolve(multiplied_q.f2, 3'd3, targets, offsets);
  assign resolved.f3 = resolve(multiplied_q.f3, 3'd4, targets, offsets);
  assign resolved.nr = multiplied_q.nr;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      multiplied_q <= picked_q;
      instr_o <= resolved;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q <= '0;
      picked_q <= '0;
    end else if (advance_i) begin
      valid_q <= {valid_q[1:0], valid_i};
      picked_q <= plain;
    end
  end

  assign valid_o = valid_q[2];
  assign idle_o  = valid_q == '0;
endmodule
