// Reads operands by way of a buffer. When the header arrives it copies whole rows of A, then of B,
// up to their spans and a word a cycle. Only then does it take requests.
//
// A request is taken while room_i is high, and its word and tag come out a cycle later.
// In the two-bit AXI signals, bit 0 is A's port and bit 1 is B's.
module tinytpu_staged_reader
  import tinytpu_pkg::*;
#(
  parameter int TagWidth = 1
) (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic                    header_i,
  input  count_t                  span_a_i,
  input  count_t                  span_b_i,
  input  logic                    request_i,
  output logic                    taken_o,
  input  logic                    from_b_i,
  input  logic [AddressWidth-1:2] word_address_i,
  input  logic [    TagWidth-1:0] tag_i,
  input  logic                    room_i,
  output logic                    push_o,
  output logic [            31:0] word_o,
  output logic [    TagWidth-1:0] tag_o,
  output logic [             1:0] arvalid_o,
  input  logic [             1:0] arready_i,
  output logic [            31:0] araddr_o,
  output logic [             7:0] arlen_o,
  input  logic [             1:0] rvalid_i,
  output logic [             1:0] rready_o,
  input  logic [            63:0] rdata_i,
  input  logic [             1:0] rlast_i
);
  logic staging_q, on_b_q;
  count_t span_q, span_b_q, rows_asked_q, rows_stored_q;
  logic [AddressWidth-1:2] next_word_q;
  logic asking, arrives, matrix_stored;

  assign asking = staging_q && rows_asked_q != span_q;
  assign arrives = staging_q && rvalid_i[on_b_q];
  assign matrix_stored = staging_q && rows_stored_q == span_q;

  assign arvalid_o = {asking && on_b_q, asking && !on_b_q};
  assign araddr_o = 32'(block_address(dim_t'(rows_asked_q), '0));
  assign arlen_o = 8'(MaxDim / 4 - 1);
  assign rready_o = 2'b11;
  assign taken_o = request_i && room_i && !staging_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      staging_q <= 1'b0;
      push_o <= 1'b0;
    end else begin
      staging_q <= header_i || (staging_q && !(matrix_stored && on_b_q));
      push_o <= taken_o;
    end
  end

  always_ff @(posedge clk_i) begin
    tag_o <= tag_i;
    if (header_i) span_b_q <= span_b_i;
    if (header_i || matrix_stored) begin
      on_b_q <= !header_i;
      span_q <= header_i ? span_a_i : span_b_q;
      rows_asked_q <= '0;
      rows_stored_q <= '0;
      next_word_q <= '0;
    end else begin
      if (asking && arready_i[on_b_q]) rows_asked_q <= rows_asked_q + 1'b1;
      if (arrives && rlast_i[on_b_q]) rows_stored_q <= rows_stored_q + 1'b1;
      if (arrives) next_word_q <= next_word_q + 1'b1;
    end
  end

  tinytpu_ram #(
    .Width(32),
    .Rows (2 ** (AddressWidth - 1))
  ) u_buffer (
    .clk_i,
    .write_i     (arrives),
    .write_row_i ({on_b_q, next_word_q}),
    .write_data_i(on_b_q ? rdata_i[63:32] : rdata_i[31:0]),
    .read_row_i  ({from_b_i, word_address_i}),
    .read_data_o (word_o)
  );
endmodule
