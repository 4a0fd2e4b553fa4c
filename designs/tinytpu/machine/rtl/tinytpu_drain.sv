// Finishes an `mvout` in the background, so that the next tile's first `mm` can start. That `mm`
// only writes the accumulators and `mvout` only reads them, so they need no second port.
//
// take_i hands over rows 1 to last_row_i, as the accumulator unit itself reads row 0. From the next
// cycle active_o is high, and a row is read in each cycle in which room_i is.
module tinytpu_drain
  import tinytpu_pkg::*;
(
  input  logic      clk_i,
  input  logic      rst_ni,
  input  logic      take_i,
  input  ar_index_t first_row_i,
  input  count_t    last_row_i,
  input  logic      room_i,
  output logic      active_o,
  output ar_index_t read_row_o,
  input  ar_index_t write_first_row_i,
  input  count_t    write_row_i,
  output logic      write_is_behind_o   // that write cannot hit a row still to be read
);
  ar_index_t first_row_q;
  count_t row_q, last_row_q;

  assign read_row_o = first_row_q + ar_index_t'(row_q);
  assign write_is_behind_o = write_first_row_i <= first_row_q && write_row_i < row_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) active_o <= 1'b0;
    else if (take_i) active_o <= 1'b1;
    else if (active_o && room_i && row_q == last_row_q) active_o <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (!active_o) begin
      first_row_q <= first_row_i;
      row_q <= count_t'(1);
      last_row_q <= last_row_i;
    end else if (room_i) begin
      row_q <= row_q + 1'b1;
    end
  end
endmodule
