// RequantLanes requantisers, whose bytes are gathered into port words. A word comes out
// RequantLatency enabled cycles after its last sums went in.
module stream_requant_lanes import stream_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       enable_i,
  input  logic       unsigned_i,
  input  byte_t      zero_i,

  input  logic       valid_i,
  input  logic       ends_word_i,
  input  logic [1:0] first_byte_i,
  input  write_t     write_i,
  input  word_t      sums_i[RequantLanes],
  input  word_t      scales_i[RequantLanes],

  output logic       valid_o,
  output write_t     write_o,
  output word_t      data_o
);

  logic [1:0] first_byte;
  byte_t results[RequantLanes];
  word_t gathered_q;

  // Most cycles of a long sum give no result, so an empty pipeline stands still.
  logic [RequantLatency-1:0] occupied_q;
  logic moves;

  assign moves = enable_i && (valid_i || occupied_q != '0);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) occupied_q <= '0;
    else if (enable_i) occupied_q <= {occupied_q[RequantLatency-2:0], valid_i};
  end

  for (genvar l = 0; l < RequantLanes; l++) begin : gen_lanes
    stream_requantiser u_requantiser (
      .clk_i, .rst_ni, .enable_i(moves), .unsigned_i, .zero_i, .sum_i(sums_i[l]),
      .scale_i(scales_i[l]), .result_o(results[l])
    );
  end

  stream_delay #(.Depth(RequantLatency), .Reset(1'b1)) u_valid (
    .clk_i, .rst_ni, .enable_i(moves), .data_i(ends_word_i), .data_o(valid_o)
  );

  stream_delay #(.Width(2 + $bits(write_t)), .Depth(RequantLatency)) u_write (
    .clk_i, .rst_ni, .enable_i(moves), .data_i({first_byte_i, write_i}),
    .data_o({first_byte, write_o})
  );

  // Bytes above the current ones are written again later, or are not strobed.
  always_comb begin
    for (int b = 0; b < WordBytes; b++) begin
      data_o[8*b+:8] = b < int'(first_byte) ? gathered_q[8*b+:8] : results[b%RequantLanes];
    end
  end

  always_ff @(posedge clk_i) begin
    if (moves) gathered_q <= data_o;
  end

endmodule
