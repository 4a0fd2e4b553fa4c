// Gathers port words into a row of operands, taking off their zero points. Lanes that are not kept,
// or that no word fills, are zero and so add nothing to a sum. A word is in `row_o` a cycle later.
module stream_unpack import stream_pkg::*; (
  input  logic    clk_i,
  input  logic    valid_i,
  input  lane_t   lane_i,      // of the word's first byte; 0 starts a row
  input  strobe_t keep_i,
  input  logic    unsigned_i,
  input  word_t   word_i,
  input  word_t   zeros_i,
  output row_t    row_o
);

  function automatic operand_t widen(byte_t value, logic is_unsigned);
    return {value[7] && !is_unsigned, value};
  endfunction

  for (genvar b = 0; b < WordBytes; b++) begin : gen_bytes
    operand_t operand;
    assign operand = widen(word_i[8*b+:8], unsigned_i) - widen(zeros_i[8*b+:8], unsigned_i);

    for (genvar first = 0; first < T; first += WordBytes) begin : gen_words
      always_ff @(posedge clk_i) begin
        if (valid_i && lane_i == lane_t'(first)) row_o[first+b] <= keep_i[b] ? operand : '0;
        else if (valid_i && lane_i == '0) row_o[first+b] <= '0;
      end
    end
  end

endmodule
