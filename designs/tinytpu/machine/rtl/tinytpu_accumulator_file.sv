// The accumulator rows, behind a pipeline that never stalls.
//
// A step names its rows in cycle 0. In cycle 2 it gets read_data_o and gives write_data_i, which is
// stored at the end of cycle 3. So the memory shows a write to steps four or more cycles later.
// Each shorter distance, down to RawDistance, has a bypass. Below that a read returns stale data.
module tinytpu_accumulator_file
  import tinytpu_pkg::*;
(
  input  logic      clk_i,
  input  ar_index_t read_row_i,
  input  logic      write_i,
  input  ar_index_t write_row_i,
  output acc_row_t  read_data_o,
  input  acc_row_t  write_data_i
);
  localparam int MemoryDistance = 4;
  localparam int IndexWidth = $bits(ar_index_t);
  localparam int RowWidth = $bits(acc_row_t);

  // Slice n is of the step that is in its cycle n + 1.
  logic [MemoryDistance-1:0] write_q;
  logic [MemoryDistance*IndexWidth-1:0] write_rows_q;
  // Slice n is the result of the step that is n + 1 cycles ahead of the one in cycle 2.
  logic [(MemoryDistance-1)*RowWidth-1:0] results_q;
  logic [MemoryDistance-1:1] bypass_q;  // by distance

  ar_index_t read_row_q;
  acc_row_t stored, stored_q;

  always_ff @(posedge clk_i) begin
    write_q <= {write_q[MemoryDistance-2:0], write_i};
    write_rows_q <= {write_rows_q[(MemoryDistance-1)*IndexWidth-1:0], write_row_i};
    results_q <= {results_q[(MemoryDistance-2)*RowWidth-1:0], write_data_i};
    read_row_q <= read_row_i;
    stored_q <= stored;
    for (int d = 1; d < MemoryDistance; d++) begin
      bypass_q[d] <= write_q[d] && write_rows_q[d*IndexWidth+:IndexWidth] == read_row_q;
    end
  end

  always_comb begin
    read_data_o = stored_q;
    for (int d = MemoryDistance - 1; d >= RawDistance; d--) begin
      if (bypass_q[d]) read_data_o = results_q[(d-1)*RowWidth+:RowWidth];
    end
  end

  tinytpu_ram #(
    .Width(RowWidth),
    .Rows (ArRows)
  ) u_ram (
    .clk_i,
    .write_i     (write_q[2]),
    .write_row_i (write_rows_q[2*IndexWidth+:IndexWidth]),
    .write_data_i(results_q[RowWidth-1:0]),
    .read_row_i,
    .read_data_o (stored)
  );
endmodule
