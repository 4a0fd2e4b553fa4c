// round_half_even(float(sum) * scale) + zero, clamped to a byte, in RequantLatency enabled cycles.
//
// FP32 arithmetic rounds three times: the sum to 24 bits, the product to 24 bits, and that to an
// integer. The first is done as written. The second matters only where it moves the product onto a
// tie, so it is folded into the third: a fraction within half an FP32 step of 1/2 counts as 1/2.
module stream_requantiser import stream_pkg::*; (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  logic  enable_i,
  input  logic  unsigned_i,
  input  byte_t zero_i,
  input  word_t sum_i,
  input  word_t scale_i,     // FP32, from 2^-30 up to but not including 2^8
  output byte_t result_o
);

  localparam int Precision = 24;
  localparam int DspBits = 17;       // of the sum's significand in one multiplier
  localparam int FractionBits = 25;  // down to half an FP32 step at 1/2
  localparam int FixedBits = 8 + FractionBits;
  // The product is moved up by Headroom and then down by `shift`, which is ShiftBase less the
  // exponents. One that needs more headroom saturates with this much too.
  localparam int Headroom = 10;
  localparam int ShiftBase = 127 + (Precision - 1) + Headroom - FractionBits;

  typedef logic [5:0] shift_t;
  typedef logic [2*Precision+Headroom-1:0] raised_t;

  logic negative;
  logic [Precision-2:0] scale_fraction;

  stream_delay #(.Depth(8)) u_sign (
    .clk_i, .rst_ni, .enable_i, .data_i(sum_i[31]), .data_o(negative)
  );

  stream_delay #(.Width(Precision - 1), .Depth(3)) u_scale (
    .clk_i, .rst_ni, .enable_i, .data_i(scale_i[Precision-2:0]), .data_o(scale_fraction)
  );

  // Cycles 1 to 3: float(sum), as a significand and the low bits that it dropped.
  word_t magnitude_q, aligned;
  logic [3:0] dropped, dropped_q;
  logic [Precision-1:0] kept_q;
  logic [Precision:0] significand_q;
  logic kept_rounds_up_q;
  shift_t scale_shift_q, scale_shift_q2, shift_q;

  always_comb begin
    dropped = '0;
    for (int i = 0; i < 8; i++) begin
      if (magnitude_q[Precision+i]) dropped = 4'(i + 1);
    end
    aligned = word_t'({magnitude_q, 8'b0} >> dropped);
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      magnitude_q   <= (sum_i ^ {32{sum_i[31]}}) + word_t'(sum_i[31]);
      scale_shift_q <= shift_t'(ShiftBase) - scale_i[Precision-1+:$bits(shift_t)];

      kept_q           <= aligned[31:8];
      kept_rounds_up_q <= aligned[7] && (aligned[8] || aligned[6:0] != '0);
      dropped_q        <= dropped;
      scale_shift_q2   <= scale_shift_q;

      significand_q <= {1'b0, kept_q} + (Precision + 1)'(kept_rounds_up_q);
      shift_q <= scale_shift_q2 > shift_t'(dropped_q) ? scale_shift_q2 - shift_t'(dropped_q) : '0;
    end
  end

  // Cycles 4 and 5: the exact product, from two multipliers.
  logic [Precision+DspBits-1:0] low_q;
  logic [2*Precision-DspBits-1:0] high_q;
  logic [2*Precision-1:0] product_q;
  shift_t shift;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      low_q  <= {1'b1, scale_fraction} * significand_q[DspBits-1:0];
      high_q <= {1'b1, scale_fraction} * significand_q[Precision:DspBits];
      product_q <= {high_q + $bits(high_q)'(low_q >> DspBits), low_q[DspBits-1:0]};
    end
  end

  stream_delay #(.Width($bits(shift_t)), .Depth(2)) u_shift (
    .clk_i, .rst_ni, .enable_i, .data_i(shift_q), .data_o(shift)
  );

  // Cycles 6 and 7: to fixed point, by whole bytes and then by bits, noting what falls off each
  // end.
  raised_t raised, coarse;
  logic [FixedBits+6:0] coarse_q, fine;
  logic [FixedBits-1:0] fixed_q;
  logic [2:0] bits_q;
  logic coarse_over_q, coarse_sticky_q, over_q, sticky_q;

  assign raised = {product_q, Headroom'(0)};
  assign coarse = raised >> {shift[5:3], 3'b0};
  assign fine   = coarse_q >> bits_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      coarse_q        <= coarse[FixedBits+6:0];
      coarse_over_q   <= coarse >> $bits(coarse_q) != '0;
      coarse_sticky_q <= (raised & ~({$bits(raised_t) {1'b1}} << {shift[5:3], 3'b0})) != '0;
      bits_q          <= shift[2:0];

      fixed_q  <= fine[FixedBits-1:0];
      over_q   <= coarse_over_q || fine >> FixedBits != '0;
      sticky_q <= coarse_sticky_q || (coarse_q[7:0] & ~(8'hff << bits_q)) != '0;
    end
  end

  // Cycle 8: round. Half an FP32 step is the bit of `rest` just above the mask `below_step`.
  byte_t whole, smeared;
  logic half, reaches_tie, passes_tie, rounds_up_q;
  logic [FractionBits-2:0] rest, below_step, up_to_step;
  logic [8:0] whole_q;

  always_comb begin
    {whole, half, rest} = fixed_q;
    smeared = whole | (whole >> 1);
    smeared = smeared | (smeared >> 2);
    smeared = smeared | (smeared >> 4);
    below_step = $bits(rest)'(smeared);
    up_to_step = $bits(rest)'({smeared, 1'b1});
    reaches_tie = half || &(rest | below_step);
    passes_tie = half && ((rest & ~up_to_step) != '0
        || ((rest & ~below_step) != '0 && ((rest & below_step) != '0 || sticky_q)));
  end

  // Cycles 9 and 10: sign, zero point and clamp. Flipping the top bit turns uint8 into int8.
  byte_t flip;
  logic signed [10:0] level_q;

  assign flip = {unsigned_i, 7'b0};

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      whole_q     <= {over_q, whole};
      rounds_up_q <= whole[0] ? reaches_tie : passes_tie;

      level_q <= 11'(signed'(zero_i ^ flip)) + (11'(whole_q) ^ {11{negative}})
          + 11'(rounds_up_q != negative);
      result_o <= saturate(word_t'(level_q)) ^ flip;
    end
  end

  logic unused_scale;
  assign unused_scale = ^scale_i[31:Precision-1+$bits(shift_t)];

endmodule
